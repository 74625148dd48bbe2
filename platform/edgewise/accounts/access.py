"""Who may see and change what: one rule per kind of object, for pages, the API, WebSockets and media alike.

What a `visible_*` function leaves out does not exist for that member (404). What a member sees but may not
change is refused (403).
"""

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from edgewise.accounts.models import ApiToken, Invitation, Member
from edgewise.analyses.models import Job, JumpCorrection
from edgewise.training.models import Athlete, Session, Upload, Video


def member_of(request: HttpRequest) -> Member:
    member = getattr(request.user, "member", None)
    if member is None:
        raise PermissionDenied
    return member


def require(allowed: bool) -> None:
    if not allowed:
        raise PermissionDenied


def visible_athletes(member: Member) -> QuerySet[Athlete]:
    athletes = Athlete.objects.filter(organisation_id=member.organisation_id)
    if member.is_coach:
        return athletes
    return athletes.filter(member=member) if member.is_athlete else athletes.none()


def own_athlete(member: Member) -> Athlete | None:
    return visible_athletes(member).filter(member=member).first()


def visible_videos(member: Member) -> QuerySet[Video]:
    return Video.objects.filter(athlete__in=visible_athletes(member))


def visible_sessions(member: Member) -> QuerySet[Session]:
    sessions = Session.objects.filter(organisation_id=member.organisation_id)
    if member.is_coach:
        return sessions
    filmed_in = visible_videos(member).values("session")
    return sessions.filter(Q(pk__in=filmed_in) | Q(opened_by__in=visible_athletes(member)))


def visible_uploads(member: Member) -> QuerySet[Upload]:
    return Upload.objects.filter(member=member, athlete__in=visible_athletes(member))


def visible_jobs(member: Member) -> QuerySet[Job]:
    return Job.objects.filter(video__in=visible_videos(member))


def visible_jump_corrections(member: Member) -> QuerySet[JumpCorrection]:
    return JumpCorrection.objects.filter(video__in=visible_videos(member))


def can_manage_training(member: Member) -> bool:
    """Add, change and delete athletes and sessions."""
    return member.is_coach


def can_upload(member: Member) -> bool:
    """Into a visible session, for a visible athlete."""
    return member.is_coach or own_athlete(member) is not None


def can_edit_video(member: Member, video: Video) -> bool:
    """Correct, rerun or delete a visible video. Athletes look after what they uploaded themselves."""
    return member.is_coach or video.uploaded_by_id == member.pk


def can_manage_members(member: Member) -> bool:
    return member.is_admin


def can_see_server_files(member: Member) -> bool:
    """The paths in a message that is meant for whoever runs Edgewise."""
    return member.is_coach or member.is_admin


def visible_members(member: Member) -> QuerySet[Member]:
    members = Member.objects.filter(organisation_id=member.organisation_id).select_related("user", "athlete")
    return members if can_manage_members(member) else members.none()


def visible_invitations(member: Member) -> QuerySet[Invitation]:
    invitations = Invitation.objects.filter(organisation_id=member.organisation_id).select_related("athlete")
    return invitations if can_manage_members(member) else invitations.none()


def invitable_athletes(member: Member, *, or_linked_to: Member | None = None) -> QuerySet[Athlete]:
    """An admin needs these names to give an athlete an account, and learns nothing else about them."""
    free = Q(member=None) | Q(member=or_linked_to)
    athletes = Athlete.objects.filter(free, organisation_id=member.organisation_id)
    return athletes if can_manage_members(member) else athletes.none()


def visible_tokens(member: Member) -> QuerySet[ApiToken]:
    return member.tokens.all()
