"""Joint angles from 3D keypoints, as docs/angles.md draws them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from edgewise_analysis.arrays import Floats, Mask, unit
from edgewise_analysis.body.skeleton import HIPS, SHOULDERS, middle, pairs

SIDES = ("left", "right")
PAIRED = ("knee", "hip", "ankle", "elbow", "shoulder")
ANGLES = (*(f"{side}_{joint}" for joint in PAIRED for side in SIDES), "trunk_lean")
MIRRORED_ANGLES = [*(index ^ 1 for index in range(len(ANGLES) - 1)), len(ANGLES) - 1]
LEAST_IN_PLANE = 0.35  # a limb within 20° of straight out to the side swings neither forwards nor back
_UP = np.array([0, 0, 1], np.float32)


class _Rule(NamedTuple):
    own: tuple[str, ...]  # the parts that it takes from its own side
    with_trunk: bool
    degrees: Callable[..., Floats]  # of all points, then each own part (..., left and right, 3)


def bend_deg(upper: Floats, lower: Floats) -> Floats:
    """Between two segments' directions (..., 3): 0 when they are in line, and NaN where one has no length."""
    upper, lower = unit(upper), unit(lower)
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(upper, lower), axis=-1), np.vecdot(upper, lower)))


def swing_deg(limb: Floats, left: Floats, up: Floats) -> Floats:
    """How far a limb is swung forwards from hanging along `up`, seen from the side: -110 to 250, or NaN."""
    up = unit(up)
    ahead, down = np.vecdot(limb, unit(np.cross(left, up))), -np.vecdot(limb, up)
    in_plane = np.hypot(ahead, down) >= LEAST_IN_PLANE * np.linalg.norm(limb, axis=-1)
    return np.where(in_plane, _wrapped_deg(np.degrees(np.arctan2(ahead, down))), np.nan)


def lean_deg(trunk: Floats, left: Floats) -> Floats:
    """How far the trunk is tipped forwards from the vertical, which is z."""
    return swing_deg(-trunk, -left, _UP)


def in_range_deg(angles_deg: Floats) -> Floats:
    """(..., ANGLES) that filtering has carried past a whole turn, or a hinge past straight, brought back."""
    hinges = [name.endswith(("knee", "elbow")) for name in ANGLES]
    return np.where(hinges, np.maximum(angles_deg, 0), _wrapped_deg(angles_deg))


def _wrapped_deg(angles_deg: Floats) -> Floats:
    return (angles_deg + 110) % 360 - 110


def _trunk(points: Floats) -> Floats:
    return middle(points, SHOULDERS) - middle(points, HIPS)


def _across(pair: Floats) -> Floats:
    return pair[..., 0, :] - pair[..., 1, :]


def _hinge(_: Floats, first: Floats, second: Floats, third: Floats) -> Floats:
    return bend_deg(second - first, third - second)


def _ball(points: Floats, roots: Floats, ends: Floats) -> Floats:
    return swing_deg(ends - roots, _across(roots)[..., None, :], _trunk(points)[..., None, :])


def _ankle(_: Floats, knees: Floats, ankles: Floats, heels: Floats, toes: Floats) -> Floats:
    return bend_deg(ankles - knees, toes - heels) - 90


_RULES = {
    "knee": _Rule(("hip", "knee", "ankle"), False, _hinge),
    "hip": _Rule(("hip", "knee"), True, _ball),
    "ankle": _Rule(("knee", "ankle", "heel", "toe"), False, _ankle),
    "elbow": _Rule(("shoulder", "elbow", "wrist"), False, _hinge),
    "shoulder": _Rule(("shoulder", "elbow"), True, _ball),
}
# The keypoints that each angle stands on.
JOINTS_OF = {
    f"{side}_{joint}": sorted({*pairs(*rule.own)[index::2], *(HIPS + SHOULDERS) * rule.with_trunk})
    for joint, rule in _RULES.items()
    for index, side in enumerate(SIDES)
} | {"trunk_lean": HIPS + SHOULDERS}


def joint_angles_deg(points: Floats) -> Floats:
    """(..., joints, 3) with z up, to (..., ANGLES). NaN where a keypoint is."""
    rules = (_RULES[joint] for joint in PAIRED)
    paired = [rule.degrees(points, *(points[..., pairs(part), :] for part in rule.own)) for rule in rules]
    return np.concatenate([*paired, lean_deg(_trunk(points), _across(points[..., HIPS, :]))[..., None]], axis=-1)


def touching(joints: Mask) -> Mask:
    """(T, joints) to (T, ANGLES): whether an angle stands on any of those keypoints."""
    return np.column_stack([joints[:, JOINTS_OF[name]].any(axis=1) for name in ANGLES])
