"""One worn sensor's columns to its orientation through time."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation
from vqf import offlineVQF

from edgewise_analysis.arrays import Floats, runs, unit
from edgewise_analysis.body.motion import GRAVITY_M_S2
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.clock import Clock, in_order, resampled, sampling_step_s
from edgewise_analysis.imu.columns import clock_columns, holds_degrees, in_degrees
from edgewise_analysis.imu.recording import ACCELERATION, QUATERNION
from edgewise_analysis.imu.table import Table

FASTEST_TURN_RAD_S = 36.0  # the end of a gyroscope's range
LEAST_FILTERED_S = 1.0  # a shorter stretch between dropouts does not show where gravity points
_ORIENTATIONS = {"quaternion": "quaternions", "matrix": "rotation matrices", "euler": "Euler angles"}
_RATES, _INCREMENTS = ("gyroscope", "accelerometer"), ("turn", "push")
_NED_TO_Z_UP = Rotation.from_euler("x", np.pi)


class Worn(NamedTuple):
    times_s: Floats  # (T,) rising, of the packets that arrived
    samples: Floats  # (T, 7) as in a `Recording`
    source: str
    knows_north: bool


def gives_orientation(columns: Mapping[str, list[int]]) -> bool:
    return any(quantity in columns for quantity in _ORIENTATIONS) or _raw_pair(columns) is not None


def worn_sensor(table: Table, clock: Clock, columns: Mapping[str, list[int]]) -> Worn:
    """The maker's own orientation where the file has one, else that of the raw signals."""
    for quantity, source in _ORIENTATIONS.items():
        if quantity in columns:
            values = table.numbers(columns[quantity])
            if quantity == "euler":
                xsens = "counter" in clock_columns(table.names)
                if xsens or holds_degrees(table.names[columns[quantity][0]], values):
                    values = np.radians(values)
            quaternions = _quaternions(quantity, values)
            if np.isfinite(quaternions).any():
                return oriented(table, clock, quaternions, columns)._replace(source=source)
    if pair := _raw_pair(columns):
        return _filtered(*_raw_signals(table, clock, columns, pair))
    missing = " and ".join(each for each in _RATES if each not in columns)
    raise AnalysisError(f"It holds no orientation, nor the {missing} signals to work one out from.")


def oriented(table: Table, clock: Clock, quaternions: Floats, columns: Mapping[str, list[int]]) -> Worn:
    """From (rows, 4) xyzw. A row that is no rotation counts as lost."""
    quaternions[~(np.abs(np.linalg.norm(quaternions, axis=1) - 1) < 0.05)] = np.nan
    pushed = columns.get("accelerometer") or columns.get("free")
    accelerations = np.nan_to_num(table.numbers(pushed)) if pushed else np.zeros((len(quaternions), 3))
    times_s, values = _rows(clock, np.column_stack([quaternions, accelerations]))
    rotations, accelerations = Rotation.from_quat(values[:, QUATERNION]), values[:, ACCELERATION]
    if "accelerometer" in columns:
        accelerations = rotations.apply(_in_m_s2(accelerations))
    if "Coordinate system: NED" in table.title:
        rotations, accelerations = _NED_TO_Z_UP * rotations, _NED_TO_Z_UP.apply(accelerations)
    return Worn(times_s, _samples(rotations.as_quat(), accelerations), "quaternions", True)


def _quaternions(quantity: str, values: Floats) -> Floats:
    if quantity == "quaternion":
        return values
    quaternions, usable = np.full((len(values), 4), np.nan), np.isfinite(values).all(axis=1)
    if quantity == "euler":
        usable &= values.any(axis=1)
        quaternions[usable] = Rotation.from_euler("xyz", values[usable]).as_quat()
    else:
        matrices = np.nan_to_num(values).reshape(-1, 3, 3)
        usable &= np.abs(np.vecdot(np.cross(matrices[:, 0], matrices[:, 1]), matrices[:, 2]) - 1) < 0.05
        quaternions[usable] = Rotation.from_matrix(matrices[usable], assume_valid=True).as_quat()
    return quaternions


def _raw_pair(columns: Mapping[str, list[int]]) -> tuple[str, str] | None:
    return next((pair for pair in (_RATES, _INCREMENTS) if set(pair) <= columns.keys()), None)


