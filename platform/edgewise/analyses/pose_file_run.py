"""One run of the job of a pose file, which stands in for a video and gets a stick figure as its picture."""

from functools import partial

from django.db.models import F

from edgewise.analyses.analysis_run import AnalysisRun
from edgewise.analyses.models import NEEDS_CAPTURE_FPS, Click, Result
from edgewise.training.models import Video
from edgewise_analysis import pipeline
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.pipeline import Measurement
from edgewise_analysis.pose.track import AthleteHint, PoseTrack
from edgewise_analysis.pose_files.kinds import RateNeededError
from edgewise_analysis.pose_files.playback import write_figure_video
from edgewise_analysis.pose_files.reading import Scene, info_of, read_scene
from edgewise_analysis.video import VideoInfo


class PoseFileRun(AnalysisRun):
    """Here the capture rate gives the frames their times, so a new one makes a new track and a new picture."""

    def _steps(self) -> None:
        self._analyse(until=0.9)

    def _needs_new_track(self, earlier: Result, result: Result) -> bool:
        return super()._needs_new_track(earlier, result) or earlier.capture_fps != result.capture_fps

    def _track(self, clicks: list[Click], *, until: float) -> PoseTrack:
        self.progress.step(until=0.0)("Reading the poses", 0.0)
        retimed = Result.objects.filter(video=self.video).exclude(capture_fps=self.video.capture_fps)
        stretch = self._stretch(self._read([]).track) if clicks and retimed.exists() else 1.0
        track, others = self._read([AthleteHint(click.time_s * stretch, click.x, click.y) for click in clicks])
        on_progress = partial(self.progress.step(until=until), "Drawing the figure")
        write_figure_video(track, self.drafts / self.video.playback_path.name, on_progress, others)
        return pipeline.track_of_file(track)

    def _measurement(self, track: PoseTrack) -> Measurement:
        return pipeline.measure(self._info(track), track, sport=self.video.sport, capture_fps=None)

    def _update_video(self, track: PoseTrack) -> None:
        if (stretch := self._stretch(track)) != 1:
            self._retime_corrections(stretch)
        info = self._info(track)
        Video.objects.filter(pk=self.video.pk).update(
            duration_s=info.duration_s, width=info.width, height=info.height, playable=True
        )

    def _retime_corrections(self, stretch: float) -> None:
        """So that each stays on its frame."""
        self.video.clicks.update(time_s=F("time_s") * stretch)
        for row in self.video.jump_corrections.all():
            flights = row.found_s, row.ends_s
            row.found_s, row.ends_s = (each and [round(time_s * stretch, 5) for time_s in each] for each in flights)
            row.save()

    def _read(self, hints: list[AthleteHint]) -> Scene:
        video = self.video
        try:
            return read_scene(video.original_path, name=video.filename, fps=video.capture_fps, hints=hints)
        except RateNeededError:
            raise AnalysisError(NEEDS_CAPTURE_FPS) from None

    def _info(self, track: PoseTrack) -> VideoInfo:
        return info_of(track, self.video.original_path)

    def _stretch(self, track: PoseTrack) -> float:
        """The track's times over those of the stored result."""
        return self._info(track).duration_s / self.video.duration_s if self.video.duration_s else 1.0
