"""One file to the streams of samples in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.angles import ANGLES, joint_angles_deg
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.clock import Clock, clock_of, in_order
from edgewise_analysis.imu.columns import angle_column, clock_columns, holds_degrees, sensor_columns
from edgewise_analysis.imu.orientation import Worn, gives_orientation, oriented, worn_sensor
from edgewise_analysis.imu.table import Table, read_table
from edgewise_analysis.pose_files.bvh import read_bvh

SIDE_TO_ASSUME = "right"


@dataclass(frozen=True)
class Stream:
    """A sensor as its file has it, on the file's own clock."""

    column: str  # its name in a file of several, else empty
    kind: str
    times_s: Floats  # (T,) rising
    samples: Floats  # as in a `Recording`
    period_s: float | None = None  # after which its clock wraps
    tag: str = ""  # what its owner called it in the maker's app
    angle: str | None = None
    side_guessed: bool = False
    knows_north: bool = False
    caveat: str = ""


def read_streams(path: Path, suffix: str) -> list[Stream]:
    if suffix == ".bvh":
        return _skeleton_angles(path)
    table = read_table(path, suffix == ".xlsx", _is_header)
    if table is None:
        raise AnalysisError(
            "It has no header that names a time column together with orientations, gyroscope and accelerometer "
            'signals, or joint angles such as "Knee Flexion RT (deg)". Of Sensor Logger\'s files, take '
            "Orientation.csv. Save text as UTF-8."
        )
    clock = clock_of(table)
    if streams := [*_table_angles(table, clock)] or [*_worn_sensors(table, clock)]:
        return streams
    raise AnalysisError("None of its columns of angles or orientations holds two values.")


def read_sensor_map(path: Path) -> dict[str, str]:
    """OpenSense's settings: how each sensor's file name ends, and its name in the model."""
    try:
        sensors = ElementTree.parse(path).iter("ExperimentalSensor")
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise AnalysisError(f"It is damaged XML: {error}.") from error
    if not (names := {each.get("name", "").strip(): each.findtext("name_in_model", "") for each in sensors}):
        raise AnalysisError("It is no OpenSense sensor map: it lists no ExperimentalSensor.")
    return names


def _is_header(names: list[str]) -> bool:
    return bool(clock_columns(names)) and (
        bool(sensor_columns(names)) or any(angle_column(name) or name.lower().endswith("imu") for name in names)
    )


def _skeleton_angles(path: Path) -> list[Stream]:
    times_s, points_m = read_bvh(path)
    curves = (in_order(times_s, degrees[:, None]) for degrees in joint_angles_deg(points_m).T)
    streams = [
        Stream(angle, "BVH skeleton", *curve, angle=angle)
        for angle, curve in zip(ANGLES, curves, strict=True)
        if len(curve[0]) > 1
    ]
    if not streams:
        raise AnalysisError("Its skeleton gives no joint angle in two frames.")
    return streams


def _table_angles(table: Table, clock: Clock) -> Iterator[Stream]:
    found = {column: each for column, name in enumerate(table.names) if (each := angle_column(name))}
    if not found:
        return
    numbers, taken = table.numbers([*found]), set()
    numbers[np.abs(numbers) > 360] = np.nan  # such as -9999 for "missing"
    stated = re.search(r"inDegrees\s*=\s*(\w+)", table.title)
    for (column, (joint, side, sign)), values in zip(found.items(), numbers.T, strict=True):
        name = table.names[column]
        angle = "trunk_lean" if joint == "trunk" else f"{side or SIDE_TO_ASSUME}_{joint}"
        times_s, values = in_order(clock.times_s, sign * values[:, None])
        if angle in taken or len(times_s) < 2:
            continue
        taken.add(angle)
        is_degrees = stated[1].lower() == "yes" if stated else holds_degrees(name, numbers)
        degrees, how = _from_straight(joint, values if is_degrees else np.degrees(values))
        kind, guessed, caveat = "table of joint angles", not side and joint != "trunk", f"{clock.caveat} {how}".strip()
        yield Stream(name, kind, times_s, degrees, clock.period_s, angle=angle, side_guessed=guessed, caveat=caveat)


def _from_straight(joint: str, degrees: Floats) -> tuple[Floats, str]:
    """A knee or an elbow as its bend, if its values can only be meant otherwise, and what was done."""
    if joint in ("knee", "elbow"):
        if degrees.max() < 20 < -degrees.min():
            return -degrees, "Its flexion is negative, so its sign is turned."
        if degrees.min() > 20 and degrees.max() > 165:
            return 180 - degrees, "It counts a straight limb as 180°, so it is taken from that."
    return degrees, ""


def _worn_sensors(table: Table, clock: Clock) -> Iterator[Stream]:
    worn: dict[str, Worn]
    if re.search(r"DataType\s*=\s*Quaternion", table.title):
        maker, time_column = "OpenSense", clock_columns(table.names).get("time")
        worn = {
            name: oriented(table, clock, np.roll(table.quaternions(column), -1, axis=1), {})
            for column, name in enumerate(table.names)
            if name and column != time_column
        }
    else:
        maker = _maker(table, clock)
        sensors = sensor_columns(table.names)
        whole = {name: columns for name, columns in sensors.items() if gives_orientation(columns)}
        worn = {name: worn_sensor(table, clock, columns) for name, columns in (whole or sensors).items()}
    tag = re.search(r"DeviceTag\W+(.*)", table.title)
    for name, each in worn.items():
        yield Stream(
            name,
            f"{maker}, {each.source}",
            each.times_s,
            each.samples,
            clock.period_s,
            tag[1] if tag else "",
            knows_north=each.knows_north,
            caveat=clock.caveat,
        )


def _maker(table: Table, clock: Clock) -> str:
    if clock.in_microseconds:
        return "Xsens DOT"
    if "counter" in clock_columns(table.names):
        return "Xsens MTw"
    return "Sensor Logger" if "seconds_elapsed" in table.names else "table"
