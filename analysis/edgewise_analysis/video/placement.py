"""Where the stored picture lies in the upright one."""

from dataclasses import dataclass
from typing import Self

import av
import numpy as np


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


def pixel_aspect(stream: av.VideoStream) -> float:
    return float(stream.sample_aspect_ratio or 1)
