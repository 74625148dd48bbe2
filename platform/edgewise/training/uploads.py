"""Resumable uploads. The row's offset counts bytes that are on the disk; whatever lies past it is written again."""

import errno
import os
import shutil
from datetime import timedelta
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from filelock import FileLock

from edgewise.accounts.models import Member
from edgewise.analyses import jobs
from edgewise.config import disk
from edgewise.config.errors import ConflictError, DiskFullError
from edgewise.training.cleanup import remove_files_if_deleted
from edgewise.training.models import Session, Upload, Video
from edgewise_analysis.errors import VideoError
from edgewise_analysis.video import VideoLimits

MAX_CHUNK_BYTES = 16 * 2**20
ABANDONED_AFTER = timedelta(days=30)


class WrongOffsetError(ConflictError):
    def __init__(self, upload: Upload) -> None:
        super().__init__(f"This upload continues at byte {upload.offset}.")
        self.upload = upload


def start(member: Member, *, session: Session, fingerprint: str, size: int, **details: Any) -> tuple[Upload, bool]:
    """Returns the upload, and whether it is new. This member's unfinished one of the same file takes the details."""
    try:
        VideoLimits.from_environment().check_bytes(size)
    except VideoError as error:
        raise ValidationError({"size": str(error)}) from None
    same_file: dict[str, Any] = {"member": member, "session": session, "fingerprint": fingerprint, "size": size}
    unfinished = Upload.objects.filter(video=None)
    if not unfinished.filter(**same_file).exists() and size > shutil.disk_usage(settings.DATA_FOLDER).free:
        raise DiskFullError
    return unfinished.update_or_create(**same_file, defaults=details)


def append(upload: Upload, *, offset: int, length: int, chunk: IO[bytes]) -> Upload:
    """Returns once the chunk is on the disk. The last chunk makes the video and queues its job."""
    if offset + length > upload.size:
        raise ValidationError(f"This chunk runs past the file's {upload.size} bytes.")
    upload.folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(upload.folder / "upload.lock"):
            return _append_alone(get_object_or_404(Upload, pk=upload.pk), offset, length, chunk)
    except FileNotFoundError:
        raise Http404 from None  # Deleted meanwhile.
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFullError from None
        raise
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


def _append_alone(upload: Upload, offset: int, length: int, chunk: IO[bytes]) -> Upload:
    if upload.video_id and offset + length == upload.size:
        return upload  # The answer to the last chunk was lost, and it was sent again.
    # The file is shorter than the row says when it comes from an older backup than the database.
    upload.offset = min(upload.offset, upload.original_path.stat().st_size if upload.original_path.exists() else 0)
    if offset != upload.offset:
        raise WrongOffsetError(upload)
    upload.offset = _write(upload, chunk)
    with transaction.atomic():
        if not Upload.objects.filter(pk=upload.pk).update(offset=upload.offset, updated_at=timezone.now()):
            raise Http404
        if upload.offset == upload.size:
            upload.refresh_from_db()  # Its athlete may have changed while the chunk was written.
            _make_video(upload)
    return upload


def _write(upload: Upload, chunk: IO[bytes]) -> int:
    with upload.original_path.open("r+b" if upload.offset else "wb") as file:
        file.seek(upload.offset)
        shutil.copyfileobj(chunk, file)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())
        end = file.tell()
    if upload.offset == 0:
        disk.flush_folder(upload.folder)
        disk.flush_folder(upload.folder.parent)
    return end


def _make_video(upload: Upload) -> None:
    shared = ("id", "session_id", "athlete_id", "filename", "size", "sport", "capture_fps")
    upload.video = Video.objects.create(uploaded_by_id=upload.member_id, **{n: getattr(upload, n) for n in shared})
    upload.save(update_fields=["video"])
    jobs.create(upload.video)
