import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from edgewise_analysis.body.angles import ANGLES, joint_angles_deg
from edgewise_analysis.body.skeleton import Joint, body_length
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.pose_files.bvh import read_bvh
from tests.analysis.pose_files.samples import angles_of, read_pose_file

# The joint above the hip, hip, knee and ankle; the collar bone, shoulder, elbow and wrist.
RIGS = {
    "cmu": "{s}HipJoint {side}UpLeg {side}Leg {side}Foot {side}Shoulder {side}Arm {side}ForeArm {side}Hand",
    "xsens": "x {side}Hip {side}Knee {side}Ankle {side}Collar {side}Shoulder {side}Elbow {side}Wrist",
    "daz": "{s}Buttock {s}Thigh {s}Shin {s}Foot {s}Collar {s}Shldr {s}ForeArm {s}Hand",
    "blender": "pelvis.{s} thigh.{s} shin.{s} foot.{s} shoulder.{s} upper_arm.{s} forearm.{s} hand.{s}",
}
RIGS["mixamo"] = " ".join(f"mixamorig:{name}" for name in RIGS["cmu"].split())
RIGS["prefixed"] = " ".join(f"Bip01_{name}" for name in RIGS["blender"].split())
OFFSETS_M = [
    (0, 0, 0),
    (0.1, 0, 0),
    (0, -0.42, 0),
    (0, -0.42, 0),
    (0.03, 0.5, 0),
    (0.15, 0, 0),
    (0, -0.3, 0),
    (0, -0.25, 0),
]
# Each joint's turn about the axis that points left, and the flexion that it makes.
TURNS_DEG = [0, -40, 70, -15, 0, -25, -50, 0]
EXPECTED_DEG = {"hip": 40, "knee": 70, "ankle": 15, "shoulder": 25, "elbow": 50}


def bvh(rig="cmu", order="ZXY", scale=100.0):
    """The left limbs bend, and the whole body is turned and leans."""
    channels = " ".join(f"{axis}rotation" for axis in order)
    lines = ["HIERARCHY", "ROOT Hips", "{", "OFFSET 0 0 0", f"CHANNELS 6 Xposition Yposition Zposition {channels}"]
    values = [0, 0.9 * scale, 0, *Rotation.from_euler("YX", [50, 20], degrees=True).as_euler(order, degrees=True)]
    for side, sign in ("Left", 1), ("Right", -1):
        for index, name in enumerate(RIGS[rig].format(side=side, s=side[0]).split()):
            offset = " ".join(map(str, np.multiply(OFFSETS_M[index], (sign * scale, scale, scale))))
            lines += [f"JOINT {name}", "{", f"OFFSET {offset}", f"CHANNELS 3 {channels}"]
            values += [TURNS_DEG[index] * (axis == "X" and sign > 0) for axis in order]
            if index % 4 == 3:
                lines += ["End Site", "{", f"OFFSET 0 {-0.06 * scale} {0.15 * scale}", *"}" * 5]
    row = " ".join(f"{value:.4f}" for value in values)
    return "\n".join([*lines, "}", "MOTION", "Frames: 4", "Frame Time: 0.0125", *[row] * 4]) + "\n"


def write(folder, text):
    (folder / "pose.bvh").write_bytes(text.encode())
    return folder / "pose.bvh"


def assert_posed(angles_deg):
    expected = {f"left_{joint}": value for joint, value in EXPECTED_DEG.items()} | {"trunk_lean": 20}
    np.testing.assert_allclose(angles_deg[0], [expected.get(name, 0) for name in ANGLES], atol=0.05)


@pytest.mark.parametrize("rig", RIGS)
def test_each_tools_joint_names_give_the_same_angles(tmp_path, rig):
    assert_posed(angles_of(read_pose_file(write(tmp_path, bvh(rig)))))


@given(order=st.permutations("XYZ"), scale=st.sampled_from([1, 17.7, 39.37, 100, 1000]))
def test_channel_order_and_unit_change_nothing(tmp_path_factory, order, scale):
    times_s, points_m = read_bvh(write(tmp_path_factory.getbasetemp(), bvh(order="".join(order), scale=scale)))
    assert_posed(joint_angles_deg(points_m))
    assert body_length(points_m[0]) == pytest.approx(1.34, abs=0.02) and times_s[-1] == pytest.approx(0.0375)


def test_decimal_commas_blank_lines_and_braces_beside_names_are_read(tmp_path):
    text = "\ufeff" + bvh().replace("\n{", " {").replace(".", ",").replace("\n", "\r\n\r\n").replace(" ", "\t")
    assert_posed(joint_angles_deg(read_bvh(write(tmp_path, text))[1]))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (bvh()[:700], "cut short"),
        (bvh()[:-60], "cut short"),
        (bvh().replace("Frames: 4", "Frames: 40"), "has 4 frames"),
        (bvh().replace("Zposition", "Wposition"), "unknown kind"),
        (bvh().replace("0.0125", "0"), "Frame Time"),
        (bvh().replace("CHANNELS 6 Xposition", "CHANNELS 5"), "53 channels"),
        (bvh().replace("Left", "Port").replace("LHip", "Port"), "both hips"),
    ],
    ids=lambda each: each[-12:],
)
def test_a_refusal_names_the_cause(tmp_path, text, cause):
    with pytest.raises(AnalysisError, match=cause):
        read_bvh(write(tmp_path, text))


def test_a_real_suits_arm_exercise_is_seated_and_bends_both_elbows(shared_data):
    times_s, points_m = read_bvh(shared_data / "imu/neuron/arm_exercise.bvh")
    angles = dict(zip(ANGLES, joint_angles_deg(points_m).T, strict=True))
    assert len(times_s) == 357 and np.isnan(points_m[:, Joint.NOSE]).all()
    assert min(np.ptp(angles["left_elbow"]), np.ptp(angles["right_elbow"])) > 80
    assert angles["left_hip"].min() > 50 and np.abs(angles["trunk_lean"]).max() < 10
