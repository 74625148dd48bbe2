"""Array types. Each use states its shape in a comment or docstring."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Image = NDArray[np.uint8]


def runs(mask: Mask) -> list[tuple[int, int]]:
    """The stretches of true values, each as (first index, index past the last)."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def rounded(values: Floats, digits: int) -> list[float | None]:
    """For JSON, in which an unknown value is null."""
    return [None if math.isnan(value) else value for value in values.astype(float).round(digits).tolist()]


def interpolate(at: Floats, known_at: Floats, values: Floats) -> Floats:
    """Linear interpolation along the first axis of `values`, holding the ends."""
    position = np.interp(at, known_at, np.arange(len(known_at)))
    below = position.astype(int)
    above = np.ceil(position).astype(int)
    share = (position - below).astype(np.result_type(values, np.float32)).reshape(-1, *[1] * (values.ndim - 1))
    return values[below] * (1 - share) + values[above] * share
