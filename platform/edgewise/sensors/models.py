"""A video's IMU files, and the row that holds what was made of them."""

from pathlib import Path

from django.db import models

from edgewise.analyses.models import Work
from edgewise.training.models import Arriving, Video, video_folder


class SensorFile(Arriving):
    video = models.ForeignKey(Video, models.CASCADE, related_name="sensor_files")

    class Meta:
        ordering = ["created_at", "id"]

    @property
    def arrived(self) -> bool:
        return self.offset == self.size

    @property
    def folder(self) -> Path:
        return video_folder(self.video_id) / f"imu-{self.pk}"


class Comparison(Work):
    """Made in three steps. Each records what it started from, which tells a rerun how much it has to do again."""

    task_name = "edgewise.compare_sensors"

    video = models.OneToOneField(Video, models.CASCADE, related_name="comparison")
    # What people chose.
    assignment = models.JSONField(default=dict, help_text="Sensor key to body segment, over the guesses.")
    hand_offset_s = models.FloatField(null=True)
    # The files as read.
    refusals = models.JSONField(default=dict, help_text="For the id of each file that was tried: why not, or ''.")
    recording_id = models.UUIDField(null=True)
    start_s = models.FloatField(default=0.0, help_text="Where the recording begins on the sensors' own clock.")
    # Their angles.
    angles_from = models.JSONField(null=True)
    sensors = models.JSONField(default=list)
    angles_id = models.UUIDField(null=True)
    missing = models.TextField(blank=True, help_text="Why the sensors give no angle.")
    notes = models.JSONField(default=dict, help_text="For each angle that the sensors give: how it was calibrated.")
    left_out = models.JSONField(default=dict, help_text="For an angle with only some of its sensors: what it lacks.")
    duration_s = models.FloatField(null=True)
    # Their automatic alignment with the video.
    result_id = models.UUIDField(null=True)
    alignment = models.JSONField(null=True)
    slow_factor = models.FloatField(null=True)

    @property
    def folder(self) -> Path:
        return video_folder(self.video_id) / f"comparison-{self.pk}"

    @property
    def recording_path(self) -> Path:
        return self.folder / f"recording-{self.recording_id}.npz"

    @property
    def angles_path(self) -> Path:
        return self.folder / f"angles-{self.angles_id}.npz"
