"""Reading the motion capture sets into the project's skeleton."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from edgewise_analysis.arrays import Floats, unit
from edgewise_analysis.body.motion import Motion, feet_heights_m
from edgewise_analysis.body.skeleton import FEET, HIPS, Joint, middle, pairs
from edgewise_analysis.errors import AnalysisError

# Each part's joint in CMU and in HDM05, with {} for the side. A part that a set lacks takes its nearest joint.
_NAMES = {
    "NOSE": ("head", "head"),
    "EAR": ("head", "head"),
    "SHOULDER": ("{}Shldr", "{}humerus"),
    "ELBOW": ("{}ForeArm", "{}radius"),
    "WRIST": ("{}Hand", "{}wrist"),
    "PINKY": ("{}Hand", "{}fingers"),
    "INDEX": ("{}Hand", "{}fingers"),
    "THUMB": ("{}Hand", "{}thumb"),
    "HIP": ("{}Thigh", "{}femur"),
    "KNEE": ("{}Shin", "{}tibia"),
    "ANKLE": ("{}Foot", "{}foot"),
    "HEEL": ("{}Foot", "{}foot"),
    "TOE": ("{}Toe", "{}toes"),
}
_FS_MARKERS = {
    "NOSE": "Nasion",
    "EAR": "{}EAR",
    "SHOULDER": "{}_Shoulder Joint",
    "ELBOW": "{}ELB",
    "WRIST": "{}WRT",
    "PINKY": "{}FIN",
    "INDEX": "{}FIN",
    "THUMB": "{}FIN",
    "HIP": "{}_Hip Joint",
    "KNEE": "{}KNE",
    "ANKLE": "{}ANK",
    "HEEL": "{}HEL",
    "TOE": "{}_Toe",
}
Y_UP_TO_Z_UP = [2, 0, 1]
_TOE_M = (0, -0.06, 0.14)


def load_arrays(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise AnalysisError(f"{path} is missing. docs/training.md shows what the data folder must hold.")
    with np.load(path, allow_pickle=False) as stored:
        return dict(stored)


def sequences(frames: Floats, arrays: Mapping[str, Any]) -> list[Floats]:
    """A set holds all its sequences end to end."""
    return np.split(frames, np.cumsum(arrays["length"])[:-1])


def joint_columns(names: list[str], part_names: Mapping[str, str], sides: str) -> list[int]:
    """For each `Joint`, its place among `names`. `sides` holds the set's letters for left and right."""
    return [
        names.index(part_names[joint.name.split("_")[-1]].format(sides[joint.name.startswith("RIGHT")]))
        for joint in Joint
    ]


@cache
def everyday_motions(data: Path) -> list[tuple[str, Motion]]:
    return [*cmu_motions(data / "mocap/cmu.npz"), *hdm05_motions(data / "mocap/hdm05.npz")]


def cmu_motions(path: Path) -> Iterator[tuple[str, Motion]]:
    """Each clip with its description."""
    arrays = _with_toes(load_arrays(path))
    clips = _clips(arrays, arrays["offsets"][None], naming=0)
    for points, fps, subject, text in zip(clips, arrays["fps"], arrays["subject"], arrays["description"], strict=True):
        yield str(text), Motion(points, float(fps), f"cmu-{subject}")


def _with_toes(arrays: dict[str, Any]) -> dict[str, Any]:
    """CMU's skeleton ends at the ankles, but records how the feet are turned."""
    feet = [arrays["joints"].tolist().index(f"{side}Foot") for side in "lr"]
    return arrays | {
        "joints": np.append(arrays["joints"], ["lToe", "rToe"]),
        "parents": np.append(arrays["parents"], feet),
        "offsets": np.vstack([arrays["offsets"], [_TOE_M] * 2]),
        "frames": np.concatenate([arrays["frames"], arrays["frames"][:, feet]], axis=1),
    }


