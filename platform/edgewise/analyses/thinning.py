"""A long curve as a chart needs it: a few points to each pixel, with no peak and no gap lost."""

import numpy as np

from edgewise_analysis.arrays import Floats, rounded, rows_between


def rows_in_view(times_s: Floats, start_s: float, end_s: float) -> slice:
    """With one more at each end, so that a line runs on to the chart's edges."""
    rows = rows_between(times_s, start_s, end_s)
    return slice(max(rows.start - 1, 0), rows.stop + 1)


def thinned(times_s: Floats, values: Floats, max_points: int) -> tuple[Floats, Floats]:
    """Of each run of neighbours the lowest, the highest, and a NaN if there is one. `max_points` is 3 or more."""
    if len(values) <= max_points:
        return times_s, values
    width = -(-len(values) // (max_points // 3))
    blocks = np.pad(values, (0, -len(values) % width), "edge").reshape(-1, width)
    gaps = np.isnan(blocks)
    peaks = np.where(gaps, np.inf, blocks).argmin(axis=1), np.where(gaps, -np.inf, blocks).argmax(axis=1)
    first, last = np.sort(peaks, axis=0)
    gap = np.where(gaps.any(axis=1), gaps.argmax(axis=1), last)
    # A gap never comes between the two peaks, for a lone point draws no line.
    columns = np.where(gap < first, [gap, first, last], [first, last, gap])
    rows = (columns + width * np.arange(len(blocks))).T.ravel()
    rows = rows[np.diff(rows, prepend=-1) != 0]
    return np.maximum.accumulate(times_s[rows]), values[rows]


def chart_curve(times_s: Floats, values: Floats, max_points: int) -> dict[str, list[float | None]]:
    """Thinned, for JSON."""
    times_s, values = thinned(times_s, values, max_points)
    return {"times_s": rounded(times_s, 4), "values": rounded(values, 1)}
