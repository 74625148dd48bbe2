"""Every address and method, tried as each role, as another athlete, as another organisation and signed out.

The objects are Athlete One's: a video that the coach uploaded, and its session. A new route needs a row here.
"""

import re
from dataclasses import dataclass, field

import pytest
from asgiref.sync import async_to_sync
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse

from edgewise.accounts import services
from edgewise.config.asgi import application
from edgewise.sensors.services import add_file
from tests.support.club import client_for, token_client
from tests.support.skating import report
from tests.support.sockets import is_accepted, signed_in

NOBODY = frozenset()
COACH, ADMIN, ATHLETE = frozenset({"coach"}), frozenset({"admin"}), frozenset({"athlete"})
VIEWERS = COACH | ATHLETE
UPLOADERS = VIEWERS | {"teammate"}
MEMBERS = UPLOADERS | ADMIN | {"judge", "federation", "outsider"}
EVERYONE = MEMBERS | {"signed out"}
# The outsider holds every role in another organisation, so may use an address that names no object of this one.
ELSEWHERE = frozenset({"outsider"})
METHODS = ["GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"]
IMU_FILE = {"filename": "thigh.csv", "size": 10, "fingerprint": "a"}

# Text that may reach these people and nobody else, whatever the address and the status.
PRIVATE = {
    "Athlete One": VIEWERS | ADMIN,
    "Athlete Two": COACH | ADMIN | {"teammate"},
    "Athlete Three": COACH | ADMIN,
    "Session One": VIEWERS,
    "clip.mp4": VIEWERS,
    "thigh.csv": VIEWERS,
    "judge@example.org": ADMIN | {"judge"},
    "Invited One": ADMIN,
    "Token One": COACH,
}


@dataclass
class Row:
    """`allowed` get through and `forbidden` get 403. Other members get 404; the signed out are asked to sign in."""

    methods: str
    route: str
    target: str | None
    allowed: frozenset
    forbidden: frozenset = NOBODY
    body: dict = field(default_factory=dict)


def only(methods, route, allowed, **body):
    return Row(methods, route, None, allowed | ELSEWHERE, MEMBERS - allowed - ELSEWHERE, body)