def hdm05_motions(path: Path) -> Iterator[tuple[str, Motion]]:
    """Each clip with its class."""
    arrays = load_arrays(path)
    actors = [arrays["offsets_subject"].tolist().index(subject) for subject in arrays["subject"]]
    clips = _clips(arrays, arrays["offsets"][np.repeat(actors, arrays["length"])], naming=1)
    for points, subject, label in zip(clips, arrays["subject"], arrays["label"], strict=True):
        yield str(label), Motion(points, 30.0, f"hdm05-{subject}")


def fs_jump3d_motions(data: Path) -> Iterator[tuple[str, Motion]]:
    """Each trial with its label."""
    arrays = load_arrays(data / "skating/fs_jump3d/trials.npz")
    points_m = (
        arrays["frames"][:, joint_columns(arrays["joints"].tolist(), _FS_MARKERS, "LR")].astype(np.float32) / 1000
    )
    for points, skater, label in zip(sequences(points_m, arrays), arrays["skater"], arrays["label"], strict=True):
        yield str(label), Motion(np.ascontiguousarray(_levelled(points)), 60.0, str(skater))


def _levelled(points_m: Floats) -> Floats:
    """The recorded ice slopes by tens of centimetres along a trial. This sets the skating foot's usual height to 0."""
    lowest = feet_heights_m(points_m).min(axis=1)
    # An opening removes whatever is shorter than its window, so every flight; the median then evens out the toe picks.
    ice = ndimage.grey_opening(ndimage.median_filter(lowest, 15, mode="nearest"), 55, mode="nearest")
    ice = ndimage.gaussian_filter1d(ndimage.median_filter(ice, 91, mode="nearest"), 10, mode="nearest")
    return (points_m - ice[:, None, None] * (0, 0, 1)).astype(np.float32)


def _clips(arrays: Mapping[str, Any], offsets: Floats, naming: int) -> Iterator[Floats]:
    points = forward_kinematics(arrays["frames"], arrays["root"], arrays["parents"].tolist(), offsets)
    columns = joint_columns(arrays["joints"].tolist(), {part: both[naming] for part, both in _NAMES.items()}, "lr")
    return map(_with_face_and_heels, sequences(np.ascontiguousarray(points[:, columns][..., Y_UP_TO_Z_UP]), arrays))


def _with_face_and_heels(points_m: Floats) -> Floats:
    """Neither set has a nose, ears or heels. Their lack must not tell these sets from others."""
    left = unit(points_m[:, Joint.LEFT_HIP] - points_m[:, Joint.RIGHT_HIP])[:, None]
    up = unit(points_m[:, [Joint.NOSE]] - middle(points_m, HIPS)[:, None])
    points_m[:, pairs("ear")] += 0.05 * up + 0.07 * left * [[1], [-1]]
    points_m[:, [Joint.NOSE]] += 0.05 * up + 0.1 * np.cross(left, up)
    ankles = points_m[:, pairs("ankle")]
    down = unit(ankles - points_m[:, pairs("knee")])
    ahead = np.cross(down, left)
    points_m[:, pairs("heel")] = ankles + 0.05 * down - 0.04 * ahead
    points_m[..., 2] -= np.median(points_m[:, FEET, 2].min(axis=1))
    return points_m


def forward_kinematics(quaternions: Floats, root_m: Floats, parents: list[int], offsets_m: Floats) -> Floats:
    """Local xyzw rotations (T, J, 4) and offsets (T or 1, J, 3) to positions (T, J, 3). Parents come first."""
    points = np.empty((*quaternions.shape[:2], 3), np.float32)
    rotations: list[Floats] = []
    for joint, parent in enumerate(parents):
        local = Rotation.from_quat(quaternions[:, joint].astype(float)).as_matrix().astype(np.float32)
        if parent < 0:
            points[:, joint] = root_m
            rotations.append(local)
        else:
            points[:, joint] = points[:, parent] + (rotations[parent] * offsets_m[:, joint, None]).sum(axis=-1)
            rotations.append(rotations[parent] @ local)
    return points
