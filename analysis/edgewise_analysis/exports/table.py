"""The angles as CSV, and the writing of rows that all exports share."""

from collections.abc import Iterator, Sequence

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.angles import ANGLES
from edgewise_analysis.body.kinematics import Body

CHUNK_ROWS = 1000


def chunks(rows: int) -> Iterator[slice]:
    return (slice(first, first + CHUNK_ROWS) for first in range(0, rows, CHUNK_ROWS))


def rows_text(columns: Sequence[Floats], digits: Sequence[int], separator: str, unknown: str) -> str:
    """`columns` are (T,) or (T, several), each with its digits after the point."""
    formats = [f"%.{count}f" for each, count in zip(columns, digits, strict=True) for _ in range(each[0].size)]
    values = np.column_stack(columns)
    return ((separator.join(formats) + "\n") * len(values) % tuple(values.ravel().tolist())).replace("nan", unknown)


def csv_text(body: Body) -> Iterator[str]:
    names = (f"{name}_{kind}" for kind in ("deg", "speed_deg_s", "inferred") for name in ANGLES)
    yield ",".join(["time_s", "playback_s", *names]) + "\n"
    for rows in chunks(len(body.times_s)):
        times_s, angles_deg = body.times_s[rows], body.angles_deg[rows]
        inferred = np.where(np.isnan(angles_deg), np.nan, body.inferred_angles[rows])
        columns = times_s / body.slow_factor, times_s, angles_deg, body.speeds_deg_s[rows], inferred
        yield rows_text(columns, (6, 5, 2, 1, 0), ",", "")
