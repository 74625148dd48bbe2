"""Scoring found stretches of time against marked ones."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

Span = tuple[float, float]


class Score(NamedTuple):
    right: int
    invented: int
    missed: int

    @property
    def f1(self) -> float:
        return 2 * self.right / max(2 * self.right + self.invented + self.missed, 1)

    def __str__(self) -> str:
        return f"{self.f1:.3f} ({self.right} right, {self.invented} false, {self.missed} missed)"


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
