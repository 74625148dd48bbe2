import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from edgewise_analysis.body.angles import ANGLES, joint_angles_deg
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.body.skeleton import Joint
from edgewise_analysis.exports import EXPORTS
from tests.analysis.pose_files.samples import angles_of, lunge, read_pose_file

FRAMES = 1200  # more than one chunk


@pytest.fixture(scope="module")
def body():
    """Slowed four times. Frame 5 is lost, the right toe is never known, and the left knee is inferred in frame 2."""
    points_m = lunge(FRAMES)
    points_m[5] = points_m[:, Joint.RIGHT_TOE] = np.nan
    angles_deg = joint_angles_deg(points_m)
    inferred = np.zeros(angles_deg.shape, bool)
    inferred[2, ANGLES.index("left_knee")] = True
    times_s = np.arange(FRAMES) / 30
    return Body(times_s, points_m, np.isnan(points_m[..., 0]), angles_deg, inferred, angles_deg, 3 * angles_deg, 4.0)


def text(kind, body):
    return "".join(EXPORTS[kind](body))


def read_back(folder, body):
    (folder / "body.trc").write_text(text("trc", body))
    return read_pose_file(folder / "body.trc")


def test_the_csv_has_both_times_and_each_angle_with_its_speed_and_mark(body):
    rows = list(csv.DictReader(io.StringIO(text("csv", body))))
    knee = [float(rows[2][f"left_knee_{kind}"]) for kind in ("deg", "speed_deg_s", "inferred")]
    assert knee == pytest.approx([body.angles_deg[2, 0], body.speeds_deg_s[2, 0], 1], abs=0.05)
    assert len(rows) == FRAMES and (float(rows[30]["time_s"]), float(rows[30]["playback_s"])) == (0.25, 1)
    assert rows[1]["left_knee_inferred"] == "0" and set(list(rows[5].values())[2:]) == {""}


def test_the_trc_is_read_back_to_the_same_angles_in_real_time(tmp_path, body):
    track = read_back(tmp_path, body)
    np.testing.assert_allclose(angles_of(track), body.angles_deg, atol=0.02)
    np.testing.assert_allclose(track.times_s, body.times_s / 4, atol=1e-6)


def test_the_trc_is_right_handed_with_y_up_and_laid_out_for_opensim(body):
    _, keys, values, names, axes, gap, *rows = (line.split("\t") for line in text("trc", body).splitlines())
    header = dict(zip(keys, values, strict=True))
    assert [header[key] for key in ("DataRate", "NumFrames", "NumMarkers", "Units")] == ["120", "1200", "17", "m"]
    assert axes[-1] == "Z17" and gap == [""] and all(len(row) == 53 and all(row) for row in rows)
    x, y, z = body.points_m[0, Joint.LEFT_KNEE]
    assert list(map(float, rows[0][names.index("LKnee") :][:3])) == pytest.approx([x, z, -y], abs=1e-5)


def test_uneven_frames_become_an_even_rate_and_a_long_drop_a_gap(tmp_path, body):
    kept = np.delete(np.arange(FRAMES), [100, *range(200, 210)])
    track = read_back(tmp_path, replace(body, times_s=body.times_s[kept], points_m=body.points_m[kept]))
    assert np.flatnonzero(~track.found).tolist() == [5, *range(200, 210)] and len(track.times_s) == FRAMES
    np.testing.assert_allclose(angles_of(track)[100], body.angles_deg[100], atol=0.02)


def test_the_mot_has_rajagopals_coordinates_for_the_known_angles(body):
    header, table = text("mot", body).split("endheader\n")
    values = np.genfromtxt(io.StringIO(table), names=True)
    assert {"version=2", "nRows=1200", "nColumns=11", "inDegrees=yes"} <= set(header.split())
    assert "ankle_angle_r" not in values.dtype.names and values["time"][120] == 1
    np.testing.assert_allclose(values["knee_angle_l"], body.angle("left_knee"), atol=0.01)
    np.testing.assert_allclose(values["arm_flex_r"], body.angle("right_shoulder"), atol=0.01)
    np.testing.assert_allclose(values["pelvis_tilt"], -body.angle("trunk_lean"), atol=0.01)
