"""Every joint angle that a recording's sensors give."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from types import MappingProxyType

import numpy as np

from edgewise_analysis.arrays import Floats, usual_step
from edgewise_analysis.body.angles import ANGLES, SIDES
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.comparison import Alignment
from edgewise_analysis.imu.curves import ImuAngles
from edgewise_analysis.imu.flexion import AT_REST_DEG, LEAST_SHARED_S, Flexion, flexion_of
from edgewise_analysis.imu.limb import Limb
from edgewise_analysis.imu.posture import Standing
from edgewise_analysis.imu.recording import Recording, Sensor
from edgewise_analysis.imu.segments import SEGMENTS, spoken

# From the upper segment down. The hinges come first, since the others build on them.
_JOINT_SEGMENTS = {
    "knee": ("{}_thigh", "{}_shank"),
    "elbow": ("{}_upper_arm", "{}_forearm"),
    "hip": ("torso", "{}_thigh"),
    "ankle": ("{}_shank", "{}_foot"),
    "shoulder": ("torso", "{}_upper_arm"),
}
_SEGMENTS_OF = {
    f"{side}_{joint}": [segment.format(side) for segment in segments]
    for joint, segments in _JOINT_SEGMENTS.items()
    for side in SIDES
} | {"trunk_lean": ["torso"]}


def imu_angles(
    recording: Recording,
    assignment: Mapping[str, str | None] = MappingProxyType({}),
    align: Callable[[ImuAngles], Alignment] | None = None,
) -> ImuAngles:
    """`assignment` gives sensors' segments by key, over the guesses. None takes a sensor out.

    `align` finds the video in some angles. It is only asked where the sensors cannot tell which way a hinge bends.
    """
    sensors = assigned(recording.sensors, assignment)
    step_s = usual_step(recording.times_s)
    worn = _by_segment(sensors)
    limbs = {segment: Limb.of(recording.samples[it.key], step_s, it.knows_north) for segment, it in worn.items()}
    ready = {sensor.angle: sensor for sensor in reversed(sensors) if sensor.angle}
    hinges: dict[str, Flexion] = {}
    angles, notes, left_out = {}, {}, {}
    for name, segments in _SEGMENTS_OF.items():
        if name.endswith("hip") and "torso" not in worn:
            segments = ["pelvis", segments[1]]
        try:
            if name in ready:
                angles[name], notes[name] = _ready_made(name, ready[name], recording)
            elif lacking := [segment for segment in segments if segment not in worn]:
                if segments[-1] in worn or (_joint(name) in AT_REST_DEG and segments[0] in worn):
                    raise AnalysisError(f"a sensor on the {spoken(lacking[0])}")
            else:
                fit = partial(_aligned_alone, align, name, recording.times_s) if align else None
                angles[name], how = _calibrated(name, {each: limbs[each] for each in segments}, hinges, step_s, fit)
                notes[name] = _note([worn[each] for each in segments], how)
        except AnalysisError as missing:
            left_out[name] = f"The {spoken(name)} needs {missing}."
    if not angles:
        raise AnalysisError(_refusal(sensors, left_out))
    in_order = {name: angles[name].astype(np.float32) for name in ANGLES if name in angles}
    return ImuAngles(recording.times_s, in_order, notes, left_out)


def assigned(sensors: list[Sensor], assignment: Mapping[str, str | None]) -> list[Sensor]:
    """A segment that the user gives is taken from the sensor that was only guessed to be there."""
    keys = [sensor.key for sensor in sensors if not sensor.angle]
    for key, segment in assignment.items():
        if key not in keys:
            raise AnalysisError(f'There is no worn sensor "{key}". There are: {", ".join(keys) or "none"}.')
        if segment not in (*SEGMENTS, None):
            raise AnalysisError(f'There is no segment "{segment}". There are: {", ".join(SEGMENTS)}.')
    return [
        replace(sensor, segment=assignment[sensor.key], side_guessed=False)
        if sensor.key in assignment
        else replace(sensor, segment=None if sensor.segment in assignment.values() else sensor.segment)
        for sensor in sensors
    ]


def _by_segment(sensors: list[Sensor]) -> dict[str, Sensor]:
    worn: dict[str, Sensor] = {}
    for sensor in sensors:
        if sensor.segment and (other := worn.setdefault(sensor.segment, sensor)) is not sensor:
            raise AnalysisError(
                f'Both "{other.key}" and "{sensor.key}" are on the {spoken(sensor.segment)}. '
                "Give one another segment, or none."
            )
    return worn


def _ready_made(name: str, sensor: Sensor, recording: Recording) -> tuple[Floats, str]:
    if sensor.duration_s < LEAST_SHARED_S:
        raise AnalysisError(f"at least {LEAST_SHARED_S:g} s of values")
    how = "Its zero is that of the program that wrote it."
    if _joint(name) == "hip" and sensor.key != name:
        how += " Most measure the hip from the pelvis, and the video from the trunk."
    return recording.samples[sensor.key][:, 0], _note([sensor], how)


def _aligned_alone(align: Callable[[ImuAngles], Alignment], name: str, times_s: Floats, degrees: Floats) -> Alignment:
    return align(ImuAngles(times_s, {name: degrees}, {}))


def _calibrated(
    name: str,
    limbs: Mapping[str, Limb],
    hinges: dict[str, Flexion],
    step_s: float,
    align: Callable[[Floats], Alignment] | None,
) -> tuple[Floats, str]:
    """Adds to `hinges`."""
    upper, *others = limbs.values()
    if _joint(name) in AT_REST_DEG:
        hinges[name] = flexion_of(_joint(name), upper, others[0], step_s, align)
        return hinges[name].degrees, hinges[name].note
    standing = Standing.of([upper, *others], hinges)
    how = f"Standing still at {standing.rows.start * step_s:.1f} s counts as 0°, and the bends show the way ahead."
    if "pelvis" in limbs:
        how += " It is measured from the pelvis, and the video's from the trunk."
    return standing.swing_deg(upper, others[0]) if others else standing.lean_deg(upper), how


def _joint(name: str) -> str:
    return name.split("_")[1]


def _note(sensors: list[Sensor], how: str) -> str:
    source = " and ".join(f'"{sensor.key}"' for sensor in sensors)
    kinds = "; ".join(dict.fromkeys(sensor.kind for sensor in sensors))
    guessed = ["No side was named, so the right is assumed."] * any(sensor.side_guessed for sensor in sensors)
    caveats = dict.fromkeys(sensor.caveat for sensor in sensors if sensor.caveat)
    return " ".join([f"From {source} ({kinds}).", how, *guessed, *caveats])


def _refusal(sensors: list[Sensor], left_out: Mapping[str, str]) -> str:
    hinges = [why for name, why in left_out.items() if _joint(name) in AT_REST_DEG]
    reasons = (
        hinges or [*left_out.values()] or ["An angle needs a sensor on each side of its joint, as on thigh and shank."]
    )
    if unplaced := [f'"{sensor.key}"' for sensor in sensors if not (sensor.segment or sensor.angle)]:
        reasons.append(f"No body segment is assigned to {', '.join(unplaced)}.")
    return " ".join(["These sensors give no angle.", *reasons])
