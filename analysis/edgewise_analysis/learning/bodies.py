"""Other bodies and other arm movements than the few that were captured."""

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.motion import heading_rad, turned
from edgewise_analysis.body.skeleton import ARMS, FEET, HIPS, LEGS, SHOULDERS, Joint, middle, pairs

_HEAD: list[int] = [Joint.NOSE, *pairs("ear")]
UPPER_BODY = _HEAD + SHOULDERS + ARMS


def _carried_by(joints: list[int], roots: list[int]) -> list[int]:
    """For left-right pairs of joints, the root on each one's side."""
    return roots * (len(joints) // 2)


def reshaped(points_m: Floats, rng: np.random.Generator) -> Floats:
    """With other proportions, around the same hips."""
    torso, neck, arms, legs = rng.uniform(0.87, 1.15, 4)
    shoulders, pelvis = rng.uniform(0.75, 1.3), rng.uniform(0.65, 1.15)
    hips, chest = middle(points_m, HIPS)[:, None], middle(points_m, SHOULDERS)[:, None]
    new_chest = hips + (chest - hips) * torso
    result = points_m.copy()
    result[:, HIPS] = hips + (points_m[:, HIPS] - hips) * pelvis
    result[:, SHOULDERS] = new_chest + (points_m[:, SHOULDERS] - chest) * shoulders
    result[:, _HEAD] = new_chest + (points_m[:, _HEAD] - chest) * neck
    for limbs, roots, scale in ((ARMS, SHOULDERS, arms), (LEGS, HIPS, legs)):
        carriers = _carried_by(limbs, roots)
        result[:, limbs] = result[:, carriers] + (points_m[:, limbs] - points_m[:, carriers]) * scale
    return result


def with_arms_of(points_m: Floats, donor_m: Floats) -> Floats:
    """The arms move as the donor's do. Both have the same number of frames."""
    donor_m = turned(donor_m, heading_rad(points_m) - heading_rad(donor_m))
    shoulders = _carried_by(ARMS, SHOULDERS)
    result = points_m.copy()
    result[:, ARMS] = points_m[:, shoulders] + donor_m[:, ARMS] - donor_m[:, shoulders]
    return result


def grounded(points_m: Floats) -> Floats:
    """With the lowest foot on the ground in every frame."""
    return points_m - points_m[:, FEET, 2].min(axis=1)[:, None, None] * np.array([0, 0, 1])
