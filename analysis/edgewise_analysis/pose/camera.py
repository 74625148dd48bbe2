"""How the camera moved between two frames, and whether the picture changed as it does at a cut."""

from typing import NamedTuple

import cv2
import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.video import Frame

THUMBNAIL_PX = 192
MIN_SHIFT_RESPONSE = 0.1
MIN_LIKENESS_IN_SHOT = 0.75


class CameraStep(NamedTuple):
    dx: float  # how far the scene moved in the picture, in pixels
    dy: float
    new_scene: bool


class CameraWatch:
    def __init__(self, width: int, height: int) -> None:
        self._thumbnail_width = max(8, round(THUMBNAIL_PX * width / max(width, height)))
        self._scale = width / self._thumbnail_width
        self._previous: Floats | None = None

    def step(self, frame: Frame) -> CameraStep:
        previous, current = self._previous, frame.gray(self._thumbnail_width).astype(np.float32)
        self._previous = current
        if previous is None or len(current) < 8:
            return CameraStep(0.0, 0.0, new_scene=previous is None)
        window = cv2.createHanningWindow(current.shape[::-1], cv2.CV_32F)
        (dx, dy), response = cv2.phaseCorrelate(*((each - each.mean()) * window for each in (previous, current)))
        if not response > MIN_SHIFT_RESPONSE:
            dx = dy = 0.0
        new_scene = _likeness(previous, current, round(dx), round(dy)) < MIN_LIKENESS_IN_SHOT
        return CameraStep(dx * self._scale, dy * self._scale, new_scene)


def _likeness(previous: Floats, current: Floats, dx: int, dy: int) -> float:
    """1 for the same picture, near 0 for unrelated ones, over the part that both show."""
    height, width = current.shape
    before = previous[max(0, -dy) : height - max(0, dy), max(0, -dx) : width - max(0, dx)]
    after = current[max(0, dy) : height - max(0, -dy), max(0, dx) : width - max(0, -dx)]
    # Ice below and a roof above is true of any rink, so each row's mean is taken out.
    before, after = (each - each.mean(axis=1, keepdims=True) for each in (before, after))
    flat = 4.0
    return float(1 - np.square(before - after).mean() / (before.var() + after.var() + flat))
