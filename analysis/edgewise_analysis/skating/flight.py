"""Air time and height of a jump, with their errors, or the reason that they are unknown."""

import math
from typing import Any

import numpy as np

from edgewise_analysis.body.motion import GRAVITY_M_S2
from edgewise_analysis.body.skeleton import FEET
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating.phases import Jump

# The longest flights on record last about 0.8 s. Well past that, the footage is slowed.
MAX_AIR_TIME_S = 0.9
# The error has three parts: the network's own, the frames' spacing, and unclear keypoints, as on a far or dark skater.
NETWORK_ERROR_S = 0.06
FRAME_ERROR_SHARE = 0.8
CLEAR_CONFIDENCE = 0.95
ERROR_S_PER_CONFIDENCE = 0.5
MAX_BLIND_S = 0.17
# Where the view ends in mid-flight, the network puts a landing up to three frames before that end.
MARGIN_S = 0.12


def flight_measurements(jump: Jump, track: PoseTrack, slow_factor: float) -> dict[str, Any]:
    air_time_s = (jump.landing_s - jump.takeoff_s) / slow_factor
    blind_s = _blind_s(jump, track, MARGIN_S * slow_factor) / slow_factor
    if blind_s > MAX_BLIND_S:
        return _unknown("lost")
    if air_time_s > MAX_AIR_TIME_S:
        return _unknown("slowed")
    around = slice(*np.searchsorted(track.times_s, np.add(jump.flight_s, np.array([-0.2, 0.2]) * slow_factor)))
    unclear = max(0.0, CLEAR_CONFIDENCE - float(track.confidence[around].mean()))
    error_s = math.hypot(NETWORK_ERROR_S, FRAME_ERROR_SHARE * blind_s, ERROR_S_PER_CONFIDENCE * unclear)
    return {
        "air_time_s": round(air_time_s, 3),
        "air_time_error_s": round(error_s, 3),
        "height_m": round(height_m(air_time_s), 3),
        "height_error_m": round(height_m(air_time_s + error_s) - height_m(air_time_s), 3),
        "unknown_because": None,
    }


def height_m(air_time_s: float) -> float:
    return GRAVITY_M_S2 * air_time_s**2 / 8


def _unknown(reason: str) -> dict[str, Any]:
    return dict.fromkeys(["air_time_s", "air_time_error_s", "height_m", "height_error_m"]) | {"unknown_because": reason}


def _blind_s(jump: Jump, track: PoseTrack, margin_s: float) -> float:
    """The longest wait between two sights of a foot, within the margin around take-off and around landing."""
    if ((track.cuts_s > jump.takeoff_s - margin_s) & (track.cuts_s <= jump.landing_s + margin_s)).any():
        return math.inf
    near = slice(*np.searchsorted(track.times_s, [jump.takeoff_s - 5 * margin_s, jump.landing_s + 5 * margin_s]))
    sights_s = track.times_s[near][track.seen()[near][:, FEET].any(axis=1)]
    edges_s = np.concatenate([[-np.inf], sights_s, [np.inf]])
    at_an_end = [(edges_s[:-1] < end_s + margin_s) & (edges_s[1:] > end_s - margin_s) for end_s in jump.flight_s]
    return float(np.diff(edges_s)[np.any(at_an_end, axis=0)].max())
