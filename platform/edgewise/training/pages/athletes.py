"""The roster, and one athlete's videos."""

from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from edgewise.accounts import access
from edgewise.accounts.models import Member
from edgewise.config.pages import member_page, page_of, perform, posted, submit
from edgewise.training import services
from edgewise.training.forms import AthleteForm
from edgewise.training.models import Athlete
from edgewise.training.pages.managing import managed
from edgewise.training.pages.videos import video_list


@member_page
def athletes(request: HttpRequest, member: Member) -> HttpResponse:
    access.require(access.can_manage_training(member))
    roster = access.visible_athletes(member).annotate(
        video_count=Count("videos"), last_filmed=Max("videos__session__date")
    )
    context = {"page": page_of(request, roster.order_by("name", "id")), "form": AthleteForm()}
    return render(request, "training/athletes.html", context)


@member_page
def add_athlete(request: HttpRequest, member: Member) -> HttpResponse:
    access.require(access.can_manage_training(member))
    then = request.GET.get("next", "")
    if not (then.startswith("/") and url_has_allowed_host_and_scheme(then, allowed_hosts=None)):
        then = reverse("athletes")

    def create(name: str) -> HttpResponse:
        member.organisation.athletes.create(name=name)
        messages.success(request, f"{name} was added.")
        return redirect(then)

    form = AthleteForm(posted(request))
    return submit(form, create) or render(request, "training/athlete_form.html", {"form": form, "then": then})


@member_page
def athlete(request: HttpRequest, member: Member, pk: UUID) -> HttpResponse:
    return athlete_page(request, member, get_object_or_404(access.visible_athletes(member), pk=pk))


def athlete_page(request: HttpRequest, member: Member, athlete: Athlete) -> HttpResponse:
    return render(request, "training/athlete.html", video_list(request, member, athlete=athlete))


@member_page
def edit_athlete(request: HttpRequest, member: Member, pk: UUID) -> HttpResponse:
    athlete = managed(access.visible_athletes, member, pk)

    def rename(name: str) -> HttpResponse:
        Athlete.objects.filter(pk=pk).update(name=name)
        return redirect("athlete", pk)

    form = AthleteForm(posted(request), initial={"name": athlete.name})
    return submit(form, rename) or render(request, "training/athlete_form.html", {"form": form, "athlete": athlete})


@member_page
@require_POST
def delete_athlete(request: HttpRequest, member: Member, pk: UUID) -> HttpResponse:
    athlete = managed(access.visible_athletes, member, pk)
    back = reverse("athlete", args=[pk])
    return perform(
        request, lambda: services.delete_athlete(athlete), done=f"{athlete} was deleted.", then="athletes", back=back
    )
