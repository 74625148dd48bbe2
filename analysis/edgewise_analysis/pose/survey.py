"""The survey of a video: everyone who might be the athlete, as tracklets."""

import bisect
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

import numpy as np

from edgewise_analysis.arrays import Floats, interpolate
from edgewise_analysis.pose.appearance import colour_distance
from edgewise_analysis.pose.camera import CameraStep
from edgewise_analysis.pose.estimator import Pose, PoseEstimator, Region
from edgewise_analysis.pose.prominence import pose_at, prominence
from edgewise_analysis.pose.search import Search
from edgewise_analysis.pose.steps import STEP_S, Step
from edgewise_analysis.pose.track import AthleteHint
from edgewise_analysis.pose.tracklet import SAME_CLOTHES, Tracklet, next_poses
from edgewise_analysis.video import Frame

SLOW_STEP_S = 0.25  # at least, for someone who stands about or hardly stands out
GIVE_UP_S = 0.45
SEEK_S = 3.0
MAX_PEOPLE = 4
REMEMBERED = 20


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
        steps = slice(max(0, bisect.bisect(self.times_s, times_s[0]) - 1), bisect.bisect(self.times_s, times_s[-1]) + 1)
        return interpolate(times_s, np.array(self.times_s[steps]), np.array(self.shifts_px[steps]))


