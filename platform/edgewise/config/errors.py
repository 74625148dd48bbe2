"""Services refuse with Django's ValidationError. Forms show it as it is, and the API turns it into a status."""

from django.core.exceptions import ValidationError


class ConflictError(ValidationError):
    """The request is well formed, but the present state of things does not allow it."""

    status = 409


class DiskFullError(ValidationError):
    status = 507

    def __init__(self) -> None:
        super().__init__("The server's disk has no room for this file. Free some space and send it again.")
