"""From a video to the athlete's track.

Everyone is surveyed some fifteen times a second. A moment behind the survey, while the frames are still in memory,
whoever leads is followed in every frame. The athlete is chosen at the end, and only those stretches in which someone
else led are decoded again.
"""

import bisect
import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.skeleton import Joint
from edgewise_analysis.errors import NobodyThereError
from edgewise_analysis.pose.estimator import Pose, PoseEstimator
from edgewise_analysis.pose.follow import REACH_S, Follower
from edgewise_analysis.pose.identity import choose_athlete, likeliest_first
from edgewise_analysis.pose.steps import survey_steps
from edgewise_analysis.pose.survey import Survey, Surveyor
from edgewise_analysis.pose.track import AthleteHint, PoseTrack
from edgewise_analysis.pose.tracklet import Tracklet
from edgewise_analysis.prefetch import prefetched
from edgewise_analysis.video import Frame, VideoInfo, read_frames

OnProgress = Callable[[str, float], None]

HELD_PIXELS = 100e6
HELD_S = 3.0
MAX_BATCH = 24
SEEK_GAP_S = 4.0  # a shorter gap between two stretches is quicker decoded than sought across
FIRST_PASS_SHARE = 0.9


def find_track(
    video: VideoInfo,
    estimator: PoseEstimator,
    count_elements: Callable[[PoseTrack, float], float],
    hints: Sequence[AthleteHint],
    on_progress: OnProgress,
) -> PoseTrack:
    with Follower(estimator) as follower:
        tracking = _Tracking(video, estimator, follower, on_progress)
        tracking.survey_all(hints)

        def elements_in(poses: Sequence[Pose]) -> float:
            on_progress("Choosing the athlete", FIRST_PASS_SHARE)
            return count_elements(tracking.track_of(poses), video.slow_factor)

        return tracking.follow_all(choose_athlete(tracking.survey, hints, elements_in))


