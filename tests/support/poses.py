"""A body whose angles are known, and a keypoint file of two people."""

import json

import numpy as np

from edgewise_analysis.body.skeleton import Joint, pairs
from tests.support.footage import body_at

# Left side, facing along x: forwards, to the left and up, in metres.
_STANDING_M = {
    **{"ear": (0, 0.08, 1.6), "shoulder": (0, 0.2, 1.4), "elbow": (0, 0.2, 1.1), "wrist": (0, 0.2, 0.85)},
    **{"hip": (0, 0.1, 0.9), "knee": (0, 0.1, 0.5), "ankle": (0, 0.1, 0.1), "heel": (0, 0.1, 0), "toe": (0.2, 0.1, 0)},
}
_COCO = [Joint.NOSE] * 3 + pairs("ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")


def bending_knees_m(left_deg, right_deg):
    """(T, joints, 3) upright, with each shank swung back by its angle."""
    points = np.tile([0.1, 0, 1.6], (len(left_deg), len(Joint), 1))
    for part, point in _STANDING_M.items():
        points[:, pairs(part)] = np.array(point) * [[1, 1, 1], [1, -1, 1]]
    bend = np.radians(np.column_stack([left_deg, right_deg]))
    shank = -0.4 * np.stack([np.sin(bend), 0 * bend, np.cos(bend)], axis=-1)
    points[:, pairs("ankle")] = points[:, pairs("knee")] + shank
    return points


def bending_body(times_s, inferred=slice(0), unknown=slice(0)):
    """The left knee bends by a degree a frame and the right by half, to 90°. In the two slices the left is hidden."""
    frames = np.arange(len(times_s)) % 91
    points, hidden = bending_knees_m(frames, frames / 2), np.zeros((len(frames), len(Joint)), bool)
    hidden[inferred, Joint.LEFT_ANKLE] = True
    points[unknown, Joint.LEFT_ANKLE] = np.nan
    return body_at(times_s, points, hidden)


def two_people_json(frames):
    """As AlphaPose writes it, with no times: a large person about (400, 400) and a small one about (900, 400)."""
    flat_m = bending_knees_m(np.arange(frames), np.zeros(frames))[:, _COCO] @ [[0.7, 0], [0.7, 0], [0, -1]] + (0, 0.9)
    people = [np.dstack([flat_m * size + (x, 400), np.full((frames, 17), 0.9)]) for x, size in ((400, 300), (900, 150))]
    found = [
        {"image_id": f"{frame}.jpg", "category_id": 1, "keypoints": person[frame].ravel().tolist()}
        for frame in range(frames)
        for person in people
    ]
    return json.dumps(found).encode()
