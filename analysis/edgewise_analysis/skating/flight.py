"""What is measured of a flight, with the errors, or the reason that it is unknown."""

import math
from typing import Any

import numpy as np

from edgewise_analysis.body.motion import height_m
from edgewise_analysis.body.skeleton import FEET
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating.curves import Curves

Flight = tuple[float, float]  # take-off and landing, in playback seconds

# The longest flights on record last about 0.8 s. Well past that, the footage is slowed.
MAX_AIR_TIME_S = 0.9
# Nobody turns faster or flies for less: the capture rate is too high.
MAX_TURNS_PER_S = 6.7
MIN_AIR_TIME_S = 0.1
MAX_BLIND_S = 0.17
# Where the view ends in mid-flight, the network puts a landing up to three frames before that end.
MARGIN_S = 0.12
# Unclear keypoints, as on a far or dark skater, add to the error of timing.
CLEAR_CONFIDENCE = 0.95
ERROR_S_PER_CONFIDENCE = 0.5
# A skater is tight once the openness is this near to the flight's least, unless even that is wide.
TIGHT_MARGIN = 0.06
MAX_TIGHT_OPENNESS = 0.55
PEAK_S = 0.1
# From the networks' expected errors to ranges that hold nine of ten true values.
TURNS_RANGE, PEAK_RANGE, TIGHT_RANGE = 0.9, 1.8, 1.4

_MOMENTS = 41
_FIGURES = [
    *("air_time_s", "air_time_error_s", "height_m", "height_error_m", "air_turns", "air_turns_error"),
    *("peak_turns_per_s", "peak_turns_per_s_error", "time_to_tight_s", "time_to_tight_error_s"),
]


def flight_figures(
    flight_s: Flight, timing_error_s: float, curves: Curves, track: PoseTrack, slow_factor: float
) -> dict[str, Any]:
    """`timing_error_s` is the range of the flight's length in real time, by whoever placed its ends."""
    takeoff_s, landing_s = flight_s
    air_time_s, margin_s = (landing_s - takeoff_s) / slow_factor, MARGIN_S * slow_factor
    if _blind_s(flight_s, track.between(takeoff_s - 5 * margin_s, landing_s + 5 * margin_s), margin_s) > (
        MAX_BLIND_S * slow_factor
    ):
        return unknown_figures("lost")
    curves = curves.between(takeoff_s - margin_s, landing_s + margin_s)
    # With the athlete in view, the curves are unknown only where the footage was found to be slowed.
    if air_time_s > MAX_AIR_TIME_S or np.isnan(curves.turns_per_s).all():
        return unknown_figures("slowed")
    clarity = float(track.between(takeoff_s - 2 * margin_s, landing_s + 2 * margin_s).confidence.mean())
    error_s = math.hypot(timing_error_s, ERROR_S_PER_CONFIDENCE * max(0.0, CLEAR_CONFIDENCE - clarity))
    figures = figures_in_air(flight_s, error_s, curves, slow_factor)
    if slow_factor > 1 and (air_time_s < MIN_AIR_TIME_S - 1e-3 or figures["peak_turns_per_s"] > MAX_TURNS_PER_S):
        return unknown_figures("hurried")
    if error_s >= air_time_s:
        return unknown_figures("lost")
    # A range that takes in nothing at all, or most of the flight, measures nothing.
    for name, error, most in (
        ("air_turns", "air_turns_error", figures["air_turns"]),
        ("peak_turns_per_s", "peak_turns_per_s_error", figures["peak_turns_per_s"]),
        ("time_to_tight_s", "time_to_tight_error_s", air_time_s / 2),
    ):
        if (figures[error] or 0) >= most:
            figures[name] = figures[error] = None
    return figures


def figures_in_air(flight_s: Flight, error_s: float, curves: Curves, slow_factor: float) -> dict[str, Any]:
    """For a flight that was seen."""
    air_time_s, in_air = (flight_s[1] - flight_s[0]) / slow_factor, curves.at(np.linspace(*flight_s, _MOMENTS))
    figures = [
        *(air_time_s, error_s, height_m(air_time_s), height_m(air_time_s + error_s) - height_m(air_time_s)),
        *_turning(in_air, air_time_s, error_s),
        *_pulling_in(in_air, air_time_s, error_s),
    ]
    rounded = [value if value is None else round(float(value), 3) for value in figures]
    return dict(zip(_FIGURES, rounded, strict=True)) | {"unknown_because": None}


def unknown_figures(reason: str) -> dict[str, Any]:
    return dict.fromkeys(_FIGURES) | {"unknown_because": reason}


def _turning(in_air: Curves, air_time_s: float, error_s: float) -> list[float]:
    """The turns in the air and the peak speed, each with its error."""
    speeds = in_air.turns_per_s * np.sign(in_air.turns_per_s.sum())
    turns_error = math.hypot(
        TURNS_RANGE * in_air.turns_per_s_error.mean() * air_time_s, error_s * np.abs(speeds[[0, -1]]).mean()
    )
    window = min(_MOMENTS, round(_MOMENTS * PEAK_S / air_time_s))
    held = np.convolve(speeds, np.full(window, 1 / window), "valid")
    peak_error = PEAK_RANGE * in_air.turns_per_s_error[held.argmax() :][:window].mean()
    return [np.trapezoid(speeds) * air_time_s / (_MOMENTS - 1), turns_error, held.max(), peak_error]


def _pulling_in(in_air: Curves, air_time_s: float, error_s: float) -> list[float | None]:
    """The time from take-off to the tight position and its error, unless the skater never pulls in."""
    least = in_air.openness.min()
    if least > MAX_TIGHT_OPENNESS:
        return [None, None]
    tight = least + TIGHT_MARGIN
    leeway = TIGHT_RANGE * in_air.openness_error.mean()
    closing = np.minimum.accumulate(in_air.openness)
    early_s, usual_s, late_s = (
        air_time_s * (closing > level).mean() for level in (tight + leeway, tight, max(tight - leeway, least))
    )
    return [usual_s, math.hypot(max(late_s - usual_s, usual_s - early_s), error_s)]


def _blind_s(flight_s: Flight, track: PoseTrack, margin_s: float) -> float:
    """The longest wait between two sights of a foot, within the margin around take-off and around landing."""
    if track.is_cut_between(flight_s[0] - margin_s, flight_s[1] + margin_s):
        return math.inf
    edges_s = np.concatenate([[-np.inf], track.times_s[track.seen()[:, FEET].any(axis=1)], [np.inf]])
    at_an_end = [(edges_s[:-1] < end_s + margin_s) & (edges_s[1:] > end_s - margin_s) for end_s in flight_s]
    return float(np.diff(edges_s)[np.any(at_an_end, axis=0)].max())
