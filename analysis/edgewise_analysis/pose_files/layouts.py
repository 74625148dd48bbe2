"""The orders in which pose estimators list a person's keypoints, and what their scores mean."""

from collections.abc import Sequence

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.pose.track import MIN_VISIBILITY
from edgewise_analysis.pose_files.names import joints_of, recognised

SEEN_SCORE = 0.3  # where DWPose and Pose2Sim draw the line
SURE_SCORE = 0.8
COCO_HIDDEN, COCO_VISIBLE = 1, 2

_COCO = "nose leye reye lear rear lshoulder rshoulder lelbow relbow lwrist rwrist lhip rhip lknee rknee lankle rankle"
_HALPE = f"{_COCO} head neck pelvis ltoe rtoe lsmalltoe rsmalltoe lheel rheel"
_FEET = "ltoe lsmalltoe lheel rtoe rsmalltoe rheel"
_OPENPOSE_TOP = "nose neck rshoulder relbow rwrist lshoulder lelbow lwrist"
_OPENPOSE_REST = "rhip rknee rankle lhip lknee lankle reye leye rear lear"
# By the number of keypoints. The face and the hands, which come last, are left out.
_LAYOUTS = {
    17: _COCO,
    18: f"{_OPENPOSE_TOP} {_OPENPOSE_REST}",
    23: f"{_COCO} {_FEET}",
    25: f"{_OPENPOSE_TOP} pelvis {_OPENPOSE_REST} {_FEET}",
    26: _HALPE,
    133: f"{_COCO} {_FEET}",
    134: f"{_OPENPOSE_TOP} {_OPENPOSE_REST} {_FEET}",
    136: _HALPE,
}


def joints_and_visibility(keypoints: Floats, names: Sequence[str]) -> tuple[Floats, Floats]:
    """(N, keypoints, x y score) to (N, joints, 2), NaN where missing, and (N, joints). `names` may be none."""
    count = keypoints.shape[1]
    if len(names) != count:
        if count not in _LAYOUTS:
            known = ", ".join(map(str, _LAYOUTS))
            raise AnalysisError(f"Each person has {count} keypoints. The known layouts have {known}.")
        names = _LAYOUTS[count].split()
    joints = joints_of({key: keypoints[:, place] for key, place in recognised(names).items()})
    x, y, scores = np.moveaxis(joints, -1, 0)
    is_there = np.isfinite(x + y) & (scores > 0) & ~((x == y) & np.isin(x, (0, -1)))
    visibility = np.zeros_like(scores)
    if is_there.any():
        visibility[is_there] = _visibility(scores[is_there])
    return np.where(is_there[..., None], joints[..., :2], np.nan), visibility


def _visibility(scores: Floats) -> Floats:
    if scores.max() == COCO_VISIBLE and np.isin(scores, (COCO_HIDDEN, COCO_VISIBLE)).all():
        return np.where(scores == COCO_VISIBLE, 1.0, MIN_VISIBILITY / 2)
    # Some networks' scores are no shares, and run to 6, 10 or 100.
    full = max(1.0, float(np.percentile(scores, 95)))
    return np.interp(scores / full, (0, SEEN_SCORE, SURE_SCORE), (0.01, MIN_VISIBILITY, 1))
