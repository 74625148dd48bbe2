"""One person in every frame, from crops that their surveyed poses suggest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import NamedTuple

from edgewise_analysis.pose.appearance import colour_distance
from edgewise_analysis.pose.estimator import Pose, PoseEstimator, Region
from edgewise_analysis.pose.steps import STEP_S
from edgewise_analysis.pose.tracklet import KEEP_CONFIDENCE, MAX_SIZE_CHANGE, Tracklet, clothes_leeway
from edgewise_analysis.video import Frame

REACH_S = 0.25  # how far before a tracklet's start and past its end the person is still looked for
SURE_CONFIDENCE = 0.6


class _Guess(NamedTuple):
    tracklet: Tracklet
    frame: Frame
    crop: Region
    neighbours: Sequence[Pose]  # the tracklet's, before and after
    bystanders: Sequence[Pose] = ()  # at about this time
    surveyed: Pose | None = None

    def second_crop(self, first: Pose) -> Region:
        if first.confidence > 0.3:
            return first.region._replace(side=self.crop.side)
        return self.crop._replace(side=self.crop.side * 1.15, angle_rad=0.0)

    def fits(self, pose: Pose) -> bool:
        if pose is self.surveyed:
            return True
        gap_s = min(abs(pose.time_s - each.time_s) for each in self.neighbours)
        unlike = min(colour_distance(pose.colours, each.colours) for each in self.neighbours)
        alone = len(self.neighbours) == 2 and all(pose.region.is_clear_of(each.region) for each in self.bystanders)
        leeway = clothes_leeway(alone, gap_s)
        in_the_way = [each for each in self.bystanders if pose.region.holds_same_body(each.region)]
        return (
            pose.confidence >= KEEP_CONFIDENCE
            and self.crop.distance(pose.region) < 0.2 + gap_s
            and self.crop.size_change(pose.region) < MAX_SIZE_CHANGE
            and unlike < min([leeway, *(colour_distance(pose.colours, each.colours) for each in in_the_way)])
        )


class Follower(AbstractContextManager["Follower"]):
    """Remembers each tracklet's pose in the frames that it was shown. It works one batch behind its caller."""

    def __init__(self, estimator: PoseEstimator) -> None:
        self._estimator = estimator
        self._tried_s: dict[Tracklet, set[float]] = defaultdict(set)
        self._poses: dict[Tracklet, list[Pose]] = defaultdict(list)
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="follow")
        self._under_way: Future[list[tuple[Tracklet, Pose]]] | None = None

    def __exit__(self, *error: object) -> None:
        self._thread.shutdown()

    def wants(self, tracklet: Tracklet, time_s: float) -> bool:
        return tracklet.overlaps(time_s - REACH_S, time_s + REACH_S) and time_s not in self._tried_s[tracklet]

    def follow(self, jobs: Iterable[tuple[Tracklet, Frame]], everyone: Sequence[Tracklet]) -> None:
        guesses = [_guess(tracklet, frame, everyone) for tracklet, frame in jobs if self.wants(tracklet, frame.time_s)]
        for guess in guesses:
            self._tried_s[guess.tracklet].add(guess.frame.time_s)
        self._collect()
        self._under_way = self._thread.submit(list, self._locate(guesses))

    def poses(self, person: Sequence[Tracklet]) -> dict[float, Pose]:
        """The surest in each frame, by time."""
        self._collect()
        found = sorted((pose for each in person for pose in self._poses[each]), key=lambda pose: pose.confidence)
        return {pose.time_s: pose for pose in found}

    def _collect(self) -> None:
        for tracklet, pose in self._under_way.result() if self._under_way else ():
            self._poses[tracklet].append(pose)
        self._under_way = None

    def _locate(self, guesses: Sequence[_Guess]) -> Iterator[tuple[Tracklet, Pose]]:
        """The poses that fit their guess. A doubtful one gets a second look."""
        fresh = iter(self._estimator.locate([(guess.frame, guess.crop) for guess in guesses if not guess.surveyed]))
        doubtful = []
        for guess in guesses:
            pose = guess.surveyed or next(fresh)
            if fits := guess.fits(pose):
                yield guess.tracklet, pose
            if not fits or pose.confidence < SURE_CONFIDENCE:
                doubtful.append((guess, guess.second_crop(pose)))
        second_looks = self._estimator.locate([(guess.frame, crop) for guess, crop in doubtful])
        for (guess, _), pose in zip(doubtful, second_looks, strict=True):
            if guess.fits(pose):
                yield guess.tracklet, pose


def _guess(tracklet: Tracklet, frame: Frame, everyone: Sequence[Tracklet]) -> _Guess:
    time_s = frame.time_s
    around = tracklet.around(time_s)
    first, last = around[0], around[-1]
    if first.time_s == time_s:
        return _Guess(tracklet, frame, first.region, [first], surveyed=first)
    share = (time_s - first.time_s) / (last.time_s - first.time_s) if first is not last else 0.0
    others = [each for each in everyone if each is not tracklet and each.shot == tracklet.shot]
    bystanders = [pose for other in others for pose in other.around(time_s) if abs(pose.time_s - time_s) < STEP_S]
    return _Guess(tracklet, frame, first.region.towards(last.region, share), around, bystanders)
