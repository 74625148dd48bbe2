"""What a person can tell Edgewise about a whole video. Each correction is stored, and reruns what follows from it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404

from edgewise.analyses import jobs
from edgewise.analyses.models import Result
from edgewise.training.models import Video
from edgewise.training.services import lock_video

MAX_CLICKS = 100


def follow(video: Video, *, time_s: float, x: float, y: float) -> None:
    if video.duration_s is None:
        raise ValidationError("This video has not been read yet.")
    if time_s > video.duration_s:
        raise ValidationError({"time_s": f"The video ends at {video.duration_s:.2f} s."})
    with _rerunning(video):
        if video.clicks.count() >= MAX_CLICKS:
            raise ValidationError(f"A video keeps at most {MAX_CLICKS} clicks. Forget them and start again.")
        video.clicks.create(time_s=time_s, x=x, y=y)


def forget_clicks(video: Video) -> None:
    if video.clicks.exists():
        with _rerunning(video):
            video.clicks.all().delete()


def set_sport(video: Video, sport: str) -> None:
    if sport != video.sport:
        with _rerunning(video):
            Video.objects.filter(pk=video.pk).update(sport=sport)


def set_capture_fps(video: Video, capture_fps: float | None) -> None:
    if capture_fps != video.capture_fps:
        with _rerunning(video):
            Video.objects.filter(pk=video.pk).update(capture_fps=capture_fps)


def measure_again(video: Video) -> None:
    with _rerunning(video):
        Result.objects.filter(video=video).update(outdated=True)


@contextmanager
def _rerunning(video: Video) -> Iterator[None]:
    with transaction.atomic():
        if not lock_video(video):
            raise Http404
        yield
        jobs.rerun(video.job)
