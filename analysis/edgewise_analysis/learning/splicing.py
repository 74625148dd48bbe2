"""One movement run into another."""

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.motion import heading_rad, turned
from edgewise_analysis.body.skeleton import HIPS, middle


def ease(share: Floats) -> Floats:
    """From 0 to 1 with a gentle start and end, and level outside."""
    return np.sin(np.clip(share, 0, 1) * (np.pi / 2)) ** 2


def spliced(first_m: Floats, second_m: Floats, overlap: int) -> Floats:
    """The first's last frames fade into the second's first, which is turned and moved to meet them."""
    first_heading, second_heading = heading_rad(first_m[-overlap:]), heading_rad(second_m[:overlap])
    turn_rad = float(np.mean(first_heading - second_heading))
    cos, sin = np.cos(turn_rad), np.sin(turn_rad)
    second_m = second_m @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]], np.float32)
    share = ease((np.arange(overlap, dtype=np.float32) + 0.5) / overlap)
    heading = first_heading + share * (second_heading + turn_rad - first_heading)
    leaving, leaving_steps = _on_the_spot(turned(first_m[-overlap:], heading - first_heading))
    coming, coming_steps = _on_the_spot(turned(second_m[:overlap], heading - second_heading - turn_rad))
    steps_m = leaving_steps + share[:, None] * (coming_steps - leaving_steps)
    fade = leaving + share[:, None, None] * (coming - leaving) + np.cumsum(steps_m, axis=0)[:, None]
    fade += first_m[-overlap] - leaving[0]
    rest = second_m[overlap:] + (middle(fade[-1] - second_m[overlap - 1], HIPS) * (1, 1, 0)).astype(np.float32)
    return np.concatenate([first_m[:-overlap], fade, rest])


def _on_the_spot(points_m: Floats) -> tuple[Floats, Floats]:
    """The poses without their travel over the ground, and that travel from frame to frame."""
    path_m = middle(points_m, HIPS) * np.array([1, 1, 0], np.float32)
    return points_m - path_m[:, None], np.diff(path_m, axis=0, prepend=path_m[:1])
