"""A member's own password and API tokens."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from edgewise.accounts import access, services
from edgewise.accounts.forms import PasswordForm, TokenForm
from edgewise.accounts.models import Member
from edgewise.config.pages import member_page, page_of, posted, submit


@member_page
def account(request: HttpRequest, member: Member) -> HttpResponse:
    def create_token(name: str) -> HttpResponse:
        messages.info(request, services.create_token(member, name)[1], extra_tags="token")
        return redirect("account")

    form = TokenForm(posted(request))
    context = {"form": form, "page": page_of(request, access.visible_tokens(member))}
    return submit(form, create_token) or render(request, "accounts/account.html", context)


@sensitive_post_parameters()
@member_page
def change_password(request: HttpRequest, member: Member) -> HttpResponse:
    form = PasswordForm(member.user, posted(request))
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form})
    update_session_auth_hash(request, form.save())
    messages.success(request, "Your password was changed, and your other devices are signed out.")
    return redirect("account")


@member_page
@require_POST
def revoke_token(request: HttpRequest, member: Member, pk: UUID) -> HttpResponse:
    services.revoke_token(get_object_or_404(access.visible_tokens(member), pk=pk))
    messages.success(request, "The token no longer works.")
    return redirect("account")
