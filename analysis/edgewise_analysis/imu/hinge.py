"""The axis of a knee or an elbow in each of its two sensors, from the joint's own movement.

The axis points the same way for both, so where their headings disagree about it, the headings are what is wrong.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from edgewise_analysis.arrays import Floats, runs
from edgewise_analysis.imu.levers import Levers, fit_levers, liveliest
from edgewise_analysis.imu.limb import Limb, pointing

HEADING_WINDOW_S = 6.0
SAME_NORTH_DEG = 25.0
_MOST_ROWS, _ROUNDS = 4000, 20
_IN_LOCKSTEP = 0.9


@dataclass(frozen=True)
class Hinge:
    upper_axis: Floats  # (3,) in the upper sensor's axes
    lower_axis: Floats
    relative: Floats  # (T, 3, 3) from the lower sensor's axes to the upper's
    heading_deg: float  # how far apart the two sensors' headings usually are
    play_deg: float  # how far the joint strays from a hinge, root mean square

    def turn_deg(self, along: Floats) -> Floats:
        """(T,) of a direction in the lower sensor about the axis, from its mean."""
        moved = pointing(self.relative, _square_to(self.lower_axis, along))
        return _about_deg(moved, self.upper_axis)


def fit_hinge(upper: Limb, lower: Limb, step_s: float, bears_weight: bool) -> tuple[Hinge, Levers]:
    both = upper.known & lower.known
    stride = -(-both.sum() // _MOST_ROWS)
    rows = np.flatnonzero(both)[::stride]
    # Raw signals are filtered anew after a dropout, each time with another heading.
    stretches = [(int(first), int(past)) for first, past in np.searchsorted(rows, runs(both)) if past > first]
    few = _Pair(upper.turns[rows].astype(float), lower.turns[rows].astype(float), stretches, step_s * stride)
    by_tilt = _tilting_axis(few.upper), _tilting_axis(few.lower)
    hinges = [few.refined((by_tilt[0], sign * by_tilt[1])) for sign in (1, -1)]
    share_north = upper.knows_north and lower.knows_north
    # In a squat, skewed axes can make up for a wrong north nearly unnoticed, while the tilts show the true heading.
    squats = abs(_tilting_together(hinges[0], few)) > _IN_LOCKSTEP
    if share_north and (not squats or min(each.heading_deg for each in hinges) < 40):
        hinges.append(few.refined(few.axes(np.zeros(len(rows)))))
    lively = liveliest(upper, lower, step_s)
    fits = [(each, _levers(each, upper[lively], lower[lively], step_s)) for each in hinges]
    best, levers = min(fits, key=lambda fit: _doubt(fit[0], fit[1], few, share_north, bears_weight))
    return _at_every_row(best, upper, lower, step_s), levers


def _at_every_row(hinge: Hinge, upper: Limb, lower: Limb, step_s: float) -> Hinge:
    pair = _Pair(upper.turns, lower.turns, runs(upper.known & lower.known), step_s)
    return pair.hinge(hinge.upper_axis, hinge.lower_axis)


def _levers(hinge: Hinge, upper: Limb, lower: Limb, step_s: float) -> Levers:
    """Square to the axis, any point of which would do."""
    upper_m, lower_m, explained = fit_levers(upper, lower, _at_every_row(hinge, upper, lower, step_s).relative, step_s)
    return Levers(_square_to(hinge.upper_axis, upper_m), _square_to(hinge.lower_axis, lower_m), explained)


def _square_to(axis: Floats, vector: Floats) -> Floats:
    return vector - (vector @ axis) * axis


@dataclass(frozen=True)
class _Pair:
    upper: Floats  # (T, 3, 3)
    lower: Floats
    stretches: list[tuple[int, int]]
    step_s: float

    def refined(self, axes: tuple[Floats, Floats]) -> Hinge:
        for _ in range(_ROUNDS):
            axes = self.axes(self._heading_rad(*axes))
        return self.hinge(*axes)

    def axes(self, heading_rad: Floats) -> tuple[Floats, Floats]:
        """The two directions that stay best in line."""
        left, _, right = np.linalg.svd(self.upper.reshape(-1, 3).T @ self._turned(heading_rad).reshape(-1, 3))
        return left[:, 0], right[0]

    def hinge(self, upper_axis: Floats, lower_axis: Floats) -> Hinge:
        heading_rad = self._heading_rad(upper_axis, lower_axis)
        relative = self.upper.mT @ self._turned(heading_rad)
        in_line = np.nanmean(pointing(relative, lower_axis) @ upper_axis)
        heading_deg, play_deg = np.degrees([np.nanmedian(np.abs(heading_rad)), np.arccos(np.minimum(in_line, 1))])
        return Hinge(upper_axis, lower_axis, relative, heading_deg, play_deg)

    def _heading_rad(self, upper_axis: Floats, lower_axis: Floats) -> Floats:
        """(T,) what to add to the lower sensor's. An upright axis shows none, and so has no weight."""
        upper, lower = pointing(self.upper, upper_axis), pointing(self.lower, lower_axis)
        apart = (upper[:, 0] + 1j * upper[:, 1]) * (lower[:, 0] - 1j * lower[:, 1])
        heading_rad = np.full(len(apart), np.nan)
        width = max(round(HEADING_WINDOW_S / self.step_s), 9)
        for first, past in self.stretches:
            heading_rad[first:past] = np.angle(uniform_filter1d(uniform_filter1d(apart[first:past], width), width))
        return heading_rad

    def _turned(self, heading_rad: Floats) -> Floats:
        cos, sin = (each(heading_rad).astype(self.lower.dtype)[:, None] for each in (np.cos, np.sin))
        x, y, z = np.moveaxis(self.lower, 1, 0)
        return np.stack([cos * x - sin * y, sin * x + cos * y, z], axis=1)


def _tilting_axis(turns: Floats) -> Floats:
    """What a sensor mostly tilts about. Turning on the spot does not count."""
    tilts = np.cross(turns[:-1, 2], turns[1:, 2])
    return np.asarray(np.linalg.eigh(tilts.T @ tilts).eigenvectors[:, -1])


def _doubt(hinge: Hinge, levers: Levers, pair: _Pair, share_north: bool, bears_weight: bool) -> float:
    """Movement in one plane fits as well with one sensor turned to face backwards, so the fit alone cannot choose."""
    doubt = 3 * np.log(np.hypot(hinge.play_deg, 0.5)) + 2 * np.log(1.03 - levers.explained)
    if share_north and hinge.heading_deg < SAME_NORTH_DEG:
        doubt -= 2
    # In a squat thigh and shank tilt opposite ways, and in a stride they swing more with than against each other.
    if bears_weight:
        together = _tilting_together(hinge, pair)
        doubt += np.sign(together) * (1.3 if abs(together) > _IN_LOCKSTEP else -0.3 * (abs(together) < 0.7))
    return float(doubt)


def _tilting_together(hinge: Hinge, pair: _Pair) -> float:
    """The correlation of the two segments' tilts about the axis. 0 where one hardly tilts."""
    tilts_deg = _about_deg(pair.upper[:, 2], hinge.upper_axis), _about_deg(pair.lower[:, 2], hinge.lower_axis)
    return float(np.corrcoef(*tilts_deg)[0, 1]) if min(each.std() for each in tilts_deg) > 3 else 0.0


def _about_deg(directions: Floats, axis: Floats) -> Floats:
    """(T,) how far they are turned about the axis from their mean."""
    across = np.cross(axis, np.nanmean(directions, axis=0, dtype=float))
    return np.degrees(np.arctan2(directions @ across, directions @ np.cross(across, axis)))
