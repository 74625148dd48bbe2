from dataclasses import astuple, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgewise_analysis.skating import timeline
from edgewise_analysis.skating.features import features
from edgewise_analysis.skating.flight import flight_measurements
from edgewise_analysis.skating.learning.examples import phase_targets
from edgewise_analysis.skating.phases import Jump
from tests.analysis.tracks import swaying_track

STEPS_S = np.arange(240) / 30


def jump(takeoff_s, landing_s):
    return Jump(takeoff_s - 1, takeoff_s, landing_s, landing_s + 1)


@given(st.floats(1.5, 5), st.floats(0.2, 0.8))
def test_take_off_and_landing_are_read_between_steps(takeoff_s, air_time_s):
    marked = jump(takeoff_s, takeoff_s + air_time_s)
    (found,) = timeline.decode(phase_targets([marked], STEPS_S), STEPS_S)
    assert found.flight_s == pytest.approx(marked.flight_s, abs=1e-6)
    assert astuple(found)[:4] == pytest.approx(astuple(marked)[:4], abs=0.04)


def test_the_phases_of_a_combination_do_not_overlap():
    first, second = timeline.decode(phase_targets([Jump(1, 2, 2.5, 2.7), Jump(2.7, 2.9, 3.3, 4)], STEPS_S), STEPS_S)
    assert first.landing_s < first.exit_s <= second.entry_s < second.takeoff_s


@given(st.floats(0.3, 1.5), st.sampled_from([25.0, 29.97, 60.0, 240.0]), st.sampled_from([1.0, 4.0]))
def test_features_ignore_size_frame_rate_and_slow_motion(zoom, fps, slow_factor):
    track = swaying_track(fps=fps)
    other = replace(
        track, points_px=track.points_px * zoom, size_px=track.size_px * zoom, times_s=track.times_s * slow_factor
    )
    assert features(other, slow_factor)[3:115] == pytest.approx(features(swaying_track())[3:115], abs=0.02)


def test_a_lost_stretch_is_empty_and_not_bridged():
    steps = features(swaying_track(lost_s=(1, 2)))
    assert not steps[33:57].any()
    assert steps[[29, 60]].any(axis=1).all()


def test_a_long_video_gives_the_same_answer_in_chunks(monkeypatch):
    network, track = timeline.load_network(), swaying_track(duration_s=10)
    whole = timeline.phase_probabilities(network, track, 1.0)
    monkeypatch.setattr(timeline, "CHUNK_STEPS", 70)
    assert timeline.phase_probabilities(network, track, 1.0) == pytest.approx(whole, abs=1e-4)


@pytest.mark.parametrize("track", [swaying_track(), swaying_track(lost_s=(0, 4)), swaying_track(duration_s=1 / 30)])
def test_swaying_nobody_and_a_single_frame_hold_no_jump(track):
    assert timeline.find_jumps(timeline.load_network(), track) == []


def test_height_follows_from_real_air_time():
    measured = flight_measurements(jump(1.01, 3.01), swaying_track(), slow_factor=4.0)
    assert (measured["air_time_s"], measured["height_m"]) == (0.5, 0.307)
    assert 0 < measured["height_error_m"] < measured["height_m"]


def test_fewer_frames_a_second_give_a_larger_error():
    low, high = (flight_measurements(jump(1.01, 1.51), swaying_track(fps=fps), 1.0) for fps in (12.5, 60))
    assert low["air_time_error_s"] > high["air_time_error_s"]


def test_unclear_keypoints_give_a_larger_error():
    clear = swaying_track()
    errors_s = [
        flight_measurements(jump(1.01, 1.51), track, 1.0)["air_time_error_s"]
        for track in (clear, replace(clear, confidence=clear.confidence * 0.7))
    ]
    assert errors_s[1] > 2 * errors_s[0]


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
def test_air_time_that_was_not_seen_is_unknown(flight_s, track, reason):
    measured = flight_measurements(jump(*flight_s), track, 1.0)
    assert measured.pop("unknown_because") == reason
    assert set(measured.values()) == {None}
