"""A scripted scene and an estimator that sees it, to try the tracker on situations that the real clips lack."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from unittest import mock

import numpy as np

from edgewise_analysis.body.skeleton import Joint
from edgewise_analysis.pose import tracker
from edgewise_analysis.pose.estimator import Detection, Pose, Region

WIDTH, HEIGHT, FPS = 1280, 720, 30
RED, BLUE, BLACK, GREY = (120, 190, 160), (110, 140, 70), (20, 128, 128), (45, 128, 128)


@dataclass
class Person:
    x: Callable[[float], float]
    clothes: tuple[int, int, int]
    side: float = 300.0
    from_s: float = 0.0
    until_s: float = math.inf
    detected_from_s: float = 0.0
    back: tuple[int, int, int] | None = None  # shown every other half second

    def region(self, time_s):
        return Region(self.x(time_s), 400.0, self.side)


@dataclass
class Stage:
    people: list[Person]  # the first is nearest the camera
    duration_s: float = 6.0
    cut_s: float = math.inf
    flash_s: tuple[float, float] = (0.0, 0.0)
    decoded: int = 0
    version = "scripted"

    def _flashes(self, time_s):
        return self.flash_s[0] <= time_s < self.flash_s[1]

    def in_view(self, time_s):
        if self._flashes(time_s):
            return []
        present = [p for p in self.people if p.from_s <= time_s < p.until_s and 0 < p.x(time_s) < WIDTH]
        return [p for i, p in enumerate(present) if all(abs(p.x(time_s) - q.x(time_s)) > 30 for q in present[:i])]

    def detect(self, frame, tiles):
        regions = [p.region(frame.time_s) for p in self.in_view(frame.time_s) if frame.time_s >= p.detected_from_s]
        return [Detection(region, 0.9) for region in regions if any(tile.distance(region) < 0.5 for tile in tiles)]

    def locate(self, crops):
        return [self._pose(frame.time_s, crop) for frame, crop in crops]

    def _pose(self, time_s, crop):
        person = min(self.in_view(time_s), key=lambda p: crop.distance(p.region(time_s)), default=None)
        if person is None or crop.distance(person.region(time_s)) > 0.3:
            region, confidence, clothes = crop, 0.0, (240, 128, 128)
        else:
            region, confidence, clothes = (
                person.region(time_s),
                0.95,
                (person.back if time_s % 1 > 0.5 else None) or person.clothes,
            )
        points = np.column_stack([np.zeros(len(Joint)), np.linspace(-0.3, 0.3, len(Joint))]) * region.side + region[:2]
        return Pose(
            time_s, region, confidence, points, np.ones(len(Joint)), np.zeros((len(Joint), 3)), np.tile(clothes, (4, 1))
        )

    def frames(self, video, start_s=0.0, end_s=math.inf):
        for time_s in (np.arange(round(self.duration_s * FPS)) / FPS).tolist():
            if start_s <= time_s < end_s:
                self.decoded += 1
                picture = np.full((108, 192), 255 if self._flashes(time_s) else 200 if time_s < self.cut_s else 60)
                yield SimpleNamespace(time_s=time_s, gray=lambda width, picture=picture: picture)

    def followed(self, hints=(), count_elements=lambda track, slow_factor: 0.0):
        """For each frame, the index of the person who was followed, or None."""
        video = SimpleNamespace(width=WIDTH, height=HEIGHT, frame_rate=FPS, slow_factor=1.0, duration_s=self.duration_s)
        with mock.patch.object(tracker, "read_frames", self.frames):
            track = tracker.find_track(video, self, count_elements, hints, lambda stage, share: None)
        return [self._who(*each) for each in zip(track.times_s, track.points_px[:, 0, 0], strict=True)]

    def _who(self, time_s, x):
        return next((self.people.index(p) for p in self.in_view(time_s) if abs(p.x(time_s) - x) < 0.01), None)
