"""Which end of a hinge's movement is the straight one. Orientations alone cannot prove it: a squat mirrors standing."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from edgewise_analysis.arrays import Floats, unit
from edgewise_analysis.imu.comparison import Alignment
from edgewise_analysis.imu.hinge import Hinge
from edgewise_analysis.imu.levers import Levers
from edgewise_analysis.imu.limb import Limb, pointing

LEAST_LEAD = 0.5  # of the votes' sum; a closer vote decides nothing
CLEAR_LEAD = 1.5
VETO = 1.0  # the accelerations measure what the other votes only expect of people
_ACCELERATIONS = "the accelerations"
TELLING_LEVER_M = (0.06, 0.12)  # from not at all to fully: a short one need not lie along its segment


class Sign(NamedTuple):
    value: int  # 1 if the joint bends as it turns onwards about the hinge's axis, else -1
    note: str


def sign_by_sensors(
    upper: Limb, lower: Limb, hinge: Hinge, levers: Levers, share: Floats, step_s: float
) -> Sign | None:
    """`share` (T,) is the joint's place in its range of movement, from 0 to 1."""
    votes = _habits(upper, lower, share, step_s) | {_ACCELERATIONS: _reaching(upper, lower, hinge, levers, share)}
    lead = float(sum(votes.values()))
    sign = 1 if lead > 0 else -1
    if abs(lead) < LEAST_LEAD or sign * votes[_ACCELERATIONS] < -VETO:
        return None
    reason = max(votes, key=lambda reason: sign * votes[reason])
    doubt = " The evidence is slight: check that the curve rises as the joint bends." * (abs(lead) < CLEAR_LEAD)
    return Sign(sign, f"Which way is flexion is told mainly from {reason}.{doubt}")


def sign_by_video(turn_deg: Floats, align: Callable[[Floats], Alignment]) -> Sign | None:
    """Upside down, a squat fits the video half a cycle later, but less well."""
    fits = {sign: align(sign * turn_deg) for sign in (1, -1)}
    for sign, fit in fits.items():
        if fit.verdict in ("matched", "ambiguous") and fit.is_much_closer_than(fits[-sign]):
            return Sign(sign, "The sensors do not show which way is flexion, so that alone is taken from the video.")
    return None


def _habits(upper: Limb, lower: Limb, share: Floats, step_s: float) -> dict[str, float]:
    """Votes by their reasons, each above 0 if the low end is the straight one."""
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
    }


def _strapped_alike(upper_up: Floats, lower_up: Floats) -> float:
    """1 where the same x or y axis of both sensors is upright, as it is on most people's straight limbs."""
    return float(max(np.minimum(sign * upper_up, sign * lower_up)[:2].max() for sign in (1, -1)))


def _reaching(upper: Limb, lower: Limb, hinge: Hinge, levers: Levers, share: Floats) -> float:
    """A straight limb has its joint in line between the sensors, and mostly the upper one farther above the lower."""
    reach = 5 * (lower.world(levers.lower_m) - upper.world(levers.upper_m))[:, 2]
    if weight := np.interp(np.linalg.norm([levers.upper_m, levers.lower_m], axis=1).min(), TELLING_LEVER_M, (0, 4)):
        reach -= weight * pointing(hinge.relative, unit(levers.lower_m)) @ unit(levers.upper_m)
    return float(reach[share < 0.1].mean() - reach[share > 0.9].mean()) * levers.explained
