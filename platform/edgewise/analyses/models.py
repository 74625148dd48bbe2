"""A video's job, its latest result and the corrections that people made."""

from pathlib import Path
from typing import Any, ClassVar

from django.db import models
from django.utils import timezone

from edgewise.config.records import Record
from edgewise.training.models import SKATING, Video, video_folder
from edgewise_analysis.skating.corrections import Correction

NEEDS_CAPTURE_FPS = "This file has no times. Set its capture rate: the frames a second of the video it was made from."


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Work(Record):
    """A row that a worker brings up to date, through the Celery task `task_name`. Each rerun queues it again."""

    task_name: ClassVar[str]

    video = models.OneToOneField(Video, models.CASCADE, related_name="job")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    stage = models.CharField(max_length=100, blank=True)
    progress = models.FloatField(default=0.0, help_text="From 0 to 1.")
    time_left_s = models.FloatField(null=True)
    error = models.TextField(blank=True)
    error_names_server_files = models.BooleanField(default=False)
    queued_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    # New at each claim. Only the worker that knows it can write, so clearing it disowns that worker.
    run_id = models.UUIDField(null=True)
    worker = models.CharField(max_length=300, blank=True)
    heartbeat_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True
        ordering = ["queued_at", "id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(state=State.RUNNING, run_id__isnull=False)
                | (~models.Q(state=State.RUNNING) & models.Q(run_id__isnull=True)),
                name="only_a_running_%(class)s_has_a_run",
            )
        ]


class Job(Work):
    """The analysis of a video."""

    task_name = "edgewise.run_job"


class Click(Record):
    """A person pointed at the athlete: playback seconds, and 0..1 of the upright picture."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="clicks")
    time_s = models.FloatField()
    x = models.FloatField()
    y = models.FloatField()

    class Meta:
        ordering = ["created_at", "id"]


class JumpCorrection(Record):
    """The stored form of a `Correction`. It hangs on the video, and so outlives each result."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="jump_corrections")
    found_s = models.JSONField(null=True)
    ends_s = models.JSONField(null=True)
    type = models.CharField(max_length=20, blank=True)
    rotations = models.PositiveSmallIntegerField(null=True)
    landed = models.BooleanField(null=True)
    deleted = models.BooleanField(default=False)
    by = models.JSONField(default=list)

    class Meta:
        ordering = ["created_at", "id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(found_s__isnull=False) | models.Q(ends_s__isnull=False),
                name="a_corrected_jump_has_a_flight",
            )
        ]

    @staticmethod
    def columns(correction: Correction) -> dict[str, Any]:
        return {name: value for name, value in vars(correction).items() if name != "id"} | {
            "type": correction.type or ""
        }

    def as_value(self) -> Correction:
        found_s, ends_s = (flight and tuple(flight) for flight in (self.found_s, self.ends_s))
        marks = self.type or None, self.rotations, self.landed, self.deleted
        return Correction(str(self.pk), found_s, ends_s, *marks, tuple(self.by))


class Result(Record):
    """Its files hold the model's answer and never change: a rerun replaces it with one that has a new id."""

    video = models.OneToOneField(Video, models.CASCADE, related_name="result")
    # What it was made from, which tells a rerun how much it has to do again.
    track_id = models.UUIDField()
    click_ids = models.JSONField(default=list)
    sport = models.CharField(max_length=20, default=SKATING)
    capture_fps = models.FloatField(null=True)
    outdated = models.BooleanField(default=False, help_text="Someone asked for it to be measured again.")
    athlete_found = models.BooleanField()
    jump_count = models.PositiveIntegerField(null=True, help_text="With the corrections. Only skating has one.")
    revision = models.PositiveIntegerField(default=0, help_text="Rises with each correction of a jump.")
    versions = models.JSONField()

    @property
    def path(self) -> Path:
        return video_folder(self.video_id) / f"result-{self.pk}.json.gz"

    @property
    def angles_path(self) -> Path:
        """The result's keys with a value for each angle and frame, which are most of its bytes."""
        return video_folder(self.video_id) / f"result-{self.pk}.angles.json.gz"

    @property
    def body_path(self) -> Path:
        return video_folder(self.video_id) / f"result-{self.pk}.body.npz"

    @property
    def track_path(self) -> Path:
        return video_folder(self.video_id) / f"track-{self.track_id}.npz"
