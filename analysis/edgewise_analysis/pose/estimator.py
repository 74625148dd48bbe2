"""What the tracker asks of a pose estimator."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.video import Frame


class Region(NamedTuple):
    """A square of the picture, in pixels. Around a person it is centred on the hips and holds the whole body."""

    x: float
    y: float
    side: float
    angle_rad: float = 0.0

    def distance(self, other: "Region") -> float:
        """Between the centres, in sides of the larger region."""
        return math.hypot(self.x - other.x, self.y - other.y) / max(self.side, other.side)

    def size_change(self, other: "Region") -> float:
        return abs(math.log(self.side / other.side))

    def holds_same_body(self, other: "Region") -> bool:
        return self.distance(other) < 0.12 and self.size_change(other) < 0.6

    def is_clear_of(self, other: "Region") -> bool:
        """So far apart, or so unlike in size, that one person will not be taken for the other."""
        return self.distance(other) > 0.5 or self.size_change(other) > 0.6

    def moved(self, dx: float, dy: float) -> "Region":
        return Region(self.x + dx, self.y + dy, self.side, self.angle_rad)

    def towards(self, other: "Region", share: float) -> "Region":
        """Part of the way to the other, turning the short way round."""
        turn_rad = math.remainder(other.angle_rad - self.angle_rad, math.tau)
        x, y, side = (start + share * (end - start) for start, end in zip(self[:3], other[:3], strict=True))
        return Region(x, y, side, self.angle_rad + share * turn_rad)

    def rotation(self) -> Floats:
        """(2, 2), which takes row vectors from the crop's axes to the picture's."""
        cos, sin = math.cos(self.angle_rad), math.sin(self.angle_rad)
        return np.array([[cos, sin], [-sin, cos]])

    def to_picture(self, points: Floats) -> Floats:
        """(..., 2) from 0..1 across the crop to the picture's pixels."""
        return (points - 0.5) @ self.rotation() * self.side + (self.x, self.y)


class Detection(NamedTuple):
    region: Region
    score: float


@dataclass(frozen=True, slots=True, eq=False)
class Pose:
    time_s: float
    region: Region  # the crop that fits this pose
    confidence: float  # 0..1, that this is a person and the keypoints are on them
    points: Floats  # (joints, 2) pixels
    visibility: Floats  # (joints,) 0..1
    world_m: Floats  # (joints, 3) about the hips
    colours: Floats  # see appearance.py


class PoseEstimator(Protocol):
    """Both methods take many crops at once, so that an estimator can run them side by side."""

    version: str

    def detect(self, frame: Frame, tiles: Sequence[Region]) -> list[Detection]:
        """Likely people in the tiles, best first, each once."""

    def locate(self, crops: Sequence[tuple[Frame, Region]]) -> list[Pose]:
        """The pose of the person in the middle of each crop."""
