"""One decoded frame, sampled straight from the decoder's planes."""

import math
import re
import threading

import av
import cv2
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, Colorspace

from edgewise_analysis.video.colour import Colour, playback_planes
from edgewise_analysis.video.placement import Placement

_PLANAR_YUV = re.compile(r"yuv[ja]?4\d\dp(1[026]le)?")


class Frame:
    """It stays valid after the iterator moves on, and any thread may sample it."""

    def __init__(self, picture: av.VideoFrame, time_s: float, placement: Placement) -> None:
        self.time_s = time_s
        self._picture = picture
        self._placement = placement
        self._unpacked: tuple[Colour, list[_Plane]] | None = None
        self._lock = threading.Lock()

    def crop(self, center_x: float, center_y: float, side_px: float, angle_rad: float, size: int) -> np.ndarray:
        """(size, size, 3) uint8 RGB of a square in upright pixels, black outside the picture.

        The output point (u, v), each in -0.5..0.5, shows center + side_px * (u cos - v sin, u sin + v cos).
        Pixel i covers i..i+1.
        """
        cos, sin = side_px * math.cos(angle_rad), side_px * math.sin(angle_rad)
        to_upright = [
            [cos / size, -sin / size, center_x - (cos - sin) / 2],
            [sin / size, cos / size, center_y - (sin + cos) / 2],
            [0, 0, 1],
        ]
        to_stored = (self._placement.to_stored @ to_upright).tolist()
        colour, planes = self._contents()
        return colour.rgb([plane.warp(to_stored, (size, size)) for plane in planes])

    def gray(self, width: int) -> np.ndarray:
        """(height, width) uint8 of the whole upright picture."""
        size = width, max(1, round(width * self._placement.size[1] / self._placement.size[0]))
        colour, planes = self._contents()
        return colour.gray(self._whole(planes[0], size))

    def for_playback(self, width: int, height: int) -> av.VideoFrame:
        """The whole upright picture as 8-bit BT.709, at an even size."""
        colour, planes = self._contents()
        halves = [self._whole(plane, (width // 2, height // 2)) for plane in planes]
        gray = colour.gray(self._whole(planes[0], (width, height)))
        converted = playback_planes(colour.rgb(halves), colour.gray(halves[0]), gray)
        picture = av.VideoFrame(width, height, "yuv420p")
        for plane, pixels in zip(picture.planes, converted, strict=True):
            _view(plane, np.uint8)[:] = pixels
        return picture

    def _whole(self, plane: "_Plane", size: tuple[int, int]) -> np.ndarray:
        width, height = self._placement.size
        return plane.warp((self._placement.to_stored * [width / size[0], height / size[1], 1]).tolist(), size)

    def _contents(self) -> tuple[Colour, list["_Plane"]]:
        with self._lock:
            if self._unpacked is None:
                self._unpacked = _unpack(self._picture, self._placement.rows)
            return self._unpacked


def _unpack(picture: av.VideoFrame, rows: slice) -> tuple[Colour, list["_Plane"]]:
    if not _PLANAR_YUV.fullmatch(picture.format.name):
        picture = picture.reformat(format="yuv444p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.JPEG)
    colour = Colour.of(picture)
    views = [_view(plane, np.uint8 if colour.bits == 8 else np.uint16)[rows] for plane in picture.planes[:3]]
    return colour, [_Plane(view, black) for view, black in zip(views, colour.black, strict=True)]


def _view(plane: VideoPlane, sample: type[np.unsignedinteger]) -> np.ndarray:
    """(height, width), without a copy."""
    samples = np.frombuffer(plane, sample)  # type: ignore[call-overload]
    return samples.reshape(plane.height, -1)[:, : plane.width]


class _Plane:
    """One component, with the halvings of it that were needed so far."""

    def __init__(self, pixels: np.ndarray, black: int) -> None:
        self._levels = {0: pixels}
        self._black = black

    def warp(self, to_stored: list[list[float]], size: tuple[int, int]) -> np.ndarray:
        (a, b, x), (c, d, y), _ = to_stored
        # Bilinear sampling skips pixels once it shrinks by more than two, so it starts from a smaller level.
        pixels_per_sample = abs(a * d - b * c) * self._levels[0].size
        level = self._level(int(math.log(min(max(pixels_per_sample, 1), self._levels[0].size), 4)))
        height, width = level.shape
        # OpenCV counts from pixel centres.
        matrix = [
            [a * width, b * width, (x + (a + b) / 2) * width - 0.5],
            [c * height, d * height, (y + (c + d) / 2) * height - 0.5],
        ]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(level, np.array(matrix), size, flags=flags, borderValue=(self._black,))

    def _level(self, halvings: int) -> np.ndarray:
        # Two threads may both build a level, with the same result.
        if halvings not in self._levels:
            larger = self._level(halvings - 1)
            self._levels[halvings] = cv2.resize(larger, ((larger.shape[1] + 1) // 2, (larger.shape[0] + 1) // 2))
        return self._levels[halvings]
