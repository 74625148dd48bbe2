"""Which of the surveyed people is the athlete, judged from the whole video."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.pose.appearance import colour_distance
from edgewise_analysis.pose.clicks import clicked_tracklets, mend_swaps
from edgewise_analysis.pose.estimator import Pose
from edgewise_analysis.pose.prominence import prominence
from edgewise_analysis.pose.survey import SLOW_STEP_S, Survey
from edgewise_analysis.pose.track import AthleteHint
from edgewise_analysis.pose.tracklet import Tracklet

# How many of the sport's own movements some poses show.
CountElements = Callable[[Sequence[Pose]], float]

MIN_PERSON_CONFIDENCE = 0.55
MIN_POSES = 3
CANDIDATES_A_SHOT = 6
SAME_PERSON_COLOURS = 24.0
RIVALS = 5
LEAD_POSES = 600


@dataclass(eq=False)
class _Piece:
    tracklet: Tracklet
    colours: Floats
    attention: float


_Person = tuple[_Piece, ...]


def choose_athlete(survey: Survey, hints: Sequence[AthleteHint], count_elements: CountElements) -> list[Tracklet]:
    """The athlete's tracklets, in order of time."""
    mend_swaps(survey)
    pinned = clicked_tracklets(survey, hints)
    shots = defaultdict(list)
    for tracklet in sorted(survey.tracklets, key=lambda each: each.start_s):
        if tracklet in pinned or _is_person(tracklet.poses, survey):
            colours = np.median([pose.colours for pose in tracklet.poses], axis=0)
            shots[tracklet.shot].append(_Piece(tracklet, colours, _attention(tracklet.poses, survey)))
    candidates = [_people(pieces, pinned) for pieces in shots.values()]
    if not candidates:
        return []

    scores = {person: _score(person, people, count_elements) for people in candidates for person in people}
    clicked = [piece for person in scores for piece in person if pinned and piece.tracklet is pinned[0]]
    known = _lead(clicked or max(scores, key=scores.__getitem__)).colours

    def unlikeness(person: _Person) -> float:
        is_clicked = any(piece.tracklet in pinned for piece in person)
        return 0.0 if is_clicked else colour_distance(_lead(person).colours, known) / SAME_PERSON_COLOURS

    def across_cuts(person: _Person) -> float:
        return scores[person] * (1 + (20 if pinned else 1) * math.exp(-(unlikeness(person) ** 2)))

    chosen = [max(people, key=across_cuts) for people in candidates]
    # With no click, each shot of a compilation has its own athlete. With one, plainly other people are left out.
    return [piece.tracklet for person in chosen if not pinned or unlikeness(person) < 1.5 for piece in person]


def _score(person: _Person, people: list[_Person], count_elements: CountElements) -> float:
    """Elements can multiply it by five, so they are counted only where that could change who wins."""
    attentions = [sum(piece.attention for piece in each) for each in people]
    own = attentions[people.index(person)]
    contenders = [attention for attention in attentions if 5 * attention > max(attentions)]
    is_contested = len(contenders) > 1 and own in contenders
    return own * (1 + 2 * min(count_elements(_poses(person)), 2.0)) if is_contested else own


def likeliest_first(tracklets: Sequence[Tracklet], survey: Survey) -> list[Tracklet]:
    """The people in view around one moment, by how likely they are to be chosen in the end."""
    clicked = survey.clicked.values()
    people = [each for each in tracklets if each in clicked or _is_person(each.poses[-LEAD_POSES:], survey)]
    if len(people) > 1:
        people.sort(key=lambda each: (each in clicked, _attention(each.poses[-LEAD_POSES:], survey)), reverse=True)
    return people


def _is_person(poses: Sequence[Pose], survey: Survey) -> bool:
    confidences = [pose.confidence for pose in poses]
    return len(confidences) >= min(MIN_POSES, len(survey.times_s)) and bool(
        np.mean(confidences) >= MIN_PERSON_CONFIDENCE
    )


def _attention(poses: Sequence[Pose], survey: Survey) -> float:
    """How much someone looks like the one being filmed, summed over their time in view."""
    times_s = np.array([pose.time_s for pose in poses])
    sides = np.array([pose.region.side for pose in poses])
    in_scene = np.array([pose.points for pose in poses]) - survey.background_px(times_s)[:, None]
    # Over a few looks, so that the keypoints' jitter is not taken for movement.
    later = np.minimum(np.arange(len(poses)) + 3, len(poses) - 1)
    earlier = np.maximum(later - 6, 0)
    moved = np.median(np.linalg.norm(in_scene[later] - in_scene[earlier], axis=-1), axis=-1) / sides
    speed = moved / np.maximum(times_s[later] - times_s[earlier], 1e-3)
    standing = np.array([prominence(pose.region, survey.width, survey.height) * pose.confidence for pose in poses])
    spans_s = np.diff(times_s, prepend=times_s[0]).clip(max=2 * SLOW_STEP_S)
    return float((standing * (0.25 + speed.clip(max=1.0)) * spans_s).sum())


