"""Where a joint lies from each of its two sensors: the one point whose acceleration both agree on."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d

from edgewise_analysis.arrays import Floats
from edgewise_analysis.imu.limb import Limb

SMOOTHING_S = 0.06
LONGEST_FIT_S = 60.0
_NOISE_M_S2 = 0.03
_SHRINKING = 0.01  # of a direction that the movement hardly shows


class Levers(NamedTuple):
    upper_m: Floats  # (3,) from the upper sensor to the joint, in that sensor's axes
    lower_m: Floats
    explained: float  # 0..1, of the difference between the two accelerations


def fit_levers(upper: Limb, lower: Limb, relative: Floats, step_s: float) -> Levers:
    """`relative` (T, 3, 3) turns the lower sensor's axes into the upper's, and stands in for its own heading."""
    lower_turns = upper.turns @ relative
    lower_m_s2 = lower_turns @ lower.turns.mT @ lower.accelerations_m_s2[..., None]
    values = np.dstack([upper.turns, -lower_turns, lower_m_s2 - upper.accelerations_m_s2[..., None]]).astype(float)
    values = gaussian_filter1d(values, max(SMOOTHING_S / step_s, 1), axis=0, mode="constant", cval=np.nan, truncate=3)
    values = np.dstack([np.diff(values[..., :6], 2, axis=0) / step_s**2, values[1:-1, :, 6]])
    values = values[np.isfinite(values).all(axis=(1, 2))]
    if len(values) < 2:
        return Levers(np.zeros(3), np.zeros(3), 0.0)
    # Gravity, whether a file includes it or not, goes with the mean.
    values = (values - values.mean(axis=0)).reshape(-1, 7)
    sums = values.T @ values / len(values)
    levers_m = np.linalg.solve(sums[:6, :6] + _SHRINKING * np.eye(6), sums[:6, 6])
    return Levers(levers_m[:3], levers_m[3:], float(levers_m @ sums[:6, 6] / (sums[6, 6] + _NOISE_M_S2**2)))


def liveliest(upper: Limb, lower: Limb, step_s: float) -> slice:
    """The rows to fit to: where both are known and tilt most."""
    tilts = sum(np.abs(np.diff(limb.turns[:, 2], axis=0)).sum(axis=1) for limb in (upper, lower))
    count = round(LONGEST_FIT_S / step_s)
    middle = int(uniform_filter1d(np.nan_to_num(tilts + 1e-4), count, mode="constant").argmax())
    first = max(min(middle - count // 2, len(upper.turns) - count), 0)
    return slice(first, first + count)
