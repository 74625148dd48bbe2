"""An organisation with one member in each role, for tests that run inside the test process."""

import datetime
import uuid
from io import BytesIO

from rest_framework.test import APIClient

from edgewise.accounts import services
from edgewise.accounts.models import Member, Organisation, Role, User
from edgewise.analyses import results
from edgewise.analyses.models import Job, Result, State
from edgewise.training import uploads
from edgewise.training.models import Video
from tests.support.footage import empty_track, measurement

PLAYBACK = bytes(range(256)) * 4


def add_member(organisation, handle, *roles):
    user = User.objects.create(email=f"{handle}@example.org", name=handle.title())
    return Member.objects.create(user=user, organisation=organisation, roles=list(roles))


def client_for(member, **options):
    """Signed in with a session, or signed out for None."""
    client = APIClient(**options)
    if member:
        client.force_login(member.user)
    return client


def token_client(secret):
    return APIClient(headers={"Authorization": f"Bearer {secret}"})


class Club:
    """`athlete` is Athlete One's account and `teammate` Athlete Two's. `outsider` holds every role elsewhere."""

    def __init__(self):
        self.organisation = Organisation.objects.create(name="Club One")
        self.coach = add_member(self.organisation, "coach", Role.COACH)
        self.admin = add_member(self.organisation, "admin", Role.ADMIN)
        self.judge = add_member(self.organisation, "judge", Role.JUDGE)
        self.federation = add_member(self.organisation, "federation", Role.FEDERATION)
        self.athlete = add_member(self.organisation, "athlete", Role.ATHLETE)
        self.teammate = add_member(self.organisation, "teammate", Role.ATHLETE)
        self.outsider = add_member(Organisation.objects.create(name="Club Two"), "outsider", *Role.values)
        self.athlete_one = self.organisation.athletes.create(name="Athlete One", member=self.athlete)
        self.athlete_two = self.organisation.athletes.create(name="Athlete Two", member=self.teammate)
        self.session = self.organisation.sessions.create(date=datetime.date(2026, 1, 5))

    def start_upload(self, size, by=None, athlete=None, filename="clip.mp4"):
        details = {"athlete": athlete or self.athlete_one, "filename": filename, "sport": "skating"}
        file = {"fingerprint": uuid.uuid4().hex, "size": size}
        return uploads.start(by or self.coach, session=self.session, **file, **details)[0]

    def upload(self, content=b"no video", **whose):
        """A video whose job is queued."""
        upload = self.start_upload(len(content), **whose)
        uploads.append(upload, offset=0, length=len(content), chunk=BytesIO(content))
        return Video.objects.get(pk=upload.pk)

    def analysed_video(self, report=None, body=None, **whose):
        """Without a `body`, as an earlier version stored it."""
        video = self.upload(**whose)
        video.playback_path.write_bytes(PLAYBACK)
        result = Result.objects.create(
            video=video, track_id=uuid.uuid4(), athlete_found=False, jump_count=0, versions={}
        )
        report = report or {"format": 1}
        if body:
            results.write(result, *measurement(report, body), video.folder)
        else:
            result.path.write_bytes(results.pack(report))
        empty_track().save(result.track_path)
        Video.objects.filter(pk=video.pk).update(playable=True, duration_s=0.4, width=160, height=96)
        Job.objects.filter(video=video).update(state=State.DONE)
        return Video.objects.get(pk=video.pk)

    def token(self, member):
        return services.create_token(member, "script")
