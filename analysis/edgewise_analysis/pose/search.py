"""Where to look for people. The detector misses small skaters in a whole frame, so it is shown tiles."""

import math
from itertools import cycle, islice, product

import numpy as np

from edgewise_analysis.pose.estimator import Region

TILE_DIVISORS = (1.0, 2.3, 4.5)
TILE_OVERLAP = 0.25
MIN_TILE_PX = 120
TILES_WHEN_LOST = 3
SWEEP_EVERY_S = 0.5  # flashes and strobe lights look like cuts, and must not cost a sweep each


class Search:
    """Spreads the search over time: hard while nobody is in view, one look a step otherwise."""

    def __init__(self, width: int, height: int) -> None:
        self._tiles = tiles(width, height)
        self._coarse = sum(tile.side > self._tiles[-1].side for tile in self._tiles)
        self._coming = cycle(self._tiles)
        self._swept_s = -math.inf
        self._steps = 0

    def next_looks(
        self, time_s: float, is_cut: bool, someone_in_view: bool, movers: list[Region]
    ) -> tuple[list[Region], list[Region]]:
        """Tiles for the detector, and movers for the landmark network, which needs no face to find someone."""
        self._steps += 1
        if is_cut and time_s - self._swept_s > SWEEP_EVERY_S:
            self._swept_s, self._coming = time_s, cycle(self._tiles)
            # A video's first sweep is whole, for clips of a second or a single frame.
            return list(islice(self._coming, len(self._tiles) if self._steps == 1 else self._coarse + 2)), []
        if not someone_in_view:
            return list(islice(self._coming, TILES_WHEN_LOST)), movers[:2]
        if movers and self._steps % 2:
            return [], [movers[self._steps // 2 % len(movers)]]
        return [next(self._coming)], []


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


def crops_around(x: float, y: float, height: int) -> list[Region]:
    """Crops for a person of any size at a clicked point, be it on their chest, hips or legs."""
    sides = height * 1.5 / 1.6 ** np.arange(6)
    return [Region(x, y + side * below, side) for side in sides.tolist() for below in (-0.15, 0.15)]
