"""Sign-in by email and password, with a limit on guesses."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils import timezone

from edgewise.accounts.digests import digest_of
from edgewise.accounts.models import SignInAttempt, User

MAX_ATTEMPTS = 10
WINDOW_MINUTES = 15


class LimitedBackend(ModelBackend):
    """Counts by email and network address together, so that a stranger elsewhere cannot lock anyone out."""

    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **kwargs: Any
    ) -> User | None:
        address = request.META.get("REMOTE_ADDR") if request else ""
        digest = digest_of(f"{address} {User.normalize_username(username or '')}")
        SignInAttempt.objects.filter(created_at__lt=timezone.now() - timedelta(minutes=WINDOW_MINUTES)).delete()
        # Recorded before the password is checked, so that guesses sent side by side all count.
        attempt = SignInAttempt.objects.create(digest=digest)
        attempts = SignInAttempt.objects.filter(digest=digest)
        if attempts.count() > MAX_ATTEMPTS:
            attempt.delete()
            raise ValidationError(f"Too many wrong passwords. Try again in {WINDOW_MINUTES} minutes.")
        user = super().authenticate(request, username, password)
        if user:
            attempts.delete()
        return user
