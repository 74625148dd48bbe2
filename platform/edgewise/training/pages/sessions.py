"""A training session, where videos are uploaded."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from edgewise.accounts import access
from edgewise.accounts.models import Member
from edgewise.config.pages import member_page, perform, posted, submit
from edgewise.training import services
from edgewise.training.forms import SessionForm
from edgewise.training.pages.managing import managed
from edgewise.training.pages.videos import video_list
from edgewise_analysis.pose_files.kinds import SUFFIXES


@member_page
def add_session(request: HttpRequest, member: Member) -> HttpResponse:
    access.require(access.can_upload(member))
    form = SessionForm(posted(request), initial={"date": timezone.localdate()})
    form.fields["date"].widget.attrs["data-today"] = not form.is_bound
    opened = submit(form, lambda **fields: redirect("session", services.open_session(member, **fields).pk))
    return opened or render(request, "training/session_form.html", {"form": form})


@member_page
def session(request: HttpRequest, member: Member, pk: UUID) -> HttpResponse:
    session = get_object_or_404(access.visible_sessions(member), pk=pk)
    form = {"last_sport": member.uploads.values_list("sport", flat=True).last(), "pose_suffixes": SUFFIXES}
    return render(request, "training/session.html", video_list(request, member, session=session) | form)


@member_page
def edit_session(request: HttpRequest, member: Member, pk: UUID) -> HttpResponse:
    session = managed(access.visible_sessions, member, pk)

    def save(**fields: Any) -> HttpResponse:
        services.change_session(session, **fields)
        return redirect("session", pk)

    form = SessionForm(posted(request), initial={"date": session.date, "title": session.title})
    return submit(form, save) or render(request, "training/session_form.html", {"form": form, "session": session})


@member_page
@require_POST
def delete_session(request: HttpRequest, member: Member, pk: UUID) -> HttpResponse:
    session = managed(access.visible_sessions, member, pk)
    back = reverse("session", args=[pk])
    return perform(
        request, lambda: services.delete_session(session), done="The session was deleted.", then="home", back=back
    )
