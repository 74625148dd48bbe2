"""Looking for people who are not being followed yet."""

import math
from collections.abc import Sequence
from itertools import cycle, islice, product

import numpy as np

from edgewise_analysis.pose.camera import CameraStep
from edgewise_analysis.pose.estimator import Pose, PoseEstimator, Region
from edgewise_analysis.pose.prominence import prominence
from edgewise_analysis.video import Frame

# The detector misses small skaters in a whole frame, so it is also shown tiles.
TILE_DIVISORS = (1.0, 2.3, 4.5)
TILE_OVERLAP = 0.25
MIN_TILE_PX = 120
TILES_WHEN_LOST = 3
LOOK_EVERY_S = 0.25
SWEEP_EVERY_S = 0.5  # flashes and strobe lights look like cuts, and must not cost a sweep each
START_CONFIDENCE = 0.7


class Search:
    """Spreads the search over time: hard while the athlete may be lost, a look now and then otherwise."""

    def __init__(self, estimator: PoseEstimator, width: int, height: int) -> None:
        self._estimator, self._size = estimator, (width, height)
        self._tiles = tiles(width, height)
        self._coarse = sum(tile.side > self._tiles[-1].side for tile in self._tiles)
        self._coming = cycle(self._tiles)
        self._swept_s = self._looked_s = -math.inf
        self._looks = 0

    def newcomers(self, frame: Frame, camera: CameraStep, known: Sequence[Region], sought: Region | None) -> list[Pose]:
        """People other than the `known` ones. `sought` is where someone who went missing should be."""
        movers = [mover for mover in camera.movers if all(mover.distance(each) > 0.35 for each in known)]
        effort = int(sought is not None) if known else TILES_WHEN_LOST
        looks, movers = self._next_looks(frame.time_s, camera.new_scene, effort, movers)
        if sought:
            looks.append(sought._replace(side=sought.side * 1.8, angle_rad=0.0))
        detections = self._estimator.detect(frame, looks)
        detections.sort(key=lambda each: -each.score * prominence(each.region, *self._size))
        unknown = [each.region for each in detections if not any(map(each.region.holds_same_body, known))]
        return self._confirm(frame, unknown[: max(1, len(looks) // 4)] + movers)

    def people_around(self, frame: Frame, x: float, y: float) -> list[Pose]:
        """Of any size, be the point on their chest, hips or legs."""
        sides = self._size[1] * 1.5 / 1.6 ** np.arange(7)
        return self._confirm(
            frame, [Region(x, y + side * below, side) for side in sides.tolist() for below in (-0.15, 0.15)]
        )

    def _next_looks(
        self, time_s: float, new_scene: bool, effort: int, movers: list[Region]
    ) -> tuple[list[Region], list[Region]]:
        """Tiles for the detector, and movers for the landmark network, which needs no face to find someone.

        `effort` is the tiles to take at every step; with none, there is a look only now and then.
        """
        if new_scene and time_s - self._swept_s > SWEEP_EVERY_S:
            # A video's first sweep is whole, for clips that last only a second.
            count = len(self._tiles) if self._swept_s == -math.inf else self._coarse + 2
            self._swept_s, self._coming = time_s, cycle(self._tiles)
            return list(islice(self._coming, count)), []
        if effort:
            return list(islice(self._coming, effort)), movers[: min(effort, 2)]
        if time_s - self._looked_s < LOOK_EVERY_S and time_s - self._swept_s > SWEEP_EVERY_S:
            return [], []
        self._looked_s, self._looks = time_s, self._looks + 1
        if movers and self._looks % 2:
            return [], [movers[self._looks // 2 % len(movers)]]
        return [next(self._coming)], []

    def _confirm(self, frame: Frame, crops: Sequence[Region]) -> list[Pose]:
        """A real person is still there, and clearly so, in the crop that their own pose suggests."""
        first = self._estimator.locate([(frame, crop) for crop in crops])
        second = self._estimator.locate([(frame, pose.region) for pose in first if pose.confidence > 0.3])
        return sorted((pose for pose in second if pose.confidence > START_CONFIDENCE), key=lambda p: -p.confidence)


def tiles(width: int, height: int) -> list[Region]:
    """Squares that cover the picture at each scale: large before small, the middle before the edges."""
    sides = [side for divisor in TILE_DIVISORS if (side := max(width, height) / divisor) >= MIN_TILE_PX or divisor == 1]
    covering = [Region(x, y, side) for side in sides for x, y in product(_centres(width, side), _centres(height, side))]
    return sorted(covering, key=lambda tile: (-tile.side, math.hypot(tile.x - width / 2, tile.y - height / 2)))


def _centres(length: int, side: float) -> list[float]:
    if side >= length:
        return [length / 2]
    count = math.ceil((length - side) / (side * (1 - TILE_OVERLAP))) + 1
    return list(np.linspace(side / 2, length - side / 2, count).tolist())
