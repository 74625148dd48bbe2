"""One run of a job: from the uploaded file to the playback copy and the stored result."""

from functools import partial

from edgewise.analyses import jobs
from edgewise.analyses.analysis_run import AnalysisRun
from edgewise.analyses.models import Click, Job
from edgewise.analyses.pose_file_run import PoseFileRun
from edgewise.config import disk
from edgewise.training.models import Video
from edgewise_analysis import pipeline
from edgewise_analysis.pipeline import Measurement
from edgewise_analysis.pose.track import AthleteHint, PoseTrack
from edgewise_analysis.video import VideoInfo, needs_transcoding, probe, write_playback_copy


def run_job(job_id: str, worker: str) -> None:
    """Does nothing unless the job is queued, so it is safe to call twice."""
    if job := jobs.claim(job_id, worker, Job):
        (PoseFileRun if job.video.is_pose_file else Run)(job, job.video.folder).execute()


class Run(AnalysisRun):
    """Of a video."""

    info: VideoInfo

    def _steps(self) -> None:
        self.info = self._probe()
        slow_copy = not self.video.playable and needs_transcoding(self.info)
        # A slow copy waits for the result, unless the analysis keeps killing the worker and may never give one.
        copy_last = slow_copy and self.job.attempts < jobs.MAX_ATTEMPTS
        if not copy_last:
            with self._noting_problems():
                self._make_playable(slow_copy, until=0.3 if slow_copy else 0.02)
        with self._noting_problems():
            self._analyse(until=0.7 if copy_last else 0.99)
        if copy_last:
            self._make_playable(slow_copy, until=1.0)

    def _probe(self) -> VideoInfo:
        self.progress.step(until=0.0)("Reading the video", 0.0)
        info = probe(self.video.original_path)
        with self._writing():
            Video.objects.filter(pk=self.video.pk).update(
                duration_s=info.duration_s, width=info.width, height=info.height, tagged_capture_fps=info.capture_fps
            )
        return info

    def _make_playable(self, transcode: bool, *, until: float) -> None:
        if self.video.playable:
            return
        on_progress = partial(self.progress.step(until=until), "Making the video playable")
        on_progress(0.0)
        draft = self.drafts / "playback.mp4"
        write_playback_copy(self.info, draft, on_progress, transcode)
        disk.flush_file(draft)
        with self._writing():
            disk.move_into_place(draft, self.video.playback_path)
            Video.objects.filter(pk=self.video.pk).update(playable=True)

    def _track(self, clicks: list[Click], *, until: float) -> PoseTrack:
        hints = [AthleteHint(click.time_s, click.x, click.y) for click in clicks]
        on_progress = self.progress.step(until=until)
        return pipeline.track_athlete(self.info, sport=self.video.sport, hints=hints, on_progress=on_progress)

    def _measurement(self, track: PoseTrack) -> Measurement:
        return pipeline.measure(self.info, track, sport=self.video.sport, capture_fps=self.video.capture_fps)
