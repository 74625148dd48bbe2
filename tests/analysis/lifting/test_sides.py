import numpy as np
import pytest

from edgewise_analysis.body.motion import turned
from edgewise_analysis.body.skeleton import LEGS, MIRRORED
from edgewise_analysis.learning.bodies import grounded
from edgewise_analysis.learning.puppet import Limb, Stance, posed
from tests.analysis.lifting.filming import filmed_squat, track_of
from tests.analysis.tracks import standing


def turn_round(track, frames):
    track.points_px[frames] = track.points_px[frames][:, MIRRORED]
    track.world_m[frames] = track.world_m[frames][:, MIRRORED] * (1, 1, -1)


@pytest.mark.parametrize("fps", [30, 60])
@pytest.mark.parametrize("stretch_s", [(1, 1.04), (1, 2), (0, 0.5), (5.5, 6)])
def test_a_front_taken_for_a_back_is_mended(fps, stretch_s):
    truth, track = (filmed_squat(fps, place_m=(4, 0.5, 1.2))[0] for _ in range(2))
    turn_round(track, slice(*(round(each * fps) for each in stretch_s)))
    assert track.steady.points_px == pytest.approx(truth.points_px)
    assert track.steady.world_m == pytest.approx(truth.world_m)


def test_another_shot_may_show_the_other_side():
    track, _ = filmed_squat(place_m=(4, 0.5, 1.2), cuts_s=[5.5])
    turn_round(track, track.times_s >= 5.5)
    assert track.steady.points_px == pytest.approx(track.points_px)


@pytest.mark.parametrize("fps", [12, 25, 30, 60])
def test_a_fast_spin_is_left_alone(fps):
    times_s = np.arange(3 * fps) / fps
    track = track_of(turned(standing(len(times_s)), 2 * np.pi * 5.5 * times_s), times_s)
    assert track.steady.points_px == pytest.approx(track.points_px)


def test_one_leg_taken_for_the_other_is_mended():
    arm = Limb(0, 10, 10, 10)
    lunge = Stance(0, 0, 0, Limb(60, 0, 60, 0), Limb(-35, 0, 5, 0), arm, arm).angles()
    truth, track = (track_of(grounded(posed(np.tile(lunge, (60, 1)))), np.arange(60) / 30, (0, 4, 1)) for _ in range(2))
    track.points_px[20:35, LEGS] = track.points_px[20:35, MIRRORED[LEGS]]
    assert track.steady.points_px == pytest.approx(truth.points_px)
    assert track.overlay(0, 2) == truth.overlay(0, 2)
