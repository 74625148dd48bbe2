import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from edgewise.cli.main import main
from edgewise_analysis.body.angles import ANGLES

TWO_FRAMES_S = 2 / 30


def analyze(out, *arguments):
    return main(["analyze", *map(str, arguments), "--sport", "skating", "--out", str(out)])


def result_of(out, path, *options):
    assert analyze(out, path, *options) == 0
    return json.loads((out / f"{path.stem}.json").read_text())


def flight_s(result):
    (jump,) = result["jumps"]
    return np.array([jump["takeoff_s"], jump["landing_s"]])


@pytest.fixture(scope="module")
def original(single_axel, tmp_path_factory):
    return result_of(tmp_path_factory.mktemp("original"), single_axel)


def test_a_result_has_the_documented_format(original):
    assert original["format"] == 1
    assert len(original["times_s"]) == 107
    assert {name: len(values) for name, values in original["angles_deg"].items()} == dict.fromkeys(ANGLES, 107)
    assert flight_s(original) == pytest.approx([65 / 30, 80 / 30], abs=0.1)
    assert [segment["label"] for segment in original["segments"]] == ["entry", "jump", "landing"]
    assert set(original["versions"]) == {"edgewise", "pose", "lifting", "timeline"}


def test_the_same_clip_saved_otherwise_gives_the_same_jump(video_variants, original, tmp_path):
    found = {path.name: flight_s(result_of(tmp_path, path)) for path in (video_variants / "same").iterdir()}
    assert len(found) == 7
    assert found == dict.fromkeys(found, pytest.approx(flight_s(original), abs=TWO_FRAMES_S))


def test_a_trimmed_clip_has_the_jump_earlier(video_variants, original, tmp_path):
    trimmed = result_of(tmp_path, video_variants / "shifted/trimmed.mp4")
    assert flight_s(trimmed) == pytest.approx(flight_s(original) - 0.5, abs=TWO_FRAMES_S)


def test_slow_motion_has_the_jump_later_with_the_same_air_time(video_variants, original, tmp_path):
    slow = result_of(tmp_path, video_variants / "shifted/slow_motion.mp4")
    assert flight_s(slow) / 4 == pytest.approx(flight_s(original), abs=TWO_FRAMES_S)
    assert slow["jumps"][0]["air_time_s"] == pytest.approx(original["jumps"][0]["air_time_s"], abs=1 / 30)


def test_slow_motion_with_no_tag_has_no_air_time_until_the_rate_is_given(shared_data, tmp_path, capsys):
    clip = shared_data / "skating/typed/slowed_double_axel.mp4"
    untimed = result_of(tmp_path, clip)
    assert [jump["air_time_s"] for jump in untimed["jumps"]] == [None]
    assert untimed["angle_summary"]["left_knee"]["range_deg"] > 30
    assert set(untimed["angular_speeds_deg_s"]["left_knee"]) == {None}
    assert "--capture-fps" in capsys.readouterr().out
    (jump,) = result_of(tmp_path, clip, "--capture-fps", 31.25)["jumps"]
    assert 0.4 < jump["air_time_s"] < 0.7


def test_each_refused_file_is_named_with_its_cause_and_the_others_still_run(
    video_variants, single_axel, tmp_path, capsys
):
    causes = {
        "empty_rink": "Nobody",
        "sound_only": "sound",
        "cut_short": "cut short",
        "zero_bytes": "empty",
        "notes": "not a video",
    }
    paths = [video_variants / f"refuse/{name}.mp4" for name in causes]
    assert analyze(tmp_path, *paths, single_axel) == 1
    for line, path, cause in zip(capsys.readouterr().err.splitlines(), paths, causes.values(), strict=True):
        assert cause in line.removeprefix(f"{path}: ") != line
    assert [path.name for path in tmp_path.iterdir()] == ["single_axel.json"]


def test_one_result_never_overwrites_another(shared_data, tmp_path, capsys):
    clip = shared_data / "skating/rink/e07.mp4"
    assert analyze(tmp_path / "out", clip, shutil.copy(clip, tmp_path / "E07.mov")) == 1
    assert "would overwrite" in capsys.readouterr().err


@pytest.mark.parametrize("spot", ["0,1130,230", "0,0.883,0.32"])
def test_pointing_at_a_bystander_follows_them_instead(shared_data, tmp_path, spot):
    clip = shared_data / "skating/rink/e07.mp4"
    assert len(result_of(tmp_path, clip)["jumps"]) == 1
    assert result_of(tmp_path, clip, "--athlete", spot)["jumps"] == []


@pytest.mark.parametrize(
    ("spot", "cause"), [("0,200,650", "Nobody was found at"), ("9,5,5", "outside"), ("0,2000,5", "outside")]
)
def test_pointing_at_nobody_is_refused(shared_data, tmp_path, capsys, spot, cause):
    assert analyze(tmp_path, shared_data / "skating/rink/e07.mp4", "--athlete", spot) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    "option",
    [
        "--athlete=1,2",
        "--athlete=a,b,c",
        "--athlete=nan,1,1",
        "--athlete=-1,1,1",
        "--capture-fps=0",
        "--capture-fps=nan",
    ],
)
def test_a_bad_option_is_refused_by_name(tmp_path, capsys, option):
    with pytest.raises(SystemExit):
        analyze(tmp_path, "clip.mp4", option)
    assert f"argument {option.split('=')[0]}:" in capsys.readouterr().err


def test_the_command_starts_without_django_or_the_networks():
    code = "import sys, edgewise.cli.main; print({'django', 'celery', 'torch', 'openvino', 'av'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_folder_that_cannot_be_written_is_refused_first(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert analyze(tmp_path / "file", "clip.mp4") == 1
    assert "Cannot write into the folder" in capsys.readouterr().err


def test_a_result_never_replaces_its_own_video(tmp_path, capsys):
    (tmp_path / "clip.json").write_bytes(b"video")
    assert analyze(tmp_path, tmp_path / "clip.json") == 1
    assert "would overwrite the input" in capsys.readouterr().err
