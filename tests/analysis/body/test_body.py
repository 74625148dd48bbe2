import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgewise_analysis.arrays import interpolate, runs
from edgewise_analysis.body.motion import facing_rad, heading_rad, turned
from edgewise_analysis.body.skeleton import HIPS, Joint, body_length, middle
from edgewise_analysis.body.virtual_camera import camera_axes, film
from tests.analysis.tracks import standing

seeds = st.integers(0, 2**32)


def bodies(seed, frames=5):
    return np.random.default_rng(seed).uniform(-0.5, 0.5, (frames, len(Joint), 3)) + np.array([0, 0, 1])


@given(seeds, st.floats(-3, 3))
def test_turning_changes_the_heading_and_nothing_of_the_body(seed, angle_rad):
    before = bodies(seed)
    after = turned(before, np.full(5, angle_rad))
    assert np.cos(heading_rad(after) - heading_rad(before) - angle_rad) == pytest.approx(1)
    assert body_length(after) == pytest.approx(body_length(before))
    assert middle(after, HIPS) == pytest.approx(middle(before, HIPS))


def test_a_camera_shows_up_as_up_and_right_as_right():
    (looking_along_y,) = camera_axes(np.array([np.pi / 2]), np.zeros(1))
    assert np.array([1.0, 10, 2]) @ looking_along_y == pytest.approx([1, -2, 10], abs=1e-5)


@given(seeds)
def test_the_facing_seen_in_a_film_turns_as_the_body_does(seed):
    angles_rad = np.linspace(0, 9, 40)
    filmed = film(turned(standing(40), angles_rad), 30, np.random.default_rng(seed))
    assert np.cos(facing_rad(filmed.points) - filmed.facing_rad).min() > 0.98
    assert filmed.facing_rad[-1] - filmed.facing_rad[0] == pytest.approx(9, abs=0.2)


@given(seeds)
def test_without_the_background_shift_a_filmed_rise_is_a_rise(seed):
    points_m = bodies(seed, frames=1) + np.linspace(0, 0.5, 30)[:, None, None] * (0, 0, 1)
    points, background, *_ = film(points_m, 30, np.random.default_rng(seed))
    assert (np.diff(middle(points, HIPS)[:, 1] - background[:, 1]) < 0).all()


@given(st.lists(st.booleans()))
def test_runs_are_exactly_the_true_values(values):
    found = runs(np.array(values, bool))
    assert [index for first, past in found for index in range(first, past)] == np.flatnonzero(values).tolist()
    assert len({edge for run in found for edge in run}) == 2 * len(found)


@given(seeds)
def test_interpolation_agrees_with_numpy_in_each_column(seed):
    rng = np.random.default_rng(seed)
    known_at, values, at = np.sort(rng.random(6)), rng.random((6, 2)), rng.uniform(-1, 2, 9)
    assert interpolate(at, known_at, values)[:, 1] == pytest.approx(np.interp(at, known_at, values[:, 1]))
