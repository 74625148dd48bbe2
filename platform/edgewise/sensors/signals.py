"""A new result for a video is aligned with its IMU files anew."""

from typing import Any
from uuid import UUID

from django.dispatch import receiver

from edgewise.analyses import jobs
from edgewise.analyses.signals import result_stored
from edgewise.sensors.models import Comparison


@receiver(result_stored)
def realign(video_id: UUID, **kwargs: Any) -> None:
    if comparison := Comparison.objects.filter(video_id=video_id).first():
        jobs.rerun(comparison)
