"""A body posed by its joints' angles, for movements that nobody captured."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.skeleton import Joint, pairs


class Limb(NamedTuple):
    """In degrees from hanging straight down: a leg's in the world, an arm's along the torso."""

    forwards: float
    outwards: float
    bend: float  # of the knee or the elbow
    end_outwards: float  # of the shin or the forearm


class Stance(NamedTuple):
    """In degrees."""

    lean: float  # forwards
    side_lean: float
    twist: float
    left_leg: Limb
    right_leg: Limb
    left_arm: Limb
    right_arm: Limb

    def angles(self) -> Floats:
        return np.radians([*self[:3], *self.left_leg, *self.right_leg, *self.left_arm, *self.right_arm])


def posed(angles_rad: Floats) -> Floats:
    """Rows of `Stance.angles` to (T, joints, 3) about the hips, facing along x."""
    points = np.zeros((len(angles_rad), len(Joint), 3), np.float32)
    legs, arms = angles_rad[:, 3:].reshape(-1, 2, 2, 4).transpose(1, 3, 0, 2)
    points[:, Joint.NOSE] = 0.1, 0, 0.68
    points[:, pairs("ear")] = (0, 0.07, 0.68), (0, -0.07, 0.68)
    points[:, pairs("shoulder")] = (0, 0.17, 0.48), (0, -0.17, 0.48)
    points[:, pairs("elbow")] = points[:, pairs("shoulder")] + 0.27 * _pointing(arms[0], arms[1])
    for part, length_m in (("wrist", 0.25), ("pinky", 0.32), ("index", 0.33), ("thumb", 0.3)):
        points[:, pairs(part)] = points[:, pairs("elbow")] + length_m * _pointing(arms[0] + arms[2], arms[3])
    points = points @ Rotation.from_euler("YXZ", angles_rad[:, :3]).as_matrix().astype(np.float32).mT

    points[:, pairs("hip")] = (0, 0.11, 0), (0, -0.11, 0)
    shin_rad = legs[0] - legs[2]
    points[:, pairs("knee")] = points[:, pairs("hip")] + 0.41 * _pointing(legs[0], legs[1])
    ankles = points[:, pairs("ankle")] = points[:, pairs("knee")] + 0.42 * _pointing(shin_rad, legs[3])
    points[:, pairs("heel")] = ankles + 0.07 * _pointing(shin_rad - 0.6, legs[3])
    points[:, pairs("toe")] = ankles + 0.16 * _pointing(shin_rad + 1.1, legs[3] + 0.2)
    return points


def _pointing(forwards_rad: Floats, outwards_rad: Floats) -> Floats:
    """Unit vectors (T, left and right, 3)."""
    level = np.cos(outwards_rad)
    return np.stack([np.sin(forwards_rad) * level, np.sin(outwards_rad) * (1, -1), -np.cos(forwards_rad) * level], -1)
