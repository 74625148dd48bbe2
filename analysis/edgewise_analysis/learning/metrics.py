"""Scoring found stretches of time against marked ones."""

import math
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

Span = tuple[float, float]
Labelled = tuple[Span, Hashable]
Figure = tuple[str, str]  # what was measured, and the outcome in words


class Score(NamedTuple):
    right: int
    invented: int
    missed: int

    @property
    def f1(self) -> float:
        return 2 * self.right / max(2 * self.right + self.invented + self.missed, 1)

    def __str__(self) -> str:
        return f"{self.f1:.3f} ({self.right} right, {self.invented} false, {self.missed} missed)"


def count(outcomes: Collection[Any]) -> str:
    return f"{sum(map(bool, outcomes))} of {len(outcomes)}"


def overlap(first: Span, second: Span) -> float:
    """Intersection over union."""
    shared = min(first[1], second[1]) - max(first[0], second[0])
    return shared / (max(first[1], second[1]) - min(first[0], second[0])) if shared > 0 else 0.0


def match(found: Sequence[Span], marked: Sequence[Span], least_overlap: float) -> dict[int, int]:
    """Each found span's marked span, by index. The best overlaps pair first, and nothing pairs twice."""
    candidates = [(overlap(one, other), i, j) for i, one in enumerate(found) for j, other in enumerate(marked)]
    pairs: dict[int, int] = {}
    for share, i, j in sorted(candidates, reverse=True):
        if share >= least_overlap and i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs


def score(clips: Iterable[tuple[Sequence[Span], Sequence[Span]]], least_overlap: float) -> Score:
    """Over the (found, marked) spans of many clips."""
    right = invented = missed = 0
    for found, marked in clips:
        pairs = len(match(found, marked, least_overlap))
        right, invented, missed = right + pairs, invented + len(found) - pairs, missed + len(marked) - pairs
    return Score(right, invented, missed)


def labelled_score(clips: Iterable[tuple[Sequence[Labelled], Sequence[Labelled]]], least_overlap: float) -> Score:
    """A found span is right only if its label is too."""
    return score(
        (
            ([span for span, its in found if its == label], [span for span, its in marked if its == label])
            for found, marked in clips
            for label in {label for _, label in (*found, *marked)}
        ),
        least_overlap,
    )


def frame_accuracy(clips: Iterable[tuple[Sequence[Labelled], Sequence[Labelled]]], fps: float) -> float:
    """The share of the marked spans' frames that were found with their label."""
    right = [
        any(its == label and start_s <= frame / fps < end_s for (start_s, end_s), its in found)
        for found, marked in clips
        for span, label in marked
        for frame in range(math.ceil(span[0] * fps), math.ceil(span[1] * fps))
    ]
    return sum(right) / max(len(right), 1)
