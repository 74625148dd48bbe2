"""What a Celery worker does: run jobs, and look for those that were left behind."""

import logging
import threading
import time
from typing import Any

from celery import Task
from celery.signals import worker_ready
from celery.worker.state import active_requests
from django.db import Error as DatabaseError
from django.db import connection

from edgewise.analyses import jobs, run
from edgewise.analyses.models import Job
from edgewise.config.celery import app
from edgewise.training.uploads import discard_abandoned_uploads

logger = logging.getLogger(__name__)

SWEEP_EVERY_S = 5.0


@app.task(name=Job.task_name, bind=True)
def run_job(task: Task, job_id: str) -> None:
    run.run_job(job_id, task.request.hostname)


@worker_ready.connect
def start_sweeping(sender: Any, **kwargs: Any) -> None:
    threading.Thread(target=_sweep_forever, args=(sender.hostname,), daemon=True).start()


def sweep(worker: str, *, busy: bool) -> None:
    # A busy worker knows its own job is alive, however late the heartbeat is after the computer has slept.
    jobs.recover_abandoned(except_worker=worker if busy else None)
    if not busy:
        jobs.wake_for_waiting()
        discard_abandoned_uploads()


def _sweep_forever(worker: str) -> None:
    while True:
        try:
            sweep(worker, busy=bool(active_requests))
        except DatabaseError as error:
            logger.warning("Could not look for waiting jobs: %r", error)
        finally:
            connection.close()
        time.sleep(SWEEP_EVERY_S)
