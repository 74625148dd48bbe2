"""Changes to athletes and sessions. Callers check access first; a refusal is a ValidationError."""

import datetime

from django.db import transaction
from django.db.models import ProtectedError

from edgewise.accounts import access
from edgewise.accounts.models import Invitation, Member
from edgewise.config.errors import ConflictError
from edgewise.training.models import Athlete, Session


def open_session(member: Member, *, date: datetime.date, title: str = "") -> Session:
    """A coach gets a new session. An athlete gets their own one for that day, which is made once."""
    sessions = member.organisation.sessions
    if access.can_manage_training(member):
        return sessions.create(date=date, title=title)
    return sessions.get_or_create(opened_by=access.own_athlete(member), date=date, defaults={"title": title})[0]


@transaction.atomic
def delete_athlete(athlete: Athlete) -> None:
    Invitation.objects.filter(athlete=athlete).delete()
    _delete_unless_filmed(athlete, "athlete")


def delete_session(session: Session) -> None:
    _delete_unless_filmed(session, "session")


def _delete_unless_filmed(owner: Athlete | Session, kind: str) -> None:
    try:
        owner.delete()
    except ProtectedError:
        raise ConflictError(f"This {kind} still has videos. Delete or move them first.") from None
