"""A file's chunks. The row's offset counts bytes that are on the disk; whatever lies past it is written again."""

import errno
import os
import shutil
from collections.abc import Callable
from typing import IO, TypeVar

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from filelock import FileLock

from edgewise.config import disk
from edgewise.config.errors import ConflictError, DiskFullError
from edgewise.training.models import Arriving

File = TypeVar("File", bound=Arriving)


class WrongOffsetError(ConflictError):
    def __init__(self, upload: Arriving) -> None:
        super().__init__(f"This upload continues at byte {upload.offset}.")
        self.upload = upload


def append(upload: File, offset: int, length: int, chunk: IO[bytes], *, finish: Callable[[File], None]) -> File:
    """Returns once the chunk is on the disk. `finish` runs in the transaction that records the last one."""
    if offset + length > upload.size:
        raise ValidationError(f"This chunk runs past the file's {upload.size} bytes.")
    upload.folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(upload.folder / "upload.lock"):
            return _append_alone(get_object_or_404(type(upload), pk=upload.pk), offset, length, chunk, finish)
    except FileNotFoundError:
        raise Http404 from None  # Deleted meanwhile.
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFullError from None
        raise


def _append_alone(upload: File, offset: int, length: int, chunk: IO[bytes], finish: Callable[[File], None]) -> File:
    if upload.offset == offset + length == upload.size:
        return upload  # The answer to the last chunk was lost, and it was sent again.
    # The file is shorter than the row says when it comes from an older backup than the database.
    upload.offset = min(upload.offset, upload.original_path.stat().st_size if upload.original_path.exists() else 0)
    if offset != upload.offset:
        raise WrongOffsetError(upload)
    upload.offset = _write(upload, chunk)
    with transaction.atomic():
        row = type(upload)._default_manager.filter(pk=upload.pk)
        if not row.update(offset=upload.offset, updated_at=timezone.now()):
            raise Http404
        if upload.offset == upload.size:
            finish(upload)
    return upload


def _write(upload: Arriving, chunk: IO[bytes]) -> int:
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
