"""Bodies and pose tracks made up for tests."""

import numpy as np

from edgewise_analysis.body.skeleton import Joint
from edgewise_analysis.learning.bodies import grounded
from edgewise_analysis.learning.puppet import Limb, Stance, posed
from edgewise_analysis.pose.track import PoseTrack

FIGURE = np.random.default_rng(0).uniform(-100, 100, (len(Joint), 2))


def standing(frames):
    """(frames, joints, 3) upright, facing along x, with the arms out."""
    leg, arm = Limb(5, 3, 10, 3), Limb(10, 50, 20, 50)
    return grounded(posed(np.tile(Stance(0, 0, 0, leg, leg, arm, arm).angles(), (frames, 1))))


def swaying_track(duration_s=4.0, fps=30.0, lost_s=(0.0, 0.0), cuts_s=()):
    times_s = np.arange(round(duration_s * fps)) / fps
    points = FIGURE * (1 + 0.1 * np.sin(3 * times_s)[:, None, None] * (1, 0)) + (640, 360)
    points[..., 1] += 20 * np.sin(2 * times_s)[:, None]
    points[(times_s >= lost_s[0]) & (times_s < lost_s[1])] = np.nan
    return PoseTrack(
        times_s=times_s,
        points_px=points,
        visibility=np.ones(points.shape[:2]),
        world_m=np.dstack([points - points[:, :1], np.ones(points.shape[:2])]) / 200,
        confidence=np.ones(len(times_s)),
        background_px=np.zeros((len(times_s), 2)),
        cuts_s=np.array(cuts_s, dtype=float),
        size_px=np.array([1280.0, 720.0]),
        estimator="made up",
    )
