"""TRC and C3D: named points in 3D."""

import re
import struct
import warnings
from collections.abc import Callable, Iterator
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import c3d
import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.pose_files.kinds import check_whole
from edgewise_analysis.pose_files.names import joints_of, recognised

ROUNDING_S = 0.01  # a TRC's times may have only two decimals
_TRC_START = re.compile(r"\s*frame ?#([\t;, ])", re.IGNORECASE)


class Capture(NamedTuple):
    times_s: Floats  # (T,) from 0
    points: Floats  # (T, joints, 3) on the file's axes
    unit_name: str
    usual_up: int  # the format's axis


def read_trc(path: Path) -> Capture:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = ((number, line.replace('"', "")) for number, line in enumerate(file, 1))
        header, names, separator = _trc_header(lines)
        wanted = recognised(names)
        pick = itemgetter(0, 1, *(2 + 3 * place + axis for place in wanted.values() for axis in range(3)))
        rows = _trc_rows(lines, separator, 2 + 3 * len(names), pick)
        values: Floats = np.fromiter(rows, (float, 2 + 3 * len(wanted)))
    check_whole(len(values), _stated(header, "numframes"))
    points = _joints(wanted, values[:, 2:].reshape(len(values), -1, 3))
    times_s = _trc_times_s(values[:, 0], values[:, 1], _stated(header, "datarate"))
    return Capture(times_s, points, header.get("units", ""), usual_up=1)


def read_c3d(path: Path) -> Capture:
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # it warns of every absent extra
        try:
            reader = c3d.Reader(file)
            wanted = recognised([label.strip() for label in reader.point_labels[: reader.point_used]])
            places = list(wanted.values())
            frames = (points[places, :4] for _, points, _ in reader.read_frames(copy=False))
            values: Floats = np.fromiter(frames, (np.float32, (len(places), 4)))
            units = reader.get("POINT:UNITS")
            unit_name = units.bytes.decode("ascii", "ignore").strip("\0") if units else ""
        except (AssertionError, AttributeError, LookupError, TypeError, ValueError, OSError, struct.error) as error:
            raise AnalysisError("The file is no C3D file with markers, or is damaged.") from error
    check_whole(len(values), reader.frame_count)
    if not reader.point_rate > 0:
        raise AnalysisError("The C3D file states no frame rate.")
    values[values[..., 3] < 0] = np.nan
    times_s = np.arange(len(values)) / float(reader.point_rate)
    return Capture(times_s, _joints(wanted, values[..., :3]), unit_name, usual_up=2)


def _joints(wanted: dict[str, int], markers: Floats) -> Floats:
    """From (T, wanted, 3). Many tools write a lost marker as 0, 0, 0."""
    markers[~(markers.any(axis=-1) & np.isfinite(markers).all(axis=-1))] = np.nan
    return joints_of(dict(zip(wanted, markers.swapaxes(0, 1), strict=True)))


def _trc_header(lines: Iterator[tuple[int, str]]) -> tuple[dict[str, str], list[str], str]:
    """The header's values by their names in lower case, the markers' names, and the separator."""
    above = ["", ""]
    for _, line in lines:
        if start := _TRC_START.match(line):
            keys, values, names = (
                [cell.strip() for cell in each.split(start[1]) if cell.strip()]
                for each in (*above, line[start.end() :])
            )
            return dict(zip(map(str.lower, keys), values, strict=False)), names[1:], start[1]
        if any(map(str.isalnum, line)):
            above = [above[1], line]
    raise AnalysisError("The file is no TRC file: no line starts with Frame# and names the markers.")


def _stated(header: dict[str, str], key: str) -> float:
    try:
        return float(header.get(key, "0").replace(",", "."))
    except ValueError as error:
        raise AnalysisError(f"The TRC header has {header[key][:20]!r} where a number belongs.") from error


def _trc_rows(
    lines: Iterator[tuple[int, str]], separator: str, width: int, pick: Callable[[list[str]], tuple[str, ...]]
) -> Iterator[list[float]]:
    for number, line in lines:
        text = line.replace(separator, "\t").replace(",", ".")
        cells = text.split()
        if not cells or not cells[0].lstrip("-")[:1].isdigit():
            continue
        if len(cells) != width:
            cells = [cell.strip() or "nan" for cell in text.split("\t")]
            if len(cells) < width and (separator == " " or not line.endswith("\n")):
                raise AnalysisError(f"Line {number:,} is cut short: it has {len(cells)} of {width} cells.")
            cells += ["nan"] * (width - len(cells))
        try:
            yield list(map(float, pick(cells)))
        except ValueError as error:
            raise AnalysisError(f"Line {number:,} has a cell that is no number ({str(error)[:80]}).") from error


def _trc_times_s(numbers: Floats, times_s: Floats, rate_hz: float) -> Floats:
    """By the rate where the time column is only its rounding or its milliseconds, or is of no use."""
    times_s = times_s - times_s[0]
    even_s = (numbers - numbers[0]) / (rate_hz if rate_hz > 0 else np.nan)
    agrees = any(np.abs(even_s - times_s * unit_s).max() <= ROUNDING_S for unit_s in (1, 0.001))
    choices = (even_s, times_s) if agrees else (times_s, even_s)
    for choice_s in choices:
        if np.isfinite(choice_s).all() and (np.diff(choice_s) > 0).all():
            return choice_s
    raise AnalysisError("Neither the TRC file's times nor its frame numbers rise from row to row.")
