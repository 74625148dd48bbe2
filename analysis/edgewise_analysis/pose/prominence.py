"""Who stands out in a picture, and who a click points at."""

import math
from collections.abc import Sequence

import numpy as np

from edgewise_analysis.pose.estimator import Pose, Region

CLICK_REACH = 0.2  # from the nearest keypoint, in sides of the person's crop


def prominence(region: Region, width: int, height: int) -> float:
    """Whoever films keeps their athlete large and near the middle."""
    off_centre = math.hypot(region.x / width - 0.5, 0.7 * (region.y / height - 0.55))
    return math.sqrt(min(region.side / height, 1.0)) * math.exp(-0.5 * (off_centre / 0.3) ** 2)


def pose_at(poses: Sequence[Pose], x: float, y: float) -> Pose | None:
    def reach(pose: Pose) -> float:
        return float(np.linalg.norm(pose.points - (x, y), axis=1).min()) / pose.region.side

    near = [pose for pose in poses if reach(pose) < CLICK_REACH]
    return min(near, key=lambda pose: math.dist(pose.region[:2], (x, y)), default=None)
