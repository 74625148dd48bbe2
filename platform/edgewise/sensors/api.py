"""/api/videos/ID/imu/ and /api/imu-files/."""

from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from edgewise.accounts import access
from edgewise.accounts.models import Member
from edgewise.accounts.scoping import ScopedViewSet
from edgewise.config.errors import ConflictError
from edgewise.sensors import agreement, serializers, services
from edgewise.sensors.models import SensorFile
from edgewise.sensors.serializers import ImuSerializer, SensorFileSerializer, comparison_of
from edgewise.training.api import chunk_response, chunk_schema
from edgewise.training.models import Video


class ImuViewSet(ScopedViewSet):
    queryset = Video.objects.none()
    visible = staticmethod(access.visible_videos)
    serializer_class = ImuSerializer

    def check_object_permissions(self, request: Request, obj: Video) -> None:
        access.require(request.method in SAFE_METHODS or access.can_edit_video(self.member, obj))

    @action(detail=True)
    def imu(self, request: Request, pk: str) -> Response:
        """The video's IMU files, the sensors in them and the state of their job."""
        return Response(ImuSerializer(comparison_of(self.get_object())).data)

    @imu.mapping.patch
    def change(self, request: Request, pk: str) -> Response:
        """Puts sensors on other body segments, or sets the time offset by hand."""
        video = self.get_object()
        changes = self.checked(ImuSerializer, request.data, partial=True)
        with transaction.atomic():
            if "assignment" in changes:
                services.assign(video, changes["assignment"])
            if "hand_offset_s" in changes:
                services.set_offset(video, changes["hand_offset_s"])
        return self.imu(request, pk)

    @imu.mapping.delete
    def remove_all(self, request: Request, pk: str) -> Response:
        """Removes every IMU file, with all that was chosen about them."""
        services.remove_all(self.get_object())
        return Response(status=204)

    @extend_schema(request=SensorFileSerializer, responses={200: SensorFileSerializer, 201: SensorFileSerializer})
    @action(detail=True, methods=["post"], url_path="imu/files")
    def files(self, request: Request, pk: str) -> Response:
        """Announces a file, or finds the one with the same name, size and fingerprint."""
        file, is_new = services.add_file(self.get_object(), **self.checked(SensorFileSerializer, request.data))
        return Response(SensorFileSerializer(file).data, status=201 if is_new else 200)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="imu/retry")
    def retry(self, request: Request, pk: str) -> Response:
        """Queues a failed job again."""
        services.retry(self.get_object())
        return self.imu(request, pk)

    @extend_schema(parameters=[serializers.CurveWindowSerializer], responses=OpenApiTypes.OBJECT)
    @action(detail=True, url_path="imu/curve")
    def curve(self, request: Request, pk: str) -> Response:
        """One of the IMU's angles on its own clock, thinned with its peaks and gaps kept."""
        return self._answer(agreement.own_curve, serializers.CurveWindowSerializer)

    @extend_schema(parameters=[serializers.AgreementChoiceSerializer], responses=OpenApiTypes.OBJECT)
    @action(detail=True, url_path="imu/agreement")
    def agreement(self, request: Request, pk: str) -> Response:
        """The alignment and, only if the recordings match, the error figures and a Bland-Altman plot's points."""
        return self._answer(agreement.agreement, serializers.AgreementChoiceSerializer)

    def _answer(self, select: Callable[..., dict[str, Any]], query: type[Serializer]) -> Response:
        comparison = comparison_of(self.get_object())
        try:
            return Response(select(comparison, **self.checked(query, self.request.query_params.dict())))
        except FileNotFoundError:
            raise ConflictError("The comparison has just changed. Ask again.") from None


class SensorFileViewSet(mixins.DestroyModelMixin, ScopedViewSet):
    """One IMU file of a video. It is never served back."""

    queryset = SensorFile.objects.none()
    serializer_class = SensorFileSerializer

    @staticmethod
    def visible(member: Member) -> QuerySet[SensorFile]:
        return SensorFile.objects.filter(video__in=access.visible_videos(member))

    def check_object_permissions(self, request: Request, obj: SensorFile) -> None:
        access.require(access.can_edit_video(self.member, obj.video))

    @chunk_schema(SensorFileSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Adds a chunk of at most 16 MiB. The files are read once the one announced last has arrived."""
        return chunk_response(self, services.append)

    def perform_destroy(self, instance: SensorFile) -> None:
        services.remove_file(instance)
