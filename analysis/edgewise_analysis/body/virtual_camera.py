"""Motion capture as someone with a phone would have filmed it."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.motion import heading_rad
from edgewise_analysis.body.skeleton import HIPS, middle

NEAREST_M = 2.5
BODY_M = 1.7
LEGS_CUT_OFF_SHARE = 0.03


class Filmed(NamedTuple):
    points: Floats  # (T, joints, 3) in picture heights: right and down from the middle, and away from the hips
    background: Floats  # (T, 2) how far the camera's turning has shifted the scene
    facing_rad: Floats  # (T,) how far the pelvis is turned from the camera, anticlockwise, counting whole turns
    fps: float


def drift(rng: np.random.Generator, shape: tuple[int, ...], frames: float) -> Floats:
    """Noise of unit size that changes over about `frames` along the first axis."""
    if frames <= 1:
        return 0.85 * rng.standard_normal(shape, dtype=np.float32)
    knots = rng.standard_normal((int(shape[0] / frames) + 3, *shape[1:]), dtype=np.float32)
    position = np.arange(shape[0]) / frames + rng.random()
    below = position.astype(int)
    share = np.sin((position - below).astype(np.float32) * (np.pi / 2)).reshape(-1, *[1] * (len(shape) - 1)) ** 2
    return knots[below] * (1 - share) + knots[below + 1] * share


def camera_axes(pan_rad: Floats, tilt_rad: Floats) -> Floats:
    """(T, 3, 3), which take row vectors from the world to a camera's right, down and away."""
    cos_pan, sin_pan, cos_tilt, sin_tilt = np.cos(pan_rad), np.sin(pan_rad), np.cos(tilt_rad), np.sin(tilt_rad)
    rows = [
        [sin_pan, cos_pan * sin_tilt, cos_pan * cos_tilt],
        [-cos_pan, sin_pan * sin_tilt, sin_pan * cos_tilt],
        [np.zeros_like(pan_rad), -cos_tilt, sin_tilt],
    ]
    return np.ascontiguousarray(np.moveaxis(np.array(rows, np.float32), -1, 0))


def film(points_m: Floats, fps: float, rng: np.random.Generator) -> Filmed:
    """From a random place at the boards or in the stands, panning after the athlete with an unsteady hand."""
    hips_m = middle(points_m, HIPS)
    camera_m = _place(hips_m, rng)
    x, y, z = (gaussian_filter1d(hips_m, fps * rng.uniform(0.1, 0.5), axis=0, mode="nearest") - camera_m).T
    distance_m = np.hypot(x, y)
    zoom = float(distance_m.min()) / BODY_M * rng.uniform(0.15, 0.7)
    shake = drift(rng, (len(x), 2), fps * rng.uniform(0.1, 0.6)) * rng.uniform(0, 0.02) / zoom
    pan, tilt = np.unwrap(np.arctan2(y, x)) + shake[:, 0], np.arctan2(z, distance_m) + shake[:, 1]
    roll = rng.normal(0, 0.04)
    rolled = np.array([[np.cos(roll), np.sin(roll), 0], [-np.sin(roll), np.cos(roll), 0], [0, 0, 1]], np.float32)
    seen_m = (points_m - camera_m).astype(np.float32) @ (camera_axes(pan, tilt) @ rolled)
    scale = zoom / np.maximum(seen_m[..., 2:], 0.5)
    seen_m[..., 2] -= middle(seen_m, HIPS)[:, 2:]
    points = seen_m * scale
    if rng.random() < LEGS_CUT_OFF_SHARE:
        points[..., 1] += 0.5 - rng.uniform(0, 0.65) * np.median(scale)
    return Filmed(points, zoom * np.column_stack([pan, tilt]), heading_rad(points_m) - pan - np.pi, fps)


def _place(hips_m: Floats, rng: np.random.Generator) -> Floats:
    bearing, distance_m = rng.uniform(0, 2 * np.pi), np.exp(rng.uniform(np.log(3), np.log(30)))
    direction, centre_m = np.array([np.cos(bearing), np.sin(bearing)]), hips_m[:, :2].mean(axis=0)
    while np.linalg.norm(hips_m[:, :2] - centre_m - direction * distance_m, axis=1).min() < NEAREST_M:
        distance_m *= 1.3
    height_m = rng.uniform(0.6, 2.0) + (rng.random() < 0.3) * rng.uniform(0, 0.5) * distance_m
    return np.append(centre_m + direction * distance_m, height_m).astype(np.float32)
