"""A row's folder goes when the row does, once the deletion is committed."""

import shutil
from copy import copy
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from edgewise.sensors.models import Comparison, SensorFile
from edgewise.training.cleanup import remove_files_if_deleted


def remove_folder_if_deleted(row: SensorFile | Comparison) -> None:
    """Also called by whoever was still writing there at the moment of deletion."""
    if not type(row).objects.filter(pk=row.pk).exists():
        shutil.rmtree(row.folder, ignore_errors=True)
        remove_files_if_deleted(row.video_id)


@receiver(post_delete, sender=SensorFile)
@receiver(post_delete, sender=Comparison)
def remove_folder(instance: SensorFile | Comparison, **kwargs: Any) -> None:
    # A copy, because Django takes the id off a deleted instance.
    transaction.on_commit(partial(remove_folder_if_deleted, copy(instance)))
