"""How well a video's angles and a recording's agree at a given offset. Needs only NumPy."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from edgewise_analysis.arrays import Floats, rounded, usual_step
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.imu.curves import ImuAngles

Verdict = Literal["matched", "too_short", "ambiguous", "mismatch"]

LEAST_OVERLAP_S = 2.0
LEAST_SPREAD_DEG = 3.0  # an angle that varies less shows no movement to align by
LEAST_FRAMES = 10  # for an angle's error figures
MOST_WANDER_S = 0.06
NOT_THE_SAME = "The video and the sensors do not show the same movement."
_STEP_WINDOW_S = 2.0


@dataclass(frozen=True)
class Alignment:
    """IMU time = offset_s + (1 + drift) * playback time / slow factor."""

    verdict: Verdict
    message: str
    quality: float | None = None  # 0..1
    offset_s: float | None = None
    drift: float = 0.0

    def imu_s(self, playback_s: Floats, slow_factor: float) -> Floats:
        return self._offset_s + (1 + self.drift) * playback_s / slow_factor

    def playback_s(self, imu_s: Floats, slow_factor: float) -> Floats:
        """With no offset known, the two recordings are laid out from their starts."""
        return (imu_s - self._offset_s) / (1 + self.drift) * slow_factor

    def is_much_closer_than(self, other: "Alignment") -> bool:
        """With less than half the disagreement. Two nearly perfect fits count as equal."""
        return 1.002 - (self.quality or 0) < 0.5 * (1.002 - (other.quality or 0))

    @property
    def _offset_s(self) -> float:
        return self.offset_s or 0.0


def paired(imu: ImuAngles, body: Body, alignment: Alignment, name: str) -> tuple[Floats, Floats]:
    """The video's and the IMU's angle at each frame, both NaN where either is unknown or inferred."""
    video_deg = body.angle(name, with_inferred=False)
    imu_deg = imu.at(name, alignment.imu_s(body.times_s, body.slow_factor))
    unknown = np.isnan(video_deg + imu_deg)
    return np.where(unknown, np.nan, video_deg), np.where(unknown, np.nan, imu_deg)


def compare(
    imu: ImuAngles, body: Body, alignment: Alignment, *, remove_offset: bool = False
) -> dict[str, dict[str, float | None]]:
    """The error figures of each angle that both show. None at all unless the recordings match."""
    if alignment.verdict != "matched":
        return {}
    return {
        name: _errors(it.video_deg, it.imu_deg, remove_offset) for name, it in _shared(imu, body, alignment).items()
    }


def judged(imu: ImuAngles, body: Body, offset_s: float, drift: float) -> Alignment:
    """Whether the two show the same movement at this offset."""
    trial = Alignment("too_short", "", None, offset_s, drift)
    shared = [*_shared(imu, body, trial).values()]
    overlap_s = max((len(each.real_s) for each in shared), default=0) * usual_step(body.times_s) / body.slow_factor
    if overlap_s < LEAST_OVERLAP_S:
        message = f"The video and the sensors share {overlap_s:.1f} s here, and it takes {LEAST_OVERLAP_S:g} s."
        return replace(trial, message=message)
    moving = [each.centred() for each in shared if each.imu_deg.std() >= LEAST_SPREAD_DEG]
    if not moving:
        return replace(trial, message="The sensors show too little movement here to align by.")
    agreed = sum(2 * each.video_deg @ each.imu_deg for each in moving)
    varied = sum(each.video_deg @ each.video_deg + each.imu_deg @ each.imu_deg for each in moving)
    trial = replace(trial, verdict="mismatch", quality=(quality := round(max(float(agreed / varied), 0.0), 3)))
    if quality < least_quality(overlap_s):
        return replace(trial, message=NOT_THE_SAME)
    if _out_of_step(moving):
        return replace(trial, message="The video and the sensors show a like movement, but do not keep in step.")
    message = f"The video and the sensors show the same movement for {overlap_s:.1f} s."
    return replace(trial, verdict="matched", message=message)


def least_quality(overlap_s: float) -> float:
    """The shorter two movements are, the more alike they can be by chance."""
    return 1 - 0.3 * min(overlap_s / 20, 1) ** 0.6


class _Pair(NamedTuple):
    """One angle, in the frames in which both know it."""

    real_s: Floats
    video_deg: Floats
    imu_deg: Floats

    def centred(self) -> "_Pair":
        return _Pair(self.real_s, self.video_deg - self.video_deg.mean(), self.imu_deg - self.imu_deg.mean())


def _shared(imu: ImuAngles, body: Body, alignment: Alignment) -> dict[str, _Pair]:
    shared = {}
    for name in imu.angles_deg:
        video_deg, imu_deg = paired(imu, body, alignment, name)
        if (known := np.isfinite(imu_deg)).sum() >= LEAST_FRAMES:
            shared[name] = _Pair(body.times_s[known] / body.slow_factor, video_deg[known].astype(float), imu_deg[known])
    return shared


def _out_of_step(pairs: list[_Pair]) -> bool:
    """Whether they differ mostly by running now early and now late, as two takes of one exercise do."""
    windows = int(max(each.real_s[-1] for each in pairs) / _STEP_WINDOW_S) + 1
    leads, weights, unexplained = np.zeros(windows), np.full(windows, 1e-9), 0.0
    for real_s, video_deg, imu_deg in pairs:
        fitted = imu_deg * (video_deg @ imu_deg) / (imu_deg @ imu_deg)
        errors, speeds = video_deg - fitted, np.gradient(fitted, real_s)
        window = (real_s / _STEP_WINDOW_S).astype(int)
        leads += np.bincount(window, errors * speeds, windows)
        weights += np.bincount(window, speeds**2, windows)
        unexplained += float(errors @ errors)
    # A lead that all windows share is only an offset that is a little out.
    steady = leads.sum() ** 2 / weights.sum()
    wandering = (leads**2 / weights).sum() - steady
    return bool(wandering > MOST_WANDER_S**2 * weights.sum() and wandering > 0.3 * (unexplained - steady))


def _errors(video_deg: Floats, imu_deg: Floats, remove_offset: bool) -> dict[str, float | None]:
    errors = video_deg - imu_deg
    removed = errors.mean() if remove_offset else 0.0
    errors = errors - removed
    bias, reach = errors.mean(), 1.96 * errors.std(ddof=1)
    degrees = {
        "mae_deg": np.abs(errors).mean(),
        "rmse_deg": np.sqrt(np.mean(errors**2)),
        "bias_deg": bias,
        "lower_limit_deg": bias - reach,
        "upper_limit_deg": bias + reach,
        "offset_removed_deg": removed if remove_offset else np.nan,
    }
    varies = np.ptp(video_deg) > 0 and np.ptp(imu_deg) > 0
    return {
        "frames": len(errors),
        "correlation": round(float(np.corrcoef(video_deg, imu_deg)[0, 1]), 3) if varies else None,
        **dict(zip(degrees, rounded(np.array([*degrees.values()]), 2), strict=True)),
    }
