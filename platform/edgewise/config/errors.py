"""Services refuse with Django's ValidationError; forms show it as it is and the API turns it into a status."""

from typing import Any

from django.core.exceptions import ValidationError
from rest_framework.response import Response


class ConflictError(ValidationError):
    """The request is well formed, but the present state of things does not allow it."""


def api_error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # Importing it loads the authentication classes.

    if isinstance(error, ValidationError):
        body = error.message_dict if hasattr(error, "error_dict") else {"detail": " ".join(error.messages)}
        return Response(body, status=409 if isinstance(error, ConflictError) else 400)
    return exception_handler(error, context)
