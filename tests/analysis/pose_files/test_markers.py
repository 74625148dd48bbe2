import gzip
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgewise_analysis.body.angles import ANGLES, joint_angles_deg
from edgewise_analysis.body.skeleton import HIPS, MAIN_JOINTS, Joint, body_length, middle
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.pose.track import Depth
from tests.analysis.pose_files.samples import angles_of, lunge, named, pictured, read_pose_file, trc, write_c3d, z_up

BODY = lunge()
TRUTH = joint_angles_deg(BODY)
Y_UP = BODY[..., [1, 2, 0]]
TEXT = trc(named(Y_UP))


def read(folder, text):
    (folder / "lunge.trc").write_bytes(text.encode())
    return read_pose_file(folder / "lunge.trc")


def skin_markers():
    """Plug-in Gait's, on a level pelvis 0.3 m wide."""
    hips, markers = middle(BODY, HIPS), {}
    for letter, side, outwards in ("L", "left", 1), ("R", "right", -1):
        markers[f"{letter}ASI"] = hips + np.array([0.057, 0.15 * outwards, 0.09])
        markers[f"{letter}PSI"] = hips + np.array([-0.12, 0.04 * outwards, 0.09])
        parts = {"KNE": "knee", "ANK": "ankle", "HEE": "heel", "TOE": "toe", "SHO": "shoulder", "ELB": "elbow"}
        for name, part in (parts | {"WRA": "wrist", "WRB": "wrist", "Thigh": "ear"}).items():
            beside_m = {"KNE": 0.07, "ANK": 0.055}.get(name, 0) * outwards
            markers[letter + name] = named(BODY)[f"{side}_{part}"] + (0, beside_m, 0)
    return markers


def test_a_trc_gives_a_body_in_metres_and_its_picture(tmp_path):
    track = read(tmp_path, TEXT)
    np.testing.assert_allclose(angles_of(track), TRUTH, atol=0.02)
    np.testing.assert_allclose(z_up(track)[..., 2], BODY[..., 2], atol=1e-4)
    np.testing.assert_allclose(track.times_s, np.arange(30) / 60)
    assert (track.depth, track.estimator) == (Depth.MEASURED, "trc") and track.seen().all()
    assert np.corrcoef(track.points_px[..., 1].ravel(), track.world_m[..., 1].ravel())[0, 1] == pytest.approx(1)


def test_rows_cut_from_a_trc_are_lost_frames(tmp_path):
    lines = TEXT.replace("\t30\t", "\t20\t", 1).splitlines(keepends=True)
    track = read(tmp_path, "".join(lines[:16] + lines[26:]))
    np.testing.assert_allclose(track.times_s, np.arange(30) / 60)
    assert np.flatnonzero(~track.found).tolist() == [*range(10, 20)]


def test_a_trcs_times_may_be_milliseconds(tmp_path):
    text = re.sub(r"(?m)^(\d+\t)0\.(\d{3})\t", r"\1\2\t", TEXT)
    assert "\n30\t483\t" in text
    np.testing.assert_allclose(read(tmp_path, text).times_s, np.arange(30) / 60)


@given(
    axes=st.permutations(range(3)),
    signs=st.tuples(*[st.sampled_from([1, -1])] * 3),
    unit=st.sampled_from([("m", 1), ("mm", 1000), ("cm", 100), ("m", 1000)]),
    shift_m=st.sampled_from([0, -2, 5]),
)
def test_axes_handedness_origin_and_units_change_nothing(tmp_path_factory, axes, signs, unit, shift_m):
    points = (BODY[..., axes] * signs + shift_m) * unit[1]
    track = read(tmp_path_factory.getbasetemp(), trc(named(points), units=unit[0]))
    np.testing.assert_allclose(angles_of(track), TRUTH, atol=0.05)
    np.testing.assert_allclose(body_length(track.world_m), body_length(BODY), atol=1e-3)
    np.testing.assert_allclose(z_up(track)[..., 2], BODY[..., 2], atol=1e-3)


def test_someone_who_lies_on_the_ground_is_not_stood_up(tmp_path):
    lying = np.stack([BODY[:5, :, 2] - 0.9, 0.35 - BODY[:5, :, 0], -BODY[:5, :, 1]], axis=-1)
    lying[..., 1] -= lying[..., 1].min()
    lean_deg = angles_of(read(tmp_path, trc(named(lying))))[:, -1]
    np.testing.assert_allclose(lean_deg, TRUTH[:5, -1] + 90, atol=0.1)


