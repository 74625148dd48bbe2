"""How one worn sensor moves."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.spatial.transform import Rotation

from edgewise_analysis.arrays import Floats, Mask, unit
from edgewise_analysis.imu.recording import ACCELERATION, QUATERNION

STILL_S = 0.4
STILL_WITHIN_DEG = 1.5  # root mean square


@dataclass(frozen=True)
class Limb:
    turns: Floats  # (T, 3, 3) from the sensor's axes to the world's, NaN where unknown
    accelerations_m_s2: Floats  # (T, 3) on the world's axes
    still: Mask  # (T,)
    knows_north: bool

    @classmethod
    def of(cls, samples: Floats, step_s: float, knows_north: bool) -> "Limb":
        known = np.isfinite(samples[:, 0])
        quaternions = np.nan_to_num(unit(samples[:, QUATERNION].astype(float)))
        turns = np.full((len(samples), 3, 3), np.nan, np.float32)
        turns[known] = Rotation.from_quat(quaternions[known]).as_matrix()
        # The mean of unit quaternions is the shorter the more they differ.
        mean = uniform_filter1d(quaternions, max(round(STILL_S / step_s), 2), axis=0)
        still = 1 - np.vecdot(mean, mean) < (np.radians(STILL_WITHIN_DEG) / 2) ** 2
        return cls(turns, samples[:, ACCELERATION], still, knows_north)

    def __getitem__(self, rows: slice) -> "Limb":
        return Limb(self.turns[rows], self.accelerations_m_s2[rows], self.still[rows], self.knows_north)

    @property
    def known(self) -> Mask:
        return np.isfinite(self.turns[:, 0, 0])

    def up(self, rows: Mask | slice) -> Floats:
        """(3,) the vertical during those rows, in the sensor's axes."""
        return unit(self.turns[rows, 2].mean(axis=0, dtype=float))

    def own(self, direction: Floats, rows: slice) -> Floats:
        """(3,) a direction of the world during those rows, in the sensor's axes."""
        return unit(direction @ self.turns[rows].mean(axis=0, dtype=float))

    def world(self, direction: Floats) -> Floats:
        """(T, 3) where a direction that is fixed to the sensor points."""
        return pointing(self.turns, direction)


def pointing(turns: Floats, direction: Floats) -> Floats:
    return (turns.reshape(-1, 3) @ direction.astype(turns.dtype)).reshape(-1, 3)
