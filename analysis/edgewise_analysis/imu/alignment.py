"""Finding where a video lies in a recording, from the angles that both show."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import fft
from scipy.signal import find_peaks

from edgewise_analysis.arrays import Floats, usual_step
from edgewise_analysis.body.angles import ANGLES, MIRRORED_ANGLES
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.imu.comparison import (
    LEAST_OVERLAP_S,
    LEAST_SPREAD_DEG,
    NOT_THE_SAME,
    Alignment,
    judged,
    least_quality,
)
from edgewise_analysis.imu.curves import ImuAngles

STEP_S = 1 / 30
MOST_DRIFT = 1.2e-3  # a little more than 30 frames a second taken for 29.97
LEAST_DRIFTING_S = 60.0
_MOST_ANGLES, _MOST_CANDIDATES = 6, 12
_NOISE_DEG = 0.5  # so that two perfect fits count as equal
_OTHER = {name: ANGLES[other] for name, other in zip(ANGLES, MIRRORED_ANGLES, strict=True)}


@dataclass(frozen=True)
class _Curves:
    """The angles that both show, each less its mean, `STEP_S` of real time apart."""

    video: Floats  # (angles, T), NaN where unknown
    imu: Floats  # (angles, U)

    def imu_at(self, offset_s: float, drift: float) -> Floats:
        """(angles, T)"""
        return _at(self.imu, offset_s / STEP_S + (1 + drift) * np.arange(self.video.shape[1]))


@dataclass(frozen=True)
class _Fit:
    alignment: Alignment
    doubt: str = ""  # why another offset may be the true one


def align(imu: ImuAngles, body: Body) -> Alignment:
    video_s, imu_s = np.ptp(body.times_s) / body.slow_factor, imu.times_s[-1]
    if min(video_s, imu_s) < LEAST_OVERLAP_S:
        which = "video" if video_s < imu_s else "sensors' recording"
        return Alignment(
            "too_short", f"The {which} lasts {min(video_s, imu_s):.1f} s, and it takes {LEAST_OVERLAP_S:g} s to align."
        )
    fit = _best_fit(imu, body)
    swapped = _best_fit(replace(imu, angles_deg={_OTHER[name]: it for name, it in imu.angles_deg.items()}), body)
    if _looks_swapped(fit.alignment, swapped.alignment):
        message = "The sensors fit the video much better with left and right swapped. Check their segments."
        return replace(fit.alignment, verdict="mismatch", message=message)
    if fit.alignment.verdict == "matched" and fit.doubt:
        message = f"{fit.doubt} Check the offset and set it by hand."
        return replace(fit.alignment, verdict="ambiguous", message=message)
    return fit.alignment


def _looks_swapped(own: Alignment, swapped: Alignment) -> bool:
    # Where both sides move alike, a better fit at the same offset only means that the video saw one side better.
    if own.verdict == "matched" and abs((own.offset_s or 0) - (swapped.offset_s or 0)) < 0.15:
        return False
    return swapped.verdict == "matched" and swapped.is_much_closer_than(own)


def _best_fit(imu: ImuAngles, body: Body) -> _Fit:
    curves = _shared_curves(imu, body)
    if curves is None:
        message = f"No angle that moves in the sensors' recording is seen in the video for {LEAST_OVERLAP_S:g} s."
        return _Fit(Alignment("too_short", message))
    drift = _rough_drift(curves)
    offsets_s, brief = _candidates_s(curves, drift)
    if not offsets_s:
        return _Fit(Alignment("mismatch", NOT_THE_SAME, 0.0))
    offset_s, fine_drift = _refined(curves, offsets_s[0], drift)
    # Each rival gets the same small shift of its middle, or the winner would win by its refinement alone.
    shift_s = (drift - fine_drift) * curves.video.shape[1] * STEP_S / 2
    best = curves.imu_at(offset_s, fine_drift)
    doubt = "Only the end of one recording and the start of the other are alike." * brief
    if not all(_beats(curves.video, best, curves.imu_at(each + shift_s, fine_drift)) for each in offsets_s[1:]):
        doubt = "The movement repeats, and more than one offset fits about as well."
    return _Fit(judged(imu, body, round(offset_s, 4), round(fine_drift, 8)), doubt)


def _shared_curves(imu: ImuAngles, body: Body) -> _Curves | None:
    """Of the angles that move most."""
    real_s = body.times_s / body.slow_factor
    frame_s = usual_step(real_s)
    seen = {name: body.angle(name, with_inferred=False) for name in imu.angles_deg}
    spreads = {
        name: float(np.nanstd(imu_deg))
        for name, imu_deg in imu.angles_deg.items()
        if np.isfinite(seen[name]).sum() * frame_s >= LEAST_OVERLAP_S and np.isfinite(imu_deg).any()
    }
    moving = [name for name, spread in spreads.items() if spread >= LEAST_SPREAD_DEG]
    if not (names := sorted(moving, key=lambda name: -spreads[name])[:_MOST_ANGLES]):
        return None
    video_s, imu_s = (np.arange(0, times_s[-1], STEP_S) for times_s in (real_s, imu.times_s))
    video = np.array([np.interp(video_s, real_s, seen[name], left=np.nan) for name in names])
    return _Curves(_centred(video), _centred(np.array([imu.at(name, imu_s) for name in names])))


def _rough_drift(curves: _Curves) -> float:
    """Near enough to keep the two within a tenth of a second of each other from end to end."""
    shorter_s = min(curves.video.shape[1], curves.imu.shape[1]) * STEP_S
    steps = round(MOST_DRIFT * shorter_s / 0.25)
    if not steps:
        return 0.0
    # Two angles at half the rate are enough for this, and many times quicker.
    video, imu = (np.nan_to_num(each[:2, ::2]).astype(np.float32) for each in (curves.video, curves.imu))
    size = fft.next_fast_len(round(video.shape[1] * (1 + MOST_DRIFT)) + imu.shape[1], real=True)
    spectrum = fft.rfft(imu, size)

    def peak(drift: float) -> float:
        stretched = np.nan_to_num(_stretched(video, drift)).astype(np.float32)
        return float(fft.irfft((spectrum * fft.rfft(stretched, size).conj()).sum(axis=0), size).max())

    return max(np.linspace(-MOST_DRIFT, MOST_DRIFT, 2 * steps + 1).tolist(), key=peak)


def _candidates_s(curves: _Curves, drift: float) -> tuple[list[float], bool]:
    """The likeliest offset, then others that come near to a match; and whether the first overlaps only briefly."""
    video = _stretched(curves.video, drift)
    quality, overlap_s = _agreement(video, curves.imu)
    most_s = overlap_s.max()
    quality[overlap_s < max(LEAST_OVERLAP_S, min(0.7 * most_s, 6), min(0.2 * most_s, 60))] = np.nan
    peaks = find_peaks(np.nan_to_num(quality, nan=-1), height=0, distance=round(0.3 / STEP_S))[0]
    before, at, after = (quality[peaks + step] for step in (-1, 0, 1))
    shifts = np.nan_to_num((before - after) / np.minimum(2 * (before - 2 * at + after), -1e-12))
    tops = np.minimum(at + np.nan_to_num(after - before) * shifts / 4, 0.998)
    order = np.argsort(-np.arctanh(tops) * overlap_s[peaks] ** 0.25)
    passing = [index for index in order[1:] if tops[index] >= least_quality(overlap_s[peaks[index]]) - 0.1]
    chosen = [*order[:1], *passing][:_MOST_CANDIDATES]
    offsets_s = (peaks + shifts - (video.shape[1] - 1)) * STEP_S
    # The end of one take of an exercise can be very like the start of another.
    return offsets_s[chosen].tolist(), bool((overlap_s[peaks[order[:1]]] < min(0.7 * most_s, 10)).any())


def _agreement(video: Floats, imu: Floats) -> tuple[Floats, Floats]:
    """At each lag, from the video ending as the IMU starts: the quality, and for how long the two overlap.

    Every sum runs over only the rows that both have at that lag, so gaps and partial overlaps bias nothing.
    """
    lags = video.shape[1] + imu.shape[1] - 1
    size = fft.next_fast_len(lags, real=True)
    agreed, varied, most_rows = np.zeros((3, lags))
    for pair in zip(video[:, ::-1], imu, strict=True):
        (v0, v1, v2), (i0, i1, i2) = (fft.rfft([np.isfinite(it), *np.nan_to_num([it, it**2])], size) for it in pair)
        sums = fft.irfft([v0 * i0, v1 * i0, v0 * i1, v1 * i1, v2 * i0 + v0 * i2], size)[:, :lags]
        rows, video_sum, imu_sum, products, squares = sums
        agreed += 2 * (products - video_sum * imu_sum / np.maximum(rows, 1))
        varied += squares - (video_sum**2 + imu_sum**2) / np.maximum(rows, 1) + rows * _NOISE_DEG**2
        most_rows = np.maximum(most_rows, rows)
    return agreed / np.maximum(varied, 1), most_rows * STEP_S


def _refined(curves: _Curves, offset_s: float, drift: float) -> tuple[float, float]:
    """Gauss-Newton steps on the squared error, with a free gain so that a flatter curve is not taken for a late one."""
    times_s = np.arange(curves.video.shape[1]) * STEP_S
    for _ in range(4):
        imu = curves.imu_at(offset_s, drift)
        speeds = np.gradient(imu, STEP_S, axis=1)
        unknown = np.isnan(curves.video + speeds + imu)
        if unknown.all():
            break
        drifting = np.ptp(times_s[~unknown.all(axis=0)]) >= LEAST_DRIFTING_S
        video, *terms = (
            _centred(np.where(unknown, np.nan, each))[~unknown]
            for each in (curves.video, speeds, speeds * times_s * drifting, imu)
        )
        late_s, faster, gain = np.linalg.lstsq(np.column_stack(terms), video)[0]
        if gain < 0.3:
            break
        offset_s, drift = offset_s + late_s / gain, drift + faster / gain
    return float(offset_s), float(np.clip(drift, -2 * MOST_DRIFT, 2 * MOST_DRIFT))


def _beats(video: Floats, best: Floats, rival: Floats) -> bool:
    """On the frames that both offsets cover, where the video's own faults are the same for both."""
    unknown = np.isnan(video + best + rival)
    shared_s = (~unknown).any(axis=0).sum() * STEP_S
    if shared_s < LEAST_OVERLAP_S:
        unknown, shared_s = np.isnan(video), LEAST_OVERLAP_S
    own, other = (_unexplained(video, np.where(unknown, np.nan, imu)) for imu in (best, rival))
    return bool(other > own * (1.05 + 3 / shared_s))


def _unexplained(video: Floats, imu: Floats) -> float:
    """The mean squared error that is left once each angle has its own zero and gain."""
    known = np.isfinite(video + imu)
    video, imu = (np.nan_to_num(_centred(np.where(known, each, np.nan))) for each in (video, imu))
    explained = np.vecdot(video, imu).clip(0) ** 2 / np.maximum(np.vecdot(imu, imu), 1)
    return float((np.vecdot(video, video) - explained).sum() / max(known.sum(), 1) + _NOISE_DEG**2)


def _stretched(video: Floats, drift: float) -> Floats:
    """Onto the IMU's clock."""
    return _at(video, np.arange(round(video.shape[1] * (1 + drift))) / (1 + drift))


def _at(curves: Floats, rows: Floats) -> Floats:
    known_rows = np.arange(curves.shape[1])
    return np.array([np.interp(rows, known_rows, curve, left=np.nan, right=np.nan) for curve in curves])


def _centred(curves: Floats) -> Floats:
    known = np.isfinite(curves)
    return curves - curves.sum(axis=1, where=known, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
