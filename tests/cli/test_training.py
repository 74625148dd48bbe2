import re

import pytest

from edgewise.cli.main import main
from edgewise_analysis.lifting.evaluation import unseen as unseen_people
from edgewise_analysis.skating.evaluation import unseen


def test_a_short_training_learns_jumps_of_a_skater_it_never_saw(shared_data, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(unseen, "OTHER_RATES", [15])
    folders = ["--data", str(shared_data), "--work", str(tmp_path / "work")]
    assert main(["train", *folders, "--out", str(tmp_path), "--length", "0.025", "--leave-out", "C"]) == 0
    assert main(["evaluate", *folders, "--weights", str(tmp_path), "--part", "unseen"]) == 0
    printed = capsys.readouterr().out
    assert "Skater C at 15 fps" in printed
    # Of the 264 jumps in that skater's videos.
    assert int(re.search(r"Direction right +(\d+)", printed)[1]) > 150


def test_a_short_training_lifts_unseen_people_better_than_the_picture_shows(shared_data, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(unseen_people, "VIEWS", 12)
    folders = ["--data", str(shared_data), "--work", str(tmp_path / "work")]
    assert main(["train", *folders, "--out", str(tmp_path), "--model", "lifting", "--length", "0.012"]) == 0
    assert main(["evaluate", *folders, "--weights", str(tmp_path), "--part", "lifting"]) == 0
    lifted, flat = re.search(r"rink camera +([\d.]+).*\n.*2D angles +([\d.]+)", capsys.readouterr().out).groups()
    assert float(lifted) < float(flat)


@pytest.mark.parametrize(
    "command", [["train", "--out", "unused"], ["evaluate"], ["train", "--out", "unused", "--model", "lifting"]]
)
def test_a_missing_data_set_is_named(tmp_path, capsys, command):
    assert main([*command, "--data", str(tmp_path), "--work", str(tmp_path)]) == 1
    assert re.search(rf"{tmp_path}/(skating|mocap)/", capsys.readouterr().err)


def test_a_folder_with_no_weights_is_named(tmp_path, capsys):
    assert main(["evaluate", "--weights", str(tmp_path)]) == 1
    assert f"{tmp_path} holds no" in capsys.readouterr().err
