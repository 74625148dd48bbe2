"""Who sent a request: the owner of its bearer token, or else of its session."""

from typing import Any

from django.contrib.auth import get_user
from django.http import HttpRequest
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from edgewise.accounts.digests import digest_of
from edgewise.accounts.models import Member, User


def sender_of(request: HttpRequest) -> Member | None:
    """For media and sockets, which take both kinds of credentials outside the REST framework."""
    if secret := _bearer_secret(request):
        return _token_owner(secret)
    return getattr(get_user(request), "member", None)


def _bearer_secret(request: HttpRequest) -> str:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def _token_owner(secret: str) -> Member | None:
    return Member.objects.select_related("user").filter(tokens__digest=digest_of(secret)).first()


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        if not (secret := _bearer_secret(request)):
            return None
        if not (member := _token_owner(secret)):
            raise AuthenticationFailed("This token is unknown or was revoked.")
        return member.user, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
