"""How a running job shows that it is alive and how far it has come, and learns that it should stop."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import Error as DatabaseError
from django.db import connection

from edgewise.analyses import jobs
from edgewise.analyses.models import Work

logger = logging.getLogger(__name__)

REPORT_EVERY_S = 0.5
SPEED_WINDOW_S = 30.0
SPEED_KNOWN_AFTER_S = 1.0


class DisownedError(Exception):
    """The job was cancelled or queued anew, or its video was deleted."""


class Progress:
    def __init__(self, job: Work, clock: Callable[[], float] = time.monotonic) -> None:
        self._job = job
        self._clock = clock
        self._stage = ""
        self._done = 0.0
        self._reported_s = float("-inf")
        self._samples: deque[tuple[float, float]] = deque()

    def step(self, *, until: float) -> Callable[[str, float], None]:
        """A callback whose 0..1 spans the job's progress from where it stands to `until`."""
        start = self._done
        self._stage = ""
        self._samples.clear()
        return lambda stage, fraction: self._update(stage, start + (until - start) * min(max(fraction, 0.0), 1.0))

    def _update(self, stage: str, done: float) -> None:
        self._done = max(self._done, done)
        now_s = self._clock()
        if self._stage and now_s - self._reported_s < REPORT_EVERY_S:
            return
        self._stage, self._reported_s = stage, now_s
        if not jobs.report(self._job, stage, round(self._done, 3), self._time_left_s(now_s)):
            raise DisownedError

    def _time_left_s(self, now_s: float) -> float | None:
        samples = self._samples
        samples.append((now_s, self._done))
        # Time at a standstill, such as the fetch of the networks, says nothing of the speed to come.
        while len(samples) > 1 and (samples[1][1] == samples[0][1] or now_s - samples[1][0] > SPEED_WINDOW_S):
            samples.popleft()
        since_s, done_then = samples[0]
        if now_s - since_s < SPEED_KNOWN_AFTER_S:
            return None
        return round((1.0 - self._done) * (now_s - since_s) / (self._done - done_then), 1)


@contextmanager
def heartbeat(job: Work) -> Iterator[None]:
    """On a thread of its own, because some steps run for minutes without reporting."""
    ended = threading.Event()
    thread = threading.Thread(target=_beat_until, args=(job, ended), daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def _beat_until(job: Work, ended: threading.Event) -> None:
    while not ended.wait(jobs.HEARTBEAT_S):
        try:
            jobs.beat(job)
        except DatabaseError as error:
            logger.warning("Missed a heartbeat of job %s: %r", job.pk, error)
        finally:
            connection.close()
