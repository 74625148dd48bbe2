"""The page that sets a video's angles beside its IMUs'."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from edgewise.accounts.models import Member
from edgewise.analyses.serializers import videos_to_show
from edgewise.config.pages import member_page
from edgewise.sensors.serializers import VideoWithImuSerializer
from edgewise_analysis.imu.segments import SEGMENTS, SUFFIXES, spoken


@member_page
def compare(request: HttpRequest, member: Member, pk: UUID) -> HttpResponse:
    video = get_object_or_404(videos_to_show(member), pk=pk)
    context = {
        "video": video,
        "video_data": VideoWithImuSerializer(video, context={"member": member}).data,
        "segments": {segment: spoken(segment) for segment in SEGMENTS},
        "suffixes": SUFFIXES,
    }
    return render(request, "sensors/compare.html", context)


app_name = "sensors"
urlpatterns = [path("videos/<uuid:pk>/imu/", compare, name="compare")]
