from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out

from edgewise.config import live


class AccountsConfig(AppConfig):
    name = "edgewise.accounts"

    def ready(self) -> None:
        user_logged_out.connect(_close_sockets)


def _close_sockets(request: Any, user: Any, **kwargs: Any) -> None:
    if member := getattr(user, "member", None):
        request.session.delete()  # Django does this only after the signal, too late for the sockets' check.
        live.access_changed(member.pk)
