"""The life of a job. Its row is the truth and changes by conditional updates; the broker only wakes a worker."""

import logging
import uuid
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from edgewise.analyses.models import Job, State, Work
from edgewise.config import live
from edgewise.config.celery import app
from edgewise.config.errors import ConflictError
from edgewise.training.models import Video
from edgewise_analysis.errors import AnalysisError, ModelsMissingError

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
HEARTBEAT_S = 5.0
DEAD_AFTER = timedelta(seconds=60)
GAVE_UP = f"The analysis stopped {MAX_ATTEMPTS} times before it could finish. The computer may be short of memory."
NOT_RUNNING = {"run_id": None, "worker": "", "heartbeat_at": None, "stage": "", "time_left_s": None}

Kind = TypeVar("Kind", bound=Work)


def create(video: Video) -> Job:
    job = Job.objects.create(video=video)
    _wake_worker_after_commit(job)
    live.video_changed(video.pk, video.session_id)
    return job


def rerun(job: Work) -> None:
    """Whatever its state. A run in progress is disowned."""
    _queue(job, _rows(type(job)), attempts=0, queued_at=timezone.now())


def retry(job: Work) -> None:
    stopped = _rows(type(job)).filter(state__in=[State.FAILED, State.CANCELLED])
    if not _queue(job, stopped, attempts=0, queued_at=timezone.now()):
        raise ConflictError("Only a failed or cancelled job can be retried.")


def cancel(job: Work) -> None:
    unfinished = _rows(type(job)).filter(state__in=[State.QUEUED, State.RUNNING, State.CANCELLED])
    if not _change(job, unfinished, state=State.CANCELLED, **NOT_RUNNING):
        raise ConflictError("This job has already ended.")


def claim(job_id: str, worker: str, kind: type[Kind]) -> Kind | None:
    """The job, for the one worker that gets it, with the `run_id` that every later write must match."""
    run_id = uuid.uuid4()
    _rows(kind).filter(pk=job_id, state=State.QUEUED).update(
        state=State.RUNNING, run_id=run_id, worker=worker, heartbeat_at=timezone.now(), attempts=F("attempts") + 1
    )
    return _rows(kind).select_related("video").filter(pk=job_id, run_id=run_id).first()


def same_run(job: Work) -> QuerySet[Any]:
    """Empty once this run was cancelled or superseded, or its video deleted."""
    return _rows(type(job)).filter(pk=job.pk, state=State.RUNNING, run_id=job.run_id)


def beat(job: Work) -> bool:
    return bool(same_run(job).update(heartbeat_at=timezone.now()))


def report(job: Work, stage: str, progress: float, time_left_s: float | None) -> bool:
    return _change(job, same_run(job), stage=stage[:100], progress=progress, time_left_s=time_left_s)


def finish(job: Work) -> None:
    _change(job, same_run(job), state=State.DONE, progress=1.0, **NOT_RUNNING)


def fail(job: Work, error: AnalysisError) -> None:
    cause = {"error": str(error), "error_names_server_files": isinstance(error, ModelsMissingError)}
    _change(job, same_run(job), state=State.FAILED, **cause, **NOT_RUNNING)


def release(worker: str, *, crashed: bool) -> None:
    """Takes back the job of a worker known to have ended. Being stopped on purpose costs no attempt."""
    for job in _of_every_kind(state=State.RUNNING, worker=worker):
        if crashed:
            _recover(job)
        else:
            _queue(job, same_run(job), attempts=job.attempts - 1)


def recover_abandoned(except_worker: str | None = None) -> None:
    for job in _of_every_kind(state=State.RUNNING, heartbeat_at__lt=timezone.now() - DEAD_AFTER):
        if job.worker != except_worker:
            _recover(job)


def wake_for_waiting() -> None:
    """Makes up for lost messages. A spare message does no harm: only one claim succeeds."""
    for job in _of_every_kind(state=State.QUEUED):
        _wake_worker_after_commit(job)


def _recover(job: Work) -> None:
    if job.attempts >= MAX_ATTEMPTS:
        fail(job, AnalysisError(GAVE_UP))
    else:
        _queue(job, same_run(job))


def _rows(kind: type[Work]) -> QuerySet[Any]:
    return kind._default_manager.all()


def _of_every_kind(**conditions: Any) -> list[Work]:
    return [job for kind in Work.__subclasses__() for job in _rows(kind).filter(**conditions).select_related("video")]


def _queue(job: Work, only_if: QuerySet[Any], **fields: Any) -> bool:
    queued = _change(job, only_if, state=State.QUEUED, progress=0.0, error="", **NOT_RUNNING, **fields)
    if queued:
        _wake_worker_after_commit(job)
    return queued


def _change(job: Work, only_if: QuerySet[Any], **fields: Any) -> bool:
    changed = bool(only_if.filter(pk=job.pk).update(**fields))
    if changed:
        live.video_changed(job.video_id, job.video.session_id)
    return changed


def _wake_worker_after_commit(job: Work) -> None:
    transaction.on_commit(partial(_wake_worker, job.task_name, str(job.pk)))


def _wake_worker(task_name: str, job_id: str) -> None:
    try:
        app.send_task(task_name, [job_id], ignore_result=True)
    except Exception as error:  # noqa: BLE001 - the job is safe in its row, where an idle worker finds it
        logger.warning("Could not reach the broker for job %s: %r", job_id, error)
