"""The picture that a file's points lie in. Few files state one."""

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.motion import heading_rad
from edgewise_analysis.body.skeleton import HIPS, middle
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.pose_files.space import with_hips
from edgewise_analysis.video import VideoLimits

SIZE_PX = np.array([1280.0, 720.0])
FILLED_SHARE = 0.9
MAX_NORMALISED = 2.0  # a point may lie somewhat outside the picture
TRAVEL_M = 0.5  # hips that stray so far from their mean place are on their way somewhere
THREE_QUARTERS_RAD = np.radians(30)
_USUAL_SIZES_PX = [
    size for wide in ((640, 480), (1280, 720), (1920, 1080), (3840, 2160)) for size in (wide, wide[::-1])
]


def in_pixels(points: Floats, stated_px: tuple[float, float] | None, limits: VideoLimits) -> tuple[Floats, Floats]:
    """A 2D file's points (N, joints, 2), and the picture's width and height."""
    low, high = np.nanpercentile(points.reshape(-1, 2), [0.5, 99.5], axis=0)
    is_normalised = np.abs([low, high]).max() <= MAX_NORMALISED
    if stated_px:
        size_px = np.array(stated_px, float)
        limits.check_picture(*size_px.round().astype(int))
        if is_normalised and low.min() < -0.5:  # from -1 to 1
            points = (points + 1) / 2
        return points * (size_px.astype(np.float32) if is_normalised else 1), size_px
    if is_normalised:
        raise AnalysisError(
            "The keypoints are shares of the picture, and the file does not give the picture's size, on which every "
            'angle depends. Export them in pixels, or add "width" and "height" to the JSON.'
        )
    usual = next((size for size in _USUAL_SIZES_PX if (high <= size).all()), None)
    if usual and (low > -0.1 * (high - low)).all():
        return points, np.array(usual, float)
    return fitted(points), SIZE_PX


def fitted(points: Floats) -> Floats:
    """(..., 2) in any unit, moved and scaled to fill a picture of `SIZE_PX`."""
    low, high = np.nanmin(points.reshape(-1, 2), axis=0), np.nanmax(points.reshape(-1, 2), axis=0)
    scale = FILLED_SHARE / max(((high - low) / SIZE_PX).max(), 1e-9)
    return ((points - (low + high) / 2) * scale + SIZE_PX / 2).astype(np.float32)


def before_camera(points_m: Floats) -> Floats:
    """(T, joints, 3) with z up, to a level camera's right, down and away. The athlete goes or faces to the right."""
    points_found_m = points_m[with_hips(points_m)]
    path_m = middle(points_found_m, HIPS)[:, :2].astype(float)
    path_m -= path_m.mean(axis=0)
    spreads_m2, directions = np.linalg.eigh(path_m.T @ path_m / len(path_m))
    if spreads_m2[-1] > TRAVEL_M**2:
        x, y = directions[:, -1] * (1 if (path_m[-1] - path_m[0]) @ directions[:, -1] >= 0 else -1)
    else:
        # From the side and a little in front, so that one leg does not hide the other.
        right_rad = np.angle(np.exp(1j * heading_rad(points_found_m)).sum()) + THREE_QUARTERS_RAD
        x, y = np.cos(right_rad), np.sin(right_rad)
    return points_m @ np.array([[x, 0, -y], [y, 0, x], [0, -1, 0]], np.float32)