def test_a_long_way_is_seen_from_its_side(tmp_path):
    track = read(tmp_path, trc(named(Y_UP - np.linspace(0, 12, 30)[:, None, None] * (0.6, 0, 0.8))))
    right_m, _, away_m = np.diff(middle(track.world_m, HIPS)[[0, -1]], axis=0)[0]
    assert (right_m, away_m) == pytest.approx((12, 0), abs=0.01) and track.in_picture().all()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\t", ";").replace(".", ","),
        lambda text: text.replace("\t", ","),
        lambda text: text.replace("\t", "  "),
        lambda text: "Lunge, second take\n\n" + text.upper().replace("\n", "\t\t\n\n"),
    ],
)
def test_a_trc_as_spreadsheets_save_it_gives_the_same_angles(tmp_path, saved):
    np.testing.assert_allclose(angles_of(read(tmp_path, saved(TEXT))), TRUTH, atol=0.02)


def test_empty_cells_and_zeros_are_unknown(tmp_path):
    points = Y_UP.copy()
    points[3, Joint.RIGHT_TOE], points[4, Joint.LEFT_KNEE], points[5, Joint.LEFT_HIP] = np.nan, 0, np.nan
    track = read(tmp_path, trc(named(points)))
    assert (track.visibility == 0).sum(axis=1)[2:7].tolist() == [0, 1, 1, len(Joint), 0]
    assert (np.isnan(track.world_m[..., 0]) == (track.visibility == 0)).all() and not track.found[5]


def test_the_time_column_wins_over_a_wrong_rate(tmp_path):
    assert read(tmp_path, TEXT.replace("60\t60\t", "100\t100\t")).times_s[-1] == pytest.approx(0.483)


def test_a_flat_trc_in_pixels_is_a_2d_file(tmp_path):
    points_px = pictured(BODY)
    track = read(tmp_path, trc(named(np.dstack([points_px, np.zeros(points_px.shape[:2])]))))
    assert track.depth == Depth.NONE and track.seen().all()
    assert (track.points_px[:, Joint.NOSE, 1] < track.points_px[:, Joint.LEFT_ANKLE, 1]).all()


@pytest.mark.parametrize("flip", [1, -1])
def test_skin_markers_give_the_joints_beneath(tmp_path, flip):
    markers = {f"Athlete One:{name}": points * (1000, flip * 1000, 1000) for name, points in skin_markers().items()}
    markers["Athlete One:LANK"][7] = np.nan
    markers |= {"Coach:LKNE": BODY[:, 0], "*31": BODY[:, 1]}
    track = read_pose_file(write_c3d(tmp_path / "lunge.C3D", markers))
    expected = TRUTH.copy()
    expected[7, [ANGLES.index("left_knee"), ANGLES.index("left_ankle")]] = np.nan
    np.testing.assert_allclose(angles_of(track), expected, atol=1)
    assert track.frame_s == pytest.approx(0.01)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,knee\n0,1\n", "no TRC file"),
        (TEXT[: len(TEXT) // 2], "cut short"),
        ("".join(TEXT.splitlines(keepends=True)[:12]), "cut short"),
        (TEXT.replace("\t0.050\t", "\t0.0x0\t"), "Line 10"),
        (trc({f"M{index}": Y_UP[:, index] for index in range(9)}), "M0, M1"),
        (TEXT.replace("left_hip", "other"), "both hips"),
        (trc({name: named(BODY)[name] for name in ("left_hip", "right_hip")}), "too little"),
    ],
    ids=lambda each: each[:12],
)
def test_a_refusal_names_the_cause(tmp_path, text, cause):
    with pytest.raises(AnalysisError, match=cause):
        read(tmp_path, text)


@given(share=st.floats(0, 0.9))
def test_a_c3d_cut_anywhere_is_refused(tmp_path_factory, share):
    path = write_c3d(tmp_path_factory.getbasetemp() / "cut.c3d", named(BODY * 1000))
    data = path.read_bytes()
    path.write_bytes(data[: int(share * len(data))])
    with pytest.raises(AnalysisError, match=r"cut short|damaged"):
        read_pose_file(path)


def test_real_skin_markers_give_the_laboratorys_own_joints(tmp_path, shared_data):
    original = json.loads(gzip.decompress(next((shared_data / "skating/fs_jump3d").glob("*.json.gz")).read_bytes()))
    markers = {each["Name"]: np.full((300, 3), np.nan) for each in original["Markers"]}
    for each in original["Markers"]:
        for part in each["Parts"]:
            markers[each["Name"]][part["Range"]["Start"] - 1 : part["Range"]["End"]] = np.array(part["Values"])[:, :3]
    full = read_pose_file(write_c3d(tmp_path / "all.c3d", markers, 60))
    assert full.seen()[20:, MAIN_JOINTS].all()
    outer = {
        name: markers[name] for side in "LR" for name in (side + part for part in ("ASI", "PSI", "KNL", "ANL", "SHO"))
    }
    errors_deg = np.abs(angles_of(read(tmp_path, trc(outer, units="mm"))) - angles_of(full))
    assert errors_deg[:, :2].mean() < 4
