"""The skater's turning speed and how open the body is, through a video."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from edgewise_analysis.arrays import Floats, rounded


@dataclass(frozen=True)
class Curves:
    """Thirty values to the real second, NaN where unknown. The errors are the expected absolute ones."""

    times_s: Floats  # playback
    turns_per_s: Floats  # of the pelvis, anticlockwise from above, in real time
    turns_per_s_error: Floats
    openness: Floats  # how far elbows, wrists, knees and ankles are from the torso's axis, in torso lengths
    openness_error: Floats

    def at(self, times_s: Floats) -> "Curves":
        """Short gaps are bridged."""
        known = np.isfinite(self.turns_per_s)
        return Curves(times_s, *(np.interp(times_s, self.times_s[known], each[known]) for each in self._values()))

    def between(self, start_s: float, end_s: float) -> "Curves":
        rows = slice(*np.searchsorted(self.times_s, [start_s, end_s]))
        return Curves(self.times_s[rows], *(each[rows] for each in self._values()))

    def forget(self, start_s: float, end_s: float) -> None:
        for each in self.between(start_s, end_s)._values():
            each[:] = np.nan

    def as_json(self) -> dict[str, Any]:
        return {name: rounded(values, 4 if name == "times_s" else 3) for name, values in vars(self).items()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Curves":
        return cls(*(np.array(stored[field.name], float) for field in fields(cls)))

    def _values(self) -> list[Floats]:
        return [self.turns_per_s, self.turns_per_s_error, self.openness, self.openness_error]
