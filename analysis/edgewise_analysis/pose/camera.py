"""What changed between two frames: the camera's movement, a cut, and things that move against the background."""

from typing import NamedTuple

import cv2
import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.pose.estimator import Region
from edgewise_analysis.video import Frame

THUMBNAIL_PX = 192
MIN_SHIFT_RESPONSE = 0.1
BLOCK_PX = 6
FLAT_PICTURE_LEVELS = 5
BLACK_LEVEL = 8
# Shares of the picture's contrast.
CUT_USUAL_CHANGE = 0.13
CUT_ROWS_CHANGE = 0.22
MIN_MOVER_CHANGE = 0.1
MOVERS = 3
MAX_FLASH_S = 0.4


class CameraStep(NamedTuple):
    dx: float = 0.0  # how far the scene moved in the picture, in pixels
    dy: float = 0.0
    new_scene: bool = False
    movers: tuple[Region, ...] = ()  # crops that would fit them if they were people, strongest first
    flash_since_s: float | None = None  # the scene is back, so what looked like a cut at this time was none


class CameraWatch:
    def __init__(self, width: int, height: int) -> None:
        self._thumbnail_width = max(BLOCK_PX, round(THUMBNAIL_PX * width / max(width, height)))
        self._scale = width / self._thumbnail_width
        self._previous: Floats | None = None
        self._interrupted: tuple[float, Floats] | None = None  # when the scene last changed, and what it was before

    def step(self, frame: Frame) -> CameraStep:
        previous, current = self._previous, frame.gray(self._thumbnail_width).astype(np.float32)
        self._previous = current
        if previous is None or len(current) < BLOCK_PX:
            return CameraStep(new_scene=previous is None)
        change = self._compare(previous, current)
        if self._interrupted and frame.time_s - self._interrupted[0] <= MAX_FLASH_S:
            since_s, before = self._interrupted
            if not (resumed := self._compare(before, current)).new_scene:
                self._interrupted = None
                return resumed._replace(flash_since_s=since_s)
        elif change.new_scene:
            self._interrupted = frame.time_s, previous
        return change

    def _compare(self, previous: Floats, current: Floats) -> CameraStep:
        size = current.shape[::-1]
        window = cv2.createHanningWindow(size, cv2.CV_32F)
        (dx, dy), response = cv2.phaseCorrelate(*((each - each.mean()) * window for each in (previous, current)))
        if not response > MIN_SHIFT_RESPONSE:
            dx = dy = 0.0
        shift = np.array([[1, 0, dx], [0, 1, dy]])
        shifted = np.asarray(cv2.warpAffine(previous, shift, size, borderMode=cv2.BORDER_REPLICATE), np.float32)
        contrast = (
            float(cv2.meanStdDev(current, mask=(current > BLACK_LEVEL).view(np.uint8))[1].item()) + FLAT_PICTURE_LEVELS
        )
        new_scene = _is_new_scene(previous, shifted, current, contrast)
        movers = () if new_scene else _movers(np.abs(current - shifted) / contrast, self._scale)
        return CameraStep(dx * self._scale, dy * self._scale, new_scene, movers)


def _is_new_scene(previous: Floats, shifted: Floats, current: Floats, contrast: float) -> bool:
    """Two tests must agree: one that a large moving skater does not upset, and one that a blurred pan does not."""
    blocks = (current.shape[1] // BLOCK_PX, current.shape[0] // BLOCK_PX)
    before, moved, after = (
        cv2.resize(each, blocks, interpolation=cv2.INTER_AREA) for each in (previous, shifted, current)
    )
    # Black bars beside or above the picture stay the same across a cut.
    lit = np.maximum(before, after) > BLACK_LEVEL
    if not lit.any():
        return False
    rows_change = np.abs(np.sort(before, axis=1) - np.sort(after, axis=1)).sum() / lit.sum() / contrast
    return bool(
        rows_change > CUT_ROWS_CHANGE
        and min(np.median(np.abs(each - after)[lit]) for each in (before, moved)) / contrast > CUT_USUAL_CHANGE
    )


def _movers(change: Floats, scale: float) -> tuple[Region, ...]:
    # The edge of the boards flickers along its whole row when the camera moves; a skater is only part of a row.
    change = cv2.blur(change - change.mean(axis=1, keepdims=True), (5, 7))
    moving = (change > max(MIN_MOVER_CHANGE, 0.3 * change.max())).astype(np.uint8)
    _, _, stats, centres = cv2.connectedComponentsWithStats(moving)
    largest = 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA], kind="stable")[:MOVERS]
    sides = 1.7 * np.maximum(stats[largest, cv2.CC_STAT_HEIGHT], 10)
    return tuple(Region(*row) for row in (np.column_stack([centres[largest] + 0.5, sides]) * scale).tolist())
