import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from edgewise_analysis.body.motion import Motion, heading_rad, turned
from edgewise_analysis.body.skeleton import FEET, HIPS, Joint, middle, pairs, torso_length
from edgewise_analysis.body.virtual_camera import film
from edgewise_analysis.learning.bodies import restyled
from edgewise_analysis.learning.puppet import posed
from edgewise_analysis.learning.simulated_track import simulate_track
from edgewise_analysis.learning.splicing import spliced
from edgewise_analysis.learning.tracker_faults import faults
from edgewise_analysis.learning.view_pairs import aligned_poses, levelled, view_pair
from tests.analysis.tracks import standing

seeds = st.integers(0, 2**32)


def gliding(frames, heading=0.0, turning=0.0):
    steps = np.arange(frames)
    return turned(standing(frames), heading + turning * steps) + steps[:, None, None] * (0.05, 0.02, 0)


@given(seeds)
def test_a_puppet_keeps_its_bones_in_any_stance(seed):
    points = posed(np.random.default_rng(seed).uniform(-1.5, 1.5, (4, 19)))
    for first, second in (("hip", "knee"), ("knee", "ankle"), ("shoulder", "elbow"), ("elbow", "wrist")):
        assert np.ptp(np.linalg.norm(points[:, pairs(first)] - points[:, pairs(second)], axis=-1)) < 1e-5


@given(st.floats(-9, 9), st.floats(-0.3, 0.3), st.integers(2, 20))
def test_a_splice_neither_jumps_nor_spins_round(heading, turning, overlap):
    joined = spliced(gliding(30), gliding(30, heading, turning) + np.array([40, -7, 0]), overlap)
    assert len(joined) == 60 - overlap
    assert np.linalg.norm(np.diff(middle(joined, HIPS), axis=0), axis=1).max() < 0.06
    assert np.abs(np.diff(heading_rad(joined))).max() < 1.3 * abs(turning) + 1e-3


@given(seeds)
def test_another_body_stays_on_the_ground_and_faces_the_same_way(seed):
    points = gliding(60, turning=0.1)
    other = restyled(points, 30, np.random.default_rng(seed))
    assert other[:, FEET, 2].min(axis=1) == pytest.approx(0, abs=0.03)
    assert np.cos(heading_rad(other) - heading_rad(points)).min() > 0.95


@given(seeds, st.floats(-0.1, 0.1))
def test_a_sloping_floor_is_levelled_despite_jumps(seed, slope_rad):
    rng = np.random.default_rng(seed)
    places_m = np.column_stack([rng.uniform(-8, 8, (80, 2)), rng.uniform(0.2, 0.6, 80) * (np.arange(80) < 20)])
    sloping = (standing(80) + places_m[:, None]) @ Rotation.from_euler("y", slope_rad).as_matrix()
    assert np.ptp(levelled(sloping, rng)[20:, Joint.LEFT_TOE, 2]) < 0.2


@given(seeds)
def test_aligned_poses_face_one_way_and_their_views_name_their_cameras(seed):
    rng = np.random.default_rng(seed)
    poses = aligned_poses([Motion(gliding(60, turning=0.3), 30, "one")], rng)
    assert torso_length(poses) == pytest.approx(0.4, abs=1e-5)
    assert poses == pytest.approx(np.broadcast_to(poses[0], poses.shape), abs=0.02)
    view, _ = view_pair(np.repeat(poses, 30, axis=0), rng)
    # From the front, the left shoulder is on the right of the picture.
    across = view.points[:, Joint.LEFT_SHOULDER, 0] - view.points[:, Joint.RIGHT_SHOULDER, 0]
    assert np.corrcoef(across, view.camera[:, 0])[0, 1] > 0.9


def test_the_measure_of_faults_is_nil_for_one_tracking_and_sees_the_simulated_ones():
    rng = np.random.default_rng(0)
    films = [film(gliding(90, turning=0.1 * (index % 4)), 30, rng) for index in range(40)]
    tracks = [simulate_track(each, rng) for each in films]
    same = faults(zip(tracks, tracks, strict=True))
    assert same["legs apart"] == same["legs swapped, share"] == (0, 0)
    other = faults((track, simulate_track(each, rng)) for track, each in zip(tracks, films, strict=True))
    assert 0.03 < other["torso apart"][0] < other["arms apart"][0] < 0.25
    assert 0.02 < other["legs swapped, share"][1] < 0.25
