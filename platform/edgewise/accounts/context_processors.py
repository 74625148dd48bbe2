"""What the header of every page needs."""

from typing import Any

from django.http import HttpRequest


def navigation(request: HttpRequest) -> dict[str, Any]:
    # A request refused by early middleware has no user yet.
    return {"me": getattr(getattr(request, "user", None), "member", None)}
