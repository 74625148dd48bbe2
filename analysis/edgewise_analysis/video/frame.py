"""One decoded frame, sampled straight from the decoder's planes."""

import math
import re
import threading
from functools import cached_property

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace

from edgewise_analysis.video.colour import Colour

_PLANAR_YUV = re.compile(r"yuv[ja]?4\d\dp(1[026]le)?")


class Frame:
    def __init__(
        self, picture: av.VideoFrame, time_s: float, size: tuple[int, int], to_stored: np.ndarray, field: int | None
    ) -> None:
        """`to_stored` takes upright pixels to 0..1 of the picture; `field` is the first row of an interlaced one."""
        self.time_s = time_s
        self._picture = picture
        self._size = size
        self._to_stored = to_stored
        self._field = field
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
        to_stored = (self._to_stored @ to_upright).tolist()
        colour, planes = self._contents()
        return colour.rgb([plane.warp(to_stored, (size, size)) for plane in planes])

    def gray(self, width: int) -> np.ndarray:
        """(height, width) uint8 of the whole upright picture."""
        height = max(1, round(width * self._size[1] / self._size[0]))
        colour, planes = self._contents()
        to_stored = self._to_stored @ np.diag([self._size[0] / width, self._size[1] / height, 1])
        return colour.gray(planes[0].warp(to_stored.tolist(), (width, height)))

    def _contents(self) -> tuple[Colour, list["_Plane"]]:
        with self._lock:
            return self._unpacked

    @cached_property
    def _unpacked(self) -> tuple[Colour, list["_Plane"]]:
        picture = self._picture
        if not _PLANAR_YUV.fullmatch(picture.format.name):
            picture = picture.reformat(
                format="yuv444p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.JPEG
            )
        colour = Colour.of(picture)
        rows = slice(None) if self._field is None else slice(self._field, None, 2)
        sample = np.uint8 if colour.bits == 8 else np.uint16
        views = [np.frombuffer(p, sample).reshape(p.height, -1)[rows, : p.width] for p in picture.planes[:3]]
        return colour, [_Plane(view, black) for view, black in zip(views, colour.black, strict=True)]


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
