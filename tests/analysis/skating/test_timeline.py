from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from edgewise_analysis.body.motion import Motion
from edgewise_analysis.body.skeleton import HIPS, LEGS
from edgewise_analysis.body.virtual_camera import film
from edgewise_analysis.learning.simulated_track import simulate_track
from edgewise_analysis.networks.weights import load_network, save_network
from edgewise_analysis.skating import analyser, outputs, timeline
from edgewise_analysis.skating.description import described
from edgewise_analysis.skating.features import CHANNELS, features
from edgewise_analysis.skating.jumps import jumps_in
from edgewise_analysis.skating.learning import on_ice
from edgewise_analysis.skating.learning.losses import hard_labels, jumps_only
from edgewise_analysis.skating.learning.routine import MarkedJump, MarkedSpin, Routine
from edgewise_analysis.skating.learning.targets import TARGETS, label_targets
from edgewise_analysis.skating.names import JumpType, Phase, SpinPosition
from edgewise_analysis.skating.network import WINDOW_STEPS, Design, TimelineNetwork
from edgewise_analysis.skating.spins import spins_in
from tests.analysis.tracks import standing, swaying_track

STEPS_S = np.arange(240) / 30


def lutz(takeoff_s, landing_s, fell=False):
    return MarkedJump(takeoff_s - 1, takeoff_s, landing_s, landing_s + 1, JumpType.LUTZ, 3, fell)


def targets(jumps=(), spins=()):
    return label_targets(Routine(Motion(standing(1), 60, "one"), jumps, spins), STEPS_S)


def perfect_reading(jumps=(), spins=(), turns_per_s=4.0):
    values = np.full((len(STEPS_S), outputs.OUTPUTS), 0.02)
    values[:, :TARGETS] = targets(jumps, spins)
    values[:, outputs.TURNING], facing_rad = turns_per_s, 2 * np.pi * turns_per_s * STEPS_S
    values[:, outputs.FACING_COS], values[:, outputs.FACING_SIN] = np.cos(facing_rad), np.sin(facing_rad)
    return timeline.Reading(STEPS_S, values, np.ones(len(STEPS_S)))


def seen_skater(duration_s, sits_from_s=np.inf, **changes):
    track = swaying_track(duration_s, **changes)
    track.points_px[:, LEGS, 1] = track.points_px[:, HIPS[:1], 1] + 200 * (track.times_s < sits_from_s)[:, None]
    return track


def description(reading, track=None, **changes):
    (jump,) = jumps_in(reading)
    return described(replace(jump, **changes), timeline.curves_of(reading), track or seen_skater(8), 1.0)


@pytest.fixture(scope="module")
def shipped():
    return analyser.load()


@given(st.floats(1.5, 5), st.floats(0.2, 0.8))
def test_take_off_and_landing_are_read_between_steps(takeoff_s, air_time_s):
    marked = lutz(takeoff_s, takeoff_s + air_time_s)
    (found,) = jumps_in(perfect_reading([marked]))
    assert found.flight_s == pytest.approx(marked.flight_s, abs=1e-5)
    assert (found.entry_s, found.exit_s) == pytest.approx((marked.entry_s, marked.exit_s), abs=0.04)


def test_the_labels_are_the_papers_at_both_levels():
    of_jumps = [label for label in outputs.LABELS if label[0] not in (Phase.NONE, Phase.SPIN)]
    assert (len(of_jumps), len({label[:2] for label in of_jumps})) == (30, 13)
    marked = torch.from_numpy(targets([lutz(2, 2.5)], [MarkedSpin(5, 7, SpinPosition.SIT)]))
    phases = [outputs.LABELS[label][0] for label in hard_labels(marked).unique_consecutive()]
    assert phases == [Phase.NONE, Phase.ENTRY, Phase.JUMP, Phase.LANDING, Phase.NONE, Phase.SPIN, Phase.NONE]
    assert len(hard_labels(jumps_only(marked)).unique()) == 3


@pytest.mark.parametrize(("turns_per_s", "direction"), [(4.0, "anticlockwise"), (-4.0, "clockwise")])
@pytest.mark.parametrize("fell", [False, True])
def test_a_jump_is_described(turns_per_s, direction, fell):
    jump = description(perfect_reading([lutz(2, 2.5, fell)], turns_per_s=turns_per_s), seen_skater(8, 3 if fell else 9))
    expected = {"type": "lutz", "rotations": 3, "direction": direction, "landed": not fell, "unsure": False}
    assert expected.items() <= jump.items()
    assert (jump["air_time_s"], jump["air_turns"], jump["peak_turns_per_s"]) == pytest.approx((0.5, 2, 4), abs=0.01)


def test_an_unsure_jump_has_two_names_and_a_very_unsure_one_no_type():
    reading = perfect_reading([lutz(2, 2.5)])
    unsure = description(reading, names=np.outer([0, 0, 0, 0.4, 0.6, 0], [0, 1, 0, 0]))
    assert unsure["unsure"]
    assert [(name["code"], name["probability"]) for name in unsure["likeliest"]] == [("2Lz", 0.6), ("2F", 0.4)]
    guess = description(reading, names=np.outer([0.2, 0.2, 0.3, 0.1, 0.1, 0.1], [0, 1, 0, 0]))
    assert (guess["type"], guess["rotations"]) == (None, 2)


