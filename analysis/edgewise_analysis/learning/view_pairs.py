"""Captured 3D poses, each seen by two virtual cameras: the material of VIFSS's pre-training."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.motion import Motion, heading_rad, mirrored, turned
from edgewise_analysis.body.skeleton import HIPS, middle, torso_length
from edgewise_analysis.body.virtual_camera import camera_axes

TORSO_LENGTH = 0.4
MAX_ELEVATION_RAD = np.radians(30)
DISTANCE_RANGE = (5.0, 10.0)
JITTER = 0.03
MASKED_SHARE = 0.01
POSES_A_SECOND = 6
PLANES_TRIED = 24


class View(NamedTuple):
    points: Floats  # (poses, joints, 2) about the hips, y down
    camera: Floats  # (poses, 3) the unit vector from the hips to the camera


def aligned_poses(motions: Iterable[Motion], rng: np.random.Generator) -> Floats:
    """(poses, joints, 3) on level ground, about the hips, facing one way and of one size."""
    poses = []
    for motion in motions:
        points = levelled(motion.points_m[:: round(motion.fps / POSES_A_SECOND)], rng)
        points = turned(points - middle(points, HIPS)[:, None], -heading_rad(points))
        poses.append(points * (TORSO_LENGTH / torso_length(points))[:, None, None])
    return np.concatenate(poses, dtype=np.float32)


def levelled(points_m: Floats, rng: np.random.Generator) -> Floats:
    """Turned so that the ground is level: by RANSAC, the plane nearest to half of the poses' lowest points."""
    lowest = points_m[np.arange(len(points_m)), points_m[..., 2].argmin(axis=1)]
    triples = lowest[rng.integers(len(lowest), size=(PLANES_TRIED, 3))]
    centres = triples.mean(axis=1, keepdims=True)
    places, heights = np.split(triples - centres, [2], axis=2)
    # Someone who stays on one spot or one line shows no slope, so the fit leans towards none.
    slopes = np.linalg.solve(places.mT @ places + 0.5 * np.eye(2), places.mT @ heights)
    above = (lowest - centres)[..., 2:] - (lowest - centres)[..., :2] @ slopes
    normal = np.append(-slopes[np.median(np.abs(above), axis=(1, 2)).argmin()], 1)
    return np.asarray(points_m @ Rotation.align_vectors([0, 0, 1], normal)[0].as_matrix().T)


def view_pair(poses: Floats, rng: np.random.Generator) -> tuple[View, View]:
    either_way = np.where(rng.random((len(poses), 1, 1)) < 0.5, poses, mirrored(poses) * (-1, -1, 1))
    return random_view(either_way, rng), random_view(either_way, rng)


def random_view(poses: Floats, rng: np.random.Generator) -> View:
    count = len(poses)
    axes = camera_axes(rng.uniform(-np.pi, np.pi, count), rng.uniform(-1, 1, count) * MAX_ELEVATION_RAD)
    seen, distance = poses @ axes, rng.uniform(*DISTANCE_RANGE, (count, 1, 1))
    points = seen[..., :2] * distance / (distance + seen[..., 2:])
    points += JITTER * rng.standard_normal(points.shape, np.float32)
    points[rng.random(points.shape[:2]) < MASKED_SHARE] = 0
    return View(points.astype(np.float32), -axes[..., 2])
