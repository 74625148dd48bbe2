"""A video with its job and result, as the API and the sockets show it."""

from typing import Any

from django.db.models import Count, QuerySet
from django.urls import reverse
from rest_framework import serializers

from edgewise.accounts import access
from edgewise.accounts.models import Member
from edgewise.accounts.scoping import VisibleId
from edgewise.analyses.models import NEEDS_CAPTURE_FPS, Job, State
from edgewise.config.fields import FiniteFloat
from edgewise.training.models import Video
from edgewise.training.serializers import UploadFilterSerializer, capture_fps_field
from edgewise_analysis.body.angles import ANGLES
from edgewise_analysis.exports import EXPORTS
from edgewise_analysis.skating.names import ROTATIONS, JumpType
from edgewise_analysis.sports import SPORTS

MAX_POSE_WINDOW_S = 30.0
NOT_READY = "Edgewise is not ready to analyse videos. Tell your coach, who can see what is missing."


def videos_to_show(member: Member) -> QuerySet[Video]:
    """The visible videos with all that VideoSerializer reads, in one query."""
    videos = access.visible_videos(member).select_related("athlete", "job", "result")
    return videos.annotate(click_count=Count("clicks")).order_by("created_at", "id")


class JobSerializer(serializers.ModelSerializer):
    error = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = read_only_fields = ["id", "video", "state", "stage", "progress", "time_left_s", "error"]

    def get_error(self, job: Job) -> str:
        private = job.error and job.error_names_server_files
        return NOT_READY if private and not access.can_see_server_files(self.context["member"]) else job.error


class VideoSerializer(serializers.ModelSerializer):
    athlete = VisibleId(access.visible_athletes)
    athlete_name = serializers.CharField(source="athlete.name", read_only=True)
    sport = serializers.ChoiceField(list(SPORTS))
    capture_fps = capture_fps_field()
    is_pose_file = serializers.BooleanField(read_only=True)
    has_own_times = serializers.BooleanField(read_only=True, help_text="A pose file that takes no capture rate.")
    needs_capture_fps = serializers.SerializerMethodField()
    playback_url = serializers.SerializerMethodField()
    has_result = serializers.SerializerMethodField()
    result_id = serializers.UUIDField(source="result.pk", read_only=True, allow_null=True)
    result_revision = serializers.IntegerField(source="result.revision", read_only=True, allow_null=True)
    athlete_found = serializers.BooleanField(source="result.athlete_found", read_only=True, allow_null=True)
    jump_count = serializers.IntegerField(source="result.jump_count", read_only=True, allow_null=True)
    click_count = serializers.IntegerField(read_only=True)
    can_edit = serializers.SerializerMethodField()
    job = JobSerializer(read_only=True)

    class Meta:
        model = Video
        read_only_fields = ["session", "filename", "size", "tagged_capture_fps", "duration_s", "width", "height"]
        fields = [
            *["id", "created_at", "athlete", "athlete_name", "sport", "capture_fps", *read_only_fields, "playback_url"],
            *["has_result", "result_id", "result_revision", "athlete_found", "jump_count", "click_count"],
            *["is_pose_file", "has_own_times", "needs_capture_fps", "can_edit", "job"],
        ]

    def get_playback_url(self, video: Video) -> str | None:
        """A pose file's picture is drawn anew with each track, and a new address tells the player so."""
        query = {"v": str(video.result.track_id)} if video.is_pose_file and hasattr(video, "result") else None
        return reverse("playback", args=[video.pk], query=query) if video.playable else None

    def get_needs_capture_fps(self, video: Video) -> bool:
        return video.job.state == State.FAILED and video.job.error == NEEDS_CAPTURE_FPS

    def get_has_result(self, video: Video) -> bool:
        return hasattr(video, "result")

    def get_can_edit(self, video: Video) -> bool:
        return access.can_edit_video(self.context["member"], video)


class VideoFilterSerializer(UploadFilterSerializer):
    athlete = serializers.UUIDField(required=False)


class ClickSerializer(serializers.Serializer):
    time_s = FiniteFloat(min_value=0, help_text="Playback seconds.")
    x = FiniteFloat(min_value=0, max_value=1, help_text="From the left edge of the upright picture.")
    y = FiniteFloat(min_value=0, max_value=1, help_text="From the top edge.")


class NewJumpSerializer(serializers.Serializer):
    takeoff_s = FiniteFloat(help_text="Playback seconds.")
    landing_s = FiniteFloat()
    type = serializers.ChoiceField(
        [each.value for each in JumpType],
        required=False,
        allow_null=True,
        help_text="Null leaves the name to the model.",
    )
    rotations = serializers.IntegerField(
        min_value=min(ROTATIONS), max_value=max(ROTATIONS), required=False, allow_null=True
    )
    landed = serializers.BooleanField(required=False, allow_null=True, help_text="Null leaves it to the model.")


class JumpChangeSerializer(NewJumpSerializer):
    at_s = FiniteFloat(help_text="Required: any moment of the jump's present flight.")
    takeoff_s = FiniteFloat(required=False, help_text="Playback seconds.")
    landing_s = FiniteFloat(required=False)
    deleted = serializers.BooleanField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.keys() == {"at_s"}:
            raise serializers.ValidationError("Say what to change.")
        return attrs


class ResultPartsSerializer(serializers.Serializer):
    angles = serializers.BooleanField(default=True, help_text="False leaves out the angles of each frame.")


class ExportSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(list(EXPORTS))


class CurveStretchSerializer(serializers.Serializer):
    start_s = FiniteFloat(min_value=0, default=0.0)
    end_s = FiniteFloat(min_value=0, required=False, help_text="The curve's end, if left out.")
    points = serializers.IntegerField(min_value=3, max_value=20_000, default=2000, help_text="The most in a curve.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("end_s", attrs["start_s"]) < attrs["start_s"]:
            raise serializers.ValidationError({"end_s": "This lies before start_s."})
        return attrs


class ChartSerializer(CurveStretchSerializer):
    angle = serializers.ListField(
        child=serializers.ChoiceField(ANGLES), required=False, help_text="May be repeated. All, if left out."
    )
    speed = serializers.BooleanField(default=False, help_text="Angular speeds in place of angles.")


class PoseWindowSerializer(serializers.Serializer):
    start_s = FiniteFloat(min_value=0)
    end_s = FiniteFloat(min_value=0)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # Rounded, because 32.2 - 2.2 is a hair over 30.
        if not 0 <= round(attrs["end_s"] - attrs["start_s"], 6) <= MAX_POSE_WINDOW_S:
            raise serializers.ValidationError({"end_s": f"Ask for up to {MAX_POSE_WINDOW_S:g} s after start_s."})
        return attrs
