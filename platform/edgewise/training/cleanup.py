"""Files go when their row does, however it was deleted, and only once the deletion is committed."""

import shutil
from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from edgewise.config import live
from edgewise.training.models import Upload, Video, video_folder


def remove_files_if_deleted(video_id: UUID) -> None:
    """Also called by whoever was still writing there at the moment of deletion."""
    if not (Upload.objects.filter(pk=video_id).exists() or Video.objects.filter(pk=video_id).exists()):
        shutil.rmtree(video_folder(video_id), ignore_errors=True)


@receiver(post_delete, sender=Upload)
@receiver(post_delete, sender=Video)
def remove_files(instance: Upload | Video, **kwargs: Any) -> None:
    transaction.on_commit(partial(remove_files_if_deleted, instance.pk))


@receiver(post_delete, sender=Video)
def announce_deletion(instance: Video, **kwargs: Any) -> None:
    live.video_changed(instance.pk, instance.session_id)