def _people(pieces: list[_Piece], pinned: list[Tracklet]) -> list[_Person]:
    """The likeliest athletes of one shot, each as their pieces in order of time."""
    if clicked := [piece for piece in pieces if piece.tracklet in pinned]:
        return [_grow(clicked, pieces)]
    people: list[_Person] = []
    for seed in sorted(pieces, key=lambda piece: -piece.attention):
        if len(people) < CANDIDATES_A_SHOT and not any(seed in person for person in people):
            people.append(_grow([seed], pieces))
    return people


def _grow(seeds: list[_Piece], pieces: list[_Piece]) -> _Person:
    """Fills the time around the seeds with the pieces that are the same person, best fit first."""
    colours = _lead(seeds).colours
    pieces = _unlike_bystanders(seeds, pieces)
    person = []
    gaps: list[tuple[_Piece | None, _Piece | None, list[_Piece]]] = [
        (before, after, pieces) for before, after in zip([None, *seeds], [*seeds, None], strict=True)
    ]
    while gaps:
        before, after, rest = gaps.pop()
        rest = [piece for piece in rest if piece not in (before, after) and _fits_between(piece, before, after)]
        misfits = {piece: _misfit(piece, colours, before, after) for piece in rest}
        if alike := [piece for piece in rest if misfits[piece] < 1]:
            best = max(alike, key=lambda piece: piece.attention * (1 - misfits[piece]) ** 2)
            person.append(best)
            gaps += [(before, best, rest), (best, after, rest)]
    return tuple(sorted([*seeds, *person], key=lambda piece: piece.tracklet.start_s))


def _unlike_bystanders(seeds: list[_Piece], pieces: list[_Piece]) -> list[_Piece]:
    """Leaves out whoever looks much more like someone who was seen beside this person."""
    beside = [
        piece for piece in pieces if piece not in seeds and any(piece.tracklet.is_beside(s.tracklet) for s in seeds)
    ]
    rivals = heapq.nlargest(RIVALS, beside, key=lambda piece: piece.attention)
    own = _lead(seeds).colours

    def could_be(piece: _Piece, rival: _Piece) -> bool:
        is_likelier = colour_distance(piece.colours, rival.colours) < 0.5 * colour_distance(piece.colours, own)
        return is_likelier and not piece.tracklet.is_beside(rival.tracklet)

    return [piece for piece in pieces if not any(could_be(piece, rival) for rival in rivals)]


def _fits_between(piece: _Piece, before: _Piece | None, after: _Piece | None) -> bool:
    return (before is None or before.tracklet.comes_before(piece.tracklet)) and (
        after is None or piece.tracklet.comes_before(after.tracklet)
    )


def _misfit(piece: _Piece, colours: Floats, before: _Piece | None, after: _Piece | None) -> float:
    """From 1 up the piece is another person."""
    joins = [(before, piece), (piece, after)]
    leeways = [_leeway(first.tracklet, second.tracklet) for first, second in joins if first and second]
    return colour_distance(piece.colours, colours) / (SAME_PERSON_COLOURS * math.prod(leeways))


def _leeway(first: Tracklet, second: Tracklet) -> float:
    """How different the clothes may look, given where one tracklet stops and the next begins."""
    gap_s = abs(second.start_s - first.end_s)
    left, arrived = first.last.region, second.poses[0].region
    away = max(left.distance(arrived) / (0.5 + 2.5 * gap_s), left.size_change(arrived) / (0.6 + 0.5 * gap_s))
    if away > 1:
        # Further than anyone could have got: the same person only if a piece was cut out of the video.
        return 0.6
    return 1.4 if gap_s < 0.5 and away < 0.4 else 1.0


def _lead(person: Sequence[_Piece]) -> _Piece:
    return max(person, key=lambda piece: piece.attention)


def _poses(person: Sequence[_Piece]) -> list[Pose]:
    poses: list[Pose] = []
    for piece in person:
        until_s = poses[-1].time_s if poses else -np.inf
        poses += [pose for pose in piece.tracklet.poses if pose.time_s > until_s]
    return poses
