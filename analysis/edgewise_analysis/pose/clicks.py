"""Which tracklets the user's clicks say are the athlete."""

import itertools
from collections.abc import Sequence

from edgewise_analysis.pose.survey import Survey
from edgewise_analysis.pose.track import AthleteHint
from edgewise_analysis.pose.tracklet import Tracklet


def clicked_tracklets(survey: Survey, hints: Sequence[AthleteHint]) -> list[Tracklet]:
    """Newest click first, less those that a newer click contradicts."""
    kept: list[Tracklet] = []
    for tracklet in (survey.clicked[hint] for hint in reversed(hints) if hint in survey.clicked):
        if not any(map(tracklet.is_beside, kept)):
            kept.append(tracklet)
    return kept


def mend_swaps(survey: Survey) -> None:
    """Two clicks on two tracklets whose paths crossed in between say that the people were swapped there."""
    for early, late in itertools.pairwise(sorted(survey.clicked, key=lambda hint: hint.time_s)):
        first, second = survey.clicked[early], survey.clicked[late]
        if first is second or (crossed_s := _crossing_s(first, second, early.time_s, late.time_s)) is None:
            continue
        mended = {first: _spliced(first, second, crossed_s), second: _spliced(second, first, crossed_s)}
        survey.tracklets = [mended.get(each, each) for each in survey.tracklets]
        other = {first: second, second: first}
        for hint, tracklet in survey.clicked.items():
            if tracklet in mended:
                survey.clicked[hint] = mended[tracklet if hint.time_s <= early.time_s else other[tracklet]]


def _crossing_s(first: Tracklet, second: Tracklet, start_s: float, end_s: float) -> float | None:
    meetings = [
        (pose.region.distance(other.region), pose.time_s)
        for pose in first.poses
        if start_s <= pose.time_s < end_s and second.start_s <= pose.time_s < second.end_s
        for other in second.around(pose.time_s)[:1]
        if not pose.region.is_clear_of(other.region)
    ]
    return min(meetings)[1] if meetings else None


def _spliced(head: Tracklet, tail: Tracklet, at_s: float) -> Tracklet:
    poses = [pose for pose in head.poses if pose.time_s <= at_s] + [pose for pose in tail.poses if pose.time_s > at_s]
    return Tracklet(poses, head.shot)
