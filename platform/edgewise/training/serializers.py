"""Athletes, sessions and uploads as JSON."""

from rest_framework import serializers

from edgewise.accounts import access
from edgewise.accounts.scoping import VisibleId
from edgewise.config.fields import FiniteFloat
from edgewise.training.models import SKATING, Athlete, Session, Upload
from edgewise_analysis.sports import SPORTS
from edgewise_analysis.video import VideoLimits


def capture_fps_field() -> FiniteFloat:
    return FiniteFloat(
        min_value=1,
        max_value=VideoLimits.from_environment().max_fps,
        allow_null=True,
        required=False,
        help_text="The rate the camera really recorded at. It wins over the file's tag.",
    )


class AthleteSerializer(serializers.ModelSerializer):
    class Meta:
        model = Athlete
        fields = ["id", "name", "created_at"]


class SessionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Session
        fields = ["id", "date", "title", "created_at"]


class UploadSerializer(serializers.ModelSerializer):
    session = VisibleId(access.visible_sessions)
    athlete = VisibleId(access.visible_athletes)
    size = serializers.IntegerField(min_value=1, help_text="Bytes.", error_messages={"min_value": "The file is empty."})
    sport = serializers.ChoiceField(list(SPORTS), default=SKATING)
    capture_fps = capture_fps_field()

    class Meta:
        model = Upload
        fields = ["id", "session", "athlete", "filename", "size", "fingerprint", "sport", "capture_fps"]
        fields += ["offset", "video"]
        read_only_fields = ["offset", "video"]


class UploadFilterSerializer(serializers.Serializer):
    session = serializers.UUIDField(required=False)
