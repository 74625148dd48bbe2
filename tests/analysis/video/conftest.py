from types import SimpleNamespace

import pytest

from edgewise_analysis.video import probe
from tests.analysis.video.kinds import KINDS


@pytest.fixture(scope="session", params=KINDS)
def kind(request, tmp_path_factory):
    """Each way of storing the scene, without an extension, as uploads are."""
    write, times_s, transcoded = KINDS[request.param]
    video = probe(write(tmp_path_factory.mktemp("kind") / "upload"))
    return SimpleNamespace(name=request.param, video=video, times_s=times_s, transcoded=transcoded)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "upload"
