from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.auth import authenticate
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.utils import timezone

from edgewise.accounts import access, services
from edgewise.accounts.models import ApiToken, Invitation, Organisation, Role, SignInAttempt, User
from edgewise.accounts.sign_in import MAX_ATTEMPTS
from tests.support.club import add_member, client_for, token_client

pytestmark = pytest.mark.django_db

PASSWORD = "edges and rockers"
NEWCOMER = {"name": "Newcomer", "email": "New@Example.org", "password": PASSWORD}


def set_up(token=None, **changes):
    return services.set_up(token or services.setup_token(), organisation="Club One", **NEWCOMER | changes)


def command_output(*arguments):
    call_command(*arguments, stdout=(output := StringIO()))
    return output.getvalue().strip()


def test_first_account_is_admin_and_coach_and_signs_in_in_any_letter_case():
    member = set_up()
    assert member.is_admin and member.is_coach
    assert authenticate(username="NEW@example.ORG", password=PASSWORD) == member.user


def test_first_account_needs_the_secret_token():
    with pytest.raises(ValidationError):
        set_up("guess")
    assert services.needs_setup()


def test_setup_works_once():
    set_up()
    with pytest.raises(ValidationError, match="already"):
        set_up(email="second@example.org")


def test_loser_of_a_race_for_the_first_account_gets_nothing(monkeypatch):
    set_up()
    monkeypatch.setattr(services, "needs_setup", lambda: True)
    with pytest.raises(ValidationError, match="already"):
        set_up(email="second@example.org")
    assert (User.objects.count(), Organisation.objects.count()) == (1, 1)


def test_weak_password_is_refused():
    with pytest.raises(ValidationError) as refusal:
        set_up(password="1234567890")
    assert "password" in refusal.value.message_dict


def test_setup_link_command_prints_the_link_only_while_it_works(settings):
    settings.PUBLIC_URL = "https://edgewise.example.org"
    assert command_output("setup_link") == f"https://edgewise.example.org{services.setup_path()}"
    set_up()
    with pytest.raises(CommandError, match="already"):
        command_output("setup_link")


def test_further_organisation_gets_its_admin_through_the_printed_link(club):
    secret = command_output("create_organisation", "Club Three").rstrip("/").rpartition("/")[2]
    member = services.accept_invitation(secret, **NEWCOMER)
    assert member.is_admin and member.organisation.name == "Club Three"


def test_guessing_is_limited_for_that_email_and_address_and_for_a_while(rf):
    user = set_up().user
    here, elsewhere = rf.post("/"), rf.post("/", REMOTE_ADDR="127.0.0.2")
    for _ in range(MAX_ATTEMPTS):
        assert authenticate(here, username=user.email, password="wrong") is None
    with pytest.raises(ValidationError, match="Too many"):
        authenticate(here, username=user.email.upper(), password=PASSWORD)
    assert authenticate(elsewhere, username=user.email, password=PASSWORD) == user
    SignInAttempt.objects.update(created_at=timezone.now() - timedelta(hours=1))
    assert authenticate(here, username=user.email, password=PASSWORD) == user


def test_invitation_links_the_account_to_its_athlete_and_works_once(club):
    athlete = club.organisation.athletes.create(name="Athlete Three")
    answer = client_for(club.admin).post("/api/invitations/", {"roles": ["athlete"], "athlete": athlete.pk}).json()
    secret = answer["link"].rstrip("/").rpartition("/")[2]
    assert answer["athlete"] == str(athlete.pk)
    assert secret not in str(Invitation.objects.values().get())
    assert access.own_athlete(services.accept_invitation(secret, **NEWCOMER)) == athlete
    with pytest.raises(ValidationError, match="used"):
        services.accept_invitation(secret, **NEWCOMER | {"email": "second@example.org"})


def test_invitation_expires(club):
    _, secret = services.invite(club.admin, roles=["coach"])
    Invitation.objects.update(expires_at=timezone.now())
    assert services.open_invitation(secret) is None


def test_taken_email_does_not_use_up_the_invitation(club):
    _, secret = services.invite(club.admin, roles=["coach"])
    with pytest.raises(ValidationError, match="already has an account"):
        services.accept_invitation(secret, **NEWCOMER | {"email": "COACH@example.org"})
    assert services.open_invitation(secret)


