"""Joint angles from 3D keypoints."""

import numpy as np

from edgewise_analysis.arrays import Floats, Mask
from edgewise_analysis.body.skeleton import pairs

_CHAINS = {"knee": ("hip", "knee", "ankle"), "elbow": ("shoulder", "elbow", "wrist")}
HINGES = {
    f"{side}_{hinge}": [pairs(part)[index] for part in chain]
    for hinge, chain in _CHAINS.items()
    for index, side in enumerate(("left", "right"))
}


def flexion_deg(chain: Floats) -> Floats:
    """(..., 3 joints, 3) to the bend at the middle joint, 0 when straight."""
    upper, lower = np.moveaxis(np.diff(chain, axis=-2), -2, 0)
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(upper, lower), axis=-1), (upper * lower).sum(axis=-1)))


def hinge_angles_deg(world_m: Floats, seen: Mask) -> dict[str, Floats]:
    """Each hinge's flexion through time, NaN unless all three of its joints were seen."""
    return {
        name: np.where(seen[:, joints].all(axis=1), flexion_deg(world_m[:, joints]), np.nan)
        for name, joints in HINGES.items()
    }
