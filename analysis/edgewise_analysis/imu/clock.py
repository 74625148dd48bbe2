"""When each row of a table was sampled."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from edgewise_analysis.arrays import Floats, Mask, interpolate, usual_step
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.columns import SECONDS_PER_UNIT, clock_columns
from edgewise_analysis.imu.segments import words
from edgewise_analysis.imu.table import Table

USUAL_RATE_HZ = 100.0  # of Xsens MTw, whose newer exports state none
LONGEST_BRIDGE_S = 0.15  # a longer dropout is unknown
MOST_LOST = 100  # steps of time for each row that arrived
_NO_RATE = f'The file states no rate, so {USUAL_RATE_HZ:g} Hz is assumed. A line "// Update Rate: 60Hz" sets another.'
_FINE_TICKS, _PACKETS, _DAY_S = 2**32, 2**16, 86_400


@dataclass(frozen=True)
class Clock:
    times_s: Floats  # (rows,), NaN where a row has none
    period_s: float | None = None  # after which it wraps
    in_microseconds: bool = False  # as only the DOT counts
    caveat: str = ""  # only where the rate is assumed


def clock_of(table: Table) -> Clock:
    """From the best of the table's clocks that has values."""
    columns = clock_columns(table.names)
    values = dict(zip(columns, table.numbers([*columns.values()]).T, strict=True))
    values = {kind: each for kind, each in values.items() if np.isfinite(each).sum() > 1}
    if "fine" in values:
        return _fine_clock(_unwrapped(values["fine"], _FINE_TICKS), table.title)
    if "time" in values:
        return Clock(values["time"] * _seconds_per_unit(table.names[columns["time"]], values["time"]))
    if "counter" in values:
        stated = re.search(r"(?:update|output|sample) ?rate\D{0,4}([1-9]\d*(?:[.,]\d+)?)", table.title, re.IGNORECASE)
        rate_hz = float(stated[1].replace(",", ".")) if stated else USUAL_RATE_HZ
        caveat = "" if stated else _NO_RATE
        return Clock(_unwrapped(values["counter"], _PACKETS) / rate_hz, _PACKETS / rate_hz, caveat=caveat)
    if "time" in columns and np.isfinite(times_s := table.clock_times_s(columns["time"])).sum() > 1:
        return Clock(_unwrapped(times_s, _DAY_S), _DAY_S)
    raise AnalysisError("It has no two rows with a time.")


def in_order(times_s: Floats, values: Floats) -> tuple[Floats, Floats]:
    """The complete rows by time, each time once."""
    complete = np.isfinite(times_s) & np.isfinite(values).all(axis=1)
    times_s, values = times_s[complete], values[complete]
    distinct_s, rows, places = np.unique(times_s, return_index=True, return_inverse=True)
    if len(rows) < len(times_s) and (values != values[rows[places]]).any(axis=1).mean() > 0.1:
        raise AnalysisError("Its times repeat: they are rounded too coarsely, or it holds more than one recording.")
    if len(rows) > 1 and np.ptp(distinct_s) > _DAY_S:
        raise AnalysisError("Its times span more than a day: one is wrong, or their unit is.")
    if len(rows) > 1 and np.ptp(distinct_s) > MOST_LOST * len(rows) * sampling_step_s(distinct_s):
        jump_s = np.diff(distinct_s).max()
        raise AnalysisError(f"Its times jump by {jump_s:,.1f} s: one is wrong, or it holds more than one recording.")
    return distinct_s, values[rows]


def sampling_step_s(times_s: Floats) -> float:
    """The step between packets, also where most are lost or their times are rounded."""
    steps_s = np.diff(times_s)
    short_s, middle_s = np.percentile(steps_s, [10, 50], method="lower")
    if np.abs(steps_s / short_s - np.round(steps_s / short_s)).mean() > 0.02:
        short_s = middle_s
    return float(steps_s[steps_s < 1.6 * short_s].mean())


def resampled(at_s: Floats, times_s: Floats, values: Floats) -> Floats:
    """(at_s, D), NaN outside the times and in long dropouts."""
    return np.where(_covered(at_s, times_s)[:, None], interpolate(at_s, times_s, values), np.nan)


def _covered(at_s: Floats, times_s: Floats) -> Mask:
    step_s = usual_step(times_s)
    before_s = np.append(times_s, -np.inf)[np.searchsorted(times_s, at_s + step_s / 4) - 1]
    after_s = np.append(times_s, np.inf)[np.searchsorted(times_s, at_s - step_s / 4)]
    return after_s - before_s <= max(LONGEST_BRIDGE_S, 1.5 * step_s) + 1e-4


def _fine_clock(ticks: Floats, title: str) -> Clock:
    """The DOT counts microseconds, and Xsens's other sensors 10,000 ticks a second."""
    in_microseconds = _step(ticks) > 2000
    tick_s = 1e-6 if in_microseconds else 1e-4
    start = re.search(r"\d{4}-\d\d-\d\d_\d\d:\d\d:\d\d_\d{3}", title)
    if start and re.search(r"SyncStatus\W+(un|not)", title, re.IGNORECASE):
        # Each then counts from its own start-up, and only the app's clock is common to them.
        start_s = datetime.strptime(start[0], "%Y-%m-%d_%H:%M:%S_%f").replace(tzinfo=UTC).timestamp()
        return Clock(start_s + (ticks - np.nanmin(ticks)) * tick_s, None, in_microseconds)
    return Clock(ticks * tick_s, _FINE_TICKS * tick_s, in_microseconds)


def _seconds_per_unit(name: str, values: Floats) -> float:
    if stated := [SECONDS_PER_UNIT[word] for word in words(name) if word in SECONDS_PER_UNIT]:
        return stated[0]
    # The units lie a thousand apart, so only one gives a rate from 2.5 to 2,500 Hz.
    step = _step(values)
    if step == 1:
        raise AnalysisError(f'"{name}" goes up in steps of 1, which could be frames. Add its unit, as in "time (ms)".')
    return next((unit for unit in (1, 1e-3, 1e-6) if step * unit < 0.4), 1e-9)


def _step(values: Floats) -> float:
    return usual_step(np.unique(values[np.isfinite(values)]))


def _unwrapped(values: Floats, period: float) -> Floats:
    known = np.isfinite(values)
    values[known] = np.unwrap(values[known], period=period)
    return values