HTTP = [
    Row("GET", "healthz", None, EVERYONE),
    Row("GET", "static/<path:name>", "static file", EVERYONE),
    Row("GET", "media/videos/<uuid:pk>/playback.mp4", "video", VIEWERS),
    # The API. What a list holds is checked against PRIVATE.
    Row("GET", "api/me/", None, MEMBERS),
    Row("GET", "api/schema/", None, MEMBERS),
    Row("GET", "api/members/", None, MEMBERS),
    Row("GET PATCH DELETE", "api/members/<uuid:pk>/", "member", ADMIN, body={"roles": ["coach"]}),
    Row("GET", "api/invitations/", None, MEMBERS),
    only("POST", "api/invitations/", ADMIN, roles=["coach"]),
    Row("GET", "api/invitations/athletes/", None, MEMBERS),
    Row("DELETE", "api/invitations/<uuid:pk>/", "invitation", ADMIN),
    Row("GET POST", "api/tokens/", None, MEMBERS, body={"name": "script"}),
    Row("DELETE", "api/tokens/<uuid:pk>/", "token", COACH),
    Row("GET", "api/athletes/", None, MEMBERS),
    only("POST", "api/athletes/", COACH, name="Athlete Four"),
    Row("GET", "api/athletes/<uuid:pk>/", "athlete", VIEWERS),
    Row("PATCH DELETE", "api/athletes/<uuid:pk>/", "athlete", COACH, ATHLETE, {"name": "Athlete Four"}),
    Row("GET", "api/sessions/", None, MEMBERS),
    only("POST", "api/sessions/", UPLOADERS, date="2026-01-06"),
    Row("GET", "api/sessions/<uuid:pk>/", "session", VIEWERS),
    Row("PATCH DELETE", "api/sessions/<uuid:pk>/", "session", COACH, ATHLETE, {"title": "Session Two"}),
    Row("GET", "api/uploads/", None, MEMBERS),
    only("POST", "api/uploads/", UPLOADERS),
    Row("GET PATCH DELETE", "api/uploads/<uuid:pk>/", "upload", COACH),
    Row("GET", "api/videos/", None, MEMBERS),
    Row("GET", "api/videos/<uuid:pk>/", "video", VIEWERS),
    Row("PATCH DELETE", "api/videos/<uuid:pk>/", "video", COACH, ATHLETE, {"capture_fps": 240}),
    Row("GET", "api/videos/<uuid:pk>/result/", "video", VIEWERS),
    Row("GET", "api/videos/<uuid:pk>/pose/", "video", VIEWERS, body={"start_s": 0, "end_s": 1}),
    Row("GET", "api/videos/<uuid:pk>/body/", "video", VIEWERS, body={"start_s": 0, "end_s": 1}),
    Row("GET", "api/videos/<uuid:pk>/angles/", "video", VIEWERS),
    Row("GET", "api/videos/<uuid:pk>/export/", "video", VIEWERS, body={"kind": "csv"}),
    Row("POST DELETE", "api/videos/<uuid:pk>/follow/", "video", COACH, ATHLETE, {"time_s": 0, "x": 0, "y": 0}),
    Row("POST", "api/videos/<uuid:pk>/measure/", "video", COACH, ATHLETE),
    Row("GET", "api/videos/<uuid:pk>/jumps/", "video", VIEWERS),
    Row("POST", "api/videos/<uuid:pk>/jumps/", "video", COACH, ATHLETE, {"takeoff_s": 0.2, "landing_s": 0.35}),
    Row("PATCH", "api/videos/<uuid:pk>/jumps/", "video", COACH, ATHLETE, {"at_s": 0.1, "landed": False}),
    Row("DELETE", "api/corrections/<uuid:pk>/", "correction", COACH, ATHLETE),
    Row("POST", "api/corrections/<uuid:pk>/restore/", "correction", COACH, ATHLETE),
    Row("GET", "api/jobs/<uuid:pk>/", "job", VIEWERS),
    Row("POST", "api/jobs/<uuid:pk>/cancel/", "job", COACH, ATHLETE),
    Row("POST", "api/jobs/<uuid:pk>/retry/", "job", COACH, ATHLETE),
    Row("GET", "api/videos/<uuid:pk>/imu/", "video", VIEWERS),
    Row("PATCH DELETE", "api/videos/<uuid:pk>/imu/", "video", COACH, ATHLETE, {"hand_offset_s": 0}),
    Row("POST", "api/videos/<uuid:pk>/imu/files/", "video", COACH, ATHLETE, IMU_FILE | {"filename": "shank.csv"}),
    Row("POST", "api/videos/<uuid:pk>/imu/retry/", "video", COACH, ATHLETE),
    Row("GET", "api/videos/<uuid:pk>/imu/curve/", "video", VIEWERS, body={"angle": "left_knee"}),
    Row("GET", "api/videos/<uuid:pk>/imu/agreement/", "video", VIEWERS),
    Row("PATCH DELETE", "api/imu-files/<uuid:pk>/", "imu file", COACH, ATHLETE),
    # Pages.
    Row("GET POST", "setup/<str:token>/", "used setup token", NOBODY),
    Row("GET POST", "join/<str:secret>/", "invitation secret", EVERYONE),
    Row("GET POST", "join/<str:secret>/", "wrong secret", NOBODY),
    Row("GET POST PUT OPTIONS", "sign-in/", None, EVERYONE),
    Row("POST OPTIONS", "sign-out/", None, EVERYONE),
    Row("GET POST", "account/", None, MEMBERS, body={"name": "script"}),
    Row("GET POST", "account/password/", None, MEMBERS),
    Row("POST", "account/tokens/<uuid:pk>/revoke/", "token", COACH),
    only("GET", "members/", ADMIN),
    only("GET POST", "members/invite/", ADMIN, name="Invited Two", roles=["coach"]),
    Row("POST", "members/invitations/<uuid:pk>/revoke/", "invitation", ADMIN),
    Row("GET POST", "members/<uuid:pk>/", "member", ADMIN, body={"roles": ["coach"]}),
    Row("POST", "members/<uuid:pk>/remove/", "member", ADMIN),
    Row("GET", "", None, MEMBERS),
    only("GET", "athletes/", COACH),
    only("GET POST", "athletes/new/", COACH, name="Athlete Four"),
    Row("GET", "athletes/<uuid:pk>/", "athlete", VIEWERS),
    Row("GET POST", "athletes/<uuid:pk>/edit/", "athlete", COACH, ATHLETE, {"name": "Athlete Four"}),
    Row("POST", "athletes/<uuid:pk>/delete/", "athlete", COACH, ATHLETE),
    only("GET POST", "sessions/new/", UPLOADERS, date="2026-01-06"),
    Row("GET", "sessions/<uuid:pk>/", "session", VIEWERS),
    Row("GET POST", "sessions/<uuid:pk>/edit/", "session", COACH, ATHLETE, {"date": "2026-01-06"}),
    Row("POST", "sessions/<uuid:pk>/delete/", "session", COACH, ATHLETE),
    Row("GET", "videos/<uuid:pk>/", "video", VIEWERS),
    Row("GET", "videos/<uuid:pk>/imu/", "video", VIEWERS),
]
SOCKETS = [
    Row("", "ws/sessions/<uuid:pk>/", "session", VIEWERS),
    Row("", "ws/videos/<uuid:pk>/", "video", VIEWERS),
    Row("", "ws/videos/<uuid:pk>/imu/", "video", VIEWERS),
    Row("", "<path:unknown>", "wrong secret", NOBODY),
    Row("", "", None, NOBODY),
]


