from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from edgewise_analysis.body.motion import GRAVITY_M_S2, heading_rad
from edgewise_analysis.body.skeleton import HIPS, middle
from edgewise_analysis.learning.real_tracks import RealTracks, Take
from edgewise_analysis.pose.track import BY_FRAME
from edgewise_analysis.skating import analyser
from edgewise_analysis.skating.evaluation.real_footage import NO_JUMPS, TYPED, RealFootage, is_named
from edgewise_analysis.skating.evaluation.unseen import outcome
from edgewise_analysis.skating.learning import variations
from edgewise_analysis.skating.learning.repertoire import repertoires
from edgewise_analysis.skating.names import JumpType


@pytest.fixture(scope="module")
def trials(shared_data):
    return [trial for repertoire in repertoires(shared_data).values() for trial in repertoire.trials]


@pytest.fixture(scope="module")
def tracks(shared_data, tmp_path_factory):
    return RealTracks(shared_data, tmp_path_factory.mktemp("tracks"), "skating")


@pytest.fixture(scope="module")
def footage(tracks):
    return RealFootage(tracks, analyser.load())


def test_the_right_skater_is_followed_and_the_flights_are_found_on_the_rink_clips(footage):
    assert footage.on_right_skater().mean() >= 0.95
    assert footage.rink_flights(0.5).f1 >= 0.93 > footage.blind_guess().f1


def test_jumps_in_untrimmed_clips_are_named(footage):
    typed = footage.typed().values()
    assert sum(is_named(mark, jumps, "type") for mark, jumps in typed) >= 8
    assert sum(is_named(mark, jumps, "rotations") for mark, jumps in typed) >= 6


def test_a_mirror_image_has_the_same_jumps_in_the_other_direction(footage):
    straight, mirrored = (
        [jump for found in footage.findings(TYPED, take).values() for jump in found["jumps"]]
        for take in (Take.AS_FILMED, Take.MIRRORED)
    )
    for ours, theirs in zip(straight, mirrored, strict=True):
        assert ours["code"] == theirs["code"] or ours["unsure"] or theirs["unsure"]
        assert ours["direction"] != theirs["direction"]


def test_spins_are_found_and_nothing_else_in_clips_without_jumps(footage):
    found = footage.findings(NO_JUMPS)
    assert sum(len(each["jumps"]) for each in found.values()) <= 1
    assert {clip for clip, each in found.items() if each["spins"]} == {clip for clip in found if "spin" in clip}
    assert [spin["position"] for spin in found["camel_spin"]["spins"]] == ["camel"]


@pytest.mark.parametrize("slowed", [1.6, 2, 4, 8])
def test_untagged_slow_motion_is_named_but_not_measured_until_its_rate_is_given(tracks, slowed):
    track = tracks.of(TYPED)["practice_axel"]
    track, shipped = replace(track, times_s=track.times_s * slowed), analyser.load()
    found = shipped.measure(track, 1.0)
    assert [element["code"] for element in found["elements"]] == ["1A"]
    assert (found["jumps"][0]["air_time_s"], found["jumps"][0]["unknown_because"]) == (None, "slowed")
    assert set(found["curves"]["turns_per_s"]) == {None}
    assert 0.3 < shipped.measure(track, slowed, rate_given=True)["jumps"][0]["air_time_s"] < 0.5


def test_a_slowed_replay_leaves_the_live_jump_measured(tracks):
    live = tracks.of(TYPED)["practice_axel"]
    cut_s = live.times_s[-1] + live.frame_s
    twice = {name: np.concatenate([getattr(live, name)] * 2) for name in BY_FRAME}
    twice |= {"times_s": np.append(live.times_s, cut_s + 2.5 * live.times_s), "cuts_s": np.array([cut_s])}
    first, replay = analyser.load().measure(replace(live, **twice), 1.0)["jumps"]
    assert first["air_time_s"] == pytest.approx(0.4, abs=0.05)
    assert replay["looks_slowed_by"] == pytest.approx(2.5, abs=0.5)


def test_a_shipped_network_names_the_jumps_of_the_skater_it_never_saw(shared_data):
    networks = analyser.load_networks(analyser.WEIGHTS)
    assert [network.design.unseen_skater for network in networks] == list("ABCD")
    assert outcome(networks[0], shared_data).type_accuracy() >= 0.9


def test_the_markers_give_nearly_every_trial_its_phases_and_names(trials):
    assert len(trials) >= 250
    assert all(j.entry_s < j.takeoff_s < j.landing_s < j.exit_s for trial in trials for j in trial.jumps)
    solos = [(trial.motion.person, trial.jumps[0]) for trial in trials if len(trial.jumps) == 1]
    assert set(Counter((skater, jump.type) for skater, jump in solos).values()) == {10}
    assert {skater for skater, jump in solos if jump.rotations == 3} == {"A"}
    assert {jump.rotations for skater, jump in solos if (skater, jump.type) == ("C", JumpType.AXEL)} == {2}


def test_other_jumps_made_from_the_captured_ones_fall_and_turn_as_they_are_labelled(trials):
    rng, falls, miscounts = np.random.default_rng(0), [], []
    for trial in trials:
        made, turns = variations.rejumped(trial, rng), []
        for routine in (trial, made):
            (start_s, end_s), times_s = routine.jumps[0].flight_s, routine.motion.times_s
            first, last = np.interp([start_s - 0.3, end_s + 0.3], times_s, heading_rad(routine.motion.points_m))
            turns.append((last - first) / (2 * np.pi) - routine.jumps[0].rotations)
        in_air = (times_s > start_s) & (times_s < end_s)
        falls.append(-2 * np.polyfit(times_s[in_air], middle(made.motion.points_m, HIPS)[in_air, 2], 2)[0])
        miscounts.append(abs(turns[1] - turns[0]) > 0.4)
    assert np.median(falls) == pytest.approx(GRAVITY_M_S2, rel=0.1)
    assert np.mean(miscounts) < 0.04
