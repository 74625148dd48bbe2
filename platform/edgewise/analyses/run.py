"""One run of a job: from the uploaded file to the playback copy and the stored result."""

import uuid
from functools import partial
from typing import Any

from django.db import transaction

from edgewise.analyses import jobs, results
from edgewise.analyses.base_run import BaseRun
from edgewise.analyses.models import Click, Job, Result
from edgewise.analyses.signals import result_stored
from edgewise.config import disk
from edgewise.training.models import SKATING, Video
from edgewise_analysis import pipeline
from edgewise_analysis.errors import NobodyThereError
from edgewise_analysis.pose.track import AthleteHint, PoseTrack
from edgewise_analysis.video import VideoInfo, needs_transcoding, probe, write_playback_copy


def run_job(job_id: str, worker: str) -> None:
    """Does nothing unless the job is queued, so it is safe to call twice."""
    if job := jobs.claim(job_id, worker, Job):
        Run(job, job.video.folder).execute()


class Run(BaseRun[Job]):
    """Each step skips what is already up to date, so a rerun or a resumed job does only the rest."""

    def _steps(self) -> None:
        info = self._probe()
        slow_copy = not self.video.playable and needs_transcoding(info)
        # A slow copy waits for the result, unless the analysis keeps killing the worker and may never give one.
        copy_last = slow_copy and self.job.attempts < jobs.MAX_ATTEMPTS
        if not copy_last:
            with self._noting_problems():
                self._make_playable(info, slow_copy, until=0.3 if slow_copy else 0.02)
        with self._noting_problems():
            self._analyse(info, until=0.7 if copy_last else 0.99)
        if copy_last:
            self._make_playable(info, slow_copy, until=1.0)

    def _probe(self) -> VideoInfo:
        self.progress.step(until=0.0)("Reading the video", 0.0)
        info = probe(self.video.original_path)
        with self._writing():
            Video.objects.filter(pk=self.video.pk).update(
                duration_s=info.duration_s, width=info.width, height=info.height, tagged_capture_fps=info.capture_fps
            )
        return info

    def _make_playable(self, info: VideoInfo, transcode: bool, *, until: float) -> None:
        if self.video.playable:
            return
        on_progress = partial(self.progress.step(until=until), "Making the video playable")
        on_progress(0.0)
        draft = self.drafts / "playback.mp4"
        write_playback_copy(info, draft, on_progress, transcode)
        disk.flush_file(draft)
        with self._writing():
            disk.move_into_place(draft, self.video.playback_path)
            Video.objects.filter(pk=self.video.pk).update(playable=True)

    def _analyse(self, info: VideoInfo, *, until: float) -> None:
        earlier = Result.objects.filter(video=self.video).first()
        clicks = list(self.video.clicks.all())
        result = Result(video=self.video, sport=self.video.sport, capture_fps=self.video.capture_fps)
        result.click_ids = [str(click.pk) for click in clicks]
        if earlier and earlier.click_ids == result.click_ids:
            if (earlier.sport, earlier.capture_fps) == (result.sport, result.capture_fps) and not earlier.outdated:
                return
            result.track_id, track = earlier.track_id, PoseTrack.load(earlier.track_path)
        else:
            try:
                result.track_id, track = uuid.uuid4(), self._track(info, clicks, until=until)
            except NobodyThereError as error:
                self._drop(clicks[-1], error)
                self._analyse(info, until=until)
                return
            track.save(self.drafts / result.track_path.name)
        self._store(result, self._measure(info, track, result))

    def _track(self, info: VideoInfo, clicks: list[Click], *, until: float) -> PoseTrack:
        hints = [AthleteHint(click.time_s, click.x, click.y) for click in clicks]
        on_progress = self.progress.step(until=until)
        return pipeline.track_athlete(info, sport=self.video.sport, hints=hints, on_progress=on_progress)

    def _drop(self, click: Click, error: NobodyThereError) -> None:
        with self._writing():
            click.delete()
        self.problems.append(NobodyThereError(f"{error} That click was dropped."))

    def _measure(self, info: VideoInfo, track: PoseTrack, result: Result) -> list[dict[str, Any]]:
        """Drafts the result's files, and returns the jumps that the model found."""
        self.progress.step(until=1.0)("Measuring", 0.0)
        report, body = pipeline.measure(info, track, sport=result.sport, capture_fps=result.capture_fps)
        result.athlete_found = report["athlete_found"]
        result.versions = report["versions"]
        results.write(result, report, body, self.drafts)
        return report["jumps"]

    def _store(self, result: Result, jumps: list[dict[str, Any]]) -> None:
        with self._storing(result.path, result.angles_path, result.body_path, result.track_path):
            Result.objects.filter(video=self.video).delete()
            # Counted under the lock, since a coach may have corrected a jump during this run.
            result.jump_count = results.jump_count(self.video.pk, jumps) if result.sport == SKATING else None
            result.save()
            transaction.on_commit(partial(result_stored.send_robust, Result, video_id=self.video.pk))
