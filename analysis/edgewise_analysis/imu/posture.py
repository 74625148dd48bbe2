"""Hip, ankle, shoulder and trunk lean, from a pose of standing still."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from edgewise_analysis.arrays import Floats, runs
from edgewise_analysis.body.angles import lean_deg, swing_deg
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.flexion import Flexion
from edgewise_analysis.imu.limb import Limb

STANDING_KNEE_DEG = 12.0
HANGING_ELBOW_DEG = 35.0


@dataclass(frozen=True)
class Standing:
    """While the athlete stands, every segment's long axis is upright and all have the same left."""

    rows: slice
    left: Floats  # (3,) in the world

    @classmethod
    def of(cls, limbs: list[Limb], hinges: Mapping[str, Flexion]) -> "Standing":
        """The first such pose of these limbs. The knees show which way the athlete faces, or else the elbows."""
        if not all(limb.knows_north for limb in limbs):
            raise AnalysisError("magnetometers, to relate the sensors' headings")
        facing = {name: each for name, each in hinges.items() if each.left is not None}
        facing = {name: each for name, each in facing.items() if name.endswith("knee")} or facing
        if not facing:
            raise AnalysisError("a knee or elbow that bends, with sensors that agree on north, to show the way ahead")
        straight = [
            each.degrees < (STANDING_KNEE_DEG if name.endswith("knee") else HANGING_ELBOW_DEG)
            for name, each in facing.items()
        ]
        if not (still := runs(np.all([*straight, *(limb.still for limb in limbs)], axis=0))):
            raise AnalysisError("a moment of standing straight and still")
        rows = slice(*still[0])
        left = np.mean([each.left[rows] for each in facing.values() if each.left is not None], axis=(0, 1))
        if np.linalg.norm(left[:2]) < 0.6:
            raise AnalysisError("both sides to agree on the way ahead; two sensors of a limb may be swapped")
        return cls(rows, left * [1, 1, 0])

    def swing_deg(self, upper: Limb, lower: Limb) -> Floats:
        """(T,) how far the lower segment has swung forwards from the upper's line. For a foot that is toes up."""
        return swing_deg(-self._up(lower), self._left(upper), self._up(upper))

    def lean_deg(self, torso: Limb) -> Floats:
        return lean_deg(self._up(torso), self._left(torso))

    def _up(self, limb: Limb) -> Floats:
        return limb.world(limb.up(self.rows))

    def _left(self, limb: Limb) -> Floats:
        return limb.world(limb.own(self.left, self.rows))
