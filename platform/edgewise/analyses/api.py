"""/api/videos/, /api/jobs/ and /api/corrections/."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.http import HttpResponse, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from edgewise.accounts import access
from edgewise.accounts.scoping import ScopedViewSet
from edgewise.analyses import angles, corrections, downloads, jobs, jump_corrections, results, serializers
from edgewise.analyses.models import Job, JumpCorrection, Result
from edgewise.config.compression import gzipped_response
from edgewise.training import services
from edgewise.training.models import Video


@contextmanager
def _result(video: Video) -> Iterator[Result]:
    try:
        yield Result.objects.get(video=video)
    except (Result.DoesNotExist, FileNotFoundError):
        raise NotFound("This video has no result at the moment.") from None


def _jumps_response(video: Video) -> Response:
    with _result(video) as result:
        return Response(results.correctable_part(result))


def _numbers_response(request: Request, numbers: dict[str, Any]) -> HttpResponse:
    return gzipped_response(request, results.pack(numbers, level=1), "application/json")


class VideoViewSet(mixins.RetrieveModelMixin, mixins.DestroyModelMixin, ScopedViewSet):
    """Videos, each with its job. A video is made by finishing an upload."""

    queryset = Video.objects.none()
    visible = staticmethod(serializers.videos_to_show)
    serializer_class = serializers.VideoSerializer

    def check_object_permissions(self, request: Request, obj: Video) -> None:
        access.require(request.method in SAFE_METHODS or access.can_edit_video(self.member, obj))

    @extend_schema(parameters=[serializers.VideoFilterSerializer])
    def list(self, request: Request) -> Response:
        filters = self.checked(serializers.VideoFilterSerializer, request.query_params)
        return self.paged(self.get_queryset().filter(**filters))

    def partial_update(self, request: Request, pk: str) -> Response:
        """Moves the video to another athlete, or sets its sport or capture rate and measures it again."""
        video = self.get_object()
        changes = self.checked(serializers.VideoSerializer, request.data, partial=True)
        if "athlete" in changes:
            services.move_video(video, changes["athlete"])
        if "sport" in changes:
            corrections.set_sport(video, changes["sport"])
        if "capture_fps" in changes:
            corrections.set_capture_fps(video, changes["capture_fps"])
        return self.retrieve(request)

    def perform_destroy(self, instance: Video) -> None:
        services.delete_video(instance)

    @extend_schema(parameters=[serializers.ResultPartsSerializer], responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def result(self, request: Request, pk: str) -> HttpResponse:
        """The measurements, as `edgewise analyze` writes them, with the corrections."""
        with _result(self.get_object()) as result:
            parts = self.checked(serializers.ResultPartsSerializer, request.query_params.dict())
            return gzipped_response(request, results.packed_report(result, **parts), "application/json")

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def jumps(self, request: Request, pk: str) -> Response:
        """The part of the result that corrections change."""
        return _jumps_response(self.get_object())

    @extend_schema(request=serializers.NewJumpSerializer, responses=OpenApiTypes.OBJECT)
    @jumps.mapping.post
    def add_jump(self, request: Request, pk: str) -> Response:
        """Adds a jump that the model missed."""
        video = self.get_object()
        jump_corrections.add(video, self.member, **self.checked(serializers.NewJumpSerializer, request.data))
        return _jumps_response(video)

    @extend_schema(request=serializers.JumpChangeSerializer, responses=OpenApiTypes.OBJECT)
    @jumps.mapping.patch
    def change_jump(self, request: Request, pk: str) -> Response:
        """Renames, moves or deletes the jump that is in the air at `at_s`, or says whether it was landed."""
        video = self.get_object()
        jump_corrections.change(video, self.member, **self.checked(serializers.JumpChangeSerializer, request.data))
        return _jumps_response(video)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def measure(self, request: Request, pk: str) -> Response:
        """Measures the stored track again, with the model that is installed now."""
        corrections.measure_again(self.get_object())
        return self.retrieve(request)

    @extend_schema(parameters=[serializers.PoseWindowSerializer], responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def pose(self, request: Request, pk: str) -> HttpResponse:
        """The skeleton in each frame of a stretch of at most 30 seconds."""
        with _result(self.get_object()) as result:
            window = self.checked(serializers.PoseWindowSerializer, request.query_params)
            return _numbers_response(request, results.load_track(result.track_path).overlay(**window))

    @extend_schema(parameters=[serializers.PoseWindowSerializer], responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def body(self, request: Request, pk: str) -> HttpResponse:
        """The 3D points and the angles in each frame of a stretch of at most 30 seconds."""
        with _result(self.get_object()) as result:
            window = self.checked(serializers.PoseWindowSerializer, request.query_params)
            frames = angles.frames(results.body_of(result), results.load_track(result.track_path), **window)
            return _numbers_response(request, frames)

    @extend_schema(parameters=[serializers.ChartSerializer], responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def angles(self, request: Request, pk: str) -> HttpResponse:
        """The angles of any stretch, thinned for a chart, with their ranges and left-right differences."""
        with _result(self.get_object()) as result:
            wanted = self.checked(serializers.ChartSerializer, request.query_params)
            return _numbers_response(request, angles.chart(results.body_of(result), **wanted))

    @extend_schema(parameters=[serializers.ExportSerializer], responses={(200, "text/*"): OpenApiTypes.STR})
    @action(detail=True)
    def export(self, request: Request, pk: str) -> StreamingHttpResponse:
        """A file to save: the angles as CSV, or the 3D points as TRC and the angles as MOT for OpenSim."""
        with _result(video := self.get_object()) as result:
            kind = self.checked(serializers.ExportSerializer, request.query_params)["kind"]
            return downloads.export_response(results.body_of(result), kind, video.filename)

    @extend_schema(request=serializers.ClickSerializer)
    @action(detail=True, methods=["post"])
    def follow(self, request: Request, pk: str) -> Response:
        """Stores a click on the right person and tracks again."""
        corrections.follow(self.get_object(), **self.checked(serializers.ClickSerializer, request.data))
        return self.retrieve(request)

    @extend_schema(responses={200: serializers.VideoSerializer})
    @follow.mapping.delete
    def forget_clicks(self, request: Request, pk: str) -> Response:
        """Forgets every click and tracks again."""
        corrections.forget_clicks(self.get_object())
        return self.retrieve(request)


class CorrectionViewSet(ScopedViewSet):
    """All that a coach said of one jump. Its id is in the jump's `correction`."""

    queryset = JumpCorrection.objects.none()
    visible = staticmethod(access.visible_jump_corrections)

    def check_object_permissions(self, request: Request, obj: JumpCorrection) -> None:
        access.require(access.can_edit_video(self.member, obj.video))

    @extend_schema(responses={200: OpenApiTypes.OBJECT})
    def destroy(self, request: Request, pk: str) -> Response:
        """Goes back to the model's answer."""
        jump_corrections.undo(correction := self.get_object())
        return _jumps_response(correction.video)

    @extend_schema(request=None, responses=OpenApiTypes.OBJECT)
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, pk: str) -> Response:
        """Brings a deleted jump back, with its other corrections."""
        jump_corrections.restore(correction := self.get_object())
        return _jumps_response(correction.video)


class JobViewSet(mixins.RetrieveModelMixin, ScopedViewSet):
    """The analysis of a video. It keeps its id through retries and reruns."""

    queryset = Job.objects.none()
    visible = staticmethod(access.visible_jobs)
    serializer_class = serializers.JobSerializer

    def check_object_permissions(self, request: Request, obj: Job) -> None:
        access.require(request.method in SAFE_METHODS or access.can_edit_video(self.member, obj.video))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Stops a queued or running job. An earlier result stays."""
        jobs.cancel(self.get_object())
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: str) -> Response:
        """Queues a failed or cancelled job again."""
        jobs.retry(self.get_object())
        return self.retrieve(request)
