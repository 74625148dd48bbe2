from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from edgewise_analysis.body.angles import ANGLES
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.angles import imu_angles
from edgewise_analysis.imu.evaluation import angles_of
from edgewise_analysis.imu.exercise import exercise_deg, filmed, segments_of
from edgewise_analysis.imu.reading import read_recording
from edgewise_analysis.imu.recording import ACCELERATION, QUATERNION
from edgewise_analysis.imu.report import ImuReport
from edgewise_analysis.imu.segments import SEGMENTS
from edgewise_analysis.imu.simulation import DIALECTS, write_sensors
from tests.support.imu import LEFT_LEG, error_deg, recorded, rewrite, text_of


def named(paths, *names):
    return read_recording([*zip(names, paths, strict=True)])


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("walks", [False, True])
def test_the_knee_is_found_in_every_dialect(tmp_path, dialect, walks):
    paths, truth = recorded(tmp_path, dialect, walks=walks)
    imu = angles_of(paths)
    assert error_deg(imu, truth) < 2
    assert "still, straight pose" in imu.notes["left_knee"]


@settings(max_examples=15)
@example(seed=0, walks=True, heading_deg=180, drift_deg_s=0)
@given(st.integers(0, 10**6), st.booleans(), st.floats(0, 360), st.floats(-2, 2))
def test_neither_mounting_nor_a_wrong_drifting_heading_changes_the_knee(
    tmp_path_factory, seed, walks, heading_deg, drift_deg_s
):
    paths, truth = recorded(tmp_path_factory.getbasetemp() / "leg", walks=walks, duration_s=12, seed=seed)
    recording = named(paths, "left_thigh.csv", "left_shank.csv")
    samples = recording.samples["left_shank"]
    error = Rotation.from_euler("z", (heading_deg + drift_deg_s * recording.times_s)[:, None], degrees=True)
    samples[:, QUATERNION] = (error * Rotation.from_quat(samples[:, QUATERNION])).as_quat()
    samples[:, ACCELERATION] = error.apply(samples[:, ACCELERATION])
    assert error_deg(imu_angles(recording), truth) < 3


def test_a_whole_body_gives_every_angle(tmp_path):
    paths, truth = recorded(tmp_path, segments=SEGMENTS)
    imu = angles_of(paths)
    assert tuple(imu.angles_deg) == ANGLES
    assert max(error_deg(imu, truth, name) for name in ANGLES) < 3


def test_without_a_still_start_the_straightest_moment_sets_the_zero(tmp_path):
    paths, truth = recorded(tmp_path, segments=(*LEFT_LEG, "pelvis"), walks=True)
    for path in paths:
        rewrite(path, lambda title, header, rows: text_of(title, header, rows[300:]))
    imu = angles_of(paths)
    assert np.std(imu.angles_deg["left_knee"] - truth["left_knee"][300:]) < 1.5
    assert np.percentile(imu.angles_deg["left_knee"], 1) == pytest.approx(5, abs=0.01)
    assert "standing straight and still" in imu.left_out["left_hip"]


def _squats_from_midway(folder, dialect, seed=0):
    """Four of them, from half way down to half way up, which is the same upside down."""
    rng = np.random.default_rng(seed)
    truth = exercise_deg(False, 20, rng, variety=0.5)
    passes = np.flatnonzero(np.diff(truth["left_knee"] > 50))
    rows = np.arange(passes[2], passes[10])
    body = segments_of(truth, rng)
    paths = write_sensors({name: body[name][rows] for name in LEFT_LEG}, folder, dialect, rng)
    return paths, {name: each[rows] for name, each in truth.items()}


@pytest.mark.parametrize("dialect", ["dot_quaternion", "dot_raw_no_magnetometer", "mtw_matrix"])
@pytest.mark.parametrize("seed", range(3))
def test_the_accelerations_tell_a_squat_from_its_mirror_image(tmp_path, dialect, seed):
    paths, truth = _squats_from_midway(tmp_path, dialect, seed)
    imu = angles_of(paths)
    assert error_deg(imu, truth) < 5
    assert "from the accelerations" in imu.notes["left_knee"]


