"""The athlete's body in 3D through a whole video, with its angles: what is stored beside each result."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from edgewise_analysis.arrays import Floats, Mask, rounded, rows_between, stretches_s
from edgewise_analysis.body.angles import ANGLES, PAIRED, SIDES


@dataclass(frozen=True)
class Body:
    """One row for each frame, NaN where unknown. The columns of the angles are `ANGLES`."""

    times_s: Floats  # (T,) playback
    points_m: Floats  # (T, joints, 3): x to the camera's right, y away from it, z up from the ground
    inferred_points: Mask  # (T, joints) hidden, and placed by what came before and after
    angles_deg: Floats  # (T, angles)
    inferred_angles: Mask  # (T, angles)
    errors_deg: Floats  # (T, angles) the mean error to expect; NaN also where a file gave the 3D points
    speeds_deg_s: Floats  # (T, angles) in real time
    slow_factor: float  # playback seconds per real second

    def angle(self, name: str, *, with_inferred: bool = True) -> Floats:
        column = ANGLES.index(name)
        return np.where(with_inferred | ~self.inferred_angles[:, column], self.angles_deg[:, column], np.nan)

    def curves(self) -> dict[str, Any]:
        """The result's keys that hold a value for each frame, and which of those are inferred."""
        return {
            "angles_deg": {name: rounded(each, 1) for name, each in zip(ANGLES, self.angles_deg.T, strict=True)},
            "angular_speeds_deg_s": {
                name: rounded(each, 0) for name, each in zip(ANGLES, self.speeds_deg_s.T, strict=True)
            },
            "angles_inferred": {
                name: stretches_s(self.times_s, each) for name, each in zip(ANGLES, self.inferred_angles.T, strict=True)
            },
        }

    def summary(self, start_s: float = -np.inf, end_s: float = np.inf) -> dict[str, Any]:
        """Of the frames between the two times in which each angle was seen. Inferred values set no record."""
        rows = rows_between(self.times_s, start_s, end_s)
        seen = np.where(self.inferred_angles[rows], np.nan, self.angles_deg[rows]).T
        columns = zip(ANGLES, seen, self.speeds_deg_s[rows].T, self.errors_deg[rows].T, strict=True)
        return {
            "angle_summary": {name: _extremes(*values) for name, *values in columns},
            "left_right": {
                joint: _difference(*(seen[ANGLES.index(f"{side}_{joint}")] for side in SIDES)) for joint in PAIRED
            },
        }

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, **{field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def load(cls, path: Path) -> "Body":
        with np.load(path, allow_pickle=False) as stored:
            return cls(**{**stored, "slow_factor": float(stored["slow_factor"])})


def _extremes(angles_deg: Floats, speeds_deg_s: Floats, errors_deg: Floats) -> dict[str, float | None] | None:
    seen = np.isfinite(angles_deg)
    if not seen.any():
        return None
    low, high, peak = angles_deg[seen].min(), angles_deg[seen].max(), np.fmax.reduce(np.abs(speeds_deg_s[seen]))
    values = rounded(np.array([low, high, high - low, peak.round(), errors_deg[seen].mean()]), 1)
    names = ("min_deg", "max_deg", "range_deg", "peak_speed_deg_s", "error_deg")
    return dict(zip(names, values, strict=True)) | {"seen_share": round(float(seen.mean()), 3)}


def _difference(left_deg: Floats, right_deg: Floats) -> dict[str, float | None] | None:
    """Left less right, over the frames that show both."""
    both = np.isfinite(left_deg + right_deg)
    if not both.any():
        return None
    left_deg, right_deg = left_deg[both], right_deg[both]
    values = [(left_deg - right_deg).mean(), left_deg.max() - right_deg.max(), np.ptp(left_deg) - np.ptp(right_deg)]
    return dict(zip(("mean_deg", "max_deg", "range_deg"), rounded(np.array(values), 1), strict=True))
