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
BATCH_PIXELS = 40e6
MAX_BATCH = 24


class _Guess(NamedTuple):
    frame: Frame
    crop: Region
    neighbours: Sequence[Pose]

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
        found: dict[float, Pose] = {}
        guesses = []
        for frame in batch:
            neighbours = _neighbours(frame.time_s, guide, cuts_s)
            found |= {pose.time_s: pose for pose in neighbours if pose.time_s == frame.time_s}
            if neighbours and frame.time_s not in found:
                guesses.append(_Guess(frame, _crop_between(frame.time_s, neighbours), neighbours))
        found |= {pose.time_s: pose for pose in _locate(guesses, estimator)}
        yield from ((frame.time_s, found.get(frame.time_s)) for frame in batch)


def _neighbours(time_s: float, guide: Sequence[Pose], cuts_s: Sequence[float]) -> Sequence[Pose]:
    """The two poses around a time where they belong together, else the nearest if it is near."""
    after = bisect.bisect(guide, time_s, key=lambda pose: pose.time_s)
    around = guide[max(0, after - 1) : after + 1]
    if len(around) == 2:
        start_s, end_s = (pose.time_s for pose in around)
        if end_s - start_s <= BRIDGE_S and bisect.bisect(cuts_s, start_s) == bisect.bisect(cuts_s, end_s):
            return around
    near = [pose for pose in around if abs(pose.time_s - time_s) <= REACH_S]
    return sorted(near, key=lambda pose: abs(pose.time_s - time_s))[:1]


def _crop_between(time_s: float, neighbours: Sequence[Pose]) -> Region:
    first, last = neighbours[0], neighbours[-1]
    share = (time_s - first.time_s) / (last.time_s - first.time_s) if first is not last else 0.0
    return Region(*(start + share * (end - start) for start, end in zip(first.region, last.region, strict=True)))


def _locate(guesses: Sequence[_Guess], estimator: PoseEstimator) -> Iterator[Pose]:
    doubtful = []
    for guess, pose in zip(guesses, estimator.locate([(guess.frame, guess.crop) for guess in guesses]), strict=True):
        if guess.fits(pose):
            yield pose
        else:
            crop = pose.region if pose.confidence > 0.1 else guess.crop
            doubtful.append((guess, crop._replace(side=guess.crop.side * 1.15, angle_rad=0.0)))
    second_looks = estimator.locate([(guess.frame, crop) for guess, crop in doubtful])
    yield from (pose for (guess, _), pose in zip(doubtful, second_looks, strict=True) if guess.fits(pose))
