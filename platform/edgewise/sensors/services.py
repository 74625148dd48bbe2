"""Changes to a video's IMU files and to what people chose about them. Callers check access first."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404

from edgewise.analyses import jobs
from edgewise.analyses.models import State
from edgewise.config import live
from edgewise.config.errors import ConflictError
from edgewise.sensors.cleanup import remove_folder_if_deleted
from edgewise.sensors.models import Comparison, SensorFile
from edgewise.training import chunks
from edgewise.training.models import Video
from edgewise.training.services import lock_video

MAX_FILES = 100


def add_file(video: Video, **identity: Any) -> tuple[SensorFile, bool]:
    """The file with this name, size and fingerprint, and whether it is new. Its bytes follow through `append`."""
    with _changing(video):
        Comparison.objects.get_or_create(video=video, defaults={"state": State.DONE})
        found = video.sensor_files.get_or_create(**identity)
        if video.sensor_files.count() > MAX_FILES:
            raise ValidationError(f"A video keeps at most {MAX_FILES} IMU files. Remove some first.")
        return found


def append(file: SensorFile, *, offset: int, length: int, chunk: IO[bytes]) -> SensorFile:
    try:
        return chunks.append(file, offset, length, chunk, finish=_arrived)
    finally:
        remove_folder_if_deleted(file)


def remove_file(file: SensorFile) -> None:
    with _changing(video := file.video):
        video.sensor_files.filter(pk=file.pk).delete()
        if video.sensor_files.exists():
            jobs.rerun(_locked_comparison(video))
        else:
            remove_all(video)


def remove_all(video: Video) -> None:
    with _changing(video):
        video.sensor_files.all().delete()
        Comparison.objects.filter(video=video).delete()


def assign(video: Video, segments: Mapping[str, str | None]) -> None:
    """Sensors that `segments` does not name stay where they are."""
    with _changing(video):
        comparison = _locked_comparison(video)
        if unknown := segments.keys() - {sensor["key"] for sensor in comparison.sensors if not sensor["angle"]}:
            raise ValidationError({"assignment": f"The files hold no worn sensor {min(unknown)!r}."})
        comparison.assignment |= segments
        comparison.save(update_fields=["assignment"])
        jobs.rerun(comparison)


def set_offset(video: Video, offset_s: float | None) -> None:
    """None goes back to the automatic alignment. No job runs: an offset is judged as it is read."""
    with _changing(video):
        comparison = _locked_comparison(video)
        if offset_s is not None:
            _check_overlap(comparison, offset_s)
        comparison.hand_offset_s = offset_s
        comparison.save(update_fields=["hand_offset_s"])


def retry(video: Video) -> None:
    with _changing(video):
        jobs.retry(_locked_comparison(video))


def _check_overlap(comparison: Comparison, offset_s: float) -> None:
    if not (comparison.slow_factor and comparison.duration_s):
        raise ConflictError("The IMU files and the video must both have been measured first.")
    earliest_s = -(comparison.video.duration_s or 0.0) / comparison.slow_factor
    if not earliest_s <= offset_s <= comparison.duration_s:
        overlap = f"The two recordings overlap only from {earliest_s:.2f} to {comparison.duration_s:.2f} s."
        raise ValidationError({"hand_offset_s": overlap})


def _arrived(file: SensorFile) -> None:
    """Files that are sent together are read once, after the last. One that was given up earlier holds nothing back."""
    comparison = _locked_comparison(file.video)
    later = file.video.sensor_files.filter(created_at__gt=file.created_at)
    if all(each.arrived for each in later):
        jobs.rerun(comparison)
    else:
        live.video_changed(file.video_id, file.video.session_id)


def _locked_comparison(video: Video) -> Comparison:
    if comparison := Comparison.objects.select_for_update().filter(video=video).first():
        return comparison
    raise ConflictError("This video has no IMU files.")


@contextmanager
def _changing(video: Video) -> Iterator[None]:
    with transaction.atomic():
        if not lock_video(video):
            raise Http404
        yield
        live.video_changed(video.pk, video.session_id)
