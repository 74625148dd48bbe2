import numpy as np
import pytest

from edgewise_analysis.body.motion import GRAVITY_M_S2
from edgewise_analysis.body.skeleton import FEET, HIPS, middle
from edgewise_analysis.skating import analyser
from edgewise_analysis.skating.learning import variations
from edgewise_analysis.skating.learning.examples import skating_trials
from edgewise_analysis.skating.learning.real_footage import analyse_folder, score_rink, score_typed


@pytest.fixture(scope="module")
def trials(shared_data):
    return skating_trials(shared_data)


def test_the_right_skater_is_followed_and_the_flights_are_found_on_the_rink_clips(shared_data):
    scores = score_rink(shared_data / "skating/rink", analyser.load())
    assert scores.right_frames / scores.frames >= 0.95
    assert scores.flights[50].f1 >= 0.85 > scores.blind_guess.f1


def test_jumps_are_found_in_untrimmed_clips(shared_data):
    assert score_typed(shared_data / "skating/typed", analyser.load()).f1 >= 0.9


def test_spins_and_steps_are_not_taken_for_jumps(shared_data):
    clips = analyse_folder(shared_data / "skating/no_jumps", analyser.load(), None).values()
    assert sum(len(clip.flights_s) for clip in clips) <= 1
    assert np.concatenate([clip.track.found for clip in clips]).mean() > 0.9


def test_the_markers_give_nearly_every_trial_its_phases(trials):
    assert len(trials) >= 250
    assert all(j.entry_s < j.takeoff_s < j.landing_s < j.exit_s for trial in trials for j in trial.jumps)


def test_retimed_flights_still_fall_as_gravity_has_it(trials):
    rng, falls = np.random.default_rng(0), []
    for trial in (variations.rejumped(trial, rng) for trial in trials):
        times_s, (start_s, end_s) = trial.motion.times_s, trial.jumps[0].flight_s
        in_air = (times_s > start_s) & (times_s < end_s)
        falls.append(-2 * np.polyfit(times_s[in_air], middle(trial.motion.points_m, HIPS)[in_air, 2], 2)[0])
    assert np.median(falls) == pytest.approx(GRAVITY_M_S2, rel=0.1)


def test_generated_spins_never_leave_the_ice(trials):
    rng = np.random.default_rng(0)
    for trial in trials[::10]:
        assert variations.spin(trial.motion, rng).points_m[:, FEET, 2].min(axis=1) == pytest.approx(0, abs=1e-6)
