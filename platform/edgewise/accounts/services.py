"""Changes to accounts. Callers check access first; a refusal is a ValidationError."""

from collections.abc import Iterable

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from edgewise.accounts.digests import digest_of, new_secret
from edgewise.accounts.models import ApiToken, Invitation, Member, Organisation, Role, User
from edgewise.config import live
from edgewise.config.errors import ConflictError
from edgewise.training.models import Athlete


def needs_setup() -> bool:
    return not User.objects.exists()


def setup_token() -> str:
    return salted_hmac("edgewise.setup", "", algorithm="sha256").hexdigest()[:40]


def setup_path() -> str:
    return reverse("setup", args=[setup_token()])


def may_set_up(token: str) -> bool:
    return constant_time_compare(token, setup_token()) and needs_setup()


def set_up(token: str, *, organisation: str, name: str, email: str, password: str) -> Member:
    """The first organisation and its admin, who can also coach."""
    refusal = ConflictError("This link is wrong, or Edgewise has already been set up.")
    if not may_set_up(token):
        raise refusal
    user = _new_user(name, email, password)
    try:
        with transaction.atomic():
            first = Organisation.objects.create(name=organisation, is_first=True)
            user.save()
            return Member.objects.create(user=user, organisation=first, roles=[Role.COACH, Role.ADMIN])
    except IntegrityError:
        raise refusal from None


@transaction.atomic
def create_organisation(name: str) -> str:
    """Returns the secret of its first admin's invitation."""
    organisation = Organisation(name=name.strip())
    organisation.full_clean()
    organisation.save()
    secret = new_secret()
    organisation.invitations.create(roles=[Role.COACH, Role.ADMIN], digest=digest_of(secret))
    return secret


@transaction.atomic
def invite(
    admin: Member, *, roles: Iterable[str], athlete: Athlete | None = None, name: str = ""
) -> tuple[Invitation, str]:
    """Returns the invitation and its secret, which is not stored. It replaces the athlete's earlier invitation."""
    roles = _checked_roles(roles, athlete)
    secret = new_secret()
    invitation = admin.invitations.create(
        organisation_id=admin.organisation_id, name=name, roles=roles, digest=digest_of(secret)
    )
    if athlete:
        Invitation.objects.filter(athlete=athlete).delete()
        athlete.invitation = invitation
        athlete.save(update_fields=["invitation"])
    return invitation, secret


def invitation_path(secret: str) -> str:
    return reverse("invitation", args=[secret])


def invitation_link(request: HttpRequest, secret: str) -> str:
    path = invitation_path(secret)
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def open_invitation(secret: str) -> Invitation | None:
    return Invitation.objects.filter(digest=digest_of(secret), expires_at__gt=timezone.now()).first()


def accept_invitation(secret: str, *, name: str, email: str, password: str) -> Member:
    refusal = ConflictError("This invitation has expired or has been used. Ask your admin for a new one.")
    if not (invitation := open_invitation(secret)):
        raise refusal
    user = _new_user(name, email, password)
    try:
        with transaction.atomic():
            if not Invitation.objects.select_for_update().filter(pk=invitation.pk).first():
                raise refusal
            user.save()
            member = Member.objects.create(user=user, organisation=invitation.organisation, roles=invitation.roles)
            Athlete.objects.filter(invitation=invitation).update(member=member)
            invitation.delete()
    except IntegrityError:
        raise ValidationError({"email": user.unique_error_message(User, ("email",))}) from None
    return member


@transaction.atomic
def set_roles(member: Member, roles: Iterable[str], athlete: Athlete | None = None) -> None:
    """`athlete` goes with the athlete role: whose videos the member sees from now on."""
    roles = _checked_roles(roles, athlete)
    if Role.ADMIN not in roles:
        _require_another_admin(member)
        member.invitations.all().delete()  # A link they kept would let them back in.
    Athlete.objects.filter(member=member).update(member=None)
    if athlete:
        _link(athlete, member)
    member.roles = roles
    Member.objects.filter(pk=member.pk).update(roles=roles)
    live.access_changed(member.pk)


@transaction.atomic
def remove_member(member: Member) -> None:
    """Their sign-in, tokens and open invitations go; athletes and videos stay."""
    _require_another_admin(member)
    live.access_changed(member.pk)
    member.user.delete()


def create_token(member: Member, name: str) -> tuple[ApiToken, str]:
    """Returns the token and its secret, which is not stored."""
    secret = new_secret()
    return member.tokens.create(name=name, digest=digest_of(secret)), secret


def revoke_token(token: ApiToken) -> None:
    token.delete()
    live.access_changed(token.member_id)


def _new_user(name: str, email: str, password: str) -> User:
    user = User(name=name, email=User.normalize_username(email))
    user.full_clean(exclude=["password"])
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise ValidationError({"password": error}) from None
    user.set_password(password)
    return user


def _link(athlete: Athlete, member: Member) -> None:
    Invitation.objects.filter(athlete=athlete).delete()  # Accepting it would take the athlete away again.
    if not Athlete.objects.filter(pk=athlete.pk, member=None).update(member=member):
        raise ConflictError("This athlete has just been deleted or given another account.")


def _checked_roles(roles: Iterable[str], athlete: Athlete | None) -> list[str]:
    chosen = set(roles)
    if not chosen or not chosen <= set(Role.values):
        raise ValidationError({"roles": f"Choose one or more of: {', '.join(Role.values)}."})
    if (Role.ATHLETE in chosen) != (athlete is not None):
        raise ValidationError({"athlete": "Choose an athlete with the athlete role, and only then."})
    return [role for role in Role.values if role in chosen]


def _require_another_admin(member: Member) -> None:
    # The lock makes two admins who demote each other at once take turns.
    organisation = Organisation.objects.select_for_update().get(pk=member.organisation_id)
    if not any(other.is_admin for other in organisation.members.exclude(pk=member.pk)):
        raise ConflictError("An organisation needs an admin. Make someone else an admin first.")
