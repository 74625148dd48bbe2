"""The second pass: the athlete in every frame, from crops that the survey's poses suggest."""

import bisect
import itertools
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from edgewise_analysis.pose.appearance import colour_distance
from edgewise_analysis.pose.estimator import Pose, PoseEstimator, Region
from edgewise_analysis.pose.survey import STEP_S, OnTime, Survey
from edgewise_analysis.pose.tracklet import KEEP_CONFIDENCE, MAX_SIZE_CHANGE, SAME_CLOTHES
from edgewise_analysis.prefetch import prefetched
from edgewise_analysis.video import Frame

BRIDGE_S = 1.0  # a gap up to this long is searched along the line between its ends
REACH_S = 0.2  # at a longer gap, this far past each end
SURE_CONFIDENCE = 0.6
BATCH_PIXELS = 30e6
MAX_BATCH = 24

_time_s = attrgetter("time_s")


class _Guess(NamedTuple):
    frame: Frame
    crop: Region
    neighbours: Sequence[Pose]  # the athlete's, before and after
    bystanders: Sequence[Pose] = ()  # at about this time
    surveyed: Pose | None = None

    def second_crop(self, first: Pose) -> Region:
        if first.confidence > 0.3:
            return first.region._replace(side=self.crop.side)
        return self.crop._replace(side=self.crop.side * 1.15, angle_rad=0.0)

    def fits(self, pose: Pose) -> bool:
        gap_s = min(abs(pose.time_s - each.time_s) for each in self.neighbours)
        unlike = min(colour_distance(pose.colours, each.colours) for each in self.neighbours)
        in_the_way = [each for each in self.bystanders if pose.region.holds_same_body(each.region)]
        return (
            pose.confidence >= KEEP_CONFIDENCE
            and self.crop.distance(pose.region) < 0.2 + gap_s
            and self.crop.size_change(pose.region) < MAX_SIZE_CHANGE
            and unlike < min([SAME_CLOTHES, *(colour_distance(pose.colours, each.colours) for each in in_the_way)])
        )


def follow(
    frames: Iterable[Frame], athlete: Sequence[Pose], survey: Survey, estimator: PoseEstimator, on_time: OnTime
) -> Iterator[tuple[float, Pose | None]]:
    """Each frame's time and the athlete's pose in it. `athlete` holds their poses from the survey."""
    own = set(athlete)
    others = sorted(
        (pose for each in survey.tracklets if own.isdisjoint(each.poses) for pose in each.poses), key=_time_s
    )
    batch_size = int(np.clip(BATCH_PIXELS / (survey.width * survey.height), 2, MAX_BATCH))
    frames = iter(frames)
    for batch in prefetched(iter(lambda: list(itertools.islice(frames, batch_size)), [])):
        on_time(batch[0].time_s)
        guesses = [guess for frame in batch for guess in _guesses(frame, athlete, others, survey.cuts_s)]
        best = {pose.time_s: pose for pose in sorted(_locate(guesses, estimator), key=lambda pose: pose.confidence)}
        yield from ((frame.time_s, best.get(frame.time_s)) for frame in batch)


def _guesses(frame: Frame, athlete: Sequence[Pose], others: Sequence[Pose], cuts_s: Sequence[float]) -> list[_Guess]:
    time_s = frame.time_s
    after = bisect.bisect(athlete, time_s, key=_time_s)
    around = athlete[max(0, after - 1) : after + 1]
    if around and around[0].time_s == time_s:
        return [_Guess(frame, around[0].region, around[:1], surveyed=around[0])]
    start, end = (bisect.bisect(others, time_s + offset_s, key=_time_s) for offset_s in (-STEP_S, STEP_S))
    if len(around) == 2:
        first, last = around
        span_s = last.time_s - first.time_s
        if span_s <= BRIDGE_S and bisect.bisect(cuts_s, first.time_s) == bisect.bisect(cuts_s, last.time_s):
            crop = first.region.towards(last.region, (time_s - first.time_s) / span_s)
            return [_Guess(frame, crop, around, others[start:end])]
    return [
        _Guess(frame, pose.region, [pose], others[start:end]) for pose in around if abs(pose.time_s - time_s) <= REACH_S
    ]


def _locate(guesses: Sequence[_Guess], estimator: PoseEstimator) -> Iterator[Pose]:
    """The poses that fit their guess. A doubtful one gets a second look."""
    fresh = iter(estimator.locate([(guess.frame, guess.crop) for guess in guesses if not guess.surveyed]))
    doubtful = []
    for guess in guesses:
        pose = guess.surveyed or next(fresh)
        if fits := guess.fits(pose):
            yield pose
        if not fits or pose.confidence < SURE_CONFIDENCE:
            doubtful.append((guess, guess.second_crop(pose)))
    second_looks = estimator.locate([(guess.frame, crop) for guess, crop in doubtful])
    yield from (pose for (guess, _), pose in zip(doubtful, second_looks, strict=True) if guess.fits(pose))
