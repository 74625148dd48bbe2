import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from edgewise_analysis.body.angles import ANGLES, joint_angles_deg
from edgewise_analysis.body.skeleton import HIPS, middle, pairs
from edgewise_analysis.lifting.features import JOINTS
from edgewise_analysis.lifting.learning.anatomy import anatomical
from edgewise_analysis.lifting.learning.corpus import captured
from edgewise_analysis.lifting.learning.exercises import in_free_poses, on_planted_feet
from edgewise_analysis.lifting.learning.sighting import sighting
from edgewise_analysis.lifting.learning.train import rotation_loss
from edgewise_analysis.lifting.lifter import upright
from tests.analysis.lifting.filming import squatting

rngs = st.integers(0, 2**32).map(np.random.default_rng)


@given(rngs)
def test_an_exercise_keeps_the_feet_planted_and_bends_the_knees_forwards(rng):
    points_m = on_planted_feet(rng).points_m
    hips, knees, ankles = (points_m[:, pairs(part)] for part in ("hip", "knee", "ankle"))
    assert np.ptp(ankles, axis=0).max() < 1e-6
    assert np.cross(knees - hips, ankles - knees)[..., 1].min() > -1e-3


@given(rngs, st.booleans(), st.sampled_from([on_planted_feet, in_free_poses]))
def test_a_sighting_holds_the_true_angles_from_any_camera(rng, at_rink, make):
    (motion,) = anatomical([make(rng)])
    track, truth_m, up = sighting(motion.points_m, motion.fps, rng, at_rink=at_rink)
    seen_deg = joint_angles_deg(upright(truth_m[:, JOINTS], up))
    assert np.nanmedian(np.abs(seen_deg - joint_angles_deg(motion.points_m)), axis=0)[[0, 4, 6, 10]].max() < 0.05
    assert track.in_picture()[track.found][:, HIPS].mean() > 0.9


def test_the_rotation_loss_minds_a_bend_and_not_the_size():
    points_m = squatting(np.array([0.0, 0.3, 1.0]))
    poses = torch.from_numpy((points_m - middle(points_m, HIPS)[:, None])[:, JOINTS])
    same, nearly, far = rotation_loss(2 * poses, poses[:1].expand_as(poses))
    assert same == pytest.approx(0, abs=1e-5)
    assert 0.05 < nearly < far


def test_captured_people_walk_as_people_do_and_none_is_on_both_sides_of_the_split(shared_data):
    seen, unseen = (captured(shared_data, unseen=each) for each in (False, True))
    people = [{motion.person for clips in kinds.values() for motion in clips.motions} for kinds in (seen, unseen)]
    assert len(people[1]) > 10
    assert not people[0] & people[1]
    gait_deg = np.concatenate([joint_angles_deg(motion.points_m) for motion in seen["gait"].motions])
    straightest, most_bent = np.percentile(gait_deg[:, ANGLES.index("left_knee")], [5, 92])
    assert straightest < 8
    assert 55 < most_bent < 72
