import pytest

from edgewise.cli.main import main
from edgewise_analysis.skating.analyser import SkatingAnalyser
from edgewise_analysis.skating.learning.evaluate import unseen_skater_figures
from edgewise_analysis.skating.timeline import WEIGHTS


def test_a_short_training_learns_jumps_of_a_skater_it_never_saw(shared_data, tmp_path):
    weights = tmp_path / "timeline.safetensors"
    assert main(["train", "--data", str(shared_data), "--out", str(weights), "--steps", "100", "--leave-out", "C"]) == 0
    name, figure = next(unseen_skater_figures(shared_data, weights))
    assert name.startswith("Unseen skater C")
    assert float(figure.split()[0]) > 0.6
    assert SkatingAnalyser(weights).versions != SkatingAnalyser(WEIGHTS).versions


def test_no_figure_comes_from_skaters_that_trained_the_weights(shared_data):
    assert list(unseen_skater_figures(shared_data, WEIGHTS)) == []


@pytest.mark.parametrize("command", [["train", "--out", "unused.safetensors"], ["evaluate"]])
def test_a_missing_data_set_is_named(tmp_path, capsys, command):
    assert main([*command, "--data", str(tmp_path)]) == 1
    assert f"{tmp_path}/skating/" in capsys.readouterr().err
