"""Other bodies and other styles of movement than the few that were captured."""

from collections.abc import Mapping

import numpy as np
from scipy import ndimage

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.motion import heading_rad, turned
from edgewise_analysis.body.skeleton import ARMS, FEET, HIPS, SHOULDERS, Joint, middle, pairs
from edgewise_analysis.body.virtual_camera import drift

# Each part: what it hangs from, the range of its length beside the captured one, and how far it strays in radians.
# The estimator draws hips narrower, and shins and necks shorter, than markers give them.
Parts = Mapping[str, tuple[str | None, tuple[float, float], float]]
_PARTS: Parts = {
    "hip": (None, (0.6, 1.0), 0.05),
    "shoulder": (None, (0.88, 1.12), 0.05),
    "ear": ("shoulder", (0.75, 1.1), 0.1),
    "elbow": ("shoulder", (0.85, 1.15), 0.2),
    "wrist": ("elbow", (0.8, 1.1), 0.25),
    "pinky": ("wrist", (1, 1), 0),
    "index": ("wrist", (1, 1), 0),
    "thumb": ("wrist", (1, 1), 0),
    "knee": ("hip", (0.88, 1.1), 0.07),
    "ankle": ("knee", (0.82, 1.06), 0.08),
    "heel": ("ankle", (0.9, 1.5), 0.2),
    "toe": ("ankle", (0.8, 1.25), 0.18),
}


def _bone_matrix() -> Floats:
    """(joints, joints), from points about the hips to each one's bone."""
    bones = np.eye(len(Joint), dtype=np.float32)
    bones[Joint.NOSE, pairs("ear")] = -0.5
    for part, (parent, _, _) in _PARTS.items():
        if parent:
            bones[pairs(part), pairs(parent)] = -1
    return bones


_TO_BONES = _bone_matrix()
TO_POINTS = np.linalg.inv(_TO_BONES)


def bones_of(points_m: Floats) -> Floats:
    """(T, joints, 3): each joint from the one that it hangs on, or from the middle of the hips."""
    return _TO_BONES @ (points_m - middle(points_m, HIPS)[:, None])


def restyled(points_m: Floats, fps: float, rng: np.random.Generator, parts: Parts = _PARTS) -> Floats:
    """With other proportions and each limb held a little differently. The feet stay as near the ground."""
    bones = bones_of(points_m)
    scales, strays = np.ones((len(Joint), 1), np.float32), np.zeros((len(Joint), 1), np.float32)
    strays[Joint.NOSE] = 0.3
    for part, (_, lengths, stray_rad) in parts.items():
        scales[pairs(part)], strays[pairs(part)] = rng.uniform(*lengths), stray_rad
    habits = drift(rng, bones.shape, fps * rng.uniform(0.3, 1.5)) * strays * rng.uniform(0.3, 1.3)
    habits[:, HIPS[1]] = -habits[:, HIPS[0]]
    habits[:, SHOULDERS] += habits[:, SHOULDERS[::-1]]
    habits[:, SHOULDERS, 1] += np.array([1, -1]) * rng.uniform(-0.07, 0.07)
    lengths_m = np.linalg.norm(bones, axis=-1, keepdims=True)
    bones += turned(habits, heading_rad(points_m)) * lengths_m
    bones *= scales * lengths_m / (np.linalg.norm(bones, axis=-1, keepdims=True) + 1e-6)
    return jointed(bones, points_m, fps)


def jointed(bones_m: Floats, points_m: Floats, fps: float) -> Floats:
    """The bones put together where the hips of `points_m` are, with the feet as near the ground."""
    result = TO_POINTS @ bones_m + middle(points_m, HIPS)[:, None]
    sunk_m = points_m[:, FEET, 2].min(axis=1) - result[:, FEET, 2].min(axis=1)
    result[..., 2] += ndimage.gaussian_filter1d(sunk_m, fps * 0.1, mode="nearest")[:, None]
    return result


def with_arms_of(points_m: Floats, donor_m: Floats, share: float) -> Floats:
    """The arms move partly as the donor's do. Both have the same number of frames."""
    donor_m = turned(donor_m, heading_rad(points_m) - heading_rad(donor_m))
    shoulders = SHOULDERS * (len(ARMS) // 2)
    result = points_m.copy()
    result[:, ARMS] += share * (points_m[:, shoulders] + donor_m[:, ARMS] - donor_m[:, shoulders] - points_m[:, ARMS])
    return result


def grounded(points_m: Floats) -> Floats:
    """With the lowest point on the ground in every frame."""
    result = points_m.copy()
    result[..., 2] -= points_m[..., 2].min(axis=1, keepdims=True)
    return result
