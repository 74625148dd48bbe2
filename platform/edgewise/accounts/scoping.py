"""The access rules as the API's views and fields apply them."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers, viewsets
from rest_framework.response import Response

from edgewise.accounts import access
from edgewise.accounts.models import Member

Rule = Callable[[Member], QuerySet[Any]]


class ScopedViewSet(viewsets.GenericViewSet):
    """Serves the objects that `visible` gives the member, and no others."""

    lookup_value_converter = "uuid"
    visible: Rule

    @property
    def member(self) -> Member:
        return access.member_of(self.request)

    def get_queryset(self) -> QuerySet[Any]:
        return self.visible(self.member)

    def get_serializer_context(self) -> dict[str, Any]:
        # The schema is written without anyone asking.
        return {"member": None if getattr(self, "swagger_fake_view", False) else self.member}

    def checked(self, serializer_class: type[serializers.Serializer], data: Any, **options: Any) -> dict[str, Any]:
        serializer = serializer_class(data=data, context=self.get_serializer_context(), **options)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def paged(self, objects: QuerySet[Any]) -> Response:
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(objects), many=True).data)


class VisibleId(serializers.PrimaryKeyRelatedField):
    """An id in a request body. One that the member may not see is refused like one that does not exist."""

    def __init__(self, rule: Rule, **options: Any) -> None:
        self.rule = rule
        super().__init__(pk_field=serializers.UUIDField(), **options)

    def get_queryset(self) -> QuerySet[Any]:
        return self.rule(self.context["member"])
