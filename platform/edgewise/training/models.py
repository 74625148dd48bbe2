"""Athletes, their training sessions and the videos taken there."""

from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.db import models

from edgewise.accounts.models import Invitation, Member, Organisation
from edgewise.config.records import Record
from edgewise_analysis.pose_files import kinds

SKATING = "skating"


def video_folder(video_id: UUID) -> Path:
    """Holds every file of one video, from its first uploaded byte to its results."""
    return Path(settings.MEDIA_ROOT) / "videos" / str(video_id)


class Athlete(Record):
    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="athletes")
    name = models.CharField(max_length=100)
    member = models.OneToOneField(Member, models.SET_NULL, null=True, blank=True, related_name="athlete")
    invitation = models.OneToOneField(Invitation, models.SET_NULL, null=True, blank=True, related_name="athlete")

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name


class Session(Record):
    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="sessions")
    date = models.DateField()
    title = models.CharField(max_length=100, blank=True)
    # Set where an athlete opened the session for their own uploads.
    opened_by = models.ForeignKey(Athlete, models.SET_NULL, null=True, blank=True, related_name="own_sessions")

    class Meta:
        ordering = ["-date", "-created_at", "id"]
        constraints = [models.UniqueConstraint(fields=["opened_by", "date"], name="one_own_session_a_day")]

    def __str__(self) -> str:
        return self.title or self.date.isoformat()


class UserFile(Record):
    """Its name is only ever text: the bytes lie at `original_path`."""

    filename = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField(help_text="Bytes.")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.filename

    @property
    def folder(self) -> Path:
        return video_folder(self.pk)

    @property
    def original_path(self) -> Path:
        return self.folder / "original"


class Arriving(UserFile):
    """A file that comes in chunks."""

    fingerprint = models.CharField(max_length=500, help_text="Any text by which the client knows the file again.")
    offset = models.PositiveBigIntegerField(default=0, help_text="Bytes that are safely stored.")
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True


class Footage(UserFile):
    """What is known of a video before it has arrived."""

    sport = models.CharField(max_length=20)
    capture_fps = models.FloatField(null=True, blank=True, help_text="The rate the camera recorded at, if set.")

    class Meta:
        abstract = True


class Video(Footage):
    session = models.ForeignKey(Session, models.PROTECT, related_name="videos")
    athlete = models.ForeignKey(Athlete, models.PROTECT, related_name="videos")
    uploaded_by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="videos")
    duration_s = models.FloatField(null=True)
    width = models.PositiveIntegerField(null=True)
    height = models.PositiveIntegerField(null=True)
    tagged_capture_fps = models.FloatField(null=True, help_text="The rate that the file's own tag gives.")
    playable = models.BooleanField(default=False)

    class Meta:
        ordering = ["created_at", "id"]

    @property
    def is_pose_file(self) -> bool:
        return kinds.is_pose_file(self.filename)

    @property
    def has_own_times(self) -> bool:
        """A pose file of motion capture, which holds one person and takes no capture rate."""
        return kinds.has_times(self.filename)

    @property
    def playback_path(self) -> Path:
        return self.folder / "playback.mp4"


class Upload(Footage, Arriving):
    """Its video takes the same id, so the file never has to move and no crash can fall between two places."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="uploads")
    session = models.ForeignKey(Session, models.CASCADE, related_name="uploads")
    athlete = models.ForeignKey(Athlete, models.CASCADE, related_name="uploads")
    video = models.OneToOneField(Video, models.CASCADE, null=True, related_name="upload")

    class Meta:
        ordering = ["created_at", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["member", "session", "fingerprint", "size"],
                condition=models.Q(video=None),
                name="one_unfinished_upload_a_file",
            )
        ]
