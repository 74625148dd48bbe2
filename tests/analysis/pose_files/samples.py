"""A made-up movement, and that movement as other tools would write it."""

import json
import warnings

import c3d
import numpy as np

from edgewise_analysis.body.angles import joint_angles_deg
from edgewise_analysis.body.skeleton import Joint
from edgewise_analysis.learning.bodies import grounded
from edgewise_analysis.learning.puppet import Limb, Stance, posed
from edgewise_analysis.pose_files.reading import read_scene

COCO = [
    "nose",
    None,
    None,
    *(
        f"{side}_{part}"
        for part in ("ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
        for side in ("left", "right")
    ),
]
_ARMS = [f"{side}_{part}" for side in ("right", "left") for part in ("shoulder", "elbow", "wrist")]
_LEGS = [f"{side}_{part}" for side in ("right", "left") for part in ("hip", "knee", "ankle")]
_FACE = [None, None, "right_ear", "left_ear"]
_FEET = ["left_toe", None, "left_heel", "right_toe", None, "right_heel"]
HALPE = [*COCO, None, None, None, "left_toe", "right_toe", None, None, "left_heel", "right_heel"]
LAYOUTS = {
    17: COCO,
    18: ["nose", None, *_ARMS, *_LEGS, *_FACE],
    25: ["nose", None, *_ARMS, None, *_LEGS, *_FACE, *_FEET],
    26: HALPE,
    133: [*COCO, *_FEET, *[None] * 110],
    136: [*HALPE, *[None] * 110],
}


def lunge(frames=30):
    """(frames, joints, 3) facing along x with z up. Left and right differ."""
    rows = [
        Stance(
            5 + 20 * share,
            0,
            0,
            Limb(60 * share, 3, 10 + 70 * share, 3),
            Limb(-15 * share, 3, 25, 3),
            Limb(70 * share, 10, 40, 10),
            Limb(-30, 10, 15, 10),
        ).angles()
        for share in np.linspace(0, 1, frames)
    ]
    return grounded(posed(np.array(rows)))


def pictured(points_m, x_px=960.0, px_per_m=300.0):
    """From the side."""
    return np.stack([np.reshape(x_px, (-1, 1)) + points_m[..., 0] * px_per_m, 850 - points_m[..., 2] * px_per_m], -1)


def keypoints(points_px, count=17, score=0.9):
    """(frames, count, x y score). What our skeleton lacks is far from the body, so that a wrong place shows."""
    result = np.tile([5.0, 7.0, score], (len(points_px), count, 1))
    for place, name in enumerate(LAYOUTS[count]):
        if name:
            result[:, place, :2] = points_px[:, Joint[name.upper()]]
    return result


def openpose_frame(*people):
    return {
        "version": 1.3,
        "people": [{"person_id": [-1], "pose_keypoints_2d": each.ravel().tolist()} for each in people],
    }


def write_json(path, document):
    path.write_text(json.dumps(document))
    return path


def named(points):
    return {joint.name.lower(): points[:, joint] for joint in Joint}


def trc(markers, rate=60, units="m"):
    """The text of a file. An unknown point has empty cells."""
    values = np.concatenate(list(markers.values()), axis=1)
    lines = [
        "PathFileType\t4\t(X/Y/Z)\tlunge.trc",
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\tOrigDataRate\tOrigDataStartFrame\tOrigNumFrames",
        f"{rate}\t{rate}\t{len(values)}\t{len(markers)}\t{units}\t{rate}\t1\t{len(values)}",
        "Frame#\tTime\t" + "\t\t\t".join(markers),
        "\t\t" + "\t".join(f"X{n}\tY{n}\tZ{n}" for n in range(1, len(markers) + 1)),
        "",
        *(f"{n + 1}\t{n / rate:.3f}\t" + "\t".join(f"{value:.5f}" for value in row) for n, row in enumerate(values)),
    ]
    return "\n".join(lines).replace("nan", "") + "\n"


def write_c3d(path, markers_mm, rate=100.0):
    points = np.stack(list(markers_mm.values()), axis=1)
    invalid = np.isnan(points[..., :1])
    frames = np.concatenate([np.where(invalid, 123.0, points), -1.0 * invalid, 0.0 * invalid], axis=-1)
    writer = c3d.Writer(point_rate=rate)
    for frame in frames:
        writer.add_frames([(frame.astype(np.float32), np.zeros((0, 0)))])
    writer.set_point_labels(list(markers_mm))
    with path.open("wb") as file, warnings.catch_warnings(action="ignore"):
        writer.write(file)
    return path


def z_up(track):
    return track.world_m[..., [0, 2, 1]] * (1, 1, -1)


def angles_of(track):
    return joint_angles_deg(z_up(track))


def read_pose_file(path, **options):
    return read_scene(path, **options).track
