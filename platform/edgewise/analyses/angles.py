"""The pieces of a stored body that a page asks for, none of which grows with the video's length."""

from collections.abc import Collection
from typing import Any

import numpy as np

from edgewise.analyses.thinning import chart_curve, rows_in_view
from edgewise_analysis.arrays import Floats, Mask, rounded
from edgewise_analysis.body.angles import ANGLES
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.body.skeleton import BONES, Joint
from edgewise_analysis.pose.track import PoseTrack


def chart(
    body: Body, *, start_s: float, end_s: float = np.inf, angle: Collection[str] = ANGLES, speed: bool, points: int
) -> dict[str, Any]:
    rows, values = rows_in_view(body.times_s, start_s, end_s), body.speeds_deg_s if speed else body.angles_deg
    curves = {
        name: _seen_and_inferred(body.times_s[rows], values[rows, column], body.inferred_angles[rows, column], points)
        for column, name in enumerate(ANGLES)
        if name in angle
    }
    return {"unit": "deg/s" if speed else "deg", "curves": curves, **body.summary(start_s, end_s)}


def frames(body: Body, track: PoseTrack, *, start_s: float, end_s: float) -> dict[str, Any]:
    rows = rows_in_view(body.times_s, start_s, end_s)
    return {
        "joints": [joint.name.lower() for joint in Joint],
        "bones": BONES,
        "times_s": rounded(body.times_s[rows], 5),
        "points_m": _points(body.points_m[rows], 3),
        "points_in_picture": _points(track.steady.points_px[rows] / track.size_px, 4),
        "inferred_points": [np.flatnonzero(frame).tolist() for frame in body.inferred_points[rows]],
        "angles_deg": _by_angle(body.angles_deg[rows], 1),
        "angular_speeds_deg_s": _by_angle(body.speeds_deg_s[rows], 0),
        "inferred_angles": dict(zip(ANGLES, body.inferred_angles[rows].T.tolist(), strict=True)),
    }


def _seen_and_inferred(times_s: Floats, values: Floats, inferred: Mask, max_points: int) -> dict[str, Any]:
    """The inferred curve takes in the seen frame at each of its ends, so that the two lines meet."""
    padded = np.pad(inferred & np.isfinite(values), 1)
    parts = {"seen": ~inferred, "inferred": padded[:-2] | padded[1:-1] | padded[2:]}
    return {part: chart_curve(times_s, np.where(mask, values, np.nan), max_points) for part, mask in parts.items()}


def _by_angle(values: Floats, digits: int) -> dict[str, list[float | None]]:
    return {name: rounded(column, digits) for name, column in zip(ANGLES, values.T, strict=True)}


def _points(points: Floats, digits: int) -> list[list[list[float] | None]]:
    """(T, joints, D) for JSON, in which an unknown point is null."""
    listed = points.astype(float).round(digits).tolist()
    for frame, joint in np.argwhere(np.isnan(points).any(axis=-1)).tolist():
        listed[frame][joint] = None
    return listed
