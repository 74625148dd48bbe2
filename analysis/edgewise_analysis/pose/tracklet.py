"""One person, for as long as they were followed without a break."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.pose.appearance import colour_distance
from edgewise_analysis.pose.estimator import Pose, PoseEstimator, Region
from edgewise_analysis.video import Frame

KEEP_CONFIDENCE = 0.35
# How far clothes may seem to change from one look to the next before it is someone else.
SAME_CLOTHES = 38.0
# A costume's back can be quite unlike its front. That is allowed for while there is nobody to mistake them for.
SAME_CLOTHES_ALONE = 95.0
MOMENT_S = 0.15
DISSOLVE_S = 1.0  # in a dissolve between two shots, one person is in view twice
MAX_SIZE_CHANGE = 0.45
STILL_SIDES_A_SECOND = 0.15


@dataclass(eq=False)
class Tracklet:
    poses: list[Pose]  # in the order in which they were found: backwards while a newcomer's past is traced
    shot: int
    colours: Floats = field(init=False)
    side: float = field(init=False)
    velocity: Floats = field(init=False)  # (2,) pixels a second
    tried_s: float = field(init=False)
    alone: bool = False

    def __post_init__(self) -> None:
        self.colours, self.side = self.last.colours, self.last.region.side
        self.velocity = np.zeros(2)
        self.tried_s = self.last.time_s

    @property
    def last(self) -> Pose:
        return self.poses[-1]

    @property
    def start_s(self) -> float:
        return self.poses[0].time_s

    @property
    def end_s(self) -> float:
        return self.last.time_s

    @property
    def missing_s(self) -> float:
        """For how long they were looked for in vain."""
        return self.tried_s - self.end_s

    def overlaps(self, start_s: float, end_s: float) -> bool:
        return self.start_s <= end_s and start_s <= self.end_s

    def comes_before(self, other: "Tracklet") -> bool:
        """So that the two could be one person."""
        shorter_s = min(self.end_s - self.start_s, other.end_s - other.start_s)
        return self.end_s - other.start_s < min(DISSOLVE_S, shorter_s / 2) and self is not other

    def is_beside(self, other: "Tracklet") -> bool:
        return not (self.comes_before(other) or other.comes_before(self))

    def around(self, time_s: float) -> list[Pose]:
        """The last pose up to a time and the first after it, as far as there are such."""
        after = bisect.bisect(self.poses, time_s, key=lambda pose: pose.time_s)
        return self.poses[max(0, after - 1) : after + 1]

    def predict(self, time_s: float) -> Region:
        return self.last.region._replace(side=self.side).moved(*self.velocity * (time_s - self.end_s))

    def mismatch(self, pose: Pose) -> float:
        """How unlike this person's next pose it is; from 1 up it is someone or something else."""
        if pose.confidence < KEEP_CONFIDENCE:
            return np.inf
        expected = self.predict(pose.time_s)
        gap_s = abs(pose.time_s - self.end_s)
        away = min(expected.distance(pose.region), self.last.region.distance(pose.region))
        misses = [
            away / (0.3 + 1.5 * gap_s),
            expected.size_change(pose.region) / (MAX_SIZE_CHANGE + 0.5 * gap_s),
            colour_distance(self.colours, pose.colours) / clothes_leeway(self.alone, gap_s),
        ]
        return float(np.linalg.norm(misses, ord=3))

    def add(self, pose: Pose) -> None:
        step = np.subtract(pose.region[:2], self.last.region[:2]) / (pose.time_s - self.end_s)
        self.velocity = 0.5 * (self.velocity + step)
        self.side += 0.5 * (pose.region.side - self.side)
        # Slowly, so that one look at a passer-by does not make their clothes this person's.
        self.colours = self.colours + max(0.15, 1 / (len(self.poses) + 1)) * (pose.colours - self.colours)
        self.poses.append(pose)
        self.tried_s = pose.time_s

    def is_still(self) -> bool:
        """Neither hips nor limbs have moved in the picture over the last few looks."""
        if len(self.poses) < 4:
            return False
        earlier = self.poses[-4]
        moved = np.sort(np.linalg.norm(self.last.points - earlier.points, axis=1))[len(earlier.points) // 2]
        return bool(moved / self.side / (self.end_s - earlier.time_s) < STILL_SIDES_A_SECOND)


def clothes_leeway(alone: bool, gap_s: float) -> float:
    return SAME_CLOTHES_ALONE if alone and gap_s < MOMENT_S else SAME_CLOTHES


def next_poses(
    tracklets: Sequence[Tracklet], frame: Frame, estimator: PoseEstimator, scene_shift: tuple[float, float] = (0, 0)
) -> list[Pose]:
    """Each tracklet's likeliest pose in the frame, with a second look where the first was poor."""
    crops = [tracklet.predict(frame.time_s) for tracklet in tracklets]
    poses = estimator.locate([(frame, crop) for crop in crops])
    again = {}
    for index, (tracklet, crop, pose) in enumerate(zip(tracklets, crops, poses, strict=True)):
        if pose.confidence > 0.2 and crop.distance(pose.region) > 0.15:
            again[index] = pose.region._replace(side=tracklet.side)
        elif tracklet.mismatch(pose) >= 1:
            again[index] = tracklet.last.region.moved(*scene_shift)._replace(side=tracklet.side * 1.2, angle_rad=0.0)
    for index, pose in zip(again, estimator.locate([(frame, crop) for crop in again.values()]), strict=True):
        poses[index] = min(poses[index], pose, key=lambda each: tracklets[index].mismatch(each) - each.confidence)
    return poses
