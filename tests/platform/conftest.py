import pytest

from edgewise.config.celery import app
from tests.support.club import Club, client_for
from tests.support.footage import write_clip
from tests.support.production import production_services


@pytest.fixture(autouse=True)
def scratch_media_and_layer(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    settings.CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}


@pytest.fixture(autouse=True)
def woken(monkeypatch):
    """The ids of the jobs for which this process sent a message to the broker."""
    ids = []
    monkeypatch.setattr(app, "send_task", lambda name, args, **options: ids.extend(args))
    return ids


@pytest.fixture
def club(db):
    return Club()


@pytest.fixture
def coach(club):
    return client_for(club.coach)


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("clips") / "empty_rink.mp4")


@pytest.fixture(scope="session")
def old_codec_clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("clips") / "camcorder.mp4", "mpeg4")


@pytest.fixture(scope="module", params=["embedded", "production"])
def mode(request):
    """The environment variables of each mode."""
    if request.param == "embedded":
        yield {}
    else:
        with production_services() as variables:
            yield variables
