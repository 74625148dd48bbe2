from dataclasses import replace

import numpy as np
import pytest

from edgewise_analysis.body.angles import ANGLES, MIRRORED_ANGLES, joint_angles_deg
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.body.motion import with_y_down
from edgewise_analysis.body.skeleton import LENGTHS_M, Joint, pairs
from edgewise_analysis.learning.puppet import Limb, Stance, posed
from edgewise_analysis.lifting import lifter
from edgewise_analysis.lifting.body import body_of
from edgewise_analysis.lifting.completion import completed
from edgewise_analysis.lifting.features import JOINTS
from edgewise_analysis.pose.track import Depth
from tests.analysis.lifting.filming import filmed_squat, lose, squatting, track_of

KNEE, ELBOW = ANGLES.index("left_knee"), ANGLES.index("left_elbow")


def knee_error_deg(body, true_deg):
    return np.abs(body.angles_deg - true_deg)[:, :2].mean()


def measured(points_m, times_s):
    return replace(track_of(points_m, times_s), world_m=with_y_down(points_m), depth=Depth.MEASURED)


@pytest.mark.parametrize(("fps", "slow_factor"), [(12, 1), (25, 1), (30, 1), (50, 1), (60, 1), (240, 1), (240, 8)])
def test_angles_and_their_real_speeds_are_right_at_any_rate(fps, slow_factor):
    track, true_deg = filmed_squat(fps, slow_factor=slow_factor)
    body = body_of(track, slow_factor)
    assert knee_error_deg(body, true_deg) < 6
    assert body.summary()["angle_summary"]["left_knee"]["peak_speed_deg_s"] == pytest.approx(45 * np.pi, rel=0.25)
    assert not body.inferred_angles.any()


@pytest.mark.parametrize("place_m", [(4, 0, 1.2), (0, 4, 1.2), (-3, -2, 0.6), (2, -3, 2.8)])
def test_the_camera_may_stand_anywhere(place_m):
    track, true_deg = filmed_squat(place_m=place_m)
    assert knee_error_deg(body_of(track, 1), true_deg) < 8


def test_frames_at_uneven_times_give_the_same_angles():
    track, true_deg = filmed_squat(60)
    kept = np.flatnonzero(np.random.default_rng(0).random(len(true_deg)) < 0.6)
    assert knee_error_deg(body_of(track.rows(kept), 1), true_deg[kept]) < 6


def test_a_mirror_image_exchanges_left_and_right():
    track, _ = filmed_squat()
    assert body_of(track.mirrored(), 1).angles_deg[:, MIRRORED_ANGLES] == pytest.approx(
        body_of(track, 1).angles_deg, abs=0.05, nan_ok=True
    )


def test_the_body_keeps_its_bones_and_stands_on_the_ground():
    points_m = body_of(filmed_squat()[0], 1).points_m
    thighs_m = np.linalg.norm(points_m[:, pairs("knee")] - points_m[:, pairs("hip")], axis=-1)
    assert thighs_m == pytest.approx(LENGTHS_M["thigh"], abs=0.002)
    assert np.nanmin(points_m[..., 2], axis=1) == pytest.approx(0, abs=0.005)


def test_a_briefly_hidden_limb_is_inferred_and_a_long_hidden_one_unknown():
    track, _ = filmed_squat()
    track.visibility[20:30, Joint.LEFT_WRIST] = track.visibility[60:150, Joint.LEFT_WRIST] = 0.1
    body = body_of(track, 1)
    assert body.curves()["angles_inferred"]["left_elbow"][0] == pytest.approx({"start_s": 2 / 3, "end_s": 1}, abs=1e-4)
    assert np.isfinite(body.angles_deg[:60, ELBOW]).all()
    assert np.isnan(body.angles_deg[85:125, ELBOW]).all()
    assert np.isnan(body.points_m[85:125, Joint.LEFT_WRIST]).all()
    assert not body.inferred_angles[:, KNEE].any()


def test_an_unsure_pose_is_inferred_and_a_garbled_one_unknown():
    track, _ = filmed_squat()
    track.confidence[20:25] = 0.4
    rng = np.random.default_rng(0)
    track.points_px[90:150] = track.points_px[90:150].mean(axis=1, keepdims=True) + rng.normal(0, 70, (60, 25, 2))
    track.world_m[90:150] = rng.normal(0, 0.3, (60, 25, 3))
    body = body_of(track, 1)
    assert np.flatnonzero(body.inferred_angles[:60, KNEE]).tolist() == [*range(20, 25)]
    assert np.isnan(body.angles_deg[100:140]).mean() > 0.9


def test_legs_outside_the_picture_have_no_angle():
    track, _ = filmed_squat()
    summary = body_of(replace(track, size_px=np.array([1280.0, 530.0])), 1).summary()
    assert summary["angle_summary"]["left_knee"] is summary["left_right"]["knee"] is None
    assert summary["angle_summary"]["left_elbow"]["seen_share"] == 1


