import pytest
from django.test import Client

from tests.platform.conftest import club, scratch_media_and_layer, woken  # noqa: F401


@pytest.fixture
def signed_in():
    def client_of(member):
        client = Client(raise_request_exception=False)
        client.force_login(member.user)
        return client

    return client_of


@pytest.fixture
def coach(signed_in, club):  # noqa: F811
    return signed_in(club.coach)


@pytest.fixture
def admin(signed_in, club):  # noqa: F811
    return signed_in(club.admin)
