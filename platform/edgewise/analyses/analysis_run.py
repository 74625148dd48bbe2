"""The way from a track to the stored result, which a video and a pose file share."""

import uuid
from abc import abstractmethod
from typing import Any

from edgewise.analyses import results
from edgewise.analyses.base_run import BaseRun
from edgewise.analyses.models import Click, Job, Result
from edgewise.analyses.signals import result_stored
from edgewise.training.models import SKATING
from edgewise_analysis.errors import NobodyThereError
from edgewise_analysis.pipeline import Measurement
from edgewise_analysis.pose.track import PoseTrack


class AnalysisRun(BaseRun[Job]):
    """Each step skips what is already up to date, so a rerun or a resumed job does only the rest."""

    @abstractmethod
    def _track(self, clicks: list[Click], *, until: float) -> PoseTrack: ...

    @abstractmethod
    def _measurement(self, track: PoseTrack) -> Measurement: ...

    def _needs_new_track(self, earlier: Result, result: Result) -> bool:
        return bool(earlier.click_ids != result.click_ids)

    def _update_video(self, track: PoseTrack) -> None:
        """Runs in the transaction that stores the result."""

    def _analyse(self, *, until: float) -> None:
        earlier = Result.objects.filter(video=self.video).first()
        clicks = list(self.video.clicks.all())
        result = Result(video=self.video, sport=self.video.sport, capture_fps=self.video.capture_fps)
        result.click_ids = [str(click.pk) for click in clicks]
        if earlier and not self._needs_new_track(earlier, result):
            if (earlier.sport, earlier.capture_fps) == (result.sport, result.capture_fps) and not earlier.outdated:
                self._announce()  # The run that stored it may have died before it could.
                return
            result.track_id, track = earlier.track_id, PoseTrack.load(earlier.track_path)
        else:
            try:
                result.track_id, track = uuid.uuid4(), self._track(clicks, until=until)
            except NobodyThereError as error:
                self._drop(clicks[-1], error)
                self._analyse(until=until)
                return
            track.save(self.drafts / result.track_path.name)
        self._store(result, track, self._measure(track, result))
        self._announce()

    def _drop(self, click: Click, error: NobodyThereError) -> None:
        with self._writing():
            click.delete()
        self.problems.append(NobodyThereError(f"{error} That click was dropped."))

    def _measure(self, track: PoseTrack, result: Result) -> list[dict[str, Any]]:
        """Drafts the result's files, and returns the jumps that the model found."""
        self.progress.step(until=1.0)("Measuring", 0.0)
        report, body = self._measurement(track)
        result.athlete_found = report["athlete_found"]
        result.versions = report["versions"]
        results.write(result, report, body, self.drafts)
        return report["jumps"]

    def _store(self, result: Result, track: PoseTrack, jumps: list[dict[str, Any]]) -> None:
        files = result.path, result.angles_path, result.body_path, result.track_path, self.video.playback_path
        with self._storing(*files):
            self._update_video(track)
            Result.objects.filter(video=self.video).delete()
            # Counted under the lock, since a coach may have corrected a jump during this run.
            result.jump_count = results.jump_count(self.video.pk, jumps) if result.sport == SKATING else None
            result.save()

    def _announce(self) -> None:
        result_stored.send_robust(Result, video_id=self.video.pk)