class Surveyor(AbstractContextManager["Surveyor"]):
    """Fills a survey, step by step."""

    def __init__(self, survey: Survey, estimator: PoseEstimator) -> None:
        self.survey = survey
        self.live: list[Tracklet] = []
        self._ended: deque[Tracklet] = deque(maxlen=REMEMBERED)
        self._last_leader: Tracklet | None = None
        self._recent: list[Frame] = []
        self._estimator = estimator
        self._search = Search(estimator, survey.width, survey.height)
        self._search_thread = ThreadPoolExecutor(1, thread_name_prefix="search")

    def __exit__(self, *error: object) -> None:
        self._search_thread.shutdown()

    @property
    def lately(self) -> list[Tracklet]:
        return [*self._ended, *self.live]

    def take(self, step: Step, held: Sequence[Frame]) -> None:
        """`held` are the frames still in memory, in which a newcomer's past can be traced."""
        frame, camera, clicks = step
        self._recent = [each for each in self._recent if each.time_s >= held[0].time_s]
        if camera.flash_since_s is not None:
            self._withdraw_cuts(camera.flash_since_s)
        self.live.sort(key=self._standing, reverse=True)
        self._end([each for each in self.live if each.missing_s >= GIVE_UP_S])
        known = [each.predict(frame.time_s) for each in self.live if not (each.missing_s or camera.new_scene)]
        sought = None if camera.new_scene else self._sought(frame.time_s)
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

    def _sought(self, now_s: float) -> Region | None:
        """Where to look for a leader who went missing a short while ago, until someone like them takes over."""
        lost, present = self._last_leader, [each for each in self.live if not each.missing_s]
        if lost is None or not lost.missing_s or lost.shot != len(self.survey.cuts_s) or now_s - lost.end_s > SEEK_S:
            self._last_leader = self.live[0] if self.live else None
            return None
        if any(
            lost.comes_before(each) and colour_distance(lost.colours, each.colours) < SAME_CLOTHES / 2
            for each in present
        ):
            self._last_leader = present[0]
            return None
        return lost.predict(min(now_s, lost.end_s + GIVE_UP_S))

    def _withdraw_cuts(self, since_s: float) -> None:
        """Carries on with the people who were in view before a flash."""
        survey, shot = self.survey, bisect.bisect_left(self.survey.cuts_s, since_s)
        if shot < len(survey.cuts_s):
            del survey.cuts_s[shot:]
            before = [each for each in self.lately if each.shot == shot and since_s - each.end_s < GIVE_UP_S]
            survey.tracklets = [each for each in survey.tracklets if each.shot <= shot]
            survey.clicked = {hint: each for hint, each in survey.clicked.items() if each.shot <= shot}
            self._ended = deque((each for each in self._ended if each.shot <= shot and each not in before), REMEMBERED)
            self.live = before

    def _end(self, tracklets: Sequence[Tracklet]) -> None:
        self._ended += tracklets
        self.live = [each for each in self.live if each not in tracklets]

    def _record(self, frame: Frame, camera: CameraStep, is_cut: bool) -> None:
        survey = self.survey
        x, y = survey.shifts_px[-1] if survey.times_s else (0.0, 0.0)
        survey.shifts_px.append((x, y) if is_cut else (x + camera.dx, y + camera.dy))
        if is_cut and survey.times_s:
            survey.cuts_s.append(frame.time_s)
            for tracklet in self.live:
                if tracklet.end_s == frame.time_s:
                    tracklet.poses.pop()
            self._end(self.live)
            self._recent.clear()
        survey.times_s.append(frame.time_s)

    def _advance(self, frame: Frame, camera: CameraStep, everyone: bool) -> list[float]:
        """Moves the people being followed on to this frame, and tells how well each one that was found fits."""
        for each in self.live:
            others = (other.last.region for other in self.live if other is not each)
            each.alone = not camera.new_scene and all(map(each.last.region.is_clear_of, others))
        due = [each for each in self.live if everyone or not self._can_wait(each, frame.time_s)]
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
        """Someone unlikely to be the athlete, and who cannot be mixed up with the leader."""
        leader = self.live[0]
        if tracklet is leader or now_s - tracklet.tried_s >= SLOW_STEP_S:
            return False
        is_clear = tracklet.last.region.is_clear_of(leader.last.region)
        return is_clear and (tracklet.is_still() or self._standing(tracklet) < 0.7 * self._standing(leader))

    def _admit(self, frame: Frame, pose: Pose, insist: bool = False) -> Tracklet | None:
        """The tracklet that the pose belongs to: one that has it, one that lost it, or a new one if there is room."""
        for tracklet in self.live:
            if not tracklet.missing_s and pose.region.holds_same_body(tracklet.predict(frame.time_s)):
                return tracklet
        if missing := [each for each in self.live if each.missing_s and each.mismatch(pose) < 1]:
            tracklet = min(missing, key=lambda each: each.mismatch(pose))
            tracklet.add(pose)
            return tracklet
        newcomer = Tracklet([pose], shot=len(self.survey.cuts_s))
        if len(self.live) >= MAX_PEOPLE:
            weakest = min(self.live, key=self._standing)
            if not insist and self._standing(newcomer) < 1.2 * self._standing(weakest):
                return None
            self._end([weakest])
        if insist or self._standing(newcomer) > 0.7 * max(map(self._standing, self.live), default=0.0):
            self._trace_back(newcomer)
        self.live.append(newcomer)
        self.survey.tracklets.append(newcomer)
        return newcomer

    def _trace_back(self, newcomer: Tracklet) -> None:
        """A person is mostly detected a while after they could first be followed."""
        past = Tracklet([newcomer.last], newcomer.shot)
        for frame in reversed(self._recent):
            if past.end_s - frame.time_s > GIVE_UP_S:
                break
            (pose,) = next_poses([past], frame, self._estimator)
            known = (p for each in self.lately if each.shot == past.shot for p in each.around(frame.time_s))
            taken = any(abs(p.time_s - frame.time_s) < STEP_S and p.region.holds_same_body(pose.region) for p in known)
            if not taken and past.mismatch(pose) < 1:
                past.add(pose)
        newcomer.poses = past.poses[::-1]

    def _find_clicked(self, frame: Frame, click: AthleteHint, newcomers: list[Pose]) -> None:
        x, y = click.x * self.survey.width, click.y * self.survey.height
        followed = [each.last for each in self.live if each.end_s == frame.time_s]
        pose = pose_at([*followed, *newcomers, *self._search.people_around(frame, x, y)], x, y)
        if pose and (tracklet := self._admit(frame, pose, insist=True)):
            self.survey.clicked[click] = tracklet

    def _standing(self, tracklet: Tracklet) -> float:
        """How likely to be the athlete, as far as can be told so far."""
        if tracklet in self.survey.clicked.values():
            return np.inf
        standing = prominence(tracklet.last.region, self.survey.width, self.survey.height)
        return standing * tracklet.last.confidence * (0.4 if tracklet.is_still() else 1.0)
