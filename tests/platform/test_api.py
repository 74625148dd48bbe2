import json
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from edgewise.accounts import services
from edgewise.accounts.models import Role
from edgewise.training.models import Video
from tests.support.club import add_member, client_for

pytestmark = pytest.mark.django_db

# As JSON text, since most of these have no Python value that would be encoded to them.
BAD_AS_TEXT = ["NaN", "9" * 600, '"a\\u0000b"', '"\\ud800"', "[[]]", "{}"]
BAD_VALUES = [*BAD_AS_TEXT, '"NaN"', '"inf"', "1e999", "-1"]


def test_schema_is_valid_without_warnings():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=(schema := StringIO()))
    assert "/api/videos/{id}/follow/" in schema.getvalue()


def test_migrations_are_up_to_date():
    call_command("makemigrations", "--check", "--dry-run", stdout=(output := StringIO()))
    assert "No changes" in output.getvalue()


def test_each_bad_value_in_each_field_is_a_400(club):
    client = client_for(add_member(club.organisation, "head", Role.COACH, Role.ADMIN))
    video = club.analysed_video()
    ids = {"session": str(club.session.pk), "athlete": str(club.athlete_one.pk)}
    upload = {**ids, "filename": "a", "size": 1, "fingerprint": "a", "sport": "skating", "capture_fps": 240}
    requests = [
        ("POST", "uploads", upload),
        ("POST", "sessions", {"date": "2026-01-05"}),
        ("POST", "invitations", {"roles": ["coach"]}),
        ("PATCH", f"members/{club.coach.pk}", {"roles": ["coach"]}),
        ("PATCH", f"videos/{video.pk}", {"capture_fps": 240, "sport": "general", "athlete": ids["athlete"]}),
        ("POST", f"videos/{video.pk}/follow", {"time_s": 0.1, "x": 0.5, "y": 0.5}),
    ]
    for method, path, good in requests:
        assert client.generic(method, f"/api/{path}/", json.dumps(good), "application/json").status_code < 300
        for field in good:
            for value in BAD_AS_TEXT if field in ("filename", "fingerprint") else BAD_VALUES:
                body = json.dumps(good | {field: "@"}).replace('"@"', value)
                answer = client.generic(method, f"/api/{path}/", body, "application/json")
                assert answer.status_code == 400, (path, field, value)


@pytest.mark.parametrize(
    "body", [b"{", b"[]", b"null", b"\xff", b"[" * 100_000, b'{"name": "a\\u0000"}', b"{}"], ids=len
)
def test_bad_body_is_a_400(coach, body):
    assert coach.generic("POST", "/api/athletes/", body, "application/json").status_code == 400


@pytest.mark.parametrize("query", ["", "start_s=nan&end_s=1", "start_s=0&end_s=31", "start_s=2&end_s=1", "end_s=%00"])
def test_bad_pose_window_is_a_400(club, coach, query):
    assert coach.get(f"/api/videos/{club.analysed_video().pk}/pose/?{query}").status_code == 400


def test_bad_filter_is_a_400(coach):
    assert coach.get("/api/videos/?session=%00").status_code == 400


def test_click_after_the_end_is_refused(club, coach):
    answer = coach.post(f"/api/videos/{club.analysed_video().pk}/follow/", {"time_s": 9, "x": 0, "y": 0})
    assert answer.json() == {"time_s": ["The video ends at 0.40 s."]}


def test_pose_and_result_come_from_the_stored_files(club, coach):
    address = f"/api/videos/{club.analysed_video().pk}"
    assert coach.get(f"{address}/pose/?start_s=0&end_s=0.05").json()["points"] == [None, None]
    assert coach.get(f"{address}/result/").json() == {"format": 1}
    assert coach.get(f"{address}/result/", headers={"Accept-Encoding": "gzip"})["Content-Encoding"] == "gzip"


def test_video_that_waits_for_its_job_has_unknowns_and_no_result(club, coach):
    address = f"/api/videos/{club.upload().pk}/"
    video = coach.get(address).json()
    assert [video[key] for key in ("playback_url", "result_id", "athlete_found", "jump_count")] == [None] * 4
    assert coach.get(f"{address}result/").status_code == 404


