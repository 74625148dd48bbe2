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


def unit(vectors: Floats) -> Floats:
    """(..., D) at length 1. A vector of no length has no direction, and gives NaN."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return vectors / np.sqrt(np.vecdot(vectors, vectors))[..., None]


def rows_between(times_s: Floats, start_s: float, end_s: float) -> slice:
    return slice(np.searchsorted(times_s, start_s), np.searchsorted(times_s, end_s, "right"))


def usual_step(times_s: Floats) -> float:
    return float(np.median(np.diff(times_s))) if len(times_s) > 1 else 0.0


def stretches_s(times_s: Floats, mask: Mask) -> list[dict[str, float]]:
    """For JSON: each run of true frames, from its first frame to the frame after its last."""
    edges_s = np.append(times_s, times_s[-1] + usual_step(times_s[-9:])).round(5)
    return [{"start_s": float(edges_s[first]), "end_s": float(edges_s[past])} for first, past in runs(mask)]
