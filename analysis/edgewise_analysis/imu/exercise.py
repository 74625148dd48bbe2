"""A made-up athlete whose angles are known exactly, for tests and benchmarks."""

from collections.abc import Mapping

import numpy as np
from scipy.spatial.transform import Rotation

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.angles import ANGLES, SIDES
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.body.skeleton import Joint
from edgewise_analysis.imu.simulation import RATE_HZ, Segment, wander

STANDING_S = 1.5


def exercise_deg(walks: bool, duration_s: float, rng: np.random.Generator, variety: float = 1) -> dict[str, Floats]:
    """Every angle at `RATE_HZ`: standing, then strides or squats, which differ from each other by `variety`."""
    rows = round(duration_s * RATE_HZ)
    going = np.clip(np.arange(rows) / RATE_HZ - STANDING_S, 0, 1)
    pace, size = (1 + 0.1 * variety * wander((rows,), 0.7, rng) for _ in range(2))
    size *= going**2 * (3 - 2 * going)
    phase = np.cumsum(going * pace) * 2 * np.pi / RATE_HZ / (1.1 if walks else 2.5)
    angles: dict[str, Floats] = {}
    for side, its_phase in zip(SIDES, (phase, phase + np.pi * walks), strict=True):
        depth = (1 - np.cos(its_phase)) / 2
        hip = 10 + 20 * np.sin(its_phase - 2.3) if walks else 100 * depth
        knee, ankle = (62 * depth**3, 10 * np.sin(its_phase)) if walks else (95 * depth, 30 * depth)
        moving = {"hip": hip, "knee": knee, "ankle": ankle, "shoulder": 0.6 * hip, "elbow": 50 * depth}
        angles |= {f"{side}_{joint}": size * degrees for joint, degrees in moving.items()}
        angles[f"{side}_knee"] += 2
        angles[f"{side}_elbow"] += 10
    return angles | {"trunk_lean": size * (4 if walks else 35 * depth)}


def segments_of(angles_deg: Mapping[str, Floats], rng: np.random.Generator) -> dict[str, Segment]:
    """Those angles on a body that sways sideways and turns a little."""
    rows = len(angles_deg["trunk_lean"])
    going = np.clip(np.arange(rows) / RATE_HZ - STANDING_S, 0, 1)[:, None]
    whole = Rotation.from_euler("xz", going * wander((rows, 2), 1, rng) * [2, 10] + [0, rng.uniform(0, 360)], True)
    segments = {}

    def hang(name: str, top_m: Floats, forwards_deg: Floats, length_m: float) -> Floats:
        rotations = whole * Rotation.from_euler("y", -forwards_deg[:, None], degrees=True)
        down_m = rotations.apply([0, 0, -length_m])
        segments[name] = Segment(rotations, top_m + down_m / 2)
        return top_m + down_m

    trunk, hips_m = -angles_deg["trunk_lean"], np.zeros((rows, 3))
    shoulders_m = hang("torso", hips_m, trunk, -0.5)
    hang("pelvis", hips_m, trunk / 2, -0.1)
    for side in SIDES:
        thigh, arm = trunk + angles_deg[f"{side}_hip"], trunk + angles_deg[f"{side}_shoulder"]
        shank = thigh - angles_deg[f"{side}_knee"]
        ankle_m = hang(f"{side}_shank", hang(f"{side}_thigh", hips_m, thigh, 0.42), shank, 0.42)
        hang(f"{side}_foot", ankle_m, shank + angles_deg[f"{side}_ankle"], 0.05)
        elbow_m = hang(f"{side}_upper_arm", shoulders_m, arm, 0.3)
        hang(f"{side}_forearm", elbow_m, arm + angles_deg[f"{side}_elbow"], 0.26)
    return segments


def filmed(angles_deg: Mapping[str, Floats], at_s: Floats, error_deg: float, rng: np.random.Generator) -> Body:
    """What a video with frames at those times would show, with an error that lasts for tenths of a second."""
    rows = len(next(iter(angles_deg.values())))
    times_s = np.arange(rows) / RATE_HZ
    seen = (angles_deg.get(name, np.nan) + error_deg * wander((rows,), 0.15, rng) for name in ANGLES)
    degrees = np.column_stack([np.interp(at_s, times_s, each, left=np.nan, right=np.nan) for each in seen])
    points_m = np.broadcast_to(np.nan, (len(at_s), len(Joint), 3))
    hidden, unknown = np.zeros(points_m.shape[:2], bool), degrees * np.nan
    return Body(at_s - at_s[0], points_m, hidden, degrees, np.zeros(degrees.shape, bool), unknown, unknown, 1.0)
