"""The first pass over a video: everyone who might be the athlete, about ten times a second."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from edgewise_analysis.arrays import Floats, interpolate
from edgewise_analysis.pose.camera import CameraStep, CameraWatch
from edgewise_analysis.pose.estimator import Pose, PoseEstimator, Region
from edgewise_analysis.pose.prominence import pose_at, prominence
from edgewise_analysis.pose.search import Search
from edgewise_analysis.pose.track import AthleteHint
from edgewise_analysis.pose.tracklet import Tracklet, next_poses
from edgewise_analysis.prefetch import prefetched
from edgewise_analysis.video import Frame, VideoInfo

OnTime = Callable[[float], None]

STEP_S = 0.11  # at most, where the frames allow it
SLOW_STEP_S = 0.19  # at least, for someone who stands about or hardly stands out
GIVE_UP_S = 0.45
MAX_PEOPLE = 4
TRACE_BACK_STEPS = 40
TRACE_BACK_PIXELS = 80e6


@dataclass
class Survey:
    width: int
    height: int
    tracklets: list[Tracklet] = field(default_factory=list)
    clicked: dict[AthleteHint, Tracklet] = field(default_factory=dict)
    cuts_s: list[float] = field(default_factory=list)
    times_s: list[float] = field(default_factory=list)
    shifts_px: list[tuple[float, float]] = field(default_factory=list)  # of the scene since the first frame

    def background_px(self, times_s: Floats) -> Floats:
        first, past = np.searchsorted(self._steps[:, 0], times_s[[0, -1]])
        steps = self._steps[max(0, first - 1) : past + 1]
        return interpolate(times_s, steps[:, 0], steps[:, 1:])

    @cached_property
    def _steps(self) -> Floats:
        return np.column_stack([self.times_s, self.shifts_px])


class _Step(NamedTuple):
    frame: Frame
    camera: CameraStep
    clicks: list[AthleteHint]


def survey_video(
    video: VideoInfo, frames: Iterable[Frame], estimator: PoseEstimator, hints: Sequence[AthleteHint], on_time: OnTime
) -> Survey:
    with ThreadPoolExecutor(1, thread_name_prefix="search") as search_thread:
        surveyor = _Surveyor(video, estimator, search_thread)
        for step in prefetched(_steps(video, frames, hints)):
            on_time(step.frame.time_s)
            surveyor.take(step)
    return surveyor.survey


def _steps(video: VideoInfo, frames: Iterable[Frame], hints: Sequence[AthleteHint]) -> Iterator[_Step]:
    """The first frame, the last, those that were clicked, and enough in between."""
    camera = CameraWatch(video.width, video.height)
    waiting = deque(sorted(hints, key=lambda hint: hint.time_s))
    last_s = -np.inf
    for frame, following in itertools.pairwise(itertools.chain(frames, [None])):
        assert frame is not None
        next_s = following.time_s if following else np.inf
        clicks = []
        while waiting and waiting[0].time_s < (frame.time_s + next_s) / 2:
            clicks.append(waiting.popleft())
        if clicks or next_s - last_s > STEP_S:
            last_s = frame.time_s
            yield _Step(frame, camera.step(frame), clicks)


class _Surveyor:
    def __init__(self, video: VideoInfo, estimator: PoseEstimator, search_thread: Executor) -> None:
        self.survey = Survey(video.width, video.height)
        self._estimator, self._search_thread = estimator, search_thread
        self._search = Search(estimator, video.width, video.height)
        self._live: list[Tracklet] = []
        self._recent: deque[Frame] = deque(
            maxlen=int(np.clip(TRACE_BACK_PIXELS / (video.width * video.height), 3, TRACE_BACK_STEPS))
        )

    def take(self, step: _Step) -> None:
        frame, camera, clicks = step
        self._live = sorted(
            (each for each in self._live if each.missing_s < GIVE_UP_S), key=self._standing, reverse=True
        )
        expected = [] if camera.new_scene else [(each, each.predict(frame.time_s)) for each in self._live]
        known = [region for each, region in expected if not each.missing_s]
        sought = next((region for each, region in expected if each.missing_s), None)
        searching = self._search_thread.submit(self._search.newcomers, frame, camera, known, sought)
        mismatches = self._advance(frame, camera, everyone=camera.new_scene or bool(clicks))
        # A fast pan can change the picture as much as a cut does, but whoever was followed is still there.
        self._record(frame, camera, is_cut=camera.new_scene and min(mismatches, default=1.0) > 0.7)
        newcomers = searching.result()
        for click in clicks:
            self._find_clicked(frame, click, newcomers)
        for pose in newcomers:
            self._admit(frame, pose)
        self._recent.append(frame)

    def _record(self, frame: Frame, camera: CameraStep, is_cut: bool) -> None:
        survey = self.survey
        x, y = survey.shifts_px[-1] if survey.times_s else (0.0, 0.0)
        survey.shifts_px.append((x, y) if is_cut else (x + camera.dx, y + camera.dy))
        if is_cut and survey.times_s:
            survey.cuts_s.append(frame.time_s)
            for tracklet in self._live:
                if tracklet.end_s == frame.time_s:
                    tracklet.poses.pop()
            self._live.clear()
            self._recent.clear()
        survey.times_s.append(frame.time_s)

    def _advance(self, frame: Frame, camera: CameraStep, everyone: bool) -> list[float]:
        """Moves the people being followed on to this frame, and tells how well each one that was found fits."""
        due = [each for each in self._live if everyone or not self._can_wait(each, frame.time_s)]
        poses = next_poses(due, frame, self._estimator, (camera.dx, camera.dy))
        claims = [(tracklet.mismatch(pose), tracklet, pose) for tracklet, pose in zip(due, poses, strict=True)]
        # The best fit wins when two land on one body. A young tracklet is most often a double of the older.
        claims.sort(key=lambda claim: claim[0] + 1 / len(claim[1].poses))
        taken: dict[Region, float] = {}
        for mismatch, tracklet, pose in claims:
            tracklet.tried_s = frame.time_s
            if mismatch < 1 and not any(map(pose.region.holds_same_body, taken)):
                tracklet.add(pose)
                taken[pose.region] = mismatch
        return list(taken.values())

    def _can_wait(self, tracklet: Tracklet, now_s: float) -> bool:
        """Someone unlikely to be the athlete, with nobody near who could be taken for them."""
        leader = self._live[0]
        if tracklet is leader or now_s - tracklet.tried_s >= SLOW_STEP_S:
            return False
        alone = all(each is tracklet or each.last.region.distance(tracklet.last.region) > 0.5 for each in self._live)
        return alone and (tracklet.is_still() or self._standing(tracklet) < 0.6 * self._standing(leader))

    def _admit(self, frame: Frame, pose: Pose, insist: bool = False) -> Tracklet | None:
        """The tracklet that the pose belongs to: one that has it, one that lost it, or a new one if there is room."""
        for tracklet in self._live:
            if not tracklet.missing_s and pose.region.holds_same_body(tracklet.predict(frame.time_s)):
                return tracklet
        if missing := [each for each in self._live if each.missing_s and each.mismatch(pose) < 1]:
            tracklet = min(missing, key=lambda each: each.mismatch(pose))
            tracklet.add(pose)
            return tracklet
        newcomer = Tracklet([pose], shot=len(self.survey.cuts_s))
        if len(self._live) >= MAX_PEOPLE:
            weakest = min(self._live, key=self._standing)
            if not insist and self._standing(newcomer) < 1.2 * self._standing(weakest):
                return None
            self._live.remove(weakest)
        self._trace_back(newcomer)
        self._live.append(newcomer)
        self.survey.tracklets.append(newcomer)
        return newcomer

    def _trace_back(self, newcomer: Tracklet) -> None:
        """A person is mostly detected a while after they could first be followed."""
        past = Tracklet([newcomer.last], newcomer.shot)
        others = {*self._live, *self.survey.tracklets[-20:]}
        for frame in reversed(self._recent):
            if past.end_s - frame.time_s > GIVE_UP_S:
                break
            (pose,) = next_poses([past], frame, self._estimator)
            known = (each.nearest(frame.time_s) for each in others)
            taken = any(abs(p.time_s - frame.time_s) < STEP_S and p.region.holds_same_body(pose.region) for p in known)
            if not taken and past.mismatch(pose) < 1:
                past.add(pose)
        newcomer.poses = past.poses[::-1]

    def _find_clicked(self, frame: Frame, click: AthleteHint, newcomers: list[Pose]) -> None:
        x, y = click.x * self.survey.width, click.y * self.survey.height
        followed = [each.last for each in self._live if each.end_s == frame.time_s]
        pose = pose_at([*followed, *newcomers, *self._search.people_around(frame, x, y)], x, y)
        if pose and (tracklet := self._admit(frame, pose, insist=True)):
            self.survey.clicked[click] = tracklet

    def _standing(self, tracklet: Tracklet) -> float:
        """How likely to be the athlete, as far as can be told so far."""
        if tracklet in self.survey.clicked.values():
            return np.inf
        standing = prominence(tracklet.last.region, self.survey.width, self.survey.height)
        return standing * tracklet.last.confidence * (0.4 if tracklet.is_still() else 1.0)
