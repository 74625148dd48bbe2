"""The three ways in: setting up, accepting an invitation and signing in."""

from django.contrib.auth import login
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from edgewise.accounts import services
from edgewise.accounts.forms import JoinForm, SetupForm, SignInForm
from edgewise.accounts.models import Member
from edgewise.config.pages import posted, submit


@sensitive_post_parameters("password")
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not services.may_set_up(token):
        return render(request, "accounts/setup_link.html", {"needs_setup": services.needs_setup()}, status=404)
    form = SetupForm(posted(request))
    entered = submit(form, lambda **fields: _enter(request, services.set_up(token, **fields)))
    return entered or render(request, "accounts/setup.html", {"form": form})


@sensitive_post_parameters("password")
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if not (invitation := services.open_invitation(secret)):
        return render(request, "accounts/invitation_gone.html", status=404)
    form = JoinForm(posted(request))
    entered = submit(form, lambda **fields: _enter(request, services.accept_invitation(secret, **fields)))
    return entered or render(request, "accounts/join.html", {"form": form, "invitation": invitation})


def sign_in(request: HttpRequest) -> HttpResponse:
    if services.needs_setup():
        return render(request, "accounts/setup_link.html", {"needs_setup": True})
    view = LoginView.as_view(authentication_form=SignInForm, template_name="accounts/sign_in.html")
    return view(request)  # type: ignore[return-value]


def _enter(request: HttpRequest, member: Member) -> HttpResponse:
    login(request, member.user)
    return redirect("home")