def _filtered(times_s: Floats, signals: Floats) -> Worn:
    """VQF, run both ways over each stretch between long dropouts."""
    step_s = sampling_step_s(times_s)
    even_s = times_s[0] + step_s * np.arange(round((times_s[-1] - times_s[0]) / step_s) + 1)
    signals = resampled(even_s, times_s, signals)
    knows_north = signals.shape[1] > 6
    samples = np.full((len(even_s), ACCELERATION.stop), np.nan)
    for first, past in runs(np.isfinite(signals[:, 0])):
        if (past - first) * step_s >= LEAST_FILTERED_S:
            turns, pushes, fields = (np.ascontiguousarray(signals[first:past, at : at + 3]) for at in (0, 3, 6))
            if knows_north:
                quaternions = offlineVQF(turns, pushes, fields, step_s)["quat9D"]
            else:
                quaternions = offlineVQF(turns, pushes, None, step_s)["quat6D"]
            rotations = Rotation.from_quat(quaternions, scalar_first=True)
            samples[first:past] = _samples(rotations.as_quat(), rotations.apply(pushes))
    times_s, samples = in_order(times_s, resampled(times_s, even_s, samples))
    if len(times_s) < 2:
        raise AnalysisError(f"It holds no {LEAST_FILTERED_S:g} s of raw signals without a dropout.")
    return Worn(times_s, samples, "raw signals", knows_north)


def _raw_signals(
    table: Table, clock: Clock, columns: Mapping[str, list[int]], pair: tuple[str, str]
) -> tuple[Floats, Floats]:
    """Times, and (T, 6 or 9): rad/s, m/s², and the magnetic field where there is one."""
    turning, pushing = pair
    signals = table.numbers([*columns[turning][:3], *columns[pushing]])
    signals[~signals[:, 3:].any(axis=1)] = np.nan
    # The filter skips a field of zeros, so a magnetometer that is slower than the rest does no harm.
    if "magnetometer" in columns and (fields := np.nan_to_num(table.numbers(columns["magnetometer"]))).any():
        signals = np.column_stack([signals, fields])
    times_s, signals = _rows(clock, signals)
    if pair == _INCREMENTS:
        # A small turn's quaternion holds half its angle.
        signals[:, :6] *= np.repeat([2, 1], 3) / sampling_step_s(times_s)
        return times_s, signals
    signals[:, 3:6] = _in_m_s2(signals[:, 3:6])
    degrees = in_degrees(table.names[columns[turning][0]])
    if degrees is None:
        degrees = _too_fast_for_radians(signals[:, :3], signals[:, 3:6], clock.in_microseconds)
    signals[:, :3] *= np.pi / 180 if degrees else 1
    return times_s, signals


def _too_fast_for_radians(turns: Floats, pushes_m_s2: Floats, is_dot: bool) -> bool:
    """A limb that turns stirs its accelerometer, by about 2 m/s² for each rad/s. A DOT's own files are in °/s."""
    turning, stirred = (np.sqrt(each.var(axis=0).sum()) for each in (turns, pushes_m_s2))
    return bool(np.percentile(np.abs(turns), 99.9) > FASTEST_TURN_RAD_S or turning > (1.5 if is_dot else 5) * stirred)


def _rows(clock: Clock, values: Floats) -> tuple[Floats, Floats]:
    times_s, values = in_order(clock.times_s, values)
    if len(times_s) < 2:
        raise AnalysisError("It has no two rows with both a time and a sensor's values.")
    return times_s, values


def _in_m_s2(accelerations: Floats) -> Floats:
    """From m/s², g or mg, whichever brings the usual reading nearest to gravity."""
    usual = max(np.median(np.linalg.norm(accelerations, axis=1)), 1e-9)
    scales = np.array([1, GRAVITY_M_S2, GRAVITY_M_S2 / 1000])
    return accelerations * scales[np.abs(np.log(usual * scales / GRAVITY_M_S2)).argmin()]


def _samples(quaternions: Floats, accelerations_m_s2: Floats) -> Floats:
    """With each quaternion on its neighbour's side, so that they can be interpolated."""
    flips = np.cumsum(np.vecdot(quaternions[1:], quaternions[:-1]) < 0) % 2
    return np.column_stack([unit(quaternions) * np.append(1, 1 - 2 * flips)[:, None], accelerations_m_s2])
