"""Knee and elbow flexion from two sensors, however they are mounted."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from edgewise_analysis.arrays import Floats, Mask, runs
from edgewise_analysis.body.angles import bend_deg
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.hinge import SAME_NORTH_DEG, Hinge, correlation, fit_hinge
from edgewise_analysis.imu.limb import Limb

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


def flexion_of(joint: str, upper: Limb, lower: Limb, step_s: float) -> Flexion:
    if (upper.known & lower.known).sum() * step_s < LEAST_SHARED_S:
        raise AnalysisError(f"at least {LEAST_SHARED_S:g} s that both sensors recorded")
    hinge = fit_hinge(upper, lower, step_s, bears_weight=joint == "knee")
    turn_deg = hinge.turn_deg(np.eye(3)[np.abs(hinge.lower_axis).argmin()])
    low, high = np.nanpercentile(turn_deg, [1, 99])
    # A forearm that only twists turns about an upright axis.
    level = np.nanmedian(np.abs(lower.world(hinge.lower_axis)[:, 2])) < 0.9
    if high - low >= LEAST_RANGE_DEG and hinge.play_deg <= MOST_PLAY_DEG and level:
        return _by_hinge(joint, upper, lower, hinge, (turn_deg - low) / (high - low), step_s)
    still = runs(upper.still & lower.still)
    if not still or not (high - low < LEAST_RANGE_DEG or (upper.knows_north and lower.knows_north)):
        raise AnalysisError(f"a few clean bends of the {joint}, or a still pose and magnetometers, to calibrate from")
    bend = bend_deg(*(limb.world(limb.up(slice(*still[0]))) for limb in (upper, lower)))
    note = (
        f"The joint did not move as a hinge, so this is the bend from the still pose at {still[0][0] * step_s:.1f} s, "
        f"taken as hanging straight at {AT_REST_DEG[joint]:g}°. It has no sign, and relies on the sensors' own north."
    )
    return Flexion(bend + AT_REST_DEG[joint], note)


def _by_hinge(joint: str, upper: Limb, lower: Limb, hinge: Hinge, share: Floats, step_s: float) -> Flexion:
    """`share` (T,) is the joint's place in its range of movement, from 0 to 1, with either end the straight one."""
    votes = _votes(upper, lower, share, step_s)
    sign = 1 if sum(votes.values()) >= 0 else -1
    straight_end = share < 0.05 if sign > 0 else share > 0.95
    degrees = sign * hinge.turn_deg(lower.up(straight_end))
    zero_deg, zero_note = _zero(joint, degrees, upper.still & lower.still)
    reason = max(votes, key=lambda reason: sign * votes[reason])
    sign_note = (
        f"Which way is flexion is told mainly from {reason}."
        if abs(sum(votes.values())) >= 0.5
        else "Which way is flexion is a guess: start the recording standing straight and still."
    )
    note = f"The axis comes from the joint's own movement. {zero_note} {sign_note}"
    left = None
    if upper.knows_north and lower.knows_north and hinge.heading_deg < SAME_NORTH_DEG:
        left = upper.world(hinge.upper_axis) * sign * (1 if joint == "knee" else -1)
    return Flexion(degrees - zero_deg, note, left)


def _votes(upper: Limb, lower: Limb, share: Floats, step_s: float) -> dict[str, float]:
    """Each above 0 if the low end is the straight one. Orientations alone cannot prove it: a squat mirrors standing."""
    known = np.isfinite(share)
    places, still, second = share[known], (upper.still & lower.still)[known], round(1 / step_s)
    start, end = (
        (1 - 2 * places[rows].mean()) * max(still[rows].mean(), 0.1) for rows in (slice(second), slice(-second, None))
    )
    lingering = np.log(np.mean(places < 0.1) / np.mean(places > 0.9))
    low_s, high_s = (still[at].sum() * step_s + 0.1 for at in (places < 0.15, places > 0.85))
    low, high = (_strapped_alike(upper.up(at), lower.up(at)) for at in (share < 0.1, share > 0.9))
    return {
        "the poses at the start and the end": 2 * start + 0.7 * end,
        "where the joint spends its time": 1.5 * (1 - 2 * np.median(places)) + 0.5 * np.clip(lingering, -1, 1),
        "where the joint rests": 0.7 * (low_s - high_s) / (low_s + high_s),
        "the sensors' mounting": 3.5 * np.clip(4 * (low - high) ** 3, -1, 1) * (max(low, high) > 0.93),
        "the accelerations": 1.5 * _sinking(upper, lower, share, step_s),
    }


def _strapped_alike(upper_up: Floats, lower_up: Floats) -> float:
    """1 where the same x or y axis of both sensors is upright, as it is on most people's straight limbs."""
    return float(max(np.minimum(sign * upper_up, sign * lower_up)[:2].max() for sign in (1, -1)))


def _sinking(upper: Limb, lower: Limb, share: Floats, step_s: float) -> float:
    """-1..1: whether the upper sensor sinks towards the lower as the share rises, as it does when a limb bends."""
    width = max(0.08 / step_s, 1)
    apart_m_s2 = gaussian_filter1d(upper.lift_m_s2 - lower.lift_m_s2, width)
    speeding = np.gradient(np.gradient(gaussian_filter1d(share, width)))
    return -correlation(apart_m_s2, speeding)


def _zero(joint: str, degrees: Floats, still: Mask) -> tuple[float, str]:
    straightest = float(np.nanpercentile(degrees, 1))
    resting = degrees[still & (degrees < straightest + NEARLY_STRAIGHT_DEG)]
    if len(resting):
        bend = AT_REST_DEG[joint]
        return float(np.percentile(resting, 25)) - bend, f"The still, straight pose counts as {bend:g}°."
    bend = STRAIGHTEST_DEG[joint]
    return straightest - bend, f"With no still, straight pose, its straightest moment counts as {bend:g}°."
