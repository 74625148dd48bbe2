import json

import numpy as np
import pytest

from edgewise.cli.main import main
from edgewise_analysis.arrays import interpolate
from edgewise_analysis.body.angles import ANGLES, joint_angles_deg
from edgewise_analysis.lifting.evaluation.markers import marker_points
from tests.analysis.pose_files.samples import write_json

KNEES, ELBOWS = ["left_knee", "right_knee"], ["left_elbow", "right_elbow"]
LEEWAY_DEG = 0.3  # processors round differently


def analyze(out, *arguments):
    return main(["analyze", "--sport", "general", "--out", str(out), *map(str, arguments)])


def result_of(out, path, *options):
    assert analyze(out, path, *options) == 0
    return json.loads((out / f"{path.stem}.json").read_text())


def curves(result, names):
    return np.array([result["angles_deg"][name] for name in names], float).T


def markers_deg(video, names):
    times_s, points_m = marker_points(video.with_name(f"{video.stem}_markers.npz"))
    return times_s, joint_angles_deg(points_m)[:, [ANGLES.index(name) for name in names]]


def errors_deg(result, video, names):
    true_deg = interpolate(np.array(result["times_s"]), *markers_deg(video, names))
    return np.abs(curves(result, names) - true_deg).mean(axis=0)


@pytest.fixture(scope="module")
def squat(shared_data, tmp_path_factory):
    """The video, and its result beside a table of the markers' knees that begins 1.5 s into it."""
    folder, video = tmp_path_factory.mktemp("squat"), shared_data / "angles/squat.mp4"
    times_s, knees_deg = (each[150:] for each in markers_deg(video, KNEES))
    header = "time,Knee Flexion LT (deg),Knee Flexion RT (deg)"
    np.savetxt(folder / "suit.csv", np.column_stack([times_s, knees_deg]), delimiter=",", header=header, comments="")
    return video, result_of(folder, video, "--imu", folder / "suit.csv")


def test_a_squat_agrees_with_its_markers(squat):
    video, result = squat
    assert errors_deg(result, video, KNEES).max() < 4 + LEEWAY_DEG
    assert errors_deg(result, video, ELBOWS).max() < 10
    assert result["jumps"] == result["segments"] == []


def test_a_walk_agrees_with_its_markers_and_the_far_arm_is_partly_inferred(shared_data, tmp_path):
    video = shared_data / "angles/walk.mp4"
    result = result_of(tmp_path, video)
    assert errors_deg(result, video, KNEES).max() < 5.5 + LEEWAY_DEG
    assert errors_deg(result, video, ELBOWS).max() < 10
    assert [bool(result["angles_inferred"][name]) for name in ELBOWS] == [False, True]


def test_two_cameras_give_like_knees(shared_data, tmp_path):
    first, second = (curves(result_of(tmp_path, shared_data / f"multiview/cam0{n}.mp4"), KNEES) for n in (1, 2))
    left_deg, right_deg = np.abs(first - second).mean(axis=0)
    assert left_deg < 6
    assert right_deg < 8.5  # it bends straight along the first camera's line of sight


def test_an_imu_recording_is_aligned_and_compared(squat):
    video, result = squat
    assert result["imu"]["alignment"]["offset_s"] == pytest.approx(-1.5, abs=0.035)
    assert [result["imu"]["errors"][name]["mae_deg"] for name in KNEES] == pytest.approx(
        errors_deg(result, video, KNEES), abs=0.7
    )


def test_a_recording_of_something_else_gives_no_error_figure(shared_data, tmp_path):
    sensors = (shared_data / "imu/mtw").iterdir()
    result = result_of(tmp_path, shared_data / "imu/neuron/arm_exercise.bvh", "--imu", *sensors)
    assert result["angle_summary"]["right_elbow"]["range_deg"] > 20
    assert result["imu"]["alignment"]["verdict"] != "matched"
    assert result["imu"]["errors"] == {}


def test_a_faulty_imu_file_stops_the_run_before_any_video(tmp_path, capsys):
    (tmp_path / "thigh.csv").write_text("nothing,here\n")
    assert analyze(tmp_path / "out", "clip.mp4", "--imu", tmp_path / "thigh.csv") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("thigh.csv")


def test_another_tools_keypoints_need_a_rate_and_then_show_the_skaters_jump(shared_data, tmp_path, capsys):
    with np.load(shared_data / "skating/rink/athlete_keypoints.npz") as clips:
        people = np.nan_to_num(clips["e07"])
    document = [{"image_id": f"{n}.jpg", "keypoints": each.ravel().tolist()} for n, each in enumerate(people)]
    path = write_json(tmp_path / "alphapose.json", document)
    assert analyze(tmp_path / "out", path) == 1
    assert "--capture-fps" in capsys.readouterr().err
    result = result_of(tmp_path / "out", path, "--capture-fps", 30, "--sport", "skating")
    assert len(result["jumps"]) == 1
    assert result["angle_summary"]["left_knee"]["range_deg"] > 30
    assert result["angle_summary"]["left_ankle"] is None
