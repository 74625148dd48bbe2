"""The life of a job. Its row is the truth and changes by conditional updates; the broker only wakes a worker."""

import logging
import uuid
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from edgewise.analyses.models import Job, State
from edgewise.config import live
from edgewise.config.celery import app
from edgewise.config.errors import ConflictError
from edgewise.training.models import Video
from edgewise_analysis.errors import AnalysisError, ModelsMissingError

logger = logging.getLogger(__name__)

TASK_NAME = "edgewise.run_job"
MAX_ATTEMPTS = 3
HEARTBEAT_S = 5.0
DEAD_AFTER = timedelta(seconds=60)
GAVE_UP = f"The analysis stopped {MAX_ATTEMPTS} times before it could finish. The computer may be short of memory."
NOT_RUNNING = {"run_id": None, "worker": "", "heartbeat_at": None, "stage": "", "time_left_s": None}


def create(video: Video) -> Job:
    job = Job.objects.create(video=video)
    _wake_worker_after_commit(job)
    live.video_changed(video.pk, video.session_id)
    return job


def rerun(job: Job) -> None:
    """Whatever its state. A run in progress is disowned."""
    _queue(job, Job.objects.all(), attempts=0, queued_at=timezone.now())


def retry(job: Job) -> None:
    stopped = Job.objects.filter(state__in=[State.FAILED, State.CANCELLED])
    if not _queue(job, stopped, attempts=0, queued_at=timezone.now()):
        raise ConflictError("Only a failed or cancelled job can be retried.")


def cancel(job: Job) -> None:
    unfinished = Job.objects.filter(state__in=[State.QUEUED, State.RUNNING, State.CANCELLED])
    if not _change(job, unfinished, state=State.CANCELLED, **NOT_RUNNING):
        raise ConflictError("This job has already ended.")


def claim(job_id: str, worker: str) -> Job | None:
    """The job, for the one worker that gets it, with the `run_id` that every later write must match."""
    run_id = uuid.uuid4()
    Job.objects.filter(pk=job_id, state=State.QUEUED).update(
        state=State.RUNNING, run_id=run_id, worker=worker, heartbeat_at=timezone.now(), attempts=F("attempts") + 1
    )
    return Job.objects.select_related("video").filter(pk=job_id, run_id=run_id).first()


def same_run(job: Job) -> QuerySet[Job]:
    """Empty once this run was cancelled or superseded, or its video deleted."""
    return Job.objects.filter(pk=job.pk, state=State.RUNNING, run_id=job.run_id)


def beat(job: Job) -> bool:
    return bool(same_run(job).update(heartbeat_at=timezone.now()))


def report(job: Job, stage: str, progress: float, time_left_s: float | None) -> bool:
    return _change(job, same_run(job), stage=stage[:100], progress=progress, time_left_s=time_left_s)


def finish(job: Job) -> None:
    _change(job, same_run(job), state=State.DONE, progress=1.0, **NOT_RUNNING)


def fail(job: Job, error: AnalysisError) -> None:
    cause = {"error": str(error), "error_names_server_files": isinstance(error, ModelsMissingError)}
    _change(job, same_run(job), state=State.FAILED, **cause, **NOT_RUNNING)


def release(worker: str, *, crashed: bool) -> None:
    """Takes back the job of a worker known to have ended. Being stopped on purpose costs no attempt."""
    for job in _with_state(State.RUNNING).filter(worker=worker):
        if crashed:
            _recover(job)
        else:
            _queue(job, same_run(job), attempts=job.attempts - 1)


def recover_abandoned(except_worker: str | None = None) -> None:
    for job in _with_state(State.RUNNING).filter(heartbeat_at__lt=timezone.now() - DEAD_AFTER):
        if job.worker != except_worker:
            _recover(job)


def wake_for_waiting() -> None:
    """Makes up for lost messages. A spare message does no harm: only one claim succeeds."""
    for job in _with_state(State.QUEUED):
        _wake_worker_after_commit(job)


def _recover(job: Job) -> None:
    if job.attempts >= MAX_ATTEMPTS:
        fail(job, AnalysisError(GAVE_UP))
    else:
        _queue(job, same_run(job))


def _with_state(state: State) -> QuerySet[Job]:
    return Job.objects.filter(state=state).select_related("video")


def _queue(job: Job, only_if: QuerySet[Job], **fields: Any) -> bool:
    queued = _change(job, only_if, state=State.QUEUED, progress=0.0, error="", **NOT_RUNNING, **fields)
    if queued:
        _wake_worker_after_commit(job)
    return queued


def _change(job: Job, only_if: QuerySet[Job], **fields: Any) -> bool:
    changed = bool(only_if.filter(pk=job.pk).update(**fields))
    if changed:
        live.video_changed(job.video_id, job.video.session_id)
    return changed


def _wake_worker_after_commit(job: Job) -> None:
    transaction.on_commit(partial(_wake_worker, str(job.pk)))


def _wake_worker(job_id: str) -> None:
    try:
        app.send_task(TASK_NAME, [job_id], ignore_result=True)
    except Exception as error:  # noqa: BLE001 - the job is safe in its row, where an idle worker finds it
        logger.warning("Could not reach the broker for job %s: %r", job_id, error)
