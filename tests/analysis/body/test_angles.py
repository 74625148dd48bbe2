import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgewise_analysis.body.angles import ANGLES, joint_angles_deg, touching
from edgewise_analysis.body.motion import mirrored, turned
from edgewise_analysis.body.skeleton import Joint
from edgewise_analysis.learning.puppet import Limb, Stance, posed

HANGING = Limb(0, 0, 0, 0)


def figure(lean=0, leg=HANGING, arm=HANGING):
    """With the left limbs as given, and the right ones hanging."""
    return posed(Stance(lean, 0, 0, leg, HANGING, arm, HANGING).angles()[None]).astype(float)


def angles_of(points):
    return dict(zip(ANGLES, joint_angles_deg(points)[0], strict=True))


@given(st.floats(-40, 100), st.floats(-40, 120), st.floats(0, 160), st.floats(-80, 200), st.floats(-3, 3))
def test_each_angle_is_the_one_that_was_posed_whichever_way_the_body_faces(lean, thigh, bend, arm, heading_rad):
    points = figure(lean, Limb(thigh, 0, bend, 0), Limb(arm, 0, bend, 0))
    angles = angles_of(turned(points, np.array([heading_rad])))
    posed_deg = {"trunk_lean": lean, "left_hip": thigh + lean, "right_hip": lean, "left_shoulder": arm}
    posed_deg |= {"left_knee": bend, "left_elbow": bend, "right_knee": 0, "right_elbow": 0, "right_shoulder": 0}
    assert {name: angles[name] for name in posed_deg} == pytest.approx(posed_deg, abs=0.01)


@pytest.mark.parametrize(("toe_height_m", "sign"), [(0.05, 1), (0, 0), (-0.05, -1)])
def test_the_ankle_is_positive_with_the_toes_drawn_up(toe_height_m, sign):
    points = figure()
    points[:, Joint.LEFT_TOE] = points[:, Joint.LEFT_HEEL] + (0.2, 0, toe_height_m)
    assert angles_of(points)["left_ankle"] == pytest.approx(sign * 14.04, abs=0.01)


def test_an_arm_straight_out_to_the_side_has_no_flexion():
    angles = angles_of(figure(arm=Limb(30, 85, 0, 85)))
    assert [name for name in ANGLES if np.isnan(angles[name])] == ["left_shoulder"]


@given(st.integers(0, 2**32))
def test_a_mirror_image_swaps_left_and_right(seed):
    points = np.random.default_rng(seed).random((1, len(Joint), 3))
    as_seen, in_mirror = angles_of(points), angles_of(mirrored(points))
    swapped = {name: in_mirror[name.replace("left", "right")] for name in ANGLES if "right" not in name}
    assert swapped == pytest.approx({name: as_seen[name] for name in swapped}, nan_ok=True)


@pytest.mark.parametrize("joint", list(Joint))
def test_an_angle_is_unknown_exactly_where_a_keypoint_that_it_stands_on_is(joint):
    points = figure(20, Limb(30, 10, 50, 5))
    points[:, joint] = np.nan
    assert (np.isnan(joint_angles_deg(points)) == touching(np.isnan(points[..., 0]))).all()
