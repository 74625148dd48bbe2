import re

import pytest
from django.test import Client
from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from edgewise.accounts import services
from edgewise.accounts.models import Invitation, Member, User
from tests.support.client import PASSWORD
from tests.support.club import token_client

pytestmark = pytest.mark.django_db

PERSON = {"name": "Person One", "email": "person@example.org", "password": PASSWORD}


def secret_on(page):
    return re.search(r'readonly value="([^"]+)"', page.text)[1]


def test_before_setup_the_pages_say_where_the_link_is_but_not_what_it_is(client):
    page = client.get("/", follow=True)
    assertContains(page, "Open the setup link")
    assertNotContains(page, services.setup_token())
    assertContains(client.post("/setup/guess/", {**PERSON, "organisation": "Club"}), "setup link", status_code=404)
    assert not User.objects.exists()


def test_setup_refuses_a_weak_password_then_signs_in_and_works_only_once(client):
    fields = {**PERSON, "organisation": "Club One"}
    assertContains(client.post(services.setup_path(), {**fields, "password": "short"}), "too short")
    assertContains(client.post(services.setup_path(), fields, follow=True), "Start with an athlete")
    assertContains(Client().get(services.setup_path()), "already set up", status_code=404)


def test_signing_in_returns_to_the_page_asked_for_and_signing_out_ends_it(client):
    Client().post(services.setup_path(), {**PERSON, "organisation": "Club One"})
    sign_in = client.get("/athletes/").url
    assertContains(client.post(sign_in, {"username": PERSON["email"], "password": "wrong"}), "do not match")
    assertRedirects(client.post(sign_in, {"username": "Person@Example.org", "password": PASSWORD}), "/athletes/")
    client.post("/sign-out/")
    assertRedirects(client.get("/athletes/"), sign_in)


def test_an_invited_athlete_joins_through_a_link_that_is_shown_once_and_works_once(admin, club, client):
    athlete = club.organisation.athletes.create(name="Athlete Three")
    fields = {"name": "Athlete Three", "roles": ["athlete"]}
    assertContains(admin.post("/members/invite/", fields), "Choose an athlete")
    link = secret_on(admin.post("/members/invite/", {**fields, "athlete": athlete.pk}, follow=True))
    assertNotContains(admin.get("/members/"), link)

    assertContains(client.post(link, {**PERSON, "email": club.coach.user.email}), "already has an account")
    assertContains(client.post(link, PERSON, follow=True), "<h1>Athlete Three</h1>")
    assertContains(Client().get(link), "no longer works", status_code=404)


def test_a_revoked_invitation_stops_working(admin, client):
    link = secret_on(admin.post("/members/invite/", {"name": "Judge Two", "roles": ["judge"]}, follow=True))
    admin.post(f"/members/invitations/{Invitation.objects.get().pk}/revoke/")
    assert client.get(link).status_code == 404


def test_an_admin_changes_and_removes_members_but_not_the_last_admin(admin, club):
    assertRedirects(admin.post(f"/members/{club.judge.pk}/", {"roles": ["coach", "judge"]}), "/members/")
    assert Member.objects.get(pk=club.judge.pk).roles == ["coach", "judge"]
    assertContains(admin.post(f"/members/{club.judge.pk}/", {}), "Choose at least one role")
    assertContains(admin.post(f"/members/{club.judge.pk}/remove/", follow=True), "Judge was removed")
    assertContains(admin.post(f"/members/{club.admin.pk}/", {"roles": ["coach"]}), "needs an admin")
    assertContains(admin.post(f"/members/{club.admin.pk}/remove/", follow=True), "needs an admin")


def test_an_admin_links_an_existing_member_to_an_athlete(admin, club, signed_in):
    athlete, address = club.organisation.athletes.create(name="Athlete Three"), f"/members/{club.judge.pk}/"
    assertContains(admin.post(address, {"roles": ["athlete"]}), "Choose an athlete")
    assertRedirects(admin.post(address, {"roles": ["athlete"], "athlete": athlete.pk}), "/members/")
    assertContains(admin.get(address), f'value="{athlete.pk}" selected')
    assertContains(signed_in(club.judge).get("/"), "<h1>Athlete Three</h1>")


def test_a_token_is_shown_once_and_works_until_revoked(coach, club):
    secret = secret_on(coach.post("/account/", {"name": "Script"}, follow=True))
    assertNotContains(coach.get("/account/"), secret)
    assert token_client(secret).get("/api/me/").status_code == 200
    coach.post(f"/account/tokens/{club.coach.tokens.get().pk}/revoke/")
    assert token_client(secret).get("/api/me/").status_code == 401


def test_changing_the_password_needs_the_old_one_and_signs_other_devices_out(client):
    client.post(services.setup_path(), {**PERSON, "organisation": "Club One"})
    other_device = Client()
    other_device.force_login(User.objects.get())
    fields = {"new_password1": "brackets and loops", "new_password2": "brackets and loops"}
    assertContains(client.post("/account/password/", {**fields, "old_password": "wrong"}), "entered incorrectly")
    assertRedirects(client.post("/account/password/", {**fields, "old_password": PASSWORD}), "/account/")
    assert other_device.get("/account/").status_code == 302


def test_a_form_without_its_csrf_token_is_explained(club):
    assertContains(Client(enforce_csrf_checks=True).post("/sign-in/"), "out of date", status_code=403)
