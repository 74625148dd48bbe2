"""Changes to a video's jumps. They are laid over the stored result as it is read, so none of them needs a job."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.http import Http404

from edgewise.accounts.models import Member, Role
from edgewise.analyses import results
from edgewise.analyses.models import JumpCorrection, Result
from edgewise.config import live
from edgewise.config.errors import ConflictError
from edgewise.training.models import SKATING, Video
from edgewise.training.services import lock_video
from edgewise_analysis.skating import editing
from edgewise_analysis.skating.corrections import Answer, Correction

MAX_CORRECTIONS = 1000

Edit = Callable[[Answer, list[Correction]], list[Correction]]


def add(video: Video, member: Member, **said: Any) -> None:
    said |= _author(member)
    _apply(video, lambda answer, before: editing.with_added(answer, before, str(uuid.uuid4()), said))


def change(video: Video, member: Member, *, at_s: float, **said: Any) -> None:
    said |= _author(member)
    _apply(video, lambda answer, before: editing.with_changed(answer, before, at_s, str(uuid.uuid4()), said))


def restore(row: JumpCorrection) -> None:
    _apply(row.video, lambda answer, before: editing.with_restored(answer, before, _id_among(before, row)))


def undo(row: JumpCorrection) -> None:
    _apply(row.video, lambda answer, before: editing.without(answer, before, _id_among(before, row)))


def _author(member: Member) -> dict[str, str]:
    return {"by": (Role.COACH if member.is_coach else Role.ATHLETE).value}


def _id_among(corrections: list[Correction], row: JumpCorrection) -> str:
    if str(row.pk) not in {each.id for each in corrections}:
        raise Http404
    return str(row.pk)


def _apply(video: Video, edit: Edit) -> None:
    """The lock puts edits in a row, and holds off a run that is about to store its result."""
    with suppress(FileNotFoundError):  # A long result is slow to read, which is best done before the lock is held.
        results.answer_of(_result_of(video))
    with transaction.atomic():
        if not lock_video(video):
            raise Http404
        answer, before = results.answer_of(_result_of(video)), results.corrections_of(video.pk)
        try:
            after = edit(answer, before)
        except editing.CorrectionError as error:
            raise ValidationError(str(error)) from None
        if len(after) > MAX_CORRECTIONS:
            raise ValidationError(f"A video keeps corrections of at most {MAX_CORRECTIONS} jumps. Undo some first.")
        video.jump_corrections.filter(pk__in={each.id for each in before} - {each.id for each in after}).delete()
        for correction in set(after) - set(before):
            video.jump_corrections.update_or_create(pk=correction.id, defaults=JumpCorrection.columns(correction))
        jump_count = results.jump_count(video.pk, answer.jumps)
        Result.objects.filter(video=video).update(jump_count=jump_count, revision=F("revision") + 1)
        live.video_changed(video.pk, video.session_id)


def _result_of(video: Video) -> Result:
    if video.sport != SKATING:
        raise ConflictError(results.NO_JUMPS)
    if result := Result.objects.filter(video=video).first():
        return result
    raise ConflictError("This video has no result to correct yet.")
