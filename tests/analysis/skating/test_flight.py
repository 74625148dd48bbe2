from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgewise_analysis.skating.curves import Curves
from edgewise_analysis.skating.findings import findings
from edgewise_analysis.skating.flight import flight_figures
from tests.analysis.tracks import swaying_track

TIMES_S = np.arange(240) / 30


def curves(turns_per_s=3.0, openness=0.3):
    return Curves(TIMES_S, *(np.zeros(240) + each for each in (turns_per_s, 0.2, openness, 0.02)))


def figures(flight_s=(1.01, 1.51), track=None, slow_factor=1.0, **values):
    return flight_figures(flight_s, 0.04, curves(**values), track or swaying_track(), slow_factor)


def test_height_and_turns_follow_from_real_air_time():
    measured = figures((1.01, 3.01), slow_factor=4.0)
    assert (measured["air_time_s"], measured["height_m"], measured["air_turns"]) == (0.5, 0.307, 1.5)
    assert all(0 < measured[name] < 0.6 for name in measured if "error" in name)


@given(st.floats(0.15, 0.4))
def test_the_time_to_the_tight_position_is_where_the_limbs_are_nearly_in(pull_in_s):
    measured = figures((1.0, 1.6), openness=np.interp(TIMES_S, [1, 1 + pull_in_s], [0.7, 0.25]))
    assert measured["time_to_tight_s"] == pytest.approx(0.87 * pull_in_s, abs=0.025)


def test_a_skater_who_stays_open_has_no_time_to_the_tight_position():
    assert figures(openness=0.7)["time_to_tight_s"] is None


@pytest.mark.parametrize(("flight_s", "turns_per_s"), [((1.01, 1.31), 3.0), ((1.01, 2.51), 8.0)])
def test_a_jump_quicker_than_life_blames_the_capture_rate(flight_s, turns_per_s):
    assert figures(flight_s, slow_factor=4.0, turns_per_s=turns_per_s)["unknown_because"] == "hurried"


def test_turning_that_is_within_its_own_error_is_unknown():
    measured = figures(turns_per_s=0.1)
    assert (measured["air_time_s"], measured["air_turns"], measured["peak_turns_per_s"]) == (0.5, None, None)


def test_unclear_keypoints_give_a_larger_error():
    unclear = replace(swaying_track(), confidence=swaying_track().confidence * 0.7)
    assert figures(track=unclear)["air_time_error_s"] > 2 * figures()["air_time_error_s"]


@pytest.mark.parametrize(
    ("flight_s", "track", "reason"),
    [
        ((1.01, 1.51), swaying_track(lost_s=(0.9, 1.2)), "lost"),
        ((1.01, 1.51), swaying_track(lost_s=(1.4, 1.7)), "lost"),
        ((1.01, 1.51), swaying_track(cuts_s=[1.3]), "lost"),
        ((0.0, 0.3), swaying_track(), "lost"),
        ((3.7, 119 / 30), swaying_track(), "lost"),
        ((3.6, 3.9), swaying_track(), "lost"),
        ((1.01, 1.51), swaying_track(fps=3), "lost"),
        ((1.01, 1.51), replace(swaying_track(), visibility=swaying_track().visibility * 0.2), "lost"),
        ((1.01, 2.31), swaying_track(), "slowed"),
    ],
)
def test_a_flight_that_was_not_seen_is_not_measured(flight_s, track, reason):
    measured = figures(flight_s, track)
    assert measured.pop("unknown_because") == reason
    assert set(measured.values()) == {None}


def jump(takeoff_s, rotations, type_, landed=True):
    moments = {
        "entry_s": takeoff_s - 0.2,
        "takeoff_s": takeoff_s,
        "landing_s": takeoff_s + 0.5,
        "exit_s": takeoff_s + 0.7,
    }
    return moments | {"type": type_, "rotations": rotations, "landed": landed, "looks_slowed_by": None, "height_m": 0.3}


@pytest.mark.parametrize(
    ("jumps", "cuts_s", "codes"),
    [
        ([jump(1, 3, "lutz"), jump(2.2, 2, "toe_loop")], [], ["3Lz+2T"]),
        ([jump(1, 3, "lutz"), jump(2.2, 2, "toe_loop")], [1.8], ["3Lz", "2T"]),
        ([jump(1, 3, "lutz"), jump(4, 2, "toe_loop")], [], ["3Lz", "2T"]),
        ([jump(1, 3, "lutz", landed=False), jump(2.2, 2, "toe_loop")], [], ["3Lz", "2T"]),
        ([jump(1, 2, "axel"), jump(3, 2, "axel")], [], ["2A+2A+SEQ"]),
        ([jump(1, 3, "flip"), jump(2, 1, "loop"), jump(3, 3, "salchow")], [], ["3F+1Eu+3S"]),
        ([jump(1, None, "flip"), jump(2, 2, None), jump(6, 2, None)], [], ["F+?", None]),
        ([jump(second, 1, "loop") for second in range(1, 5)], [], ["1Lo+1Lo+1Lo", "1Lo"]),
    ],
)
def test_jumps_join_into_elements_with_their_isu_code(jumps, cuts_s, codes):
    found = findings(jumps, [], curves(), swaying_track(8, cuts_s=cuts_s), 1.0)
    assert [element["code"] for element in found["elements"]] == codes


def test_the_phases_of_a_combination_do_not_overlap():
    segments = findings([jump(1, 2, "axel"), jump(1.8, 2, "loop")], [], curves(), swaying_track(8), 1.0)["segments"]
    assert all(first["end_s"] <= second["start_s"] for first, second in pairwise(segments))


def test_the_height_curve_is_the_flights_arc_and_unknown_without_one():
    jumps = [jump(1.05, 2, "axel"), jump(5, 2, "axel") | {"height_m": None}]
    heights_m = findings(jumps, [], curves(), swaying_track(8), 1.0)["curves"]["height_m"]
    assert (heights_m[20], heights_m[39], heights_m[157]) == (0, 0.3, None)