def test_a_sign_that_the_sensors_cannot_tell_comes_from_the_video_or_not_at_all(tmp_path):
    paths, truth = _squats_from_midway(tmp_path, "dot_euler")
    report, rng, frames_s = ImuReport(paths, {}), np.random.default_rng(0), np.arange(0, 9, 1 / 30)
    result = report.beside(filmed(truth, frames_s, 2, rng))
    assert result["errors"]["left_knee"]["mae_deg"] < 5
    assert "taken from the video" in result["notes"]["left_knee"]
    for without_match in report.alone, lambda: report.beside(filmed(exercise_deg(True, 9, rng), frames_s, 2, rng)):
        with pytest.raises(AnalysisError, match="to tell bending from straightening"):
            without_match()


def test_two_sensors_that_form_no_hinge_give_no_knee(tmp_path):
    rng = np.random.default_rng(0)
    body = segments_of(exercise_deg(False, 10, rng), rng)
    slips = Rotation.from_euler("xz", np.sin(np.arange(-150, 850).clip(0)[:, None] / [17, 23]))
    body["left_shank"] = replace(body["left_shank"], rotations=body["left_shank"].rotations * slips)
    with pytest.raises(AnalysisError, match="do not move as a hinge"):
        angles_of(write_sensors({name: body[name] for name in LEFT_LEG}, tmp_path, "dot_quaternion", rng))


def test_without_magnetometers_the_hip_is_left_out(tmp_path):
    imu = angles_of(recorded(tmp_path, "dot_raw_no_magnetometer", (*LEFT_LEG, "pelvis"))[0])
    assert list(imu.angles_deg) == ["left_knee"]
    assert "magnetometers" in imu.left_out["left_hip"]


def test_a_twisting_forearm_is_measured_from_the_still_pose(tmp_path):
    rng = np.random.default_rng(0)
    truth = exercise_deg(False, 10, rng)
    truth["left_elbow"] -= 10
    arm = {name: each for name, each in segments_of(truth, rng).items() if "arm" in name and "left" in name}
    twist = Rotation.from_euler("z", 1.3 * np.sin(np.arange(-150, 850).clip(0) / 23)[:, None])
    arm["left_forearm"] = replace(arm["left_forearm"], rotations=arm["left_forearm"].rotations * twist)
    imu = angles_of(write_sensors(arm, tmp_path, "dot_quaternion", rng))
    assert np.std(imu.angles_deg["left_elbow"] - truth["left_elbow"]) < 3
    assert "did not move as a hinge" in imu.notes["left_elbow"]


def test_names_without_a_side_are_taken_as_right_and_the_note_says_so(tmp_path):
    recording = named(recorded(tmp_path)[0], "femur.csv", "tibia.csv")
    assert "the right is assumed" in imu_angles(recording).notes["right_knee"]
    notes = imu_angles(recording, {"femur": "left_thigh", "tibia": "left_shank"}).notes
    assert list(notes) == ["left_knee"]
    assert "assumed" not in notes["left_knee"]


def test_a_given_segment_wins_over_another_sensors_guess(tmp_path):
    paths, truth = recorded(tmp_path, segments=(*LEFT_LEG, "torso"))
    recording = named(paths, "a.csv", "left_shank.csv", "left_thigh.csv")
    assert error_deg(imu_angles(recording, {"a": "left_thigh"}), truth) < 2


@pytest.mark.parametrize(
    ("names", "assignment", "missing"),
    [
        (["left_thigh.csv", "left_shank.csv"], {"left_thigh": None}, "left knee needs a sensor on the left thigh"),
        (["a.csv", "a.csv"], {}, r'No body segment is assigned to "a", "a \(2\)"'),
        (["l_thigh.csv", "LFemur.csv"], {}, "Both .* are on the left thigh"),
        (["a.csv", "b.csv"], {"c": "torso"}, 'no worn sensor "c". There are: a, b'),
        (["a.csv", "b.csv"], {"a": "head"}, 'no segment "head"'),
    ],
)
def test_too_little_for_an_angle_is_refused_with_what_is_missing(tmp_path, names, assignment, missing):
    with pytest.raises(AnalysisError, match=missing):
        imu_angles(named(recorded(tmp_path)[0], *names), assignment)
