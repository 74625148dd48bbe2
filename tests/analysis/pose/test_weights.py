import hashlib
import os
import zipfile

import pytest

from edgewise_analysis.errors import ModelsMissingError
from edgewise_analysis.pose.weights import DETECTOR, LANDMARKS, WeightFile, ensure_weights

NETWORK = WeightFile("mediapipe/modules/network.tflite", hashlib.sha256(b"network").hexdigest())


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A folder that is all that pip can reach."""
    folder = tmp_path / "index"
    folder.mkdir()
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    return folder


def publish(index, content):
    with zipfile.ZipFile(index / "mediapipe-0.10.21-py3-none-any.whl", "w") as wheel:
        wheel.writestr(NETWORK.member, content)
        wheel.writestr(
            "mediapipe-0.10.21.dist-info/METADATA", "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21\n"
        )
        wheel.writestr("mediapipe-0.10.21.dist-info/WHEEL", "Wheel-Version: 1.0\n")


def test_a_damaged_file_is_fetched_again_and_nothing_else_is_left(index, tmp_path):
    publish(index, b"network")
    folder = tmp_path / "models"
    folder.mkdir()
    NETWORK.path(folder).write_bytes(b"net")
    ensure_weights(folder, (NETWORK,))
    assert [(path.name, path.read_bytes()) for path in folder.iterdir()] == [("network.tflite", b"network")]


def test_a_file_with_the_wrong_checksum_is_not_kept(index, tmp_path):
    publish(index, b"something else")
    with pytest.raises(ModelsMissingError):
        ensure_weights(tmp_path / "models", (NETWORK,))
    assert not list((tmp_path / "models").iterdir())


def test_offline_the_message_says_which_files_go_where(index, tmp_path):
    with pytest.raises(ModelsMissingError) as refusal:
        ensure_weights(tmp_path / "models")
    for file in (DETECTOR, LANDMARKS):
        assert f"{file.member} to {file.path(tmp_path / 'models')}" in str(refusal.value)
