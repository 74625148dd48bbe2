"""Who is at the other end of a WebSocket."""

from importlib import import_module
from io import BytesIO
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest

from edgewise.accounts.authentication import sender_of
from edgewise.accounts.models import Member


def socket_member(scope: Any) -> Member | None:
    """Looked up afresh at each call, so that signing out or losing a role reaches a socket that is already open."""
    request = ASGIRequest({**scope, "method": "GET"}, BytesIO())
    if not _from_own_pages(request):
        return None
    session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    return sender_of(request)


def _from_own_pages(request: HttpRequest) -> bool:
    """Browsers send cookies with a socket that any site opens, and name that site. Other clients name none."""
    try:
        host = request.get_host()
    except DisallowedHost:
        return False
    origin = request.headers.get("Origin")
    return origin is None or origin in (f"http://{host}", f"https://{host}", *settings.CSRF_TRUSTED_ORIGINS)