def test_lists_hold_only_what_the_member_may_see(club):
    own, _ = club.analysed_video(), club.analysed_video(athlete=club.athlete_two)
    club.organisation.sessions.create(date="2026-01-06")
    athlete = client_for(club.athlete)
    listed = {kind: athlete.get(f"/api/{kind}/").json()["results"] for kind in ("videos", "athletes", "sessions")}
    assert [[row["id"] for row in rows] for rows in listed.values()] == [
        [str(own.pk)],
        [str(club.athlete_one.pk)],
        [str(club.session.pk)],
    ]
    assert athlete.get("/api/videos/", {"athlete": club.athlete_two.pk}).json()["count"] == 0


def test_videos_are_filtered_and_paged(club, coach):
    first, second, _ = club.upload(), club.upload(), club.upload(athlete=club.athlete_two)
    page = coach.get("/api/videos/", {"athlete": club.athlete_one.pk, "page_size": 1}).json()
    assert (page["count"], page["results"][0]["id"]) == (2, str(first.pk))
    assert coach.get(page["next"]).json()["results"][0]["id"] == str(second.pk)


@pytest.mark.parametrize("kind", ["videos", "athletes", "sessions", "uploads", "members", "invitations", "tokens"])
def test_longer_list_takes_no_more_queries(club, kind):
    head = add_member(club.organisation, "head", Role.COACH, Role.ADMIN)
    client, counts = client_for(head), []
    for number in range(2):
        athlete = club.organisation.athletes.create(name=f"Athlete {number}")
        club.organisation.sessions.create(date="2026-01-06")
        club.analysed_video(athlete=athlete)
        club.start_upload(1, by=head)
        club.token(head)
        services.invite(head, roles=["athlete"], athlete=athlete)
        add_member(club.organisation, f"judge{number}", Role.JUDGE)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(f"/api/{kind}/").json()["count"] > number
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_foreign_id_in_a_body_is_refused_like_an_unknown_one(club, coach):
    video, foreign = club.upload(), club.outsider.organisation.athletes.create(name="Athlete Three")
    answer = coach.patch(f"/api/videos/{video.pk}/", {"athlete": foreign.pk})
    assert answer.status_code == 400 and "does not exist" in answer.text


def test_moved_video_goes_from_one_athlete_to_the_other(club, coach):
    address = f"/api/videos/{club.upload().pk}/"
    assert coach.patch(address, {"athlete": club.athlete_two.pk}).json()["athlete_name"] == "Athlete Two"
    assert [client_for(member).get(address).status_code for member in (club.athlete, club.teammate)] == [404, 200]


def test_athlete_looks_after_their_own_upload(club):
    club.upload()
    video, athlete = club.upload(by=club.athlete), client_for(club.athlete)
    assert [row["can_edit"] for row in athlete.get("/api/videos/").json()["results"]] == [False, True]
    assert athlete.post(f"/api/jobs/{video.job.pk}/cancel/").json()["state"] == "cancelled"
    assert athlete.patch(f"/api/videos/{video.pk}/", {"athlete": club.athlete_two.pk}).status_code == 400


@pytest.mark.django_db(transaction=True)
def test_athlete_and_session_can_go_only_after_their_videos_and_files(club, coach):
    video = club.analysed_video()
    owners = [f"/api/athletes/{club.athlete_one.pk}/", f"/api/sessions/{club.session.pk}/"]
    assert [coach.delete(address).status_code for address in owners] == [409, 409]
    assert Video.objects.exists() and video.original_path.exists()
    coach.delete(f"/api/videos/{video.pk}/")
    assert not video.folder.exists()
    assert [coach.delete(address).status_code for address in owners] == [204, 204]


def test_answers_stay_out_of_caches_and_pages_may_call_no_other_site(coach):
    answer = coach.get("/api/me/")
    assert answer["Cache-Control"] == "private, no-store"
    assert answer["Content-Security-Policy"].startswith("default-src 'self';")


def test_unknown_host_is_refused(client):
    assert client.get("/healthz", headers={"Host": "other.example.org"}).status_code == 400
