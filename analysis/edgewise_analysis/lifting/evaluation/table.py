"""Figures that have a value for each angle, as the rows of one table."""

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.angles import PAIRED

_WIDTH = 14
HEADING = "".join(joint.ljust(_WIDTH) for joint in PAIRED) + "lean"


def apart_deg(first_deg: Floats, second_deg: Floats) -> Floats:
    """The short way round."""
    return np.abs((first_deg - second_deg + 180) % 360 - 180)


def by_joint(values: Floats) -> str:
    """The mean of what is known in (frames, angles)."""
    *paired, lean = np.ma.masked_invalid(values).mean(axis=0).filled(np.nan)
    sides = zip(paired[::2], paired[1::2], strict=True)
    return "".join(f"{left:.1f} / {right:.1f}".ljust(_WIDTH) for left, right in sides) + f"{lean:.1f}"
