"""A body moving in 3D, as motion capture records it."""

from dataclasses import dataclass, replace

import numpy as np

from edgewise_analysis.arrays import Floats, interpolate
from edgewise_analysis.body.skeleton import HIPS, MIRRORED, SHOULDERS, middle, pairs

GRAVITY_M_S2 = 9.81


@dataclass(frozen=True)
class Motion:
    points_m: Floats  # (T, joints, 3), z up from the ground
    fps: float
    person: str

    @property
    def times_s(self) -> Floats:
        return np.arange(len(self.points_m)) / self.fps

    @property
    def duration_s(self) -> float:
        return (len(self.points_m) - 1) / self.fps

    def at(self, times_s: Floats) -> Floats:
        """(times, joints, 3), between the recorded frames."""
        return interpolate(times_s, self.times_s, self.points_m)

    def with_points(self, points_m: Floats) -> "Motion":
        return replace(self, points_m=points_m)


def height_m(air_time_s: float) -> float:
    """How far a body rises in a flight that long."""
    return GRAVITY_M_S2 * air_time_s**2 / 8


def mirrored(points_m: Floats) -> Floats:
    return points_m[:, MIRRORED] * np.array([-1, 1, 1], np.float32)


def heading_rad(points_m: Floats) -> Floats:
    """(T,) where the pelvis faces, anticlockwise from the x axis, counting whole turns."""
    left, right = HIPS
    across = points_m[:, left] - points_m[:, right]
    return np.unwrap(np.arctan2(-across[:, 0], across[:, 1]))


def turned(points_m: Floats, angles_rad: Floats) -> Floats:
    """Each frame turned by its angle about the vertical through the hips."""
    hips = middle(points_m, HIPS)[:, None, :2]
    x, y = np.moveaxis(points_m[..., :2] - hips, -1, 0)
    cos, sin = (each(angles_rad).astype(points_m.dtype)[:, None] for each in (np.cos, np.sin))
    return np.stack([hips[..., 0] + cos * x - sin * y, hips[..., 1] + sin * x + cos * y, points_m[..., 2]], axis=-1)


def facing_rad(camera_points: Floats) -> Floats:
    """(T,) how far the torso is turned from the camera, anticlockwise. The axes are right, down and away."""
    across = sum(camera_points[:, left] - camera_points[:, right] for left, right in (SHOULDERS, HIPS))
    x, _, z = np.transpose(across)
    return np.asarray(np.arctan2(z, x))


def feet_heights_m(points_m: Floats) -> Floats:
    """(T, left and right): the lower of heel and toe."""
    return np.minimum(points_m[:, pairs("heel"), 2], points_m[:, pairs("toe"), 2])


def with_z_up(camera_points: Floats) -> Floats:
    """From a level camera's right, down and away, to its right, away and up."""
    return camera_points[..., [0, 2, 1]] * np.array([1, 1, -1], np.float32)


def with_y_down(points: Floats) -> Floats:
    """Undoes `with_z_up`."""
    return points[..., [0, 2, 1]] * np.array([1, -1, 1], np.float32)
