"""Lists of videos and the report. Both start from the JSON that the sockets then keep up to date."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from edgewise.accounts import access
from edgewise.accounts.models import Member
from edgewise.analyses.serializers import VideoSerializer, videos_to_show
from edgewise.config.pages import member_page, page_of
from edgewise.training.models import SKATING, Athlete, Session
from edgewise_analysis.sports import SPORTS
from edgewise_analysis.video import VideoLimits
from edgewise_frontend.templatetags.pages import session_title

SPORT_NAMES = {SKATING: "Figure skating", "general": "General: off-ice and gym"}


@member_page
def report(request: HttpRequest, member: Member, pk: UUID) -> HttpResponse:
    video = get_object_or_404(videos_to_show(member), pk=pk)
    context = {"video": video, "video_data": VideoSerializer(video, context={"member": member}).data}
    return render(request, "report/report.html", context | _choices(member))


def video_list(request: HttpRequest, member: Member, **owner: Athlete | Session) -> dict[str, Any]:
    """The context of video_list.html, for `athlete=` or `session=`."""
    videos = videos_to_show(member).filter(**owner).select_related("session").order_by("-created_at", "id")
    page = page_of(request, videos)
    data = {
        "videos": VideoSerializer(page, many=True, context={"member": member}).data,
        **{kind: record.pk for kind, record in owner.items()},
        "session_titles": {str(video.session_id): session_title(video.session) for video in page},
        "first_page": not page.has_previous(),
    }
    return {"page": page, "video_list": data, **owner, **_choices(member)}


def _choices(member: Member) -> dict[str, Any]:
    return {
        "athletes": access.visible_athletes(member),
        "sports": {sport: SPORT_NAMES.get(sport, sport.capitalize()) for sport in SPORTS},
        "max_fps": VideoLimits.from_environment().max_fps,
    }