def test_a_dropout_is_inferred_but_no_absence_and_no_cut():
    track, true_deg = filmed_squat(cuts_s=[4.02])
    for frames in (slice(20, 24), slice(60, 80), slice(119, 123)):
        lose(track, frames)
    body = body_of(track, 1)
    assert np.flatnonzero(body.inferred_angles[:, KNEE]).tolist() == [20, 21, 22, 23]
    assert body.angles_deg[20:24, KNEE] == pytest.approx(true_deg[20:24, KNEE], abs=10)
    assert np.flatnonzero(np.isnan(body.angles_deg[:, KNEE])).tolist() == [*range(60, 80), *range(119, 123)]


@pytest.mark.parametrize("found", [0, 1])
def test_no_movement_to_see_gives_no_angle(found):
    track, _ = filmed_squat()
    lose(track, slice(found, None))
    assert not any(body_of(track, 1).summary()["angle_summary"].values())


def test_a_long_shot_is_the_same_in_pieces(monkeypatch):
    track, _ = filmed_squat(duration_s=20)
    whole = body_of(track, 1)
    monkeypatch.setattr(lifter, "PIECE_STEPS", 160)
    assert body_of(track, 1).angles_deg == pytest.approx(whole.angles_deg, abs=0.05, nan_ok=True)


def test_a_file_of_2d_keypoints_without_feet_gives_knees_and_no_ankles():
    track, true_deg = filmed_squat()
    feet = pairs("heel", "toe")
    true_px = track.points_px[:, feet]
    track.points_px[:, feet], track.visibility[:, feet], track.world_m[:] = np.nan, 0, np.nan
    whole = completed(replace(track, depth=Depth.NONE))
    assert np.isfinite(whole.world_m[:, JOINTS]).all()
    assert np.abs(whole.points_px[:, feet] - true_px).mean() < 20
    body = body_of(whole, 1)
    assert knee_error_deg(body, true_deg) < 7
    assert np.isnan(body.angle("left_ankle")).all()


def test_a_files_lone_frame_is_lost_and_spoils_no_other():
    track, _ = filmed_squat(duration_s=10)
    for frames in (slice(60, 140), slice(141, 220)):
        lose(track, frames)
    whole = completed(replace(track, world_m=np.nan * track.world_m, depth=Depth.NONE))
    assert np.flatnonzero(~whole.found).tolist() == [*range(60, 220)]
    assert np.isfinite(whole.world_m[whole.found][:, JOINTS]).all()


def test_a_file_of_3d_points_gives_its_own_angles_and_bridges_short_gaps():
    times_s = np.arange(400) / 100
    points_m = squatting(times_s)
    track = measured(points_m, times_s)
    track.visibility[50:60, Joint.LEFT_KNEE] = track.visibility[200:260, Joint.LEFT_KNEE] = 0
    body = body_of(completed(track), 1)
    expected_deg = joint_angles_deg(points_m)[:, KNEE]
    expected_deg[200:260] = np.nan
    assert body.angles_deg[:, KNEE] == pytest.approx(expected_deg, abs=0.6, nan_ok=True)
    assert np.flatnonzero(body.inferred_angles[:, KNEE]).tolist() == [*range(50, 60)]
    assert body.summary()["angle_summary"]["left_knee"]["error_deg"] is None


def test_an_arm_that_circles_turns_at_an_even_speed():
    times_s, still = np.arange(300) / 100, Limb(0, 0, 0, 0)
    stances = [Stance(0, 0, 0, still, still, Limb(360 * time_s, 0, 0, 0), still).angles() for time_s in times_s]
    body = body_of(measured(posed(np.array(stances)), times_s), 1)
    assert body.speeds_deg_s[:, ANGLES.index("left_shoulder")] == pytest.approx(360, abs=2)


def test_the_summary_leaves_out_what_was_inferred_and_survives_storing(tmp_path):
    angles_deg = np.tile([[10.0], [50], [90], [30]], len(ANGLES))
    angles_deg[:, 1] = 10, 40, 60, np.nan
    inferred, nothing = angles_deg == 90, np.zeros((4, len(Joint), 3))
    Body(np.arange(4.0), nothing, nothing[..., 0] > 0, angles_deg, inferred, angles_deg / 10, -angles_deg, 1).save(
        tmp_path / "body"
    )
    summary = Body.load(tmp_path / "body").summary()
    assert summary["angle_summary"]["left_knee"] == {
        "min_deg": 10,
        "max_deg": 50,
        "range_deg": 40,
        "peak_speed_deg_s": 50,
        "error_deg": 3,
        "seen_share": 0.75,
    }
    assert summary["left_right"]["knee"] == {"mean_deg": 5, "max_deg": 10, "range_deg": 10}
