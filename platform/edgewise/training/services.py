"""Changes to athletes, sessions and videos. Callers check access first; a refusal is a ValidationError."""

import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import ProtectedError

from edgewise.accounts import access
from edgewise.accounts.models import Invitation, Member
from edgewise.config import live
from edgewise.config.errors import ConflictError
from edgewise.training.models import Athlete, Session, Video


def open_session(member: Member, *, date: datetime.date, title: str = "") -> Session:
    """A coach gets a new session. An athlete gets their own one for that day, which is made once."""
    sessions = member.organisation.sessions
    if access.can_manage_training(member):
        return sessions.create(date=date, title=title)
    return sessions.get_or_create(opened_by=access.own_athlete(member), date=date, defaults={"title": title})[0]


def change_session(session: Session, **changes: Any) -> None:
    try:
        with transaction.atomic():
            Session.objects.filter(pk=session.pk).update(**changes)
    except IntegrityError:
        raise ValidationError({"date": "This athlete already has a session of their own on that day."}) from None


@transaction.atomic
def delete_athlete(athlete: Athlete) -> None:
    Invitation.objects.filter(athlete=athlete).delete()
    _delete_unless_filmed(athlete, "athlete")


def delete_session(session: Session) -> None:
    _delete_unless_filmed(session, "session")


def lock_video(video: Video) -> bool:
    """Whoever changes what hangs on a video locks it first, which rules out deadlocks. False if it is gone."""
    return Video.objects.select_for_update().filter(pk=video.pk).exists()


def move_video(video: Video, athlete: Athlete) -> None:
    Video.objects.filter(pk=video.pk).update(athlete=athlete)
    live.video_changed(video.pk, video.session_id)


@transaction.atomic
def delete_video(video: Video) -> None:
    if lock_video(video):
        video.delete()


def _delete_unless_filmed(owner: Athlete | Session, kind: str) -> None:
    try:
        owner.delete()
    except ProtectedError:
        raise ConflictError(f"This {kind} still has videos. Delete or move them first.") from None
