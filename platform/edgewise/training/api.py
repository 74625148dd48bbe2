"""/api/athletes/, /api/sessions/ and /api/uploads/."""

from collections.abc import Callable
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins
from rest_framework.exceptions import ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from edgewise.accounts import access
from edgewise.accounts.scoping import ScopedViewSet
from edgewise.training import chunks, services, uploads
from edgewise.training.models import Arriving, Athlete, Session, Upload
from edgewise.training.serializers import (
    AthleteSerializer,
    SessionSerializer,
    UploadFilterSerializer,
    UploadSerializer,
)


class CoachedViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, ScopedViewSet):
    def check_object_permissions(self, request: Request, obj: Athlete | Session) -> None:
        access.require(self.action == "retrieve" or access.can_manage_training(self.member))


class AthleteViewSet(CoachedViewSet):
    """The organisation's athletes. An athlete sees only themselves."""

    queryset = Athlete.objects.none()
    visible = staticmethod(access.visible_athletes)
    serializer_class = AthleteSerializer

    def create(self, request: Request) -> Response:
        access.require(access.can_manage_training(self.member))
        athlete = self.member.organisation.athletes.create(**self.checked(AthleteSerializer, request.data))
        return Response(self.get_serializer(athlete).data, status=201)

    def partial_update(self, request: Request, pk: str) -> Response:
        athlete = self.get_object()
        Athlete.objects.filter(pk=athlete.pk).update(**self.checked(AthleteSerializer, request.data, partial=True))
        return self.retrieve(request)

    def perform_destroy(self, instance: Athlete) -> None:
        services.delete_athlete(instance)


class SessionViewSet(CoachedViewSet):
    """Training sessions. An athlete sees those they were filmed in, and their own."""

    queryset = Session.objects.none()
    visible = staticmethod(access.visible_sessions)
    serializer_class = SessionSerializer

    def create(self, request: Request) -> Response:
        """A coach gets a new session. An athlete gets their own one for that day."""
        access.require(access.can_upload(self.member))
        session = services.open_session(self.member, **self.checked(SessionSerializer, request.data))
        return Response(self.get_serializer(session).data, status=201)

    def partial_update(self, request: Request, pk: str) -> Response:
        session = self.get_object()
        services.change_session(session, **self.checked(SessionSerializer, request.data, partial=True))
        return self.retrieve(request)

    def perform_destroy(self, instance: Session) -> None:
        services.delete_session(instance)


def chunk_schema(serializer_class: type[Serializer]) -> Callable[[Any], Any]:
    return extend_schema(
        parameters=[OpenApiParameter("Upload-Offset", int, OpenApiParameter.HEADER, required=True)],
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses={200: serializer_class, 409: serializer_class},
    )


def chunk_response(view: ScopedViewSet, append: Callable[..., Arriving]) -> Response:
    """Hands the request's body to `append`, as a chunk of the view's object."""
    upload, request = view.get_object(), view.request
    offset, length = _byte_count(request, "Upload-Offset"), _byte_count(request, "Content-Length")
    if not length:
        raise ParseError("The chunk is empty.")
    try:
        upload = append(upload, offset=offset, length=length, chunk=request.stream)
    except chunks.WrongOffsetError as error:
        return Response({**view.get_serializer(error.upload).data, "detail": error.message}, status=409)
    return Response(view.get_serializer(upload).data)


class UploadViewSet(mixins.RetrieveModelMixin, mixins.DestroyModelMixin, ScopedViewSet):
    """Your own uploads."""

    queryset = Upload.objects.none()
    visible = staticmethod(access.visible_uploads)
    serializer_class = UploadSerializer

    @extend_schema(parameters=[UploadFilterSerializer])
    def list(self, request: Request) -> Response:
        """The unfinished ones."""
        filters = self.checked(UploadFilterSerializer, request.query_params)
        return self.paged(self.get_queryset().filter(video=None, **filters))

    @extend_schema(responses={200: UploadSerializer, 201: UploadSerializer})
    def create(self, request: Request) -> Response:
        """Starts an upload, or finds your unfinished one with the same session, fingerprint and size."""
        access.require(access.can_upload(self.member))
        upload, is_new = uploads.start(self.member, **self.checked(UploadSerializer, request.data))
        return Response(self.get_serializer(upload).data, status=201 if is_new else 200)

    @chunk_schema(UploadSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Adds a chunk of at most 16 MiB. The last one makes the video and queues its job."""
        return chunk_response(self, uploads.append)

    def perform_destroy(self, instance: Upload) -> None:
        uploads.discard(instance)


def _byte_count(request: Request, header: str) -> int:
    text = request.headers.get(header, "")
    if not (text.isdecimal() and len(text) < 20):
        raise ParseError(f"The {header} header must be a number of bytes.")
    return int(text)
