import json

import pytest
from asgiref.sync import async_to_sync, sync_to_async

from edgewise.accounts import services
from edgewise.analyses import jobs
from edgewise.analyses.consumers import NOT_FOUND
from edgewise.training.services import delete_video, move_video
from tests.support.sockets import cookie_of, is_accepted, signed_in, socket_to

pytestmark = pytest.mark.django_db(transaction=True)


@async_to_sync
async def messages(path, headers, *steps):
    """What the socket sends on connecting and after each step: each is (a change, how many messages follow)."""
    socket, received = socket_to(path, headers), []
    assert (await socket.connect(timeout=30))[0]
    for change, count in [(lambda: None, 1), *steps]:
        await sync_to_async(change)()
        for _ in range(count):
            output = await socket.receive_output(timeout=30)
            received.append(json.loads(output["text"]) if "text" in output else output["code"])
    await socket.disconnect(timeout=30)
    return received


def test_socket_sends_the_video_as_the_api_does_at_once_and_at_each_change(club, coach):
    video = club.upload()
    before = coach.get(f"/api/videos/{video.pk}/").json()
    first, second = messages(f"/ws/videos/{video.pk}/", cookie_of(coach), (lambda: jobs.cancel(video.job), 1))
    assert first == {"type": "video", "video": before}
    assert second["video"]["job"]["state"] == "cancelled"


def test_athlete_hears_nothing_of_a_teammate_in_the_same_session(club):
    own, other = club.upload(), club.upload(athlete=club.athlete_two)
    steps = (lambda: jobs.cancel(other.job), 0), (lambda: delete_video(other), 0), (lambda: jobs.cancel(own.job), 1)
    received = messages(f"/ws/sessions/{club.session.pk}/", signed_in(club.athlete), *steps)
    assert [message["video"]["id"] for message in received] == [str(own.pk)] * 2


def test_deleted_video_is_announced(club, coach):
    video = club.upload()
    deleted = {"type": "deleted", "id": str(video.pk)}
    assert (
        messages(f"/ws/sessions/{club.session.pk}/", cookie_of(coach), (lambda: delete_video(video), 1))[1] == deleted
    )


@pytest.mark.parametrize("how", ["removed", "demoted", "signed out", "token revoked", "video moved"])
def test_open_socket_closes_when_access_ends(club, coach, how):
    video, (token, secret) = club.upload(), club.token(club.coach)
    headers, change = {
        "removed": (cookie_of(coach), lambda: services.remove_member(club.coach)),
        "demoted": (cookie_of(coach), lambda: services.set_roles(club.coach, ["judge"])),
        "signed out": (cookie_of(coach), coach.logout),
        "token revoked": ({"authorization": f"Bearer {secret}"}, lambda: services.revoke_token(token)),
        "video moved": (signed_in(club.athlete), lambda: move_video(video, club.athlete_two)),
    }[how]
    assert messages(f"/ws/videos/{video.pk}/", headers, (change, 2))[-1] == NOT_FOUND


@pytest.mark.parametrize(
    ("headers", "accepted"),
    [
        ({"origin": "http://localhost:8000"}, True),
        ({"origin": "http://localhost:9000"}, False),
        ({"origin": "https://other.example.org"}, False),
        ({"origin": "null"}, False),
        ({"origin": "http://other.example.org", "host": "other.example.org"}, False),
    ],
)
def test_only_our_own_pages_may_open_a_socket(club, coach, headers, accepted):
    assert async_to_sync(is_accepted)(f"/ws/sessions/{club.session.pk}/", cookie_of(coach) | headers) is accepted
