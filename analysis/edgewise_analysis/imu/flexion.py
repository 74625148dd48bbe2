"""Knee and elbow flexion from two sensors, however they are mounted."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from edgewise_analysis.arrays import Floats, Mask, runs
from edgewise_analysis.body.angles import bend_deg
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.comparison import Alignment
from edgewise_analysis.imu.hinge import SAME_NORTH_DEG, Hinge, fit_hinge
from edgewise_analysis.imu.limb import Limb
from edgewise_analysis.imu.straight_end import Sign, sign_by_sensors, sign_by_video

LEAST_SHARED_S = 0.5
LEAST_RANGE_DEG = 12.0
MOST_PLAY_DEG = 18.0
NEARLY_STRAIGHT_DEG = 15.0
# Sensors cannot see how straight a straight limb is. These are its usual bends, at rest and on the move.
AT_REST_DEG = {"knee": 2.0, "elbow": 10.0}
STRAIGHTEST_DEG = {"knee": 5.0, "elbow": 10.0}


@dataclass(frozen=True)
class Flexion:
    degrees: Floats  # (T,)
    note: str
    left: Floats | None = None  # (T, 3) the athlete's left, where the hinge shows it and the sensors share their north


def flexion_of(
    joint: str, upper: Limb, lower: Limb, step_s: float, align: Callable[[Floats], Alignment] | None
) -> Flexion:
    """`align` sets a curve of this angle against the video, if there is one."""
    if (upper.known & lower.known).sum() * step_s < LEAST_SHARED_S:
        raise AnalysisError(f"at least {LEAST_SHARED_S:g} s that both sensors recorded")
    hinge, levers = fit_hinge(upper, lower, step_s, bears_weight=joint == "knee")
    turn_deg = hinge.turn_deg(np.eye(3)[np.abs(hinge.lower_axis).argmin()])
    low, high = np.nanpercentile(turn_deg, [1, 99])
    # A forearm that only twists turns about an upright axis.
    level = np.nanmedian(np.abs(lower.world(hinge.lower_axis)[:, 2])) < 0.9
    if high - low >= LEAST_RANGE_DEG and hinge.play_deg <= MOST_PLAY_DEG and level:
        share = (turn_deg - low) / (high - low)
        sign = sign_by_sensors(upper, lower, hinge, levers, share, step_s) or (
            sign_by_video(turn_deg, align) if align else None
        )
        if not sign:
            raise AnalysisError("a straight, still start or a matching video, to tell bending from straightening")
        return _by_hinge(joint, upper, lower, hinge, share, sign)
    if joint == "knee" and high - low >= LEAST_RANGE_DEG:
        raise AnalysisError("sensors that sit firmly on one upright leg: these two do not move as a hinge")
    still = runs(upper.still & lower.still)
    if not still or not (high - low < LEAST_RANGE_DEG or (upper.knows_north and lower.knows_north)):
        raise AnalysisError(f"a few clean bends of the {joint}, or a still pose and magnetometers, to calibrate from")
    bend = bend_deg(*(limb.world(limb.up(slice(*still[0]))) for limb in (upper, lower)))
    note = (
        f"The joint did not move as a hinge, so this is the bend from the still pose at {still[0][0] * step_s:.1f} s, "
        f"taken as hanging straight at {AT_REST_DEG[joint]:g}°. It has no sign, and relies on the sensors' own north."
    )
    return Flexion(bend + AT_REST_DEG[joint], note)


def _by_hinge(joint: str, upper: Limb, lower: Limb, hinge: Hinge, share: Floats, sign: Sign) -> Flexion:
    """`share` (T,) is the joint's place in its range of movement, from 0 to 1."""
    straight_end = share < 0.05 if sign.value > 0 else share > 0.95
    degrees = sign.value * hinge.turn_deg(lower.up(straight_end))
    zero_deg, zero_note = _zero(joint, degrees, upper.still & lower.still)
    note = f"The axis comes from the joint's own movement. {zero_note} {sign.note}"
    left = None
    if upper.knows_north and lower.knows_north and hinge.heading_deg < SAME_NORTH_DEG:
        left = upper.world(hinge.upper_axis) * sign.value * (1 if joint == "knee" else -1)
    return Flexion(degrees - zero_deg, note, left)


def _zero(joint: str, degrees: Floats, still: Mask) -> tuple[float, str]:
    straightest = float(np.nanpercentile(degrees, 1))
    resting = degrees[still & (degrees < straightest + NEARLY_STRAIGHT_DEG)]
    if len(resting):
        bend = AT_REST_DEG[joint]
        return float(np.percentile(resting, 25)) - bend, f"The still, straight pose counts as {bend:g}°."
    bend = STRAIGHTEST_DEG[joint]
    return straightest - bend, f"With no still, straight pose, its straightest moment counts as {bend:g}°."
