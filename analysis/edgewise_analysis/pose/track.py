"""The athlete's keypoints through a whole video: what is stored, and what every measurement starts from."""

from dataclasses import dataclass, fields, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from edgewise_analysis.arrays import Floats, Mask, rows_between, usual_step
from edgewise_analysis.body.motion import mirrored
from edgewise_analysis.body.skeleton import BONES, MIRRORED, Joint
from edgewise_analysis.pose.sides import with_steady_sides

MIN_VISIBILITY = 0.5
BY_FRAME = ("times_s", "points_px", "visibility", "world_m", "confidence", "background_px")
_FLIP = np.array([-1, 1], np.float32)


class Depth(StrEnum):
    """Where a track's `world_m` comes from."""

    ESTIMATED = "estimated"  # by the pose estimator, frame by frame
    NONE = "none"  # a file of 2D keypoints
    MEASURED = "measured"  # a file of 3D points


@dataclass(frozen=True)
class AthleteHint:
    """A click on the athlete: playback seconds, and the place as 0..1 of the upright picture."""

    time_s: float
    x: float
    y: float


@dataclass(frozen=True)
class PoseTrack:
    """One row for each frame. Where the athlete was lost, the keypoints are NaN."""

    times_s: Floats  # (T,) playback
    points_px: Floats  # (T, joints, 2) in the upright picture
    visibility: Floats  # (T, joints) 0..1
    world_m: Floats  # (T, joints, 3) right, down and away from the camera; an estimator's are about the hips
    confidence: Floats  # (T,) 0..1
    background_px: Floats  # (T, 2) how far the camera's movement has shifted the scene
    cuts_s: Floats  # (cuts,) where a new shot begins
    size_px: Floats  # (2,) the picture's width and height
    estimator: str
    depth: Depth = Depth.ESTIMATED

    @property
    def found(self) -> Mask:
        return np.isfinite(self.points_px[:, Joint.LEFT_HIP, 0])

    @cached_property
    def frame_s(self) -> float:
        """The usual time between two frames."""
        return usual_step(self.times_s)

    @cached_property
    def steady(self) -> "PoseTrack":
        """With left and right mended. The skating networks do better on the track as it is."""
        return self if self.depth == Depth.MEASURED else with_steady_sides(self)

    def in_picture(self) -> Mask:
        """(T, joints)"""
        return np.asarray(((self.points_px >= 0) & (self.points_px <= self.size_px)).all(axis=-1))

    def seen(self) -> Mask:
        """(T, joints): inside the picture and not hidden. The estimator only guesses at the others."""
        return self.in_picture() & (self.visibility >= MIN_VISIBILITY)

    def mirrored(self) -> "PoseTrack":
        """As it would be for the video's mirror image."""
        return replace(
            self,
            points_px=self.points_px[:, MIRRORED] * _FLIP + np.array([self.size_px[0], 0], np.float32),
            visibility=self.visibility[:, MIRRORED],
            world_m=mirrored(self.world_m),
            background_px=self.background_px * _FLIP,
        )

    def between(self, start_s: float, end_s: float) -> "PoseTrack":
        """The frames from the one time to the other."""
        return self.rows(rows_between(self.times_s, start_s, end_s))

    def every(self, frames: int) -> "PoseTrack":
        return self.rows(slice(None, None, frames))

    def rows(self, rows: slice) -> "PoseTrack":
        return replace(self, **{name: getattr(self, name)[rows] for name in BY_FRAME})

    def is_cut_between(self, start_s: float, end_s: float) -> bool:
        """Whether the two moments lie in different shots."""
        return bool(((self.cuts_s > start_s) & (self.cuts_s <= end_s)).any())

    def cuts_among(self, times_s: Floats) -> Mask:
        """`is_cut_between` for each of the rising times and the next."""
        return np.diff(np.searchsorted(self.cuts_s, times_s, "right")) > 0

    def overlay(self, start_s: float, end_s: float) -> dict[str, Any]:
        """The skeleton as a page draws it: 0..1 of the picture, None for a lost frame or an unseen point."""
        part = self.steady.between(start_s, end_s)
        frames = (part.points_px.astype(float) / self.size_px).round(4).tolist()
        points = [
            [point if seen else None for point, seen in zip(frame, mask, strict=True)] if found else None
            for frame, mask, found in zip(frames, part.seen().tolist(), part.found, strict=True)
        ]
        return {"times_s": part.times_s.round(5).tolist(), "points": points, "bones": [list(b) for b in BONES]}

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, **{field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def load(cls, path: Path) -> "PoseTrack":
        with np.load(path, allow_pickle=False) as stored:
            depth = Depth(str(stored.get("depth", Depth.ESTIMATED)))
            return cls(**{**stored, "estimator": str(stored["estimator"]), "depth": depth})
