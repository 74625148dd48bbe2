"""The child process: a Celery worker that ends when its input closes, as it does however the parent ends."""

import os
import signal
import sys
import threading
import warnings
from pathlib import Path


def main(name: str) -> None:
    # Moved off standard input: on Windows a waiting read there blocks the loading of libraries.
    lifeline = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    threading.Thread(target=_end_when_closed, args=(lifeline,), daemon=True).start()

    from edgewise.config.celery import app

    # The parent gives this warning, without Celery's advice to use an option that `serve` does not have.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    app.worker_main(["--quiet", "worker", "--hostname", name, "--loglevel", "WARNING"])


def _end_when_closed(lifeline: int) -> None:
    """At once and in mid-job: the job's row and drafts are made to survive that."""
    os.read(lifeline, 1)
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(os.getpid(), signal.SIGKILL)  # With any program that the job has started.
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])
