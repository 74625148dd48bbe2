"""/api/me/, /api/members/, /api/invitations/ and /api/tokens/."""

from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action, api_view
from rest_framework.request import Request
from rest_framework.response import Response

from edgewise.accounts import access, serializers, services
from edgewise.accounts.models import ApiToken, Invitation, Member, Role
from edgewise.accounts.scoping import ScopedViewSet


@extend_schema(responses=serializers.MeSerializer)
@api_view(["GET"])
def me(request: Request) -> Response:
    """Who is asking."""
    return Response(serializers.MeSerializer(access.member_of(request)).data)


class MemberViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, ScopedViewSet):
    """The organisation's members, for its admins."""

    queryset = Member.objects.none()
    visible = staticmethod(access.visible_members)
    serializer_class = serializers.MemberSerializer

    @extend_schema(request=serializers.MemberChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Sets the roles and the athlete. Taking the athlete role away frees the athlete for another account."""
        member = self.get_object()
        changes = self.checked(serializers.MemberChangeSerializer, request.data, instance=member, partial=True)
        roles = changes.get("roles", member.roles)
        kept = getattr(member, "athlete", None) if Role.ATHLETE in roles else None
        services.set_roles(member, roles, changes.get("athlete", kept))
        member.refresh_from_db()
        return Response(self.get_serializer(member).data)

    def perform_destroy(self, instance: Member) -> None:
        services.remove_member(instance)


class InvitationViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, ScopedViewSet):
    """Invitations that have not been used, for admins."""

    queryset = Invitation.objects.none()
    visible = staticmethod(access.visible_invitations)
    serializer_class = serializers.InvitationSerializer

    @extend_schema(responses={201: serializers.NewInvitationSerializer})
    def create(self, request: Request) -> Response:
        access.require(access.can_manage_members(self.member))
        invitation, secret = services.invite(self.member, **self.checked(self.serializer_class, request.data))
        link = services.invitation_link(request, secret)
        return Response(serializers.NewInvitationSerializer(invitation, context={"link": link}).data, status=201)

    @extend_schema(responses=serializers.InvitableAthleteSerializer(many=True))
    @action(detail=False, serializer_class=serializers.InvitableAthleteSerializer)
    def athletes(self, request: Request) -> Response:
        """The athletes who have no account yet."""
        return self.paged(access.invitable_athletes(self.member))


class TokenViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, ScopedViewSet):
    """Your own API tokens. A token can do what you can."""

    queryset = ApiToken.objects.none()
    visible = staticmethod(access.visible_tokens)
    serializer_class = serializers.TokenSerializer

    @extend_schema(responses={201: serializers.NewTokenSerializer})
    def create(self, request: Request) -> Response:
        token, secret = services.create_token(self.member, **self.checked(self.serializer_class, request.data))
        return Response(serializers.NewTokenSerializer(token, context={"secret": secret}).data, status=201)

    def perform_destroy(self, instance: ApiToken) -> None:
        services.revoke_token(instance)
