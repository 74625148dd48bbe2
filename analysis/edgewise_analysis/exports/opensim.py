"""The points as TRC and the angles as MOT, both in real time, for OpenSim."""

from collections.abc import Iterator

import numpy as np

from edgewise_analysis.arrays import Floats, interpolate, usual_step
from edgewise_analysis.body.angles import ANGLES, SIDES
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.body.skeleton import BODY_JOINTS, Joint
from edgewise_analysis.exports.table import chunks, rows_text

SAME_FRAME = 0.05  # of a frame: so near, a row is that frame, and a gap beside it does not spread
MAX_BRIDGE_FRAMES = 3.5  # a longer stretch without frames is a gap
# OpenPose's names, which Pose2Sim's marker sets for OpenSim use too.
_MARKERS = [
    Joint(joint).name.title().replace("Left_", "L").replace("Right_", "R").replace("Toe", "BigToe")
    for joint in BODY_JOINTS
]
# Rajagopal's model measures the hip from the pelvis, so the pelvis takes the whole lean and the back stays straight.
_PAIRED = {
    "hip": "hip_flexion",
    "knee": "knee_angle",
    "ankle": "ankle_angle",
    "shoulder": "arm_flex",
    "elbow": "elbow_flex",
}
_COORDINATES = {"pelvis_tilt": ("trunk_lean", -1)} | {
    f"{coordinate}_{side[0]}": (f"{side}_{joint}", 1) for side in SIDES for joint, coordinate in _PAIRED.items()
}


def trc_text(body: Body) -> Iterator[str]:
    rate_hz, frames = _even_frames(body.times_s / body.slow_factor)
    count, rate = len(frames), f"{rate_hz:.8g}"
    yield (
        "PathFileType\t4\t(X/Y/Z)\tedgewise.trc\n"
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\tOrigDataRate\tOrigDataStartFrame\tOrigNumFrames\n"
        f"{rate}\t{rate}\t{count}\t{len(_MARKERS)}\tm\t{rate}\t1\t{count}\n"
        "Frame#\tTime\t" + "".join(f"{name}\t\t\t" for name in _MARKERS) + "\n"
        "\t\t" + "\t".join(f"{axis}{index + 1}" for index in range(len(_MARKERS)) for axis in "XYZ") + "\n\n"
    )
    # A gap is NaN, because OpenSim refuses a row whose last cell is empty.
    for rows in chunks(count):
        numbers = np.arange(*rows.indices(count), dtype=float)
        x, y, z = np.moveaxis(_points_at(body.points_m, frames[rows])[:, BODY_JOINTS], -1, 0)
        points_m = np.stack([x, z, -y], axis=-1).reshape(len(numbers), -1)
        yield rows_text([numbers + 1, numbers / rate_hz, points_m], (0, 6, 5), "\t", "NaN")


def mot_text(body: Body) -> Iterator[str]:
    """An angle that is never known has no column, and OpenSim keeps the model's default for it."""
    known = {name: each for name, each in _COORDINATES.items() if np.isfinite(body.angle(each[0])).any()}
    columns, signs = [ANGLES.index(angle) for angle, _ in known.values()], [sign for _, sign in known.values()]
    # OpenSim reads a file of version 1 only as far as its first NaN.
    yield (
        f"Coordinates\nversion=2\nnRows={len(body.times_s)}\nnColumns={len(known) + 1}\ninDegrees=yes\nendheader\n"
        + "\t".join(["time", *known])
        + "\n"
    )
    for rows in chunks(len(body.times_s)):
        angles_deg = body.angles_deg[rows, columns] * signs
        yield rows_text([body.times_s[rows] / body.slow_factor, angles_deg], (6, 2), "\t", "NaN")


def _even_frames(times_s: Floats) -> tuple[float, Floats]:
    """An even rate near the usual one, and where its rows lie among the frames: NaN where no frame is near."""
    if len(times_s) < 2:
        return 1.0, np.zeros(1)
    steps = np.diff(times_s) / usual_step(times_s)
    count = int(steps.round().sum())
    frames = np.interp(np.linspace(times_s[0], times_s[-1], count + 1), times_s, np.arange(len(times_s)))
    step = steps[np.minimum(frames.astype(int), len(steps) - 1)]
    between = np.where(step > MAX_BRIDGE_FRAMES, np.nan, frames)
    is_frame = np.abs(frames - frames.round()) * step < SAME_FRAME
    return count / (times_s[-1] - times_s[0]), np.where(is_frame, frames.round(), between)


def _points_at(points_m: Floats, frames: Floats) -> Floats:
    result = np.full((len(frames), *points_m.shape[1:]), np.nan)
    known = np.isfinite(frames)
    if known.any():
        near = np.arange(int(frames[known][0]), int(np.ceil(frames[known][-1])) + 1)
        result[known] = interpolate(frames[known], near.astype(float), points_m[near])
    return result
