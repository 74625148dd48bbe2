"""Motion capture as someone with a phone would have filmed it."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.skeleton import HIPS, middle

NEAREST_M = 2.5
BODY_M = 1.7


class Filmed(NamedTuple):
    points: Floats  # (T, joints, 2) in picture heights from the middle, y down
    background: Floats  # (T, 2) how far the camera's turning has shifted the scene


def drift(rng: np.random.Generator, shape: tuple[int, ...], frames: float) -> Floats:
    """Noise of unit size that changes over about `frames` along the first axis."""
    knots = rng.standard_normal((int(shape[0] / frames) + 3, *shape[1:]), dtype=np.float32)
    position = np.arange(shape[0]) / frames + rng.random()
    below = position.astype(int)
    angle = ((position - below) * np.pi / 2).astype(np.float32).reshape(-1, *[1] * (len(shape) - 1))
    return knots[below] * np.cos(angle) ** 2 + knots[below + 1] * np.sin(angle) ** 2


def project(points_m: Floats, camera_m: Floats, pan_rad: Floats, tilt_rad: Floats) -> Floats:
    """A pinhole of unit focal length, turned by (T,) angles: (T, joints, 3) to (T, joints, 2), y down."""
    x, y, z = np.moveaxis(points_m - camera_m, -1, 0)
    pan, tilt = pan_rad[:, None], tilt_rad[:, None]
    ahead, right = x * np.cos(pan) + y * np.sin(pan), x * np.sin(pan) - y * np.cos(pan)
    depth, up = ahead * np.cos(tilt) + z * np.sin(tilt), z * np.cos(tilt) - ahead * np.sin(tilt)
    return np.stack([right, -up], axis=-1) / np.maximum(depth, 0.5)[..., None]


def film(points_m: Floats, fps: float, rng: np.random.Generator) -> Filmed:
    """From a random place at the boards or in the stands, panning after the athlete with an unsteady hand."""
    hips_m = middle(points_m, HIPS)
    camera_m = _place(hips_m, rng)
    x, y, z = (gaussian_filter1d(hips_m, fps * rng.uniform(0.1, 0.5), axis=0, mode="nearest") - camera_m).T
    distance_m = np.hypot(x, y)
    zoom = distance_m.min() / BODY_M * rng.uniform(0.15, 0.7)
    shake = drift(rng, (len(x), 2), fps * rng.uniform(0.1, 0.6)) * rng.uniform(0, 0.02) / zoom
    pan, tilt = np.unwrap(np.arctan2(y, x)) + shake[:, 0], np.arctan2(z, distance_m) + shake[:, 1]
    roll = rng.normal(0, 0.05)
    to_picture = zoom * np.array([[np.cos(roll), np.sin(roll)], [-np.sin(roll), np.cos(roll)]])
    return Filmed(project(points_m, camera_m, pan, tilt) @ to_picture, zoom * np.column_stack([pan, tilt]))


def _place(hips_m: Floats, rng: np.random.Generator) -> Floats:
    bearing, distance_m = rng.uniform(0, 2 * np.pi), np.exp(rng.uniform(np.log(3), np.log(30)))
    direction, centre_m = np.array([np.cos(bearing), np.sin(bearing)]), hips_m[:, :2].mean(axis=0)
    while np.linalg.norm(hips_m[:, :2] - centre_m - direction * distance_m, axis=1).min() < NEAREST_M:
        distance_m *= 1.3
    height_m = rng.uniform(0.6, 2.0) + (rng.random() < 0.3) * rng.uniform(0, 0.5) * distance_m
    return np.append(centre_m + direction * distance_m, height_m)
