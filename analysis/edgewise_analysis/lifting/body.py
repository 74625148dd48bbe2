"""From a pose track to the body in 3D."""

import numpy as np

from edgewise_analysis.body.angles import joint_angles_deg, touching
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.pose.track import PoseTrack


def body_of(track: PoseTrack, slow_factor: float) -> Body:
    points = track.world_m[..., [0, 2, 1]] * np.array([1, 1, -1], np.float32)
    points[..., 2] -= np.fmin.reduce(points[..., 2], axis=1)[:, None]
    angles, hidden = joint_angles_deg(points), ~track.seen() & track.found[:, None]
    speeds = np.gradient(angles, track.times_s / slow_factor, axis=0) if len(angles) > 1 else angles * np.nan
    return Body(track.times_s, points, hidden, angles, touching(hidden), angles * np.nan, speeds, slow_factor)
