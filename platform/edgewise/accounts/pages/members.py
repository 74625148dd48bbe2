"""An admin's view of the organisation's members and invitations."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from edgewise.accounts import access, services
from edgewise.accounts.forms import InvitationForm, RolesForm
from edgewise.accounts.models import Member
from edgewise.config.pages import member_page, page_of, perform, posted, submit

LOCAL_ONLY = "This link opens only on the computer that runs Edgewise. To let others in, start it with EDGEWISE_URL."


@member_page
def members(request: HttpRequest, admin: Member) -> HttpResponse:
    access.require(access.can_manage_members(admin))
    context = {
        "members": page_of(request, access.visible_members(admin)),
        "invitations": page_of(request, access.visible_invitations(admin), "invitations"),
        "now": timezone.now(),
    }
    return render(request, "accounts/members.html", context)


@member_page
def invite(request: HttpRequest, admin: Member) -> HttpResponse:
    access.require(access.can_manage_members(admin))

    def create(**fields: Any) -> HttpResponse:
        _, secret = services.invite(admin, **fields)
        messages.info(request, services.invitation_link(request, secret), extra_tags="invitation")
        if not settings.PUBLIC_URL:
            messages.warning(request, LOCAL_ONLY)
        return redirect("members")

    form = InvitationForm(admin, posted(request))
    return submit(form, create) or render(request, "accounts/invite.html", {"form": form})


@member_page
@require_POST
def revoke_invitation(request: HttpRequest, admin: Member, pk: UUID) -> HttpResponse:
    get_object_or_404(access.visible_invitations(admin), pk=pk).delete()
    messages.success(request, "The invitation's link no longer works.")
    return redirect("members")


@member_page
def edit_member(request: HttpRequest, admin: Member, pk: UUID) -> HttpResponse:
    member = get_object_or_404(access.visible_members(admin), pk=pk)

    def save(**fields: Any) -> HttpResponse:
        services.set_roles(member, **fields)
        messages.success(request, f"The roles of {member} were saved.")
        return redirect("home" if member == admin and not member.is_admin else "members")

    form = RolesForm(admin, posted(request), member)
    return submit(form, save) or render(request, "accounts/member.html", {"form": form, "member": member})


@member_page
@require_POST
def remove_member(request: HttpRequest, admin: Member, pk: UUID) -> HttpResponse:
    member = get_object_or_404(access.visible_members(admin), pk=pk)
    then = "login" if member == admin else "members"
    return perform(
        request, lambda: services.remove_member(member), done=f"{member} was removed.", then=then, back="members"
    )
