"""A video's job, its latest result and the corrections that people made."""

from pathlib import Path

from django.db import models
from django.utils import timezone

from edgewise.config.records import Record
from edgewise.training.models import Video, video_folder


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Job(Record):
    """The work that brings a video's result up to date. Each rerun queues the same job again."""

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
        ordering = ["queued_at", "id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(state=State.RUNNING, run_id__isnull=False)
                | (~models.Q(state=State.RUNNING) & models.Q(run_id__isnull=True)),
                name="only_a_running_job_has_a_run",
            )
        ]


class Click(Record):
    """A person pointed at the athlete: playback seconds, and 0..1 of the upright picture."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="clicks")
    time_s = models.FloatField()
    x = models.FloatField()
    y = models.FloatField()

    class Meta:
        ordering = ["created_at", "id"]


class Result(Record):
    """Never changed: a rerun replaces it with one that has a new id."""

    video = models.OneToOneField(Video, models.CASCADE, related_name="result")
    # What it was made from, which tells a rerun how much it has to do again.
    track_id = models.UUIDField()
    click_ids = models.JSONField(default=list)
    capture_fps = models.FloatField(null=True)
    athlete_found = models.BooleanField()
    jump_count = models.PositiveIntegerField()
    versions = models.JSONField()

    @property
    def path(self) -> Path:
        return video_folder(self.video_id) / f"result-{self.pk}.json.gz"

    @property
    def track_path(self) -> Path:
        return video_folder(self.video_id) / f"track-{self.track_id}.npz"
