"""Resumable uploads of videos, and of the pose files that stand in for them."""

import shutil
from datetime import timedelta
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from edgewise.accounts.models import Member
from edgewise.analyses import jobs
from edgewise.config.errors import ConflictError, DiskFullError
from edgewise.training import chunks
from edgewise.training.cleanup import remove_files_if_deleted
from edgewise.training.models import Session, Upload, Video
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.limits import check_data_bytes
from edgewise_analysis.pose_files.kinds import is_pose_file
from edgewise_analysis.video import VideoLimits

MAX_CHUNK_BYTES = 16 * 2**20
ABANDONED_AFTER = timedelta(days=30)


def start(member: Member, *, session: Session, fingerprint: str, size: int, **details: Any) -> tuple[Upload, bool]:
    """Returns the upload, and whether it is new. This member's unfinished one of the same file takes the details."""
    check_bytes = check_data_bytes if is_pose_file(details["filename"]) else VideoLimits.from_environment().check_bytes
    try:
        check_bytes(size)
    except AnalysisError as error:
        raise ValidationError({"size": str(error)}) from None
    same_file: dict[str, Any] = {"member": member, "session": session, "fingerprint": fingerprint, "size": size}
    unfinished = Upload.objects.filter(video=None)
    if not unfinished.filter(**same_file).exists() and size > shutil.disk_usage(settings.DATA_FOLDER).free:
        raise DiskFullError
    return unfinished.update_or_create(**same_file, defaults=details)


def append(upload: Upload, *, offset: int, length: int, chunk: IO[bytes]) -> Upload:
    """Returns once the chunk is on the disk. The last chunk makes the video and queues its job."""
    try:
        return chunks.append(upload, offset, length, chunk, finish=_make_video)
    finally:
        remove_files_if_deleted(upload.pk)


@transaction.atomic
def discard(upload: Upload) -> None:
    if not (unfinished := Upload.objects.select_for_update().filter(pk=upload.pk, video=None).first()):
        raise ConflictError("This upload has finished. Delete its video instead.")
    unfinished.delete()


def discard_abandoned_uploads() -> None:
    if abandoned := Upload.objects.filter(video=None, updated_at__lt=timezone.now() - ABANDONED_AFTER):
        abandoned.delete()


def _make_video(upload: Upload) -> None:
    upload.refresh_from_db()  # Its athlete may have changed while the chunk was written.
    shared = ("id", "session_id", "athlete_id", "filename", "size", "sport", "capture_fps")
    upload.video = Video.objects.create(uploaded_by_id=upload.member_id, **{n: getattr(upload, n) for n in shared})
    upload.save(update_fields=["video"])
    jobs.create(upload.video)
