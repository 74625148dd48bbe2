"""One run of a comparison's job: from the IMU files to their angles and their alignment with the video."""

import uuid
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

from django.db.models import F

from edgewise.analyses import jobs, results
from edgewise.analyses.base_run import BaseRun
from edgewise.analyses.models import Result
from edgewise.sensors.cleanup import remove_folder_if_deleted
from edgewise.sensors.models import Comparison, SensorFile
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.alignment import align
from edgewise_analysis.imu.angles import assigned, imu_angles
from edgewise_analysis.imu.comparison import Alignment
from edgewise_analysis.imu.curves import ImuAngles
from edgewise_analysis.imu.reading import FileError, read_recording
from edgewise_analysis.imu.recording import Recording, Sensor


def run_job(comparison_id: str, worker: str) -> None:
    """Does nothing unless the comparison is queued, so it is safe to call twice."""
    if comparison := jobs.claim(comparison_id, worker, Comparison):
        comparison.folder.mkdir(parents=True, exist_ok=True)
        Run(comparison, comparison.folder).execute()
        remove_folder_if_deleted(comparison)


def read_usable(files: list[SensorFile], proven: set[str]) -> tuple[Recording | None, dict[str, str]]:
    """The recording in those of the files that can be read, and for each file's id why it was refused, or ''.

    Where files clash, one of the `proven` ids never goes while there is another to blame.
    """
    refusals = {str(file.pk): "" for file in files}
    while usable := [file for file in files if not refusals[str(file.pk)]]:
        try:
            return read_recording([(file.filename, file.original_path) for file in usable]), refusals
        except AnalysisError as error:
            suspects = [file for file in usable if str(file.pk) not in proven] or usable
            refusals[str(_culprit(suspects, error).pk)] = str(error)
    return None, refusals


def _culprit(suspects: list[SensorFile], error: AnalysisError) -> SensorFile:
    """The file at fault, else the one that it is said to clash with, else the newest."""
    at_fault = error.path if isinstance(error, FileError) else None
    return max(reversed(suspects), key=lambda file: (file.original_path == at_fault, file.filename in str(error)))


def still_meant(assignment: dict[str, Any], before: list[dict[str, Any]], now: list[Sensor]) -> dict[str, Any]:
    """For the sensors that are still there. Of two files with one name, the second inherits the first one's key."""
    same = {(it["key"], it["duration_s"]) for it in before} & {(it.key, it.duration_s) for it in now}
    return {key: assignment[key] for key, _ in same if key in assignment}


class Run(BaseRun[Comparison]):
    """Each step is stored as it ends and skipped while it is up to date, so a rerun does only the rest."""

    @cached_property
    def recording(self) -> Recording | None:
        return Recording.load(self.job.recording_path) if self.job.recording_id else None

    @cached_property
    def angles(self) -> ImuAngles | None:
        return ImuAngles.load(self.job.angles_path) if self.job.angles_id else None

    @cached_property
    def result(self) -> Result | None:
        return Result.objects.filter(video=self.video).first()

    @cached_property
    def body(self) -> Body | None:
        return results.load_body(self.result) if self.result else None

    def _steps(self) -> None:
        self._read()
        self._work_out_angles()
        self._align()

    def _read(self) -> None:
        job = self.job
        files = [file for file in self.video.sensor_files.all() if file.arrived]
        ids, used = {str(file.pk) for file in files}, {pk for pk, refusal in job.refusals.items() if not refusal}
        if used <= ids <= job.refusals.keys():
            return
        self._announce("Reading the IMU files")
        self.recording, refusals = read_usable(files, used)
        start_s = self.recording.start_s if self.recording else 0.0
        job.recording_id = uuid.uuid4() if self.recording else None
        self._store(
            self.recording,
            job.recording_path,
            recording_id=job.recording_id,
            refusals=refusals,
            start_s=start_s,
            # Another file may begin earlier. With none of the earlier files left, this is another recording.
            hand_offset_s=F("hand_offset_s") + (job.start_s - start_s) if used & ids else None,
        )

    def _work_out_angles(self) -> None:
        job = self.job
        this_result = [str(self.result.pk) if self.result else None]
        made_from = [str(job.recording_id), job.assignment]
        if job.angles_from in (made_from, made_from + this_result):
            return
        asked_of: list[str | None] = []

        def find_video(angles: ImuAngles) -> Alignment:
            """Only a sign that the sensors cannot tell needs this, and then the angles depend on the result."""
            asked_of[:] = this_result
            return align(angles, self.body) if self.body else Alignment("too_short", "")

        self._announce("Calibrating the sensors")
        sensors = self.recording.sensors if self.recording else []
        assignment = still_meant(job.assignment, job.sensors, sensors)
        try:
            self.angles, missing = imu_angles(self.recording, assignment, find_video) if self.recording else None, ""
        except AnalysisError as error:
            self.angles, missing = None, str(error)
        job.angles_id = uuid.uuid4() if self.angles else None
        self._store(
            self.angles,
            job.angles_path,
            angles_id=job.angles_id,
            angles_from=[str(job.recording_id), assignment, *asked_of],
            assignment=assignment,
            sensors=[asdict(sensor) for sensor in assigned(sensors, assignment)],
            missing=missing,
            notes=self.angles.notes if self.angles else {},
            left_out=self.angles.left_out if self.angles else {},
            duration_s=float(self.angles.times_s[-1]) if self.angles else None,
            result_id=None,
        )

    def _align(self) -> None:
        if not (result := self.result) or result.pk == self.job.result_id or not self.angles or not (body := self.body):
            return
        self._announce("Aligning with the video")
        alignment = align(self.angles, body)
        with self._writing():
            self._change(
                alignment=asdict(alignment),
                result_id=result.pk,
                slow_factor=body.slow_factor,
                # An offset that was fitted by eye at one speed of the video means nothing at another.
                hand_offset_s=F("hand_offset_s") if body.slow_factor == self.job.slow_factor else None,
            )

    def _announce(self, stage: str) -> None:
        self.progress.step(until=0.0)(stage, 0.0)

    def _store(self, value: Recording | ImuAngles | None, path: Path, **fields: Any) -> None:
        if value:
            value.save(self.drafts / path.name)
        with self._storing(path):
            self._change(**fields)

    def _change(self, **fields: Any) -> None:
        """Only these fields, and the offset by reference: a nudge does not stop a run, and must not be undone by it."""
        jobs.same_run(self.job).update(**fields)
        self.job.refresh_from_db(fields=list(fields))
