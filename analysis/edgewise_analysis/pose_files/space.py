"""3D points on any axes and in any unit, brought to right-handed metres with z up from the ground."""

import numpy as np

from edgewise_analysis.arrays import Floats, Mask, unit
from edgewise_analysis.body.skeleton import FEET, HIPS, SHOULDERS, middle, pairs, torso_length
from edgewise_analysis.errors import AnalysisError

UNITS_M = {"mm": 0.001, "cm": 0.01, "in": 0.0254, "m": 1.0}
LEG_M = 0.85  # hip to ankle, for a skeleton whose unit is none of those
LEGS_A_TORSO = 1.7
USUAL_LEG_M = (0.5, 1.1)
POSSIBLE_LEG_M = (0.25, 1.5)
MAX_REACH_M = 2.5  # a point farther from the hips is a stray, or a tool's number for "missing"
ON_GROUND_M = (-0.05, 0.15)  # the lowest joint's height
# Three joints in a row whose bend shows where the front is, each with the sense in which it bends.
_HINGES = {("hip", "knee", "ankle"): 1, ("knee", "ankle", "toe"): -1, ("shoulder", "elbow", "wrist"): -0.3}


def with_hips(points: Floats) -> Mask:
    """(T,) the frames that have both hips. A file without any is refused."""
    found = np.asarray(np.isfinite(points[:, HIPS]).all(axis=(1, 2)))
    if not found.any():
        raise AnalysisError(
            "No frame of the file has both hips. It needs hip joints, or markers at the front and back of the pelvis."
        )
    return found


def upright_m(points: Floats, unit_name: str, usual_up: int) -> Floats:
    """(T, joints, 3). The body decides where it contradicts the file's unit or the format's usual up axis."""
    points = np.where(with_hips(points)[:, None, None], points, np.nan)
    points = points * _unit_m(points, unit_name)
    points[np.linalg.norm(points - middle(points, HIPS)[:, None], axis=-1) > MAX_REACH_M] = np.nan
    axis, sign = _up(points, usual_up)
    points = points[..., np.roll(np.arange(3), 2 - axis)] * np.array([1, sign, sign], np.float32)
    if _handedness(points) < -0.02:
        points[..., 0] *= -1
    if not _is_on_ground(points[..., 2]):
        points[..., 2] -= _lowest_m(points[..., 2])[0]
    return points


def headwards(points: Floats) -> Floats:
    """(D,) the mean direction from the feet to the shoulders, of as much of that way as the points show."""
    hips = middle(points, HIPS)
    parts = middle(points, SHOULDERS) - hips, hips - middle(points, FEET[:2])
    directions = unit(np.nansum(parts, axis=0))
    return np.asarray(np.nansum(directions, axis=0) / max(np.isfinite(directions[:, 0]).sum(), 1))


def _unit_m(points: Floats, unit_name: str) -> float:
    hips, knees, ankles = (points[:, pairs(part)] for part in ("hip", "knee", "ankle"))
    legs = np.linalg.norm(hips - knees, axis=-1) + np.linalg.norm(knees - ankles, axis=-1)
    if not (legs > 0).any():
        legs = LEGS_A_TORSO * torso_length(points)
    if not (legs > 0).any():
        raise AnalysisError("The file has too little for any angle: it needs knees and ankles, or shoulders.")
    leg = float(np.median(legs[legs > 0]))
    stated = UNITS_M.get(unit_name.strip().lower(), np.nan)
    if POSSIBLE_LEG_M[0] < stated * leg < POSSIBLE_LEG_M[1]:
        return stated
    return next((each for each in UNITS_M.values() if USUAL_LEG_M[0] < each * leg < USUAL_LEG_M[1]), LEG_M / leg)


def _up(points_m: Floats, usual: int) -> tuple[int, int]:
    """People mostly stand. One who lies or sits is still on the ground, which is mostly where the height is 0."""
    standing = headwards(points_m)

    def evidence(direction: tuple[int, int]) -> float:
        axis, sign = direction
        weight = 1.3 if direction == (usual, 1) else 0.5
        return float(sign * standing[axis]) + weight * _is_on_ground(sign * points_m[..., axis])

    return max(((axis, sign) for axis in range(3) for sign in (1, -1)), key=evidence)


def _lowest_m(heights_m: Floats) -> Floats:
    """The lowest joint's height in the lowest frames and in a usual one."""
    return np.nanpercentile(np.fmin.reduce(heights_m, axis=1), [5, 50])


def _is_on_ground(heights_m: Floats) -> bool:
    least_m, usual_m = _lowest_m(heights_m)
    return bool(least_m > ON_GROUND_M[0] and usual_m < ON_GROUND_M[1])


def _handedness(points: Floats) -> float:
    """Negative if the knees bend forwards and the feet point back, as the mirror image's do."""
    left = unit(points[:, HIPS[:1]] - points[:, HIPS[1:]])
    total = 0.0
    for parts, sense in _HINGES.items():
        first, second, third = (points[:, pairs(part)] for part in parts)
        total += sense * np.nansum(np.cross(unit(second - first), unit(third - second)) * left)
    return total / np.isfinite(left[..., 0]).sum()
