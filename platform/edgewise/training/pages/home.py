"""The first page, which depends on the member's roles."""

from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from edgewise.accounts import access
from edgewise.accounts.models import Member
from edgewise.config.pages import member_page, page_of
from edgewise.training.forms import AthleteForm
from edgewise.training.models import Session
from edgewise.training.pages.athletes import athlete_page


@member_page
def home(request: HttpRequest, member: Member) -> HttpResponse:
    if access.can_manage_training(member):
        return _sessions(request, member)
    if athlete := access.own_athlete(member):
        return athlete_page(request, member, athlete)
    return render(request, "training/nothing_yet.html")


def _sessions(request: HttpRequest, coach: Member) -> HttpResponse:
    sessions = (
        access.visible_sessions(coach)
        .select_related("opened_by")
        .annotate(video_count=Count("videos"), jump_count=Sum("videos__result__jump_count"))
        .order_by(*Session._meta.ordering or ())  # Django drops the default order from a grouped query.
    )
    context = {
        "page": page_of(request, sessions),
        "has_athletes": access.visible_athletes(coach).exists(),
        "form": AthleteForm(),
    }
    return render(request, "training/sessions.html", context)
