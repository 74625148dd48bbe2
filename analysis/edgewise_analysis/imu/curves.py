"""The angles that a recording gives, and how such things are stored. Needs only NumPy."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from edgewise_analysis.arrays import Floats


@dataclass(frozen=True)
class ImuAngles:
    times_s: Floats  # (T,) evenly spaced, from 0
    angles_deg: dict[str, Floats]  # (T,) by name in `ANGLES`, NaN where unknown
    notes: dict[str, str]  # for each angle: from which sensors, and how calibrated
    left_out: dict[str, str] = field(default_factory=dict)  # why an angle with some of its sensors is missing

    def at(self, name: str, times_s: Floats) -> Floats:
        """NaN outside the recording and in its dropouts."""
        return np.interp(times_s, self.times_s, self.angles_deg[name], left=np.nan, right=np.nan)

    def save(self, path: Path) -> None:
        texts = {"notes": self.notes, "left_out": self.left_out}
        save_arrays(path, texts, self.times_s, self.angles_deg)

    @classmethod
    def load(cls, path: Path) -> "ImuAngles":
        texts, times_s, angles_deg = load_arrays(path)
        return cls(times_s, angles_deg, **texts)


def save_arrays(path: Path, texts: Mapping[str, Any], times_s: Floats, arrays: Mapping[str, Floats]) -> None:
    """The arrays go by position, since their names may be a user's."""
    with path.open("wb") as file:
        np.savez(file, json.dumps([texts, list(arrays)]), times_s, *arrays.values())


def load_arrays(path: Path) -> tuple[dict[str, Any], Floats, dict[str, Floats]]:
    with np.load(path, allow_pickle=False) as stored:
        index, times_s, *arrays = stored.values()
    texts, names = json.loads(str(index))
    return texts, times_s, dict(zip(names, arrays, strict=True))
