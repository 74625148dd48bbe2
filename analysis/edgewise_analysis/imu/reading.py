"""The files of one recording to its sensors, named, placed and on one clock."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePath
from typing import NamedTuple

import numpy as np

from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.clock import resampled, sampling_step_s
from edgewise_analysis.imu.files import SIDE_TO_ASSUME, Stream, read_sensor_map, read_streams
from edgewise_analysis.imu.recording import Recording, Sensor
from edgewise_analysis.imu.segments import SEGMENTS, check_suffix, segment_named
from edgewise_analysis.limits import check_data_bytes

HIGHEST_RATE_HZ = 240


class FileError(AnalysisError):
    """One file is at fault, and the others may do without it."""

    def __init__(self, name: str, path: Path, cause: object) -> None:
        super().__init__(f"{name}: {cause}")
        self.path = path


class _Found(NamedTuple):
    name: str
    path: Path
    stream: Stream


def read_recording(files: Sequence[tuple[str, Path]]) -> Recording:
    """Each file comes with the name that its user gave it."""
    found: list[_Found] = []
    sensor_map: dict[str, str] = {}
    for name, path in files:
        with _blaming(name, path):
            check_data_bytes(path.stat().st_size)
            if (suffix := check_suffix(name)) == ".xml":
                sensor_map |= read_sensor_map(path)
            else:
                found += [_Found(name, path, stream) for stream in read_streams(path, suffix)]
    if not found:
        raise AnalysisError("There is no sensor's file. A sensor map needs the files that it names.")
    found = _on_one_clock(found)
    sensors: dict[str, Sensor] = {}
    for each in found:
        key = _free_key(each, sensors)
        sensors[key] = _sensor(key, each, sensor_map)
    start_s = min(each.stream.times_s[0] for each in found)
    span_s = max(each.stream.times_s[-1] for each in found) - start_s
    step_s = max(min(sampling_step_s(each.stream.times_s) for each in found), 1 / HIGHEST_RATE_HZ)
    times_s = step_s * np.arange(max(round(span_s / step_s), 1) + 1)
    samples = (resampled(times_s, it.times_s - start_s, it.samples).astype(np.float32) for *_, it in found)
    return Recording([*sensors.values()], times_s, dict(zip(sensors, samples, strict=True)), float(start_s))


@contextmanager
def _blaming(name: str, path: Path) -> Iterator[None]:
    try:
        yield
    except AnalysisError as error:
        raise FileError(name, path, error) from error
    except OSError as error:
        raise FileError(name, path, f"It cannot be read: {error.strerror}.") from error


def _on_one_clock(found: list[_Found]) -> list[_Found]:
    """A counter may wrap between the starts of two sensors."""
    first_s = found[0].stream.times_s[0]
    joined = []
    for each in found:
        if period_s := each.stream.period_s:
            times_s = each.stream.times_s + period_s * round((first_s - each.stream.times_s[0]) / period_s)
            each = each._replace(stream=replace(each.stream, times_s=times_s))
        joined.append(each)
    longest = max(joined, key=lambda each: np.ptp(each.stream.times_s))
    for name, path, stream in joined:
        if stream.times_s[0] > longest.stream.times_s[-1] or stream.times_s[-1] < longest.stream.times_s[0]:
            raise FileError(name, path, f"By its clock it was not recorded at the same time as {longest.name}.")
    return joined


def _free_key(found: _Found, taken: Mapping[str, Sensor]) -> str:
    name = found.stream.column or str(PurePath(found.name).with_suffix(""))
    return next(key for number in count(1) if (key := name + f" ({number})" * (number > 1)) not in taken)


def _sensor(key: str, found: _Found, sensor_map: Mapping[str, str]) -> Sensor:
    stream, stem = found.stream, PurePath(found.name).stem.lower()
    mapped = [name for ending, name in sensor_map.items() if ending and stem.endswith(ending.lower())]
    segment, side_guessed = None, stream.side_guessed
    if not stream.angle:
        guesses = [
            guess for name in (*mapped, key, stream.tag, f"{key} {found.name}") if (guess := segment_named(name))
        ]
        segment = next((guess for guess in guesses if guess in SEGMENTS), None)
        if guesses and not segment:
            segment, side_guessed = f"{SIDE_TO_ASSUME}_{guesses[0]}", True
    step_s, duration_s = sampling_step_s(stream.times_s), float(np.ptp(stream.times_s))
    return Sensor(
        key=key,
        file=found.name,
        kind=stream.kind,
        segment=segment,
        rate_hz=round(1 / step_s, 2),
        duration_s=round(duration_s, 3),
        lost_share=round(max(1 - len(stream.times_s) / (duration_s / step_s + 1), 0), 3),
        angle=stream.angle,
        side_guessed=side_guessed,
        knows_north=stream.knows_north,
        caveat=stream.caveat,
    )