@pytest.fixture
def targets(club):
    club.session.title = "Session One"
    club.session.save()
    club.organisation.athletes.create(name="Athlete Three")
    video = club.analysed_video(report([], [0.0, 0.4]))
    invitation, _ = services.invite(club.admin, roles=["coach"], name="Invited One")
    return {
        "static file": "edgewise/favicon.svg",
        "video": video.pk,
        "job": video.job.pk,
        "correction": video.jump_corrections.create(ends_s=[0, 0.15]).pk,
        "imu file": add_file(video, **IMU_FILE)[0].pk,
        "athlete": club.athlete_one.pk,
        "session": club.session.pk,
        "upload": club.start_upload(10).pk,
        "member": club.judge.pk,
        "invitation": invitation.pk,
        "token": services.create_token(club.coach, "Token One")[0].pk,
        "invitation secret": services.invite(club.admin, roles=["coach"])[1],
        "used setup token": services.setup_token(),
        "wrong secret": "guess",
    }


def routes(patterns, prefix=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def address_of(row, targets):
    return "/" + re.sub("<.*?>", str(targets.get(row.target)), row.route)


def member_called(club, who):
    return None if who == "signed out" else getattr(club, who)


def attempt(client, method, address, body):
    """The answer, and whether the request wrote to the database. What it wrote is undone."""
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        if method in ("GET", "HEAD"):
            answer = getattr(client, method.lower())(address, body)
        else:
            answer = getattr(client, method.lower())(
                address, body, format="json" if "/api/" in address else "multipart"
            )
        wrote = any(query["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for query in queries)
        transaction.set_rollback(True)
    return answer, wrote


def outcome(answer):
    if answer.status_code == 401 or answer.get("Location", "").startswith(f"{reverse('login')}?next="):
        return "sign in"
    assert answer.status_code < 500
    return {403: "forbidden", 404: "not found", 405: "no such method"}.get(answer.status_code, "through")


def expected(row, who):
    if who in row.allowed:
        return "through"
    if who in row.forbidden:
        return "forbidden"
    is_link_or_media = not row.allowed or row.route.startswith("media/")
    return "sign in" if who == "signed out" and not is_link_or_media else "not found"


def leaks(answer, who):
    content = b"" if answer.streaming else answer.content
    return [text for text, readers in PRIVATE.items() if who not in readers and text.encode() in content]


def clients_for(club, who, route):
    """A new session each time, since a request may sign out; and a token where tokens are taken."""
    member = member_called(club, who)
    yield client_for(member)
    if member and route.startswith(("api/", "media/")):
        yield token_client(club.token(member)[1])


def test_every_route_is_in_the_tables():
    assert set(routes(get_resolver().url_patterns)) == {row.route for row in HTTP}
    assert set(routes(application.application_mapping["websocket"].routes)) == {row.route for row in SOCKETS}


@pytest.mark.parametrize("row", HTTP, ids=lambda row: f"{row.methods} /{row.route}")
def test_only_the_table_gets_through(club, targets, row):
    for who in sorted(EVERYONE):
        for method in row.methods.split():
            for client in clients_for(club, who, row.route):
                answer, wrote = attempt(client, method, address_of(row, targets), row.body)
                assert (who, method, outcome(answer), leaks(answer, who)) == (who, method, expected(row, who), [])
                assert who in row.allowed or not wrote


@pytest.mark.parametrize("who", sorted(EVERYONE))
def test_method_that_is_not_in_the_table_changes_nothing_and_opens_no_more_than_get(club, targets, who):
    client = client_for(member_called(club, who))
    for route in {row.route for row in HTTP}:
        rows = [row for row in HTTP if row.route == route]
        may_read = any(who in row.allowed and "GET" in row.methods for row in rows)
        for method in set(METHODS).difference(*(row.methods.split() for row in rows)):
            answer, wrote = attempt(client, method, address_of(rows[0], targets), rows[-1].body)
            assert (route, method, wrote, leaks(answer, who)) == (route, method, False, [])
            # A page treats any method but POST as GET. The API knows each of its methods by name.
            as_get = may_read and (method == "HEAD" or not route.startswith("api/"))
            assert as_get or outcome(answer) != "through", (route, method)


def test_upload_can_be_started_only_for_an_athlete_one_may_see(club, targets):
    body = {
        "session": targets["session"],
        "athlete": targets["athlete"],
        "filename": "a",
        "size": 1,
        "fingerprint": "a",
    }
    clients = {who: client_for(member_called(club, who)) for who in EVERYONE}
    assert {who for who in EVERYONE if clients[who].post("/api/uploads/", body).status_code == 201} == VIEWERS


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("row", SOCKETS, ids=lambda row: f"/{row.route}")
def test_only_the_table_opens_a_socket(club, targets, row):
    opens = async_to_sync(is_accepted)
    address = address_of(row, targets)
    assert {who for who in EVERYONE if opens(address, signed_in(member_called(club, who)))} == row.allowed
