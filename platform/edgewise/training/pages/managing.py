"""The athlete or session that a page is about to change."""

from collections.abc import Callable
from typing import TypeVar
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from edgewise.accounts import access
from edgewise.accounts.models import Member
from edgewise.training.models import Athlete, Session

Managed = TypeVar("Managed", Athlete, Session)


def managed(visible: Callable[[Member], QuerySet[Managed]], member: Member, pk: UUID) -> Managed:
    """404 comes before 403, so that a refusal does not tell an outsider that it exists."""
    record = get_object_or_404(visible(member), pk=pk)
    access.require(access.can_manage_training(member))
    return record
