import datetime

import pytest
from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from edgewise.accounts import access
from edgewise.config.pages import PAGE_SIZE
from edgewise.training.models import Athlete, Session, Video

MARKUP = "</script><img src=x>"


@pytest.mark.parametrize(
    ("role", "words"),
    [
        ("coach", "New session"),
        ("athlete", "Upload videos"),
        ("judge", "nothing for judges and federations yet"),
        ("federation", "nothing for judges and federations yet"),
        ("admin", "Manage members"),
    ],
)
def test_home_offers_each_role_its_next_step(signed_in, club, role, words):
    assertContains(signed_in(getattr(club, role)).get("/"), words)


def test_an_athlete_is_added_renamed_and_deleted(coach):
    assertContains(coach.post("/athletes/new/", {"name": " "}), "required")
    assertContains(coach.post("/athletes/new/", {"name": "Athlete Three"}, follow=True), "Athlete Three was added")
    path = f"/athletes/{Athlete.objects.get(name='Athlete Three').pk}/"
    assertContains(coach.post(f"{path}edit/", {"name": "Athlete Four"}, follow=True), "<h1>Athlete Four</h1>")
    assertRedirects(coach.post(f"{path}delete/"), "/athletes/")
    assertContains(coach.get(path), "Nothing here", status_code=404)


def test_a_session_is_opened_changed_and_deleted(coach):
    assertContains(coach.post("/sessions/new/", {"date": "2026-02-30"}), "valid date")
    path = coach.post("/sessions/new/", {"date": "2026-02-03"}).url
    assertContains(coach.get(f"{path}edit/"), 'value="2026-02-03"')
    page = coach.post(f"{path}edit/", {"date": "2026-02-04", "title": "Morning ice"}, follow=True)
    assertContains(page, "Morning ice, Wed 4 Feb 2026")
    coach.post(f"{path}delete/")
    assert coach.get(path).status_code == 404


def test_what_has_videos_is_not_deleted(coach, club):
    club.upload()
    for path in (f"/sessions/{club.session.pk}/", f"/athletes/{club.athlete_one.pk}/"):
        assertContains(coach.post(f"{path}delete/", follow=True), "still has videos")


def test_an_athlete_uploads_into_one_session_of_their_own_a_day(signed_in, club):
    athlete = signed_in(club.athlete)
    first, second = (athlete.post("/sessions/new/", {"date": "2026-02-03"}).url for _ in range(2))
    assert first == second
    assertContains(athlete.get(first), "Choose videos")
    assertContains(athlete.get(f"{first}edit/"), "role does not allow", status_code=403)


def test_an_athlete_reads_no_teammates_name_in_a_session_they_share(signed_in, club):
    video = club.analysed_video()
    club.analysed_video(athlete=club.athlete_two)
    Session.objects.update(opened_by=club.athlete_two)
    for path in ("/", f"/sessions/{club.session.pk}/", f"/videos/{video.pk}/"):
        page = signed_in(club.athlete).get(path)
        assertContains(page, "Athlete One")
        assertNotContains(page, "Athlete Two")


def test_what_users_typed_stays_text(coach, club):
    video = club.analysed_video()
    Athlete.objects.update(name=MARKUP)
    Session.objects.update(title=MARKUP)
    Video.objects.update(filename=MARKUP)
    owners = (f"/athletes/{video.athlete_id}/", f"/sessions/{video.session_id}/")
    for path in ("/", "/athletes/", f"/videos/{video.pk}/", *owners, *(f"{owner}edit/" for owner in owners)):
        page = coach.get(path)
        assertContains(page, "&lt;img src=x&gt;")
        assertNotContains(page, "<img src=x")


def test_sessions_come_newest_first_a_page_at_a_time(coach, club):
    for day in range(PAGE_SIZE):
        club.organisation.sessions.create(date=datetime.date(2026, 3, 1) + datetime.timedelta(day))
    assertNotContains(coach.get("/"), club.session.pk)
    assertContains(coach.get("/?page=2"), club.session.pk)


def test_a_long_list_of_videos_takes_few_queries(coach, club, django_assert_max_num_queries):
    oldest, *_ = [club.upload() for _ in range(PAGE_SIZE + 1)]
    with django_assert_max_num_queries(10):
        assertNotContains(coach.get(f"/athletes/{club.athlete_one.pk}/"), oldest.pk)
    assertContains(coach.get(f"/athletes/{club.athlete_one.pk}/?page=2"), oldest.pk)


def test_a_fault_gets_a_page_without_its_details(coach, monkeypatch):
    monkeypatch.setattr(access, "visible_sessions", None)
    page = coach.get("/")
    assertContains(page, "Something went wrong", status_code=500)
    assertNotContains(page, "NoneType", status_code=500)


@pytest.mark.parametrize(("wanted", "reached"), [("/", "/"), ("//example.org/", "/athletes/"), ("x", "/athletes/")])
def test_adding_an_athlete_leads_back_only_to_a_page_of_this_site(coach, wanted, reached):
    assertRedirects(coach.post(f"/athletes/new/?next={wanted}", {"name": "Athlete Three"}), reached)
