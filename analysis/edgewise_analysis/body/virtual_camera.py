"""Motion capture as someone with a phone would have filmed it."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.motion import heading_rad
from edgewise_analysis.body.skeleton import HIPS, middle

NEAREST_SHARE = 5 / 6  # of the least distance, that the athlete may come to the camera
BODY_M = 1.7
LEGS_CUT_OFF_SHARE = 0.03


class Filmed(NamedTuple):
    points: Floats  # (T, joints, 3) in picture heights: right and down from the middle, and away from the hips
    background: Floats  # (T, 2) how far the camera's turning has shifted the scene
    facing_rad: Floats  # (T,) how far the pelvis is turned from the camera, anticlockwise, counting whole turns
    fps: float
    aspect: float  # the picture's width in picture heights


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


class Camera(NamedTuple):
    place_m: Floats  # (3,)
    pan_rad: Floats  # (T,)
    tilt_rad: Floats  # (T,)
    roll_rad: float
    zoom: float  # the focal length in picture heights
    aspect: float = 16 / 9

    def axes(self) -> Floats:
        cos, sin = np.cos(self.roll_rad), np.sin(self.roll_rad)
        rolled = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]], np.float32)
        return camera_axes(self.pan_rad, self.tilt_rad) @ rolled

    def aimed_at(self, path_m: Floats) -> "Camera":
        pan_rad, tilt_rad = _bearings_rad(path_m - self.place_m)
        return self._replace(pan_rad=pan_rad, tilt_rad=tilt_rad)

    def film(self, points_m: Floats, fps: float) -> Filmed:
        seen_m = (points_m - self.place_m).astype(np.float32) @ self.axes()
        scale = self.zoom / np.maximum(seen_m[..., 2:], 0.5)
        seen_m[..., 2] -= middle(seen_m, HIPS)[:, 2:]
        background = self.zoom * np.column_stack([self.pan_rad, self.tilt_rad])
        return Filmed(seen_m * scale, background, heading_rad(points_m) - self.pan_rad - np.pi, fps, self.aspect)


def film(points_m: Floats, fps: float, rng: np.random.Generator) -> Filmed:
    """By a `rink_camera`, which now and then cuts off the legs."""
    camera = rink_camera(middle(points_m, HIPS), fps, rng)
    filmed = camera.film(points_m, fps)
    if rng.random() < LEGS_CUT_OFF_SHARE:
        distance_m = np.median(np.linalg.norm(middle(points_m, HIPS) - camera.place_m, axis=1))
        filmed.points[..., 1] += 0.5 - rng.uniform(0, 0.65) * camera.zoom / distance_m
    return filmed


def rink_camera(hips_m: Floats, fps: float, rng: np.random.Generator) -> Camera:
    """At a random place at the boards or in the stands, panning after the athlete with an unsteady hand."""
    place_m = _place(hips_m, (3, 30), 0.5, rng)
    aim_m = gaussian_filter1d(hips_m, fps * rng.uniform(0.1, 0.5), axis=0, mode="nearest") - place_m
    zoom = float(np.hypot(*aim_m.T[:2]).min()) / BODY_M * rng.uniform(0.15, 0.7)
    pan_rad, tilt_rad = _bearings_rad(aim_m) + _shake(len(hips_m), fps, rng) / zoom
    return Camera(place_m, pan_rad, tilt_rad, rng.normal(0, 0.04), zoom)


def gym_camera(hips_m: Floats, fps: float, rng: np.random.Generator) -> Camera:
    """A few steps away, upright or on its side, and still if it can hold the whole movement."""
    place_m = _place(hips_m, (1.8, 7), 0.8, rng)
    aspect, distance_m = rng.choice([9 / 16, 16 / 9]), float(np.linalg.norm(hips_m - place_m, axis=1).min())
    phone_zoom = rng.uniform(0.65, 0.95) * max(aspect, 1) * rng.choice([1, 1.5], p=[0.8, 0.2])
    zoom = min(phone_zoom, distance_m / BODY_M * rng.uniform(0.7, 0.95))
    bearings = _bearings_rad(hips_m - place_m)
    # How far it can look past the athlete and keep them in the picture.
    spare_rad = np.maximum(np.arctan(np.array([[aspect], [1]]) / 2 / zoom) - np.array([[0.3], [0.9]]) / distance_m, 0)
    still = np.ptp(bearings[0]) < 1.6 * spare_rad[0, 0] + 0.05 and rng.random() < 0.75
    if still:
        spare_rad = np.maximum(spare_rad - np.ptp(bearings, axis=1, keepdims=True) / 2, 0)
        bearings = np.broadcast_to(bearings.mean(axis=1, keepdims=True), bearings.shape)
    else:
        bearings = gaussian_filter1d(bearings, fps * rng.uniform(0.15, 0.8), mode="nearest")
    bearings = bearings + spare_rad * rng.uniform(-0.7, 0.7, (2, 1))
    if not still or rng.random() < 0.3:
        bearings += _shake(len(hips_m), fps, rng) / zoom
    roll_rad = rng.normal(0, rng.choice([0.025, 0.22], p=[0.85, 0.15]))
    return Camera(place_m, bearings[0], bearings[1], roll_rad, zoom, aspect)


def _bearings_rad(towards_m: Floats) -> Floats:
    """(pan and tilt, T)"""
    x, y, z = towards_m.T
    return np.array([np.unwrap(np.arctan2(y, x)), np.arctan2(z, np.hypot(x, y))])


def _shake(frames: int, fps: float, rng: np.random.Generator) -> Floats:
    """(across and up, T) in picture heights."""
    return drift(rng, (frames, 2), fps * rng.uniform(0.1, 0.6)).T * rng.uniform(0, 0.02)


def _place(hips_m: Floats, distances_m: tuple[float, float], steepest: float, rng: np.random.Generator) -> Floats:
    bearing, distance_m = rng.uniform(0, 2 * np.pi), np.exp(rng.uniform(*np.log(distances_m)))
    direction, centre_m = np.array([np.cos(bearing), np.sin(bearing)]), hips_m[:, :2].mean(axis=0)
    while (
        np.linalg.norm(hips_m[:, :2] - centre_m - direction * distance_m, axis=1).min() < NEAREST_SHARE * distances_m[0]
    ):
        distance_m *= 1.3
    height_m = rng.uniform(0.6, 2.0) + (rng.random() < 0.3) * rng.uniform(0, steepest) * distance_m
    return np.append(centre_m + direction * distance_m, height_m).astype(np.float32)
