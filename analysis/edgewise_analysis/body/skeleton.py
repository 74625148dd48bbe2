"""The keypoints that every pose in Edgewise has, whichever estimator or motion capture gave it."""

from enum import IntEnum
from functools import cache

import numpy as np

from edgewise_analysis.arrays import Floats


class Joint(IntEnum):
    NOSE = 0
    LEFT_EAR = 1
    RIGHT_EAR = 2
    LEFT_SHOULDER = 3
    RIGHT_SHOULDER = 4
    LEFT_ELBOW = 5
    RIGHT_ELBOW = 6
    LEFT_WRIST = 7
    RIGHT_WRIST = 8
    LEFT_PINKY = 9
    RIGHT_PINKY = 10
    LEFT_INDEX = 11
    RIGHT_INDEX = 12
    LEFT_THUMB = 13
    RIGHT_THUMB = 14
    LEFT_HIP = 15
    RIGHT_HIP = 16
    LEFT_KNEE = 17
    RIGHT_KNEE = 18
    LEFT_ANKLE = 19
    RIGHT_ANKLE = 20
    LEFT_HEEL = 21
    RIGHT_HEEL = 22
    LEFT_TOE = 23
    RIGHT_TOE = 24


@cache
def pairs(*parts: str) -> list[int]:
    """The left and the right joint of each part: `pairs("hip", "knee")`."""
    return [Joint[f"{side}_{part.upper()}"].value for part in parts for side in ("LEFT", "RIGHT")]


HIPS = pairs("hip")
SHOULDERS = pairs("shoulder")
ARMS = pairs("elbow", "wrist", "pinky", "index", "thumb")
FEET = pairs("ankle", "heel", "toe")
LEGS = pairs("knee") + FEET
MAIN_JOINTS = pairs("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
BODY_JOINTS = [Joint.NOSE.value, *MAIN_JOINTS, *pairs("heel", "toe")]  # all but the ears and fingers

_OTHER_SIDE = {"LEFT": "RIGHT", "RIGHT": "LEFT"}
MIRRORED = np.array([Joint["_".join(_OTHER_SIDE.get(word, word) for word in joint.name.split("_"))] for joint in Joint])

_SIDE_BONES = [
    ("shoulder", "elbow"),
    ("elbow", "wrist"),
    ("shoulder", "hip"),
    ("hip", "knee"),
    ("knee", "ankle"),
    ("ankle", "heel"),
    ("heel", "toe"),
    ("ankle", "toe"),
]
BONES = [
    (int(start), int(end), side)
    for first, second in _SIDE_BONES
    for start, end, side in zip(pairs(first), pairs(second), ("left", "right"), strict=True)
] + [(int(left), int(right), "centre") for left, right in (SHOULDERS, HIPS)]

# Of a person 1.70 m tall, between the joints' centres.
LENGTHS_M = {
    "trunk": 0.5,
    "hips": 0.18,
    "shoulders": 0.35,
    "upper_arm": 0.29,
    "forearm": 0.25,
    "thigh": 0.41,
    "shank": 0.405,
}


def middle(points: Floats, joints: list[int]) -> Floats:
    """The mean of some joints: (..., joints, D) to (..., D)."""
    return np.asarray(sum(points[..., joint, :] for joint in joints)) / len(joints)


def torso_length(points: Floats) -> Floats:
    return np.linalg.norm(middle(points, SHOULDERS) - middle(points, HIPS), axis=-1)


def body_length(points: Floats) -> Floats:
    """Torso plus the longer leg along its bones, which bending and turning change little: (..., joints, D) to (...)."""
    hips, knees, ankles = (points[..., pairs(part), :] for part in ("hip", "knee", "ankle"))
    legs = np.linalg.norm(hips - knees, axis=-1) + np.linalg.norm(knees - ankles, axis=-1)
    return torso_length(points) + legs.max(axis=-1)
