"""Cleaning evenly sampled curves without lag: a smoother fitted by expectation maximisation, and a Butterworth filter.

Each takes (samples, curves) with NaN for what is unknown, and leaves that unknown.
"""

from collections.abc import Callable

import numpy as np
from scipy import fft, linalg, ndimage

from edgewise_analysis.arrays import Floats, runs

CUT_OFF_HZ = 14.0
MOST_OF_RATE = 0.4  # for the cut-off, which in slow video would otherwise pass the Nyquist rate
LEAST_RATE_HZ = 20.0  # in a slower curve the body's own quickest movements cannot be told from noise
BUTTERWORTH_ORDER = 3
LEAST_SAMPLES = 8
FIT_SAMPLES = 4096
FIT_ROUNDS = 25
BURST_ROUNDS = 3
BURST_S = 0.03


def low_passed(values: Floats, rate_hz: float) -> Floats:
    """As by the filter run forwards and backwards."""
    return _by_stretch(values, rate_hz, lambda each: _low_passed(each, min(CUT_OFF_HZ / rate_hz, MOST_OF_RATE)))


def smoothed(values: Floats, rate_hz: float) -> Floats:
    """The likeliest curves, if each is seen through white noise and its acceleration is random, with bursts.

    Both sizes are fitted to the curve itself, so a clean one is left alone at any rate. A burst such as a take-off
    raises the acceleration that is expected around it, and so keeps its peak.
    """
    return _by_stretch(values, rate_hz, lambda each: _smoothed(each, BURST_S * rate_hz))


def filled(values: Floats, times_s: Floats, longest_s: float) -> Floats:
    """With straight lines across the gaps whose two sides are at most that far apart."""
    result = values.copy()
    for curve in result.T:
        known = np.isfinite(curve)
        if known.any() and not known.all():
            before_s = np.maximum.accumulate(np.where(known, times_s, -np.inf))
            after_s = np.minimum.accumulate(np.where(known, times_s, np.inf)[::-1])[::-1]
            short = ~known & (after_s - before_s <= longest_s)
            curve[short] = np.interp(times_s[short], times_s[known], curve[known])
    return result


def _by_stretch(values: Floats, rate_hz: float, clean: Callable[[Floats], Floats]) -> Floats:
    result = values.copy()
    for curve in result.T:
        for first, past in runs(np.isfinite(curve)):
            if past - first >= LEAST_SAMPLES and rate_hz >= LEAST_RATE_HZ:
                curve[first:past] = clean(curve[first:past].astype(float))
    return result


def _waves(curve: Floats) -> tuple[Floats, Floats]:
    """The sine transform of what departs from the line between the ends, and its frequencies in radians a sample."""
    waves = fft.dst((curve - np.linspace(curve[0], curve[-1], len(curve)))[1:-1], type=1, norm="ortho")
    return waves, np.pi * np.arange(1, len(curve) - 1) / (len(curve) - 1)


def _low_passed(curve: Floats, cut_off_a_sample: float) -> Floats:
    """By the filter's gain: importing `scipy.signal` for this would add a tenth to a short clip's analysis."""
    waves, frequencies = _waves(curve)
    gains = 1 / (1 + (np.tan(frequencies / 2) / np.tan(np.pi * cut_off_a_sample)) ** (2 * BUTTERWORTH_ORDER))
    curve[1:-1] -= fft.idst(waves * (1 - gains), type=1, norm="ortho")
    return curve


def _smoothed(curve: Floats, burst_samples: float) -> Floats:
    noise, usual, doubt = _fitted_variances(curve)
    variances = np.full(len(curve) - 2, usual)
    for _ in range(BURST_ROUNDS):
        accelerations = np.diff(_likeliest(curve, noise / variances), 2)
        variances = ndimage.gaussian_filter1d(accelerations**2, max(burst_samples, 1.0)) + doubt
    return _likeliest(curve, noise / variances)


def _fitted_variances(curve: Floats) -> tuple[float, float, float]:
    """Of the noise, of the second difference, and what stays unknown of that. The sine transform parts the samples."""
    waves, frequencies = _waves(curve)
    spectrum, gains = waves**2, (2 - 2 * np.cos(frequencies)) ** 2
    # Neighbouring frequencies of a long curve are fitted as one.
    edges = np.arange(0, len(gains), -(-len(gains) // FIT_SAMPLES))
    spectrum, gains = (np.add.reduceat(each, edges) / np.diff(edges, append=len(each)) for each in (spectrum, gains))
    noise = float(spectrum[len(gains) // 2 :].mean()) + 1e-12
    usual = float((spectrum * gains)[: len(gains) // 8 + 1].mean()) + 1e-12
    for _ in range(FIT_ROUNDS):
        kept = usual / (usual + noise * gains)
        doubt = float(kept @ gains) * noise / len(kept)
        noise = float((1 - kept) ** 2 @ spectrum + kept.sum() * noise) / len(kept)
        usual = float(kept**2 * spectrum @ gains) / len(kept) + doubt
    return noise, usual, doubt


def _likeliest(curve: Floats, stiffness: Floats) -> Floats:
    """What a Kalman smoother gives, as one banded system. `stiffness` weighs each second difference against the fit."""
    bands = np.zeros((3, len(curve)))
    stiffness = np.minimum(stiffness, 1e9)
    bands[0] = 1 + np.convolve(stiffness, [1, 4, 1])
    bands[1, :-1] = np.convolve(stiffness, [-2, -2])
    bands[2, :-2] = stiffness
    return np.asarray(linalg.solveh_banded(bands, curve, lower=True, check_finite=False))
