"""Members, invitations and tokens as JSON."""

from functools import partial
from typing import Any

from rest_framework import serializers

from edgewise.accounts import access
from edgewise.accounts.models import ApiToken, Invitation, Member, Organisation, Role
from edgewise.accounts.scoping import VisibleId
from edgewise.training.models import Athlete


def roles_field() -> serializers.ListField:
    return serializers.ListField(child=serializers.ChoiceField(Role.choices), allow_empty=False)


class MemberSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="user.name", read_only=True)
    email = serializers.EmailField(source="user.email", read_only=True)
    roles = roles_field()
    athlete = serializers.UUIDField(source="athlete.pk", read_only=True, allow_null=True)

    class Meta:
        model = Member
        fields = ["id", "name", "email", "roles", "athlete"]


class MemberChangeSerializer(serializers.Serializer):
    roles = roles_field()
    athlete = VisibleId(access.invitable_athletes, allow_null=True, help_text="Goes with the athlete role.")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["athlete"].rule = partial(access.invitable_athletes, or_linked_to=self.instance)  # type: ignore[attr-defined]


class OrganisationSerializer(serializers.ModelSerializer):
    class Meta:
        model = Organisation
        fields = ["id", "name"]


class MeSerializer(MemberSerializer):
    organisation = OrganisationSerializer(read_only=True)

    class Meta(MemberSerializer.Meta):
        fields = [*MemberSerializer.Meta.fields, "organisation"]


class InvitableAthleteSerializer(serializers.ModelSerializer):
    class Meta:
        model = Athlete
        fields = ["id", "name"]


class InvitationSerializer(serializers.ModelSerializer):
    roles = roles_field()
    athlete = VisibleId(access.invitable_athletes, required=False, allow_null=True)

    class Meta:
        model = Invitation
        fields = ["id", "name", "roles", "athlete", "created_at", "expires_at"]
        read_only_fields = ["expires_at"]


class NewInvitationSerializer(InvitationSerializer):
    link = serializers.SerializerMethodField(help_text="Shown this once.")

    class Meta(InvitationSerializer.Meta):
        fields = [*InvitationSerializer.Meta.fields, "link"]

    def get_link(self, invitation: Any) -> str:
        return self.context["link"]


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at"]


class NewTokenSerializer(TokenSerializer):
    token = serializers.SerializerMethodField(help_text="Shown this once.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "token"]

    def get_token(self, token: Any) -> str:
        return self.context["secret"]
