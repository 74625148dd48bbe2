"""What every run of a job does around its steps: it drafts apart, and writes only while it owns the job."""

import logging
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic

from django.db import transaction

from edgewise.analyses import jobs
from edgewise.analyses.progress import DisownedError, Progress, heartbeat
from edgewise.config import disk, live
from edgewise.training.cleanup import remove_files_if_deleted
from edgewise.training.services import lock_video
from edgewise_analysis.errors import AnalysisError

logger = logging.getLogger(__name__)

UNEXPECTED = "Something went wrong in Edgewise. Try again; the server's log has the details."


class BaseRun(ABC, Generic[jobs.Kind]):
    def __init__(self, job: jobs.Kind, folder: Path) -> None:
        self.job = job
        self.video = job.video
        self.progress = Progress(job)
        self.folder = folder
        self.drafts = folder / f"run-{job.run_id}"
        self.problems: list[AnalysisError] = []

    def execute(self) -> None:
        try:
            with heartbeat(self.job), suppress(DisownedError), self._noting_problems():
                self._make_drafts_folder()
                self._steps()
        finally:
            shutil.rmtree(self.drafts, ignore_errors=True)
            remove_files_if_deleted(self.video.pk)
        if self.problems:
            jobs.fail(self.job, self.problems[0])
        else:
            jobs.finish(self.job)

    @abstractmethod
    def _steps(self) -> None: ...

    def _make_drafts_folder(self) -> None:
        with self._writing():
            abandoned = self._files("run-*")
            self.drafts.mkdir()
        for folder in abandoned:
            shutil.rmtree(folder, ignore_errors=True)

    def _files(self, pattern: str) -> list[Path]:
        return list(self.folder.glob(pattern))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A transaction that only the job's present run can enter, and that holds off cancelling until it ends."""
        with transaction.atomic():
            lock_video(self.video)
            if not jobs.beat(self.job):
                raise DisownedError
            yield
            live.video_changed(self.video.pk, self.video.session_id)

    @contextmanager
    def _noting_problems(self) -> Iterator[None]:
        try:
            yield
        except DisownedError:
            raise
        except AnalysisError as error:
            self.problems.append(error)
        except Exception:
            if not jobs.same_run(self.job).exists():  # Its files were taken away, which is no fault.
                raise DisownedError from None
            logger.exception("Job %s failed", self.job.pk)
            self.problems.append(AnalysisError(UNEXPECTED))

    @contextmanager
    def _storing(self, *paths: Path) -> Iterator[None]:
        """`_writing`, with the drafts of these `KIND-ID` files in place. Other files of their kinds then go."""
        new = [path for path in paths if (self.drafts / path.name).exists()]
        for path in new:
            disk.flush_file(self.drafts / path.name)
        with self._writing():
            for path in new:
                disk.move_into_place(self.drafts / path.name, path)
            yield
            # Listed while this run owns the job, so that a later run's files are never among them.
            outdated = {file for path in paths for file in self._files(f"{path.name.split('-')[0]}-*")} - set(paths)
        for path in outdated:
            with suppress(OSError):  # Windows keeps a file that is being read; the next result removes it.
                path.unlink()
