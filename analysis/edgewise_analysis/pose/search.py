"""Where to look for people. The detector misses small skaters in a whole frame, so it is shown tiles."""

import math
from itertools import product

import numpy as np

from edgewise_analysis.pose.estimator import Region

TILE_DIVISORS = (1.0, 2.3, 4.5)
TILE_OVERLAP = 0.25
MIN_TILE_PX = 120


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
