"""A video's IMU files and their comparison, as the API and the socket show them."""

from typing import Any

from rest_framework import serializers

from edgewise.analyses.models import State
from edgewise.analyses.serializers import CurveStretchSerializer, VideoSerializer
from edgewise.config.fields import FiniteFloat
from edgewise.sensors.models import Comparison, SensorFile
from edgewise.training.models import Video
from edgewise_analysis.body.angles import ANGLES
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.segments import SEGMENTS, check_suffix
from edgewise_analysis.limits import check_data_bytes


def comparison_of(video: Video) -> Comparison:
    """An empty one, never saved, for a video with no IMU files."""
    return Comparison.objects.filter(video=video).first() or Comparison(video=video, state=State.DONE)


class SensorFileSerializer(serializers.ModelSerializer):
    size = serializers.IntegerField(min_value=1, help_text="Bytes.", error_messages={"min_value": "The file is empty."})

    class Meta:
        model = SensorFile
        fields = ["id", "filename", "size", "fingerprint", "offset"]
        read_only_fields = ["offset"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for field, check in (("filename", check_suffix), ("size", check_data_bytes)):
            try:
                check(attrs[field])
            except AnalysisError as error:
                raise serializers.ValidationError({field: str(error)}) from None
        return attrs


class ImuSerializer(serializers.ModelSerializer):
    files = SensorFileSerializer(source="video.sensor_files", many=True, read_only=True)
    assignment = serializers.DictField(
        child=serializers.ChoiceField(SEGMENTS, allow_null=True),
        help_text="Sensor key to body segment, over the guesses. Null leaves a sensor out.",
    )
    hand_offset_s = FiniteFloat(allow_null=True, help_text="IMU seconds at the video's start. Null is automatic.")
    notes = serializers.SerializerMethodField(help_text="For each angle that the sensors give: how it was calibrated.")

    class Meta:
        model = Comparison
        read_only_fields = [
            *["state", "stage", "error", "refusals", "sensors"],
            *["missing", "left_out", "duration_s", "angles_id", "result_id"],
        ]
        fields = ["files", "assignment", "hand_offset_s", "notes", *read_only_fields]

    def get_notes(self, comparison: Comparison) -> dict[str, str]:
        # PostgreSQL does not keep the order of keys.
        return {name: comparison.notes[name] for name in ANGLES if name in comparison.notes}


class VideoWithImuSerializer(VideoSerializer):
    imu = serializers.SerializerMethodField()

    class Meta(VideoSerializer.Meta):
        fields = [*VideoSerializer.Meta.fields, "imu"]

    def get_imu(self, video: Video) -> dict[str, Any]:
        return ImuSerializer(comparison_of(video)).data


class CurveWindowSerializer(CurveStretchSerializer):
    angle = serializers.ChoiceField(ANGLES)


class AgreementChoiceSerializer(serializers.Serializer):
    angle = serializers.ChoiceField(ANGLES, required=False, help_text="The angle of the Bland-Altman plot.")
    remove_offset = serializers.BooleanField(default=False, help_text="Takes each angle's bias off the video's values.")
