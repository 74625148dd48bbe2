"""The first pass over a video: everyone who might be the athlete, some fifteen times a second."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from edgewise_analysis.arrays import Floats, interpolate
from edgewise_analysis.pose.camera import CameraStep, CameraWatch
from edgewise_analysis.pose.estimator import Pose, PoseEstimator, Region
from edgewise_analysis.pose.prominence import pose_at, prominence
from edgewise_analysis.pose.search import Search, crops_around
from edgewise_analysis.pose.track import AthleteHint
from edgewise_analysis.pose.tracklet import Tracklet
from edgewise_analysis.video import Frame, VideoInfo

STEP_S = 0.06
STILL_STEP_S = 0.19  # for someone who stands about
GIVE_UP_S = 0.45
MAX_PEOPLE = 4
START_CONFIDENCE = 0.7
TRACE_BACK_STEPS = 30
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
        return interpolate(times_s, np.array(self.times_s), np.array(self.shifts_px))


def survey_video(
    video: VideoInfo, frames: Iterable[Frame], estimator: PoseEstimator, hints: Sequence[AthleteHint]
) -> Survey:
    surveyor = _Surveyor(video, estimator)
    waiting = deque(sorted(hints, key=lambda hint: hint.time_s))
    for frame, next_s in _with_next_time(frames):
        clicks = []
        while waiting and waiting[0].time_s < (frame.time_s + next_s) / 2:
            clicks.append(waiting.popleft())
        times_s = surveyor.survey.times_s
        if clicks or not times_s or frame.time_s - times_s[-1] >= STEP_S or next_s == np.inf:
            surveyor.step(frame, clicks)
    return surveyor.survey


def _with_next_time(frames: Iterable[Frame]) -> Iterator[tuple[Frame, float]]:
    for frame, following in itertools.pairwise(itertools.chain(frames, [None])):
        assert frame is not None
        yield frame, following.time_s if following else np.inf


class _Surveyor:
    def __init__(self, video: VideoInfo, estimator: PoseEstimator) -> None:
        self.survey = Survey(video.width, video.height)
        self._estimator = estimator
        self._camera = CameraWatch(video.width, video.height)
        self._search = Search(video.width, video.height)
        self._live: list[Tracklet] = []
        self._recent: deque[Frame] = deque(
            maxlen=int(min(TRACE_BACK_STEPS, max(3, TRACE_BACK_PIXELS / (video.width * video.height))))
        )

    def step(self, frame: Frame, clicks: Sequence[AthleteHint]) -> None:
        camera = self._camera.step(frame)
        carried_on = self._advance(frame, camera)
        # A fast pan changes the picture as much as a cut does, but whoever was followed is still there.
        is_cut = camera.new_scene and not any(mismatch < 0.7 for mismatch in carried_on)
        self._record(frame, camera, is_cut)
        for click in clicks:
            self._find_clicked(frame, click)
        self._look_for_newcomers(frame, camera, is_cut)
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

    def _advance(self, frame: Frame, camera: CameraStep) -> list[float]:
        """Moves the people being followed on to this frame, and tells how well each one that was found fits."""
        now_s = frame.time_s
        self._live = [each for each in self._live if each.tried_s - each.end_s < GIVE_UP_S]
        leader = max(self._live, key=self._prominence, default=None)
        due = [each for each in self._live if each is leader or camera.new_scene or not self._can_wait(each, now_s)]
        poses = self._continue(frame, due, (camera.dx, camera.dy))
        taken: list[Region] = []
        mismatches = []
        for tracklet, pose in sorted(zip(due, poses, strict=True), key=lambda pair: self._claim(*pair)):
            tracklet.tried_s = now_s
            mismatch = tracklet.mismatch(pose)
            if mismatch < 1 and not any(pose.region.holds_same_body(other) for other in taken):
                tracklet.add(pose)
                taken.append(pose.region)
                mismatches.append(mismatch)
        return mismatches

    def _can_wait(self, tracklet: Tracklet, now_s: float) -> bool:
        """Someone who stands about, with nobody near who could be taken for them."""
        alone = all(each is tracklet or each.last.region.distance(tracklet.last.region) > 0.5 for each in self._live)
        return alone and now_s - tracklet.end_s < STILL_STEP_S and _is_still(tracklet)

    def _claim(self, tracklet: Tracklet, pose: Pose) -> float:
        """Lowest wins when two tracklets land on one body. A young one is most often a double of the older."""
        return tracklet.mismatch(pose) + 1 / len(tracklet.poses)

    def _continue(self, frame: Frame, tracklets: Sequence[Tracklet], shift: tuple[float, float]) -> list[Pose]:
        """Each tracklet's likeliest pose in the frame, with a second look where the first was poor."""
        crops = [tracklet.predict(frame.time_s) for tracklet in tracklets]
        poses = self._estimator.locate([(frame, crop) for crop in crops])
        again = {}
        for index, (tracklet, crop, pose) in enumerate(zip(tracklets, crops, poses, strict=True)):
            if pose.confidence > 0.2 and crop.distance(pose.region) > 0.15:
                again[index] = pose.region._replace(side=tracklet.side)
            elif tracklet.mismatch(pose) >= 1:
                again[index] = tracklet.last.region.moved(*shift)._replace(side=tracklet.side * 1.2, angle_rad=0.0)
        for index, pose in zip(again, self._estimator.locate([(frame, crop) for crop in again.values()]), strict=True):
            poses[index] = min(poses[index], pose, key=lambda each: tracklets[index].mismatch(each) - each.confidence)
        return poses

    def _look_for_newcomers(self, frame: Frame, camera: CameraStep, is_cut: bool) -> None:
        missing = [each for each in self._live if each.tried_s > each.end_s]
        present = [each.predict(frame.time_s) for each in self._live if each not in missing]
        movers = [mover for mover in camera.movers if all(mover.distance(each) > 0.35 for each in present)]
        tiles, movers = self._search.next_looks(frame.time_s, is_cut, bool(present), movers)
        if missing:
            sought = max(missing, key=self._prominence)
            tiles.append(sought.predict(frame.time_s)._replace(side=sought.side * 1.8, angle_rad=0.0))
        detections = [each for each in self._estimator.detect(frame, tiles) if not self._holder(frame, each.region)]
        detections.sort(key=lambda each: -each.score * prominence(each.region, self.survey.width, self.survey.height))
        crops = [each.region for each in detections[: max(1, len(tiles) // 4)]]
        for pose in self._confirm(frame, crops + movers):
            self._admit(frame, pose)

    def _confirm(self, frame: Frame, crops: Sequence[Region]) -> list[Pose]:
        """A real person is still there, and clearly so, in the crop that their own pose suggests."""
        first = self._estimator.locate([(frame, crop) for crop in crops])
        second = self._estimator.locate([(frame, pose.region) for pose in first if pose.confidence > 0.3])
        return sorted((pose for pose in second if pose.confidence > START_CONFIDENCE), key=lambda p: -p.confidence)

    def _holder(self, frame: Frame, region: Region) -> Tracklet | None:
        present = (each for each in self._live if each.tried_s == each.end_s)
        return next((each for each in present if region.holds_same_body(each.predict(frame.time_s))), None)

    def _admit(self, frame: Frame, pose: Pose, insist: bool = False) -> Tracklet | None:
        if holder := self._holder(frame, pose.region):
            return holder
        missing = [each for each in self._live if each.tried_s > each.end_s and each.mismatch(pose) < 1]
        if missing:
            tracklet = min(missing, key=lambda each: each.mismatch(pose))
            tracklet.add(pose)
            tracklet.tried_s = frame.time_s
            return tracklet
        newcomer = Tracklet([pose], shot=len(self.survey.cuts_s))
        if len(self._live) >= MAX_PEOPLE:
            weakest = min(self._live, key=self._prominence)
            if not insist and self._prominence(newcomer) < 1.2 * self._prominence(weakest):
                return None
            self._live.remove(weakest)
        self._trace_back(newcomer)
        self._live.append(newcomer)
        self.survey.tracklets.append(newcomer)
        return newcomer

    def _trace_back(self, newcomer: Tracklet) -> None:
        """A person is mostly detected a while after they could first be followed."""
        past = Tracklet([newcomer.last], newcomer.shot)
        others = [each for each in self.survey.tracklets[-50:] if each.shot == newcomer.shot]
        for frame in reversed(self._recent):
            if past.end_s - frame.time_s > GIVE_UP_S:
                break
            (pose,) = self._continue(frame, [past], (0.0, 0.0))
            known = (each.nearest(frame.time_s) for each in others)
            if any(each.time_s == frame.time_s and each.region.holds_same_body(pose.region) for each in known):
                continue
            if past.mismatch(pose) < 1:
                past.add(pose)
        newcomer.poses = past.poses[::-1]

    def _find_clicked(self, frame: Frame, click: AthleteHint) -> None:
        x, y = click.x * self.survey.width, click.y * self.survey.height
        poses = [each.last for each in self._live if each.end_s == frame.time_s]
        poses += self._confirm(frame, crops_around(x, y, self.survey.height))
        if (pose := pose_at(poses, x, y)) and (tracklet := self._admit(frame, pose, insist=True)):
            self.survey.clicked[click] = tracklet

    def _prominence(self, tracklet: Tracklet) -> float:
        if tracklet in self.survey.clicked.values():
            return np.inf
        standing = prominence(tracklet.last.region, self.survey.width, self.survey.height)
        return standing * tracklet.last.confidence * (0.4 if _is_still(tracklet) else 1.0)


def _is_still(tracklet: Tracklet) -> bool:
    """Neither hips nor limbs have moved in the picture over the last few looks."""
    if len(tracklet.poses) < 4:
        return False
    earlier, last = tracklet.poses[-4], tracklet.last
    moved = np.median(np.linalg.norm(last.points - earlier.points, axis=1)) / tracklet.side
    return bool(moved / (last.time_s - earlier.time_s) < 0.15)
