"""What a column holds, by its name."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.angles import PAIRED
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.segments import SIDE_WORDS, side_among, words

SECONDS_PER_UNIT = {
    word: seconds
    for names, seconds in {
        "s sec secs second seconds": 1,
        "ms msec millis millisecond milliseconds": 1e-3,
        "us µ micros microseconds": 1e-6,
        "ns nanos nanoseconds": 1e-9,
    }.items()
    for word in names.split()
}
_TIME_WORDS = {"time", "times", "timestamp", "stamp", "t", "elapsed", "epoch", "unix", "in"}
_RADIANS = {"rad", "rads", "radian", "radians"}
_DEGREES = {"deg", "degs", "degree", "degrees", "dps", "°"}
_FLEXION = {"flexion", "flex", "dorsiflexion", "dorsi", "lean"}
_EXTENSION = {"extension", "ext", "plantarflexion", "plantar"}
_FILLERS = {"angle", "angles", "joint", "joints", "sagittal", "in", "noraxon", "myo", "motion", "ultium"}
_ANGLE_WORDS = _FLEXION | _EXTENSION | _FILLERS | _RADIANS | _DEGREES | set(SIDE_WORDS)

# Each quantity's components, as patterns of a name's words. The first quantity that fits takes the column.
_QUANTITIES = {
    "free": [rf"free ?acc ?{axis}" for axis in ("[xe]", "[yn]", "[zu]")],
    "turn": [rf"(?:d ?q|ori inc q) ?{axis}" for axis in ("[x1]", "[y2]", "[z3]", "[w0]")],
    "push": [rf"(?:d ?v|vel inc) ?{axis}" for axis in ("[x1]", "[y2]", "[z3]")],
    "quaternion": [
        rf"(?:quat q|q|quat|quaternion|orientation) ?[{axis}]|^{axis[0]}$" for axis in ("x1", "y2", "z3", "w0")
    ],
    "matrix": [rf"mat {row} {column}" for row in "123" for column in "123"],
    "euler": ["euler ?x|roll", "euler ?y|pitch", "euler ?z|yaw"],
    "gyroscope": [rf"(?:g|gyr|gyro|gyroscope|angular velocity) ?{axis}" for axis in "xyz"],
    "accelerometer": [rf"(?:a|acc|accel|accelerometer|acceleration) ?{axis}" for axis in "xyz"],
    "magnetometer": [rf"(?:m|mag|magn|magnetometer) ?{axis}" for axis in "xyz"],
}
_COMPONENTS = [
    (quantity, index, re.compile(rf"\b(?:{pattern})\b"))
    for quantity, patterns in _QUANTITIES.items()
    for index, pattern in enumerate(patterns)
]
_UNIT_WORDS = _RADIANS | _DEGREES | {"s", "sec", "m", "g", "mg", "µ", "u", "ut", "t"}


class AngleColumn(NamedTuple):
    joint: str  # one of `PAIRED`, or "trunk"
    side: str | None
    sign: int


def clock_columns(names: list[str]) -> dict[str, int]:
    """The first column of each kind: "fine" and "counter", which Xsens writes, and "time"."""
    found: dict[str, int] = {}
    # Time since one sensor's own start is the last choice, since no other sensor shares it.
    for column, its_words in sorted(enumerate(map(words, names)), key=lambda each: "elapsed" in each[1]):
        if xsens := re.match("sampletime(fine)|packet(counter)", "".join(its_words)):
            found.setdefault(xsens[1] or xsens[2], column)
        elif its_words and set(its_words) <= _TIME_WORDS | set(SECONDS_PER_UNIT) and its_words != ["second"]:
            found.setdefault("time", column)
    return found


def angle_column(name: str) -> AngleColumn | None:
    """Of a flexion angle. Any other word, such as "abduction" or "speed", makes it something else."""
    its_words = words(name)
    rest = set(its_words) - _ANGLE_WORDS
    if len(rest) != 1 or (joint := rest.pop()) not in (*PAIRED, "trunk"):
        return None
    directions = [-1 if word in _EXTENSION else 1 for word in its_words if word in _FLEXION | _EXTENSION]
    return AngleColumn(joint, side_among(its_words), directions[0] if directions else 1)


def sensor_columns(names: list[str]) -> dict[str, dict[str, list[int]]]:
    """Each sensor's complete quantities, with their columns. The one sensor of a file has the name ""."""
    found: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    for column, name in enumerate(names):
        text = " ".join(words(re.sub(r"\(.*|\[\D.*|m[/_p]?s\^?[2²].*", "", name)))
        for quantity, index, pattern in _COMPONENTS:
            if match := pattern.search(text):
                after = [word for word in text[match.end() :].split() if word not in _UNIT_WORDS]
                sensor = "_".join(text[: match.start()].split() + after)
                found[sensor, quantity].setdefault(index, column)
                break
    sensors: dict[str, dict[str, list[int]]] = defaultdict(dict)
    for (sensor, quantity), columns in found.items():
        if len(columns) == len(_QUANTITIES[quantity]):
            sensors[sensor][quantity] = [columns[index] for index in sorted(columns)]
    return sensors


def is_unit(cell: str) -> bool:
    """Of time, angle or angular speed."""
    return bool(its_words := set(words(cell))) and its_words <= _RADIANS | _DEGREES | set(SECONDS_PER_UNIT)


def in_degrees(name: str) -> bool | None:
    """False for radians, and None where the name does not say."""
    its_words = set(words(name))
    return False if its_words & _RADIANS else True if its_words & _DEGREES else None


def holds_degrees(name: str, angles: Floats) -> bool:
    """By the column's name, else by the size of `angles`, which are its own and its fellows'."""
    if in_degrees(name) is None and 0 < np.nan_to_num(np.abs(angles)).max() < 3.15:
        raise AnalysisError(f'"{name}" could be in degrees or radians. Add (deg) or (rad) to the names.')
    return in_degrees(name) is not False