def test_new_invitation_for_an_athlete_replaces_the_old(club):
    athlete = club.organisation.athletes.create(name="Athlete Three")
    old, new = (services.invite(club.admin, roles=["athlete"], athlete=athlete)[1] for _ in range(2))
    assert services.open_invitation(old) is None
    assert services.open_invitation(new).athlete == athlete


def test_invitation_cannot_name_a_foreign_or_taken_athlete_or_none(club):
    foreign = club.outsider.organisation.athletes.create(name="Athlete Three")
    for athlete in foreign.pk, club.athlete_one.pk, None:
        answer = client_for(club.admin).post("/api/invitations/", {"roles": ["athlete"], "athlete": athlete})
        assert (answer.status_code, list(answer.json())) == (400, ["athlete"])


def test_member_is_linked_to_an_athlete_whose_invitation_then_ends(club):
    athlete = club.organisation.athletes.create(name="Athlete Three")
    video, (_, secret) = club.upload(athlete=athlete), services.invite(club.admin, roles=["athlete"], athlete=athlete)
    admin, address = client_for(club.admin), f"/api/members/{club.athlete.pk}/"
    for change in {"athlete": athlete.pk}, {"athlete": athlete.pk}, {"roles": ["athlete", "judge"]}:
        assert admin.patch(address, change).json()["athlete"] == str(athlete.pk)
    assert list(access.visible_videos(club.athlete)) == [video]
    assert services.open_invitation(secret) is None


def test_member_cannot_be_linked_to_a_foreign_or_taken_athlete_or_none(club):
    foreign = club.outsider.organisation.athletes.create(name="Athlete Three")
    for athlete in foreign.pk, club.athlete_two.pk, None:
        answer = client_for(club.admin).patch(f"/api/members/{club.athlete.pk}/", {"athlete": athlete})
        assert (answer.status_code, list(answer.json())) == (400, ["athlete"])
    assert access.own_athlete(club.athlete) == club.athlete_one


def test_taking_the_athlete_role_away_frees_the_athlete(club):
    answer = client_for(club.admin).patch(f"/api/members/{club.athlete.pk}/", {"roles": ["judge"]})
    assert answer.json()["athlete"] is None
    assert list(access.invitable_athletes(club.admin)) == [club.athlete_one]


def test_last_admin_can_be_neither_removed_nor_demoted(club):
    admin, address = client_for(club.admin), f"/api/members/{club.admin.pk}/"
    assert admin.delete(address).status_code == 409
    assert admin.patch(address, {"roles": ["coach"]}).status_code == 409
    add_member(club.organisation, "deputy", Role.ADMIN)
    assert admin.patch(address, {"roles": ["coach"]}).json()["roles"] == ["coach"]


@pytest.mark.parametrize("depose", [services.remove_member, lambda member: services.set_roles(member, ["coach"])])
def test_former_admin_cannot_return_through_an_invitation_they_kept(club, depose):
    deputy = add_member(club.organisation, "deputy", Role.ADMIN)
    _, secret = services.invite(deputy, roles=["admin"])
    depose(deputy)
    assert services.open_invitation(secret) is None


def test_removed_member_loses_session_and_tokens_but_their_videos_stay(club, coach):
    video = club.analysed_video()
    script = token_client(club.token(club.coach)[1])
    assert client_for(club.admin).delete(f"/api/members/{club.coach.pk}/").status_code == 204
    assert [client.get("/api/me/").status_code for client in (coach, script)] == [401, 401]
    assert client_for(club.athlete).get(f"/api/videos/{video.pk}/").status_code == 200


def test_token_is_shown_once_stored_hashed_and_revocable(club, coach):
    created = coach.post("/api/tokens/", {"name": "script"}).json()
    script = token_client(created["token"])
    assert script.get("/api/me/").json()["email"] == "coach@example.org"
    assert created["token"] not in str(ApiToken.objects.values().get()) + coach.get("/api/tokens/").text
    coach.delete(f"/api/tokens/{created['id']}/")
    assert script.get("/api/me/").status_code == 401


def test_session_needs_the_csrf_token_to_write(club):
    browser = client_for(club.coach, enforce_csrf_checks=True)
    assert browser.post("/api/athletes/", {"name": "Athlete Three"}).status_code == 403
