"""The forms of the account pages. The services check what is particular to accounts."""

from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms

from edgewise.accounts import access
from edgewise.accounts.models import Member, Role
from edgewise.config.pages import PageForm
from edgewise.training.models import Athlete

PASSWORD_HELP = "At least 10 characters, and not a common password."
ROLES = {
    Role.COACH.value: "Coach: manages athletes, sessions and all training videos",
    Role.ATHLETE.value: "Athlete: sees and uploads their own videos only",
    Role.JUDGE.value: "Judge: sees no training videos",
    Role.FEDERATION.value: "Federation: sees no training videos",
    Role.ADMIN.value: "Admin: invites and removes members",
}


class JoinForm(PageForm):
    name = forms.CharField(label="Your name", max_length=100, widget=forms.TextInput({"autocomplete": "name"}))
    email = forms.EmailField(
        help_text="You sign in with it. Edgewise sends no mail.", widget=forms.EmailInput({"autocomplete": "username"})
    )
    password = forms.CharField(
        strip=False, help_text=PASSWORD_HELP, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )


class SetupForm(JoinForm):
    organisation = forms.CharField(label="Club or organisation", max_length=100)

    field_order = ["organisation"]


class SignInForm(auth_forms.AuthenticationForm, PageForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That email and password do not match an account.",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs["inputmode"] = "email"


class PasswordForm(auth_forms.PasswordChangeForm, PageForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["old_password"].label = "Current password"
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].label = "New password again"
        self.fields["new_password2"].help_text = ""


class TokenForm(PageForm):
    name = forms.CharField(label="What is the token for?", max_length=100)


class RolesForm(PageForm):
    roles = forms.MultipleChoiceField(
        choices=ROLES, widget=forms.CheckboxSelectMultiple, error_messages={"required": "Choose at least one role."}
    )
    athlete = forms.ModelChoiceField(
        queryset=Athlete.objects.none(),
        required=False,
        empty_label="Not an athlete",
        help_text="With the athlete role: whose videos this person will see.",
    )

    def __init__(self, admin: Member, data: Any, member: Member | None = None) -> None:
        initial = {"roles": member.roles, "athlete": getattr(member, "athlete", None)} if member else {}
        super().__init__(data, initial=initial)
        athletes = access.invitable_athletes(admin, or_linked_to=member)
        self.fields["athlete"].queryset = athletes  # type: ignore[attr-defined]


class InvitationForm(RolesForm):
    name = forms.CharField(label="Whom is it for?", max_length=100, help_text="So that you can tell invitations apart.")

    field_order = ["name"]
