"""Where the stored picture lies in the upright one."""

from dataclasses import dataclass
from typing import Self

import av
import numpy as np

# The values of FFmpeg's AVFieldOrder whose bottom field comes first.
_BOTTOM_FIRST = (3, 5)


@dataclass(frozen=True)
class Placement:
    size: tuple[int, int]  # Of the upright video.
    to_stored: np.ndarray  # (3, 3) from upright pixels to 0..1 of the stored picture.
    rows: slice  # Of an interlaced picture, only the field that was taken at the frame's time.


@dataclass(frozen=True)
class Orientation:
    """The steps that turn a stored picture upright, in this order."""

    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False

    @classmethod
    def of(cls, picture: av.VideoFrame) -> Self:
        matrix = picture.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        # A stored point (p, q) is shown at (a p + c q, b p + d q).
        a, b, _, c, d = np.frombuffer(matrix, np.int32)[:5].tolist()
        return cls(True, c < 0, b < 0) if abs(b) > abs(a) else cls(False, a < 0, d < 0)

    @property
    def mirrored(self) -> bool:
        return self.transpose ^ self.flip_x ^ self.flip_y

    def upright_size(self, picture: av.VideoFrame, pixel_aspect: float) -> tuple[int, int]:
        """Pixels are made square by stretching, so that no detail is lost."""
        width = round(picture.width * max(pixel_aspect, 1))
        height = round(picture.height / min(pixel_aspect, 1))
        return (height, width) if self.transpose else (width, height)

    def upright_to_stored(self, size: tuple[int, int], canvas: tuple[int, int]) -> np.ndarray:
        """(3, 3) from pixels of the canvas to 0..1 of a stored picture, which is fitted into its middle."""
        zoom = min(canvas[0] / size[0], canvas[1] / size[1])
        x = (-1 if self.flip_x else 1) / (size[0] * zoom)
        y = (-1 if self.flip_y else 1) / (size[1] * zoom)
        across, down = [x, 0, 0.5 - x * canvas[0] / 2], [0, y, 0.5 - y * canvas[1] / 2]
        return np.array([down, across, [0, 0, 1]] if self.transpose else [across, down, [0, 0, 1]])


class Placer:
    """Places the pictures of one stream, whose size may change on the way."""

    def __init__(self, stream: av.VideoStream, size: tuple[int, int]) -> None:
        self._stream = stream
        self._size = size
        self._header_size = stream.width, stream.height
        self._known: dict[tuple[int, int, bool], Placement] = {}

    def place(self, picture: av.VideoFrame) -> Placement:
        kind = picture.width, picture.height, picture.interlaced_frame
        if kind not in self._known:
            self._known[kind] = self._work_out(picture)
        return self._known[kind]

    def _work_out(self, picture: av.VideoFrame) -> Placement:
        codec = self._stream.codec_context
        as_in_header = (picture.width, picture.height) == self._header_size
        aspect = pixel_aspect(self._stream if as_in_header else codec)
        orientation = Orientation.of(picture)
        to_stored = orientation.upright_to_stored(orientation.upright_size(picture, aspect), self._size)
        if not picture.interlaced_frame:
            return Placement(self._size, to_stored, slice(None))
        first_row = int(codec.field_order in _BOTTOM_FIRST)
        # The rows of the top field lie half a row above those of a picture of half the height.
        to_stored[1, 2] += (0.5 - first_row) / picture.height
        return Placement(self._size, to_stored, slice(first_row, None, 2))


def pixel_aspect(source: av.VideoStream | av.VideoCodecContext) -> float:
    return float(source.sample_aspect_ratio or 1)
