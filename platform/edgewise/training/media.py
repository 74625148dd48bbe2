"""The playback copy of a video, for those who may see the video."""

from uuid import UUID

from django.db import close_old_connections
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from edgewise.accounts import access
from edgewise.accounts.authentication import sender_of
from edgewise.config.ranges import ranged_response


@require_safe
def playback(request: HttpRequest, pk: UUID) -> HttpResponseBase:
    if not (member := sender_of(request)):
        raise Http404
    video = get_object_or_404(access.visible_videos(member), pk=pk, playable=True)
    close_old_connections()  # A paused player keeps its request open for as long as it likes.
    try:
        return ranged_response(request, video.playback_path, "video/mp4")
    except FileNotFoundError:
        raise Http404 from None