class _Tracking:
    def __init__(self, video: VideoInfo, estimator: PoseEstimator, follower: Follower, on_progress: OnProgress) -> None:
        self.survey = Survey(video.width, video.height)
        self._video, self._estimator, self._on_progress = video, estimator, on_progress
        self._follower = follower
        self._times_s: list[float] = []
        self._held: deque[Frame] = deque()
        self._most_held = int(max(4, min(HELD_PIXELS / (video.width * video.height), HELD_S * video.frame_rate)))
        self._batch_size = min(self._most_held // 4 + 1, MAX_BATCH)

    def survey_all(self, hints: Sequence[AthleteHint]) -> None:
        steps = survey_steps(self._video, read_frames(self._video), hints, most_frames=self._batch_size)
        with Surveyor(self.survey, self._estimator) as surveyor:
            for frames, step in prefetched(steps):
                share = min(frames[-1].time_s / self._video.duration_s, 1.0)
                self._on_progress("Following the athlete", FIRST_PASS_SHARE * share)
                self._held += frames
                self._times_s += [frame.time_s for frame in frames]
                if step:
                    surveyor.take(step, self._held)
                if len(self._held) > self._most_held:
                    self._follow_leaders([self._held.popleft() for _ in range(self._batch_size)], surveyor)
        if hints and hints[-1] not in self.survey.clicked:
            raise NobodyThereError(
                f"Nobody was found at that spot at {hints[-1].time_s:.2f} s. "
                "Point at the middle of the athlete's body, at a moment when they are in plain view."
            )

    def _follow_leaders(self, frames: list[Frame], surveyor: Surveyor) -> None:
        everyone = _present(surveyor.lately, frames)
        ranked = likeliest_first(everyone, self.survey)
        # What comes after a tracklet's end is not settled while it may yet go on.
        jobs = [
            (each, frame)
            for each, frame in _jobs(ranked, frames)
            if frame.time_s <= each.end_s or each not in surveyor.live
        ]
        self._follower.follow(jobs, everyone)

    def follow_all(self, athlete: Sequence[Tracklet]) -> PoseTrack:
        self._follow(athlete, list(self._held), self.survey.tracklets)
        self._held.clear()
        stretches_s = self._unfollowed_stretches_s(athlete)
        total_s, done_s = sum(end_s - start_s for start_s, end_s in stretches_s), 0.0
        for start_s, end_s in stretches_s:
            everyone = [each for each in self.survey.tracklets if each.overlaps(start_s - REACH_S, end_s + REACH_S)]
            for frames in prefetched(_batches(read_frames(self._video, start_s, end_s), self._batch_size)):
                share = (done_s + frames[0].time_s - start_s) / total_s
                self._on_progress("Filling in the rest", FIRST_PASS_SHARE + (1 - FIRST_PASS_SHARE) * share)
                self._follow(athlete, frames, everyone)
            done_s += end_s - start_s
        poses = self._follower.poses(athlete)
        return self._assemble((time_s, poses.get(time_s)) for time_s in self._times_s)

    def _follow(self, athlete: Sequence[Tracklet], frames: list[Frame], everyone: Sequence[Tracklet]) -> None:
        self._follower.follow(_jobs(_present(athlete, frames), frames), _present(everyone, frames))

    def _unfollowed_stretches_s(self, athlete: Sequence[Tracklet]) -> list[tuple[float, float]]:
        find, found = partial(bisect.bisect_left, self._times_s), self._follower.poses(athlete)
        wanted_s = sorted(
            time_s
            for each in athlete
            for time_s in self._times_s[find(each.start_s - REACH_S) : find(each.end_s + REACH_S)]
            if time_s not in found and self._follower.wants(each, time_s)
        )
        stretches_s = np.split(wanted_s, np.flatnonzero(np.diff(wanted_s) > SEEK_GAP_S) + 1)
        return [(float(stretch[0]), float(stretch[-1]) + 1e-4) for stretch in stretches_s if len(stretch)]

    def track_of(self, poses: Sequence[Pose]) -> PoseTrack:
        return self._assemble((pose.time_s, pose) for pose in poses)

    def _assemble(self, poses: Iterable[tuple[float, Pose | None]]) -> PoseTrack:
        rows = np.fromiter((_row(*each) for each in poses), _ROW)
        return PoseTrack(
            times_s=rows["time_s"].copy(),
            points_px=rows["points"],
            visibility=rows["visibility"],
            world_m=rows["world_m"],
            confidence=rows["confidence"],
            background_px=self.survey.background_px(rows["time_s"]),
            cuts_s=np.array(self.survey.cuts_s),
            size_px=np.array([self._video.width, self._video.height], dtype=float),
            estimator=self._estimator.version,
        )


_ROW = np.dtype(
    [
        ("time_s", "f8"),
        ("points", "f4", (len(Joint), 2)),
        ("visibility", "f4", len(Joint)),
        ("world_m", "f4", (len(Joint), 3)),
        ("confidence", "f4"),
    ]
)


def _row(time_s: float, pose: Pose | None) -> tuple[float | Floats, ...]:
    if pose is None:
        return time_s, np.nan, 0.0, np.nan, 0.0
    return time_s, pose.points, pose.visibility, pose.world_m, pose.confidence


def _jobs(ranked: Sequence[Tracklet], frames: Sequence[Frame]) -> Iterator[tuple[Tracklet, Frame]]:
    """Each frame with the first tracklet that spans it, or else with those that end or start near it."""
    for frame in frames:
        spanning = [each for each in ranked if each.overlaps(frame.time_s, frame.time_s)]
        yield from ((each, frame) for each in spanning[:1] or ranked)


def _present(tracklets: Iterable[Tracklet], frames: Sequence[Frame]) -> list[Tracklet]:
    return [each for each in tracklets if each.overlaps(frames[0].time_s - REACH_S, frames[-1].time_s + REACH_S)]


def _batches(frames: Iterator[Frame], size: int) -> Iterator[list[Frame]]:
    return iter(lambda: list(itertools.islice(frames, size)), [])
