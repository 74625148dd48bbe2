"""Motion capture on a body of true build. The sets' own skeletons would teach wrong angles.

CMU's and HDM05's fitted knees are bent by some 25° when the person stands straight, and CMU's elbows by 20° too much.
"""

from collections.abc import Sequence

import numpy as np

from edgewise_analysis.arrays import Floats, unit
from edgewise_analysis.body.angles import bend_deg
from edgewise_analysis.body.motion import Motion
from edgewise_analysis.body.skeleton import HIPS, LENGTHS_M, SHOULDERS, Joint, middle, pairs, torso_length
from edgewise_analysis.learning.bodies import Parts, bones_of, jointed

# As in `learning.bodies`, but how real people differ, not how the estimator draws them.
TRUE_PARTS: Parts = {
    "hip": (None, (0.88, 1.12), 0.02),
    "shoulder": (None, (0.93, 1.07), 0.025),
    "ear": ("shoulder", (0.85, 1.25), 0.1),
    "elbow": ("shoulder", (0.93, 1.07), 0.08),
    "wrist": ("elbow", (0.93, 1.07), 0.09),
    "knee": ("hip", (0.96, 1.04), 0.015),
    "ankle": ("knee", (0.96, 1.04), 0.015),
    "heel": ("ankle", (0.85, 1.3), 0.08),
    "toe": ("ankle", (0.88, 1.12), 0.06),
}
LEAST_STANDING_FRAMES = 100
GENERATED = "generated"
DROOP_RAD = 0.4  # of the line from ankle to toe in a generated body, when the sole is level
_KNEES, _ANKLES, _ELBOWS, _WRISTS = (pairs(part) for part in ("knee", "ankle", "elbow", "wrist"))
_CMU_ELBOW_DEG = [0, 17, 40, 90, 180], [0, 4, 19, 78, 180]
_FOOT_M = {"heel": (-0.055, -0.07), "toe": (0.16, -0.07)}  # from the ankle: along the sole, and up


def anatomical(motions: Sequence[Motion]) -> list[Motion]:
    """All of one person's clips, since their usual posture shows how their skeleton was fitted."""
    points_m = np.concatenate([motion.points_m for motion in motions])
    bones = bones_of(points_m)
    leg_m = np.median(np.linalg.norm(bones[:, _KNEES], axis=-1) + np.linalg.norm(bones[:, _ANKLES], axis=-1))
    points_m, bones = points_m * ((LENGTHS_M["thigh"] + LENGTHS_M["shank"]) / leg_m), unit(bones + 1e-9)
    if motions[0].person.startswith(("cmu", "hdm05")):
        _rebend(bones, _KNEES, _ANKLES, _true_knees_deg(bend_deg(bones[:, _KNEES], bones[:, _ANKLES]), points_m))
    if motions[0].person.startswith("cmu"):
        _rebend(bones, _ELBOWS, _WRISTS, np.interp(bend_deg(bones[:, _ELBOWS], bones[:, _WRISTS]), *_CMU_ELBOW_DEG))
    _set_feet(bones, DROOP_RAD if motions[0].person == GENERATED else _usual_droop_rad(bones, points_m))
    _set_trunk(bones, points_m)
    for joints, bone in ((_KNEES, "thigh"), (_ANKLES, "shank"), (_ELBOWS, "upper_arm"), (_WRISTS, "forearm")):
        bones[:, joints] *= LENGTHS_M[bone]
    bones[:, pairs("pinky", "index", "thumb")] *= 0.08
    ends = np.cumsum([len(motion.points_m) for motion in motions])[:-1]
    clips = zip(motions, np.split(bones, ends), np.split(points_m, ends), strict=True)
    return [motion.with_points(jointed(its_bones, points, motion.fps)) for motion, its_bones, points in clips]


def _true_knees_deg(fitted_deg: Floats, points_m: Floats) -> Floats:
    """Standing quietly, a knee is bent by 4°. In those who never do, it is within 8° a seventh of the time."""
    moved_m = np.linalg.norm(np.gradient(points_m[:, HIPS + _ANKLES], axis=0), axis=-1).max(axis=1)
    standing = (moved_m < 0.004) & (fitted_deg.max(axis=1) < 42) & (middle(points_m, HIPS)[:, 2] > 0.75)
    if standing.sum() > LEAST_STANDING_FRAMES:
        straight_deg, true_deg = np.median(fitted_deg[standing], axis=0), 4
    else:
        straight_deg, true_deg = np.percentile(fitted_deg, 15, axis=0), 8
    sides = []
    for side, straight in zip(fitted_deg.T, straight_deg.clip(8, 34), strict=True):
        excess = straight - true_deg
        knots = np.array([0, straight, straight + 12, 80, 180])
        sides.append(np.interp(side, knots, knots - excess * np.array([0, 1, 0.9, 0.5, 0])))
    return np.column_stack(sides)


def _rebend(bones: Floats, upper: list[int], lower: list[int], bends_deg: Floats) -> None:
    """The limb as a whole keeps its direction."""
    along, across = unit(bones[:, upper] + bones[:, lower]), unit(bones[:, upper] - bones[:, lower] + 1e-9)
    half_rad = np.radians(bends_deg[..., None]) / 2
    bones[:, upper] = along * np.cos(half_rad) + across * np.sin(half_rad)
    bones[:, lower] = along * np.cos(half_rad) - across * np.sin(half_rad)


def _usual_droop_rad(bones: Floats, points_m: Floats) -> Floats:
    """(left and right, 1): how far the line from ankle to toe falls while that foot is stood on."""
    heights_m = points_m[:, _ANKLES, 2]
    standing = heights_m <= heights_m[:, ::-1] + 0.02
    # The heel is up for a part of that time, so the level sole lies among the lesser droops.
    rise = np.nanpercentile(np.where(standing, bones[:, pairs("toe"), 2], np.nan), 65, axis=0)
    return np.asarray(-np.arcsin(rise)[:, None])


def _set_feet(bones: Floats, droop_rad: Floats | float) -> None:
    toes = bones[:, pairs("toe")]
    left = unit(np.cross(toes, bones[:, _ANKLES]))
    sole = toes * np.cos(droop_rad) + np.cross(toes, left) * np.sin(droop_rad)
    for part, (ahead_m, up_m) in _FOOT_M.items():
        bones[:, pairs(part)] = ahead_m * sole + up_m * np.cross(sole, left)


def _set_trunk(bones: Floats, points_m: Floats) -> None:
    """A bent spine still shortens the trunk."""
    shoulders_m, sides = middle(points_m, SHOULDERS), np.array([[1], [-1]])
    trunk = (shoulders_m - middle(points_m, HIPS)) * LENGTHS_M["trunk"] / np.percentile(torso_length(points_m), 80)
    left = unit(points_m[:, [Joint.LEFT_SHOULDER]] - points_m[:, [Joint.RIGHT_SHOULDER]])
    neck = unit(middle(points_m, pairs("ear")) - shoulders_m)[:, None]
    bones[:, HIPS] *= LENGTHS_M["hips"] / 2
    bones[:, SHOULDERS] = trunk[:, None] + sides * left * LENGTHS_M["shoulders"] / 2
    bones[:, pairs("ear")] = 0.19 * neck - 0.1 * sides * left
    bones[:, [Joint.NOSE]] = 0.11 * np.cross(left, neck) - 0.01 * neck
