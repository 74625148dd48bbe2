"""Skating results made up for tests, so that none of them depends on the networks' weights."""

import numpy as np

from edgewise_analysis.skating.curves import Curves
from edgewise_analysis.skating.findings import findings
from tests.support.footage import body_at, empty_track

TURNS_PER_S = -3.0
FIGURES = {
    **{"air_time_s": 0.3, "air_time_error_s": 0.032, "height_m": 0.11, "height_error_m": 0.02},
    **{"air_turns": 0.9, "air_turns_error": 0.21, "peak_turns_per_s": 3.0, "peak_turns_per_s_error": 0.4},
    **{"time_to_tight_s": 0.1, "time_to_tight_error_s": 0.05},
}
SURE = [
    {"type": "flip", "rotations": 2, "code": "2F", "probability": 0.9},
    {"type": "lutz", "rotations": 2, "code": "2Lz", "probability": 0.05},
]


def jump(takeoff_s, flight_s=0.3, **changes):
    """A double flip, unless `changes` say otherwise."""
    offsets_s = {"entry_s": -0.4, "takeoff_s": 0, "landing_s": flight_s, "exit_s": flight_s + 0.2}
    return {
        **{moment: round(takeoff_s + offset_s, 3) for moment, offset_s in offsets_s.items()},
        **{"type": "flip", "rotations": 2, "confidence": 0.9, "unsure": False, "likeliest": SURE},
        **{"direction": "clockwise", "landed": True, "looks_slowed_by": None, "unknown_because": None},
        **FIGURES,
        **changes,
    }


def spin(start_s, end_s):
    middle_s = (start_s + end_s) / 2
    positions = [
        {"start_s": start_s, "end_s": middle_s, "position": "camel"},
        {"start_s": middle_s, "end_s": end_s, "position": "sit"},
    ]
    turning = {"revolutions": 6.5, "revolutions_error": 0.8, "direction": "clockwise", "confidence": 0.9}
    return {"start_s": start_s, "end_s": end_s, "position": "camel", "positions": positions, **turning}


def report(jumps, times_s, spins=(), slow_factor=1.0):
    """The skater turns evenly throughout."""
    duration_s = times_s[-1] + 1 / 30
    steps_s = np.arange(0, duration_s, slow_factor / 30)
    curves = Curves(steps_s, *(np.full(len(steps_s), value) for value in (TURNS_PER_S, 0.2, 0.8, 0.05)))
    return {
        "sport": "skating",
        "athlete_found": True,
        "video": {"duration_s": duration_s, "frame_rate": len(times_s) / duration_s, "slow_factor": slow_factor},
        "times_s": list(times_s),
        **findings(list(jumps), list(spins), curves, empty_track(), slow_factor),
        **body_at([0, 1]).summary(),
        "lost": [],
        "versions": {"timeline": "test"},
    }


def of_an_earlier_version(report):
    kept = ["entry_s", "takeoff_s", "landing_s", "exit_s", "confidence", "unknown_because", *list(FIGURES)[:4]]
    jumps = [{key: jump[key] for key in kept} | {"type": None, "rotations": None} for jump in report["jumps"]]
    added_since = {"spins", "elements", "curves", "angle_summary", "left_right"}
    return {key: report[key] for key in report.keys() - added_since} | {"jumps": jumps}