def test_a_name_that_the_turns_do_not_bear_out_is_unsure():
    jump = description(perfect_reading([lutz(2, 2.5)], turns_per_s=2.0))
    assert (jump["type"], jump["unsure"]) == ("lutz", True)


def test_an_axel_with_half_a_turn_has_no_rotations():
    waltz = perfect_reading([replace(lutz(2, 2.3), type=JumpType.AXEL, rotations=1)], turns_per_s=1.0)
    assert description(waltz)["likeliest"][0]["code"] == "A"


@pytest.mark.parametrize("track", [seen_skater(2.8), seen_skater(8, lost_s=(2.7, 4)), seen_skater(8, cuts_s=[2.8])])
def test_an_outcome_that_was_not_seen_is_unknown(track):
    assert description(perfect_reading([lutz(2, 2.5)]), track)["landed"] is None


@pytest.mark.parametrize(("fell", "sits_from_s"), [(True, 9), (False, 3.5)])
def test_an_outcome_on_which_the_network_and_the_hips_disagree_is_unknown(fell, sits_from_s):
    assert description(perfect_reading([lutz(2, 2.5, fell)]), seen_skater(8, sits_from_s))["landed"] is None


def test_a_spin_has_its_positions_and_revolutions_and_ends_at_a_cut():
    reading = perfect_reading(
        spins=[MarkedSpin(1, 3, SpinPosition.CAMEL), MarkedSpin(3, 7, SpinPosition.SIT)], turns_per_s=2
    )
    (spin,) = spins_in(reading, timeline.curves_of(reading), np.empty(0))
    assert [part["position"] for part in spin["positions"]] == ["camel", "sit"]
    assert (spin["position"], spin["revolutions"]) == ("sit", pytest.approx(12, abs=0.2))
    assert len(spins_in(reading, timeline.curves_of(reading), np.array([4.0]))) == 2


def test_two_turns_are_no_spin():
    reading = perfect_reading(spins=[MarkedSpin(1, 3, SpinPosition.UPRIGHT)], turns_per_s=1.0)
    assert spins_in(reading, timeline.curves_of(reading), np.empty(0)) == []


def test_the_facing_mends_a_turning_speed_that_is_read_too_low():
    reading = perfect_reading(turns_per_s=2.0)
    reading.values[:, [outputs.TURNING, outputs.TURNING_ERROR]] = 1.7, 0.4
    assert timeline.curves_of(reading).turns_per_s[20:-20] == pytest.approx(2, abs=0.01)


@given(st.floats(0.3, 1.5), st.sampled_from([25.0, 29.97, 60.0, 240.0]), st.sampled_from([1.0, 4.0]))
def test_features_ignore_size_frame_rate_and_slow_motion(zoom, fps, slow_factor):
    track = swaying_track(fps=fps)
    other = replace(
        track, points_px=track.points_px * zoom, size_px=track.size_px * zoom, times_s=track.times_s * slow_factor
    )
    but_for_frame_spacing = np.s_[10:108, :-3]
    expected = features(swaying_track())[but_for_frame_spacing]
    assert features(other, slow_factor)[but_for_frame_spacing] == pytest.approx(expected, abs=0.03)


def test_a_lost_stretch_is_empty_and_not_bridged():
    steps = features(swaying_track(lost_s=(1, 2)))
    assert not steps[33:57].any()
    assert steps[[29, 60]].any(axis=1).all()


@pytest.mark.parametrize("size", ["slim", "full"])
def test_a_network_of_either_size_is_saved_and_loaded(size, tmp_path):
    network, steps = TimelineNetwork(Design(size)).eval(), torch.rand(1, WINDOW_STEPS, CHANNELS)
    save_network(network, network.design, tmp_path / "network.safetensors")
    loaded = load_network(tmp_path / "network.safetensors", TimelineNetwork, Design)
    before, after = (each(each.inputs(steps, each.embed(steps))).detach().numpy() for each in (network, loaded))
    assert after == pytest.approx(before, abs=0.01)


@pytest.mark.parametrize("track", [swaying_track(), swaying_track(lost_s=(0, 4)), swaying_track(duration_s=1 / 30)])
def test_swaying_nobody_and_a_single_frame_hold_no_element(shipped, track):
    assert shipped.measure(track, 1.0)["elements"] == []


def test_a_generated_spin_is_found_alike_in_the_mirror_and_in_small_batches(shipped, monkeypatch):
    rng = np.random.default_rng(3)
    routine = on_ice.spin("one", rng)
    track = simulate_track(film(routine.motion.points_m[::2], 30, rng), rng)
    (spin,) = shipped.measure(track, 1.0)["spins"]
    assert spin["position"] in {part.position for part in routine.spins}
    monkeypatch.setattr(timeline, "WINDOWS_A_BATCH", 1)
    (mirrored,) = shipped.measure(track.mirrored(), 1.0)["spins"]
    assert (spin["direction"], mirrored["direction"]) == ("anticlockwise", "clockwise")
    assert (mirrored["positions"], mirrored["revolutions"]) == (spin["positions"], spin["revolutions"])
