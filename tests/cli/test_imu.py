import json

import pytest

from edgewise.cli.main import main
from tests.support.imu import recorded


def test_two_phones_files_of_one_name_are_placed_by_folder_or_option(tmp_path, capsys):
    files = []
    for path, folder in zip(recorded(tmp_path)[0], ("Left thigh", "second"), strict=True):
        (tmp_path / folder).mkdir()
        files.append(str(path.rename(tmp_path / folder / "Orientation.csv")))
    out = tmp_path / "new/angles.json"
    assert main(["imu", *files, "--out", str(out)]) == 1
    assert "needs a sensor on the left shank" in capsys.readouterr().err
    assert main(["imu", *files, "--out", str(out), "--segment", "second/Orientation=left_shank"]) == 0
    result = json.loads(out.read_text())
    assert [sensor["segment"] for sensor in result["sensors"]] == ["left_thigh", "left_shank"]
    assert len(result["angles_deg"]["left_knee"]) == len(result["times_s"]) == 800
    assert "left knee: From" in capsys.readouterr().out


def test_a_missing_file_is_named(tmp_path, capsys):
    assert main(["imu", str(tmp_path / "gone.csv"), "--out", str(tmp_path / "out.json")]) == 1
    assert capsys.readouterr().err.startswith("gone.csv: It cannot be read")


def test_an_input_is_never_overwritten(tmp_path, capsys):
    files = [str(path) for path in recorded(tmp_path)[0]]
    assert main(["imu", *files, "--out", files[0]]) == 1
    assert "would overwrite" in capsys.readouterr().err


def test_an_unknown_segment_lists_the_known(capsys):
    with pytest.raises(SystemExit):
        main(["imu", "a.csv", "--out", "a.json", "--segment", "a=knee"])
    assert "left_thigh" in capsys.readouterr().err
