"""The marker-based ground truth that comes with the two laboratory videos."""

from pathlib import Path

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.skeleton import Joint, pairs
from edgewise_analysis.learning.mocap import Y_UP_TO_Z_UP, load_arrays

# An OpenSim body's origin lies in the joint above it.
_BODIES = {
    "shoulder": "humerus",
    "elbow": "ulna",
    "wrist": "hand",
    "hip": "femur",
    "knee": "tibia",
    "ankle": "talus",
    "heel": "calcn",
    "toe": "toes",
}


def marker_points(path: Path) -> tuple[Floats, Floats]:
    """Times (T,), and points (T, joints, 3) with z up. The head and the fingers are NaN."""
    arrays = load_arrays(path)
    bodies = arrays["bodies"].tolist()
    points_m = np.full((len(arrays["time"]), len(Joint), 3), np.nan, np.float32)
    for part, body in _BODIES.items():
        points_m[:, pairs(part)] = arrays["position"][:, [bodies.index(f"{body}_{side}") for side in "lr"]]
    return arrays["time"] - arrays["time"][0], points_m[..., Y_UP_TO_Z_UP]
