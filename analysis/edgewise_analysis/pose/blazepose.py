"""Google's BlazePose detector and landmark network as a pose estimator."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np

from edgewise_analysis.arrays import Floats, Image, Indices
from edgewise_analysis.body.skeleton import MAIN_JOINTS, MIRRORED
from edgewise_analysis.pose import weights
from edgewise_analysis.pose.appearance import sample_colours
from edgewise_analysis.pose.estimator import Detection, Pose, Region
from edgewise_analysis.pose.runtime import Network
from edgewise_analysis.video import Frame

DETECTOR_PX = 224
LANDMARK_PX = 256
HEATMAP_CELLS = 64
MIN_DETECTION_SCORE = 0.4
CROP_MARGIN = 1.25
CLEAR_HEATMAP_PEAK = 0.6
MAX_THREADS = 8

# The network's rows in the order of `Joint`. Its eyes and mouth are left out.
_JOINT_ROWS = np.array([0, 7, 8, *range(11, 33)])
_CENTRE_ROW, _RIM_ROW = 33, 34
_WINDOW = np.arange(-3, 4)


def _anchors() -> Floats:
    """(2254, 2) centres in the detector's pixels."""
    grids = []
    for cells, per_cell in ((28, 2), (14, 2), (7, 6)):
        y, x = (np.indices((cells, cells)).reshape(2, -1) + 0.5) * DETECTOR_PX / cells
        grids.append(np.repeat(np.column_stack([x, y]), per_cell, axis=0))
    return np.concatenate(grids)


_ANCHORS = _anchors()


class BlazePose:
    version = f"blazepose-full-{weights.LANDMARKS.sha256[:8]}"

    def __init__(self, folder: Path, *, contrary: bool = False) -> None:
        """`contrary` shows the network each crop the other way round, for a second opinion."""
        self._contrary = contrary
        weights.ensure_weights(folder)
        threads = min(cv2.getNumberOfCPUs(), MAX_THREADS)
        self._detector = Network(weights.DETECTOR.path(folder), ["Identity", "Identity_1"], (-1, 1), threads)
        # The 3D points are small differences of sums as large as 12 m, which bfloat16 gets wrong by up to 18 cm.
        precise = ["Identity", "Identity_1", "Identity_4"]
        self._landmarks = Network(weights.LANDMARKS.path(folder), ["Identity_3"], (0, 1), threads, precise)
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="pose")

    def detect(self, frame: Frame, tiles: Sequence[Region]) -> list[Detection]:
        found = [each for tile in self._pool.map(lambda tile: self._detect(frame, tile), tiles) for each in tile]
        kept: list[Detection] = []
        for detection in sorted(found, key=lambda each: -each.score):
            if not any(detection.region.holds_same_body(other.region) for other in kept):
                kept.append(detection)
        return kept

    def locate(self, crops: Sequence[tuple[Frame, Region]]) -> list[Pose]:
        if len(crops) == 1:
            return [self._locate(*crops[0])]
        return list(self._pool.map(lambda crop: self._locate(*crop), crops))

    def _detect(self, frame: Frame, tile: Region) -> list[Detection]:
        shown, flip = self._one_way_round(frame.crop(*tile, DETECTOR_PX))
        boxes, logits = self._detector(shown)
        scores = _sigmoid(logits[:, 0])
        hits = np.flatnonzero(scores > MIN_DETECTION_SCORE)
        # After the face's box come the hip centre and a point on the body's circle.
        shares = (boxes[hits, 4:8].reshape(-1, 2, 2) + _ANCHORS[hits, None]) / DETECTOR_PX
        ends = tile.to_picture(shares * (-1, 1) + (1, 0) if flip else shares)
        return [Detection(_body_region(*pair), float(score)) for pair, score in zip(ends, scores[hits], strict=True)]

    def _locate(self, frame: Frame, region: Region) -> Pose:
        image = frame.crop(*region, LANDMARK_PX)
        shown, flip = self._one_way_round(image)
        heatmaps, flat, presence, world = self._landmarks(_with_full_contrast(shown))
        rows, joints = flat.reshape(-1, 5), _JOINT_ROWS[MIRRORED] if flip else _JOINT_ROWS
        points, peaks = _refine(rows[joints, :2], heatmaps, joints)
        ends, world_m = rows[[_CENTRE_ROW, _RIM_ROW], :2], world.reshape(-1, 3)[joints]
        if flip:
            points[:, 0], ends[:, 0] = LANDMARK_PX - points[:, 0], LANDMARK_PX - ends[:, 0]
            world_m[:, 0] *= -1
        # Presence stays near 1 on a garbled pose; the heatmaps' peaks do not.
        sharpness = min(1.0, float(peaks[MAIN_JOINTS].mean()) / CLEAR_HEATMAP_PEAK)
        return Pose(
            time_s=frame.time_s,
            region=_body_region(*region.to_picture(ends / LANDMARK_PX)),
            confidence=float(_sigmoid(presence[0])) * sharpness,
            points=region.to_picture(points / LANDMARK_PX).astype(np.float32),
            visibility=_sigmoid(rows[joints, 3]),
            world_m=_turned(world_m, region),
            colours=sample_colours(image, points),
        )

    def _one_way_round(self, image: Image) -> tuple[Image, bool]:
        """With its lighter half on the right, and whether that took a flip.

        The networks treat left and right a little differently. This way a video and its mirror image give the same
        poses, and clockwise skaters fare like the others.
        """
        left, right = (sum(cv2.sumElems(half)) for half in np.hsplit(image[::4], 2))
        flip = (left > right) != self._contrary
        return cv2.flip(image, 1).astype(np.uint8, copy=False) if flip else image, flip


def _sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def _body_region(centre: Floats, rim: Floats) -> Region:
    x, y = centre.tolist()
    dx, dy = (rim - centre).tolist()
    return Region(x, y, max(2 * CROP_MARGIN * math.hypot(dx, dy), 1.0), math.atan2(dx, -dy))


def _turned(world_m: Floats, region: Region) -> Floats:
    """The network's 3D points are upright in the crop; this sets them upright in the picture."""
    world_m[:, :2] = world_m[:, :2] @ region.rotation()
    return world_m


def _with_full_contrast(image: Image) -> Image:
    """Stretches the levels around the body, for dim rinks and misted glass."""
    levels = np.sort(image[48:208:8, 80:176:8], axis=None)
    low, high = levels[[len(levels) // 100, -len(levels) // 100]].tolist()
    gain = 255 / max(high - low, 64)
    return cv2.addWeighted(image, gain, image, 0, -gain * low).astype(np.uint8, copy=False)


def _refine(points: Floats, heatmaps: Floats, rows: Indices) -> tuple[Floats, Floats]:
    """Moves each point to its heatmap's local centre of mass where that is clear, and gives the local peaks."""
    cell_px = LANDMARK_PX / HEATMAP_CELLS
    cells = (points / cell_px).astype(int).clip(_WINDOW[-1], HEATMAP_CELLS - 1 - _WINDOW[-1])
    xs, ys = cells[:, :1] + _WINDOW, cells[:, 1:] + _WINDOW
    heat = _sigmoid(heatmaps[ys[:, :, None], xs[:, None, :], rows[:, None, None]]) + 1e-6
    peaks = heat.max(axis=(1, 2))
    moments = np.column_stack([(heat.sum(axis=1) * xs).sum(axis=1), (heat.sum(axis=2) * ys).sum(axis=1)])
    centres = moments / heat.sum(axis=(1, 2))[:, None] * cell_px
    return np.where(peaks[:, None] > 0.5, centres, points), peaks
