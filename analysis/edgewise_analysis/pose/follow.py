"""The second pass: the athlete in every frame, from crops that the survey's poses suggest."""

import bisect
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from edgewise_analysis.pose.appearance import colour_distance
from edgewise_analysis.pose.estimator import Pose, PoseEstimator, Region
from edgewise_analysis.pose.tracklet import KEEP_CONFIDENCE, MAX_SIZE_CHANGE, SAME_CLOTHES
from edgewise_analysis.video import Frame

BRIDGE_S = 1.0  # a gap up to this long is searched along the line between its ends
REACH_S = 0.2  # at a longer gap, this far past each end
SURE_CONFIDENCE = 0.6
BATCH_PIXELS = 40e6
MAX_BATCH = 24


class _Guess(NamedTuple):
    frame: Frame
    crop: Region
    neighbours: Sequence[Pose]
    surveyed: Pose | None = None

    def second_crop(self, first: Pose) -> Region:
        if first.confidence > 0.3:
            return first.region._replace(side=self.crop.side)
        return self.crop._replace(side=self.crop.side * 1.15, angle_rad=0.0)

    def fits(self, pose: Pose) -> bool:
        gap_s = min(abs(pose.time_s - each.time_s) for each in self.neighbours)
        return (
            pose.confidence >= KEEP_CONFIDENCE
            and self.crop.distance(pose.region) < 0.2 + gap_s
            and self.crop.size_change(pose.region) < MAX_SIZE_CHANGE
            and min(colour_distance(pose.colours, each.colours) for each in self.neighbours) < SAME_CLOTHES
        )


def follow(
    frames: Iterable[Frame], guide: Sequence[Pose], cuts_s: Sequence[float], estimator: PoseEstimator, pixels: int
) -> Iterator[tuple[float, Pose | None]]:
    """Each frame's time and the athlete's pose in it. `pixels` is a frame's size, which limits how many are held."""
    frames = iter(frames)
    while batch := list(itertools.islice(frames, int(np.clip(BATCH_PIXELS / pixels, 2, MAX_BATCH)))):
        guesses = [guess for frame in batch if (guess := _guess(frame, guide, cuts_s))]
        found = {pose.time_s: pose for pose in _locate(guesses, estimator)}
        yield from ((frame.time_s, found.get(frame.time_s)) for frame in batch)


def _guess(frame: Frame, guide: Sequence[Pose], cuts_s: Sequence[float]) -> _Guess | None:
    time_s = frame.time_s
    after = bisect.bisect(guide, time_s, key=lambda pose: pose.time_s)
    around = guide[max(0, after - 1) : after + 1]
    nearest = min(around, key=lambda pose: abs(pose.time_s - time_s), default=None)
    if nearest and nearest.time_s == time_s:
        return _Guess(frame, nearest.region, [nearest], nearest)
    if len(around) == 2:
        first, last = around
        span_s = last.time_s - first.time_s
        if span_s <= BRIDGE_S and bisect.bisect(cuts_s, first.time_s) == bisect.bisect(cuts_s, last.time_s):
            return _Guess(frame, first.region.towards(last.region, (time_s - first.time_s) / span_s), around)
    if nearest and abs(nearest.time_s - time_s) <= REACH_S:
        return _Guess(frame, nearest.region, [nearest])
    return None


def _locate(guesses: Sequence[_Guess], estimator: PoseEstimator) -> Iterator[Pose]:
    """The best pose for each guess that has a fitting one. A doubtful pose gets a second look."""
    fresh = iter(estimator.locate([(guess.frame, guess.crop) for guess in guesses if not guess.surveyed]))
    doubtful = []
    for guess in guesses:
        pose = guess.surveyed or next(fresh)
        if pose.confidence >= SURE_CONFIDENCE and guess.fits(pose):
            yield pose
        else:
            doubtful.append((guess, pose))
    second_looks = estimator.locate([(guess.frame, guess.second_crop(pose)) for guess, pose in doubtful])
    for (guess, first), second in zip(doubtful, second_looks, strict=True):
        if fitting := [pose for pose in (first, second) if guess.fits(pose)]:
            yield max(fitting, key=lambda pose: pose.confidence)
