"""Keeps one worker process alive, and hands back the job it held whenever it ends."""

import logging
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error as DatabaseError
from django.db import connection

from edgewise.analyses import jobs

logger = logging.getLogger(__name__)

RESTART_AFTER_S = 1.0
EXIT_TIMEOUT_S = 5.0


@contextmanager
def supervised_worker() -> Iterator[None]:
    stopping = threading.Event()
    thread = threading.Thread(target=_supervise, args=(f"serve@{socket.gethostname()}", stopping))
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def _supervise(name: str, stopping: threading.Event) -> None:
    _release(name, crashed=True)  # The last `serve` may have been killed.
    while not stopping.is_set():
        worker = _start(name)
        while worker.poll() is None and not stopping.wait(0.2):
            pass
        _stop(worker)
        _release(name, crashed=not stopping.is_set())
        if not stopping.wait(RESTART_AFTER_S):
            logger.warning("The worker ended with status %s and is being started again.", worker.returncode)


def _start(name: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "edgewise.serving.worker", name],
        stdin=subprocess.PIPE,
        # Apart from the terminal, so that Ctrl-C reaches this process alone.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _stop(worker: subprocess.Popen[bytes]) -> None:
    try:
        worker.communicate(timeout=EXIT_TIMEOUT_S)  # Closes its input, which it takes as the order to end.
    except subprocess.TimeoutExpired:
        worker.kill()
        worker.wait()


def _release(name: str, *, crashed: bool) -> None:
    try:
        jobs.release(name, crashed=crashed)
    except DatabaseError as error:
        logger.warning("Could not hand back the worker's job, which now waits for its heartbeat to lapse: %r", error)
    finally:
        connection.close()
