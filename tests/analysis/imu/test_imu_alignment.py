import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgewise_analysis.imu.alignment import align
from edgewise_analysis.imu.comparison import Alignment, compare, judged, paired
from edgewise_analysis.imu.curves import ImuAngles
from edgewise_analysis.imu.exercise import exercise_deg, filmed
from edgewise_analysis.imu.report import ImuReport
from tests.support.imu import recorded

KNEES = ("left_knee", "right_knee")


def knees(walks, duration_s, seed=0, variety=1):
    angles = exercise_deg(walks, duration_s, np.random.default_rng(seed), variety)
    return {name: angles[name] for name in KNEES}


def sensed(angles, start_s=0, end_s=10**6):
    angles = {name: each[round(start_s * 100) : round(end_s * 100)] for name, each in angles.items()}
    return ImuAngles(np.arange(len(angles["left_knee"])) / 100, angles, {})


def video(angles, start_s, end_s, error_deg=4, drift=0.0):
    frames_s = np.arange(0, end_s - start_s, 1 / 30)
    body = filmed(angles, start_s + frames_s * (1 + drift), error_deg, np.random.default_rng(1))
    return replace(body, times_s=frames_s)


@settings(max_examples=15)
@given(st.integers(0, 1000), st.booleans(), st.floats(0, 25))
def test_a_clip_is_found_in_a_longer_recording_to_a_part_of_a_frame(seed, walks, start_s):
    angles = knees(walks, 40, seed)
    alignment = align(sensed(angles), video(angles, start_s, start_s + 12))
    assert alignment.verdict == "matched"
    assert alignment.offset_s == pytest.approx(start_s, abs=0.025)


@pytest.mark.parametrize(("start_s", "end_s"), [(10, 22), (15, 50)])
def test_the_sensors_may_start_after_the_video(start_s, end_s):
    angles = knees(False, 50)
    alignment = align(sensed(angles, start_s, end_s), video(angles, 0, 30))
    assert (alignment.verdict, alignment.offset_s) == ("matched", pytest.approx(-start_s, abs=0.02))


def test_slow_motion_and_gaps_in_the_video_do_no_harm():
    angles = knees(False, 30)
    body = video(angles, 7, 22)
    body.angles_deg[100:160] = np.nan
    body.angles_deg[300:330], body.inferred_angles[300:330] = 150, True
    body = replace(body, times_s=body.times_s * 4, slow_factor=4.0)
    alignment = align(sensed(angles), body)
    assert alignment.offset_s == pytest.approx(7, abs=0.02)
    assert alignment.playback_s(np.array([9.0]), 4) == pytest.approx(8, abs=0.1)
    assert compare(sensed(angles), body, alignment)["left_knee"]["frames"] == 450 - 90


@pytest.mark.parametrize("drift", [-1e-3, 2e-4])
def test_a_long_walk_gets_the_right_stride_and_the_clocks_drift(drift):
    angles = knees(True, 400, variety=0.3)
    alignment = align(sensed(angles), video(angles, 20, 380, drift=drift))
    assert (alignment.verdict, alignment.offset_s) == ("matched", pytest.approx(20, abs=0.01))
    assert alignment.drift == pytest.approx(drift, abs=2e-5)


def test_strides_that_are_all_alike_are_ambiguous_until_the_user_sets_the_offset():
    angles = knees(True, 60, variety=0)
    imu, body = sensed(angles), video(angles, 20, 30)
    alignment = align(imu, body)
    assert (alignment.verdict, compare(imu, body, alignment)) == ("ambiguous", {})
    assert [judged(imu, body, offset_s, 0).verdict for offset_s in (20, 20.5, 100)] == [
        "matched",
        "mismatch",
        "too_short",
    ]


@pytest.mark.parametrize("other", [knees(True, 20), *(knees(False, 20, seed) for seed in range(1, 6))])
def test_another_recording_gives_no_error_figure(other):
    imu, body = sensed(other), video(knees(False, 20), 0, 20)
    alignment = align(imu, body)
    assert alignment.verdict != "matched"
    assert compare(imu, body, alignment) == {}


def test_swapped_legs_are_noticed():
    angles = knees(True, 20)
    alignment = align(sensed(dict(zip(KNEES[::-1], angles.values(), strict=True))), video(angles, 2, 18))
    assert alignment.verdict == "mismatch"
    assert "left and right swapped" in alignment.message


def test_a_short_video_or_still_sensors_are_too_little():
    angles = knees(False, 20)
    still = sensed({name: np.zeros(2000) for name in KNEES})
    assert align(sensed(angles), video(angles, 5, 6.2)).verdict == "too_short"
    assert align(still, video(angles, 0, 20)).verdict == "too_short"


def test_a_bias_stays_in_the_figures_unless_its_removal_is_asked_for():
    angles = knees(False, 10)
    imu, body = sensed(angles), video({name: each + 7 for name, each in angles.items()}, 0, 9, error_deg=0)
    body.angles_deg[::2] += 2
    alignment = Alignment("matched", "", 1, 0)
    kept, removed = (compare(imu, body, alignment, remove_offset=each)["left_knee"] for each in (False, True))
    assert kept == pytest.approx(
        {"frames": 270, "correlation": 1, "mae_deg": 8, "rmse_deg": 65**0.5, "bias_deg": 8}
        | {"lower_limit_deg": 6.04, "upper_limit_deg": 9.96, "offset_removed_deg": None},
        abs=0.01,
    )
    assert (removed["mae_deg"], removed["bias_deg"], removed["offset_removed_deg"]) == (1, 0, 8)
    assert np.subtract(*paired(imu, body, alignment, "left_knee"))[:2] == pytest.approx([9, 7])


def test_the_report_goes_from_files_to_json(tmp_path):
    paths, truth = recorded(tmp_path, duration_s=14)
    body = video(truth, 1, 13)
    report = json.loads(json.dumps(ImuReport(paths, {}).beside(body), allow_nan=False))
    assert report["alignment"].keys() == asdict(Alignment("matched", "")).keys()
    assert report["alignment"]["offset_s"] == pytest.approx(1, abs=0.02)
    assert 2 < report["errors"]["left_knee"]["mae_deg"] < 5
    assert len(report["angles_deg"]["left_knee"]) == len(body.times_s)
