"""The movements that the lifting network learns from, and those of other people that it is tested on."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.motion import Motion
from edgewise_analysis.learning.mocap import everyday_motions, fs_jump3d_motions
from edgewise_analysis.lifting.learning.anatomy import anatomical
from edgewise_analysis.lifting.learning.exercises import in_free_poses, on_planted_feet

_UNSEEN_CMU_EVERY = 8
_UNSEEN_OTHERS = ("hdm05-tr", "D")
_GAIT = re.compile(r"((normal|slow|fast|brisk|medium) )?(walk|run|jog|run/jog)( forward)?\s*", re.IGNORECASE)
_SHARES = {"gait": 0.14, "cmu": 0.42, "hdm05": 0.07, "skating": 0.17, "gym": 0.11, "free": 0.09}
_GENERATORS = {"gym": on_planted_feet, "free": in_free_poses}


class Clips(NamedTuple):
    motions: list[Motion]
    shares: Floats  # a long clip is drawn more often, though not in proportion


def source_of(person: str) -> str:
    """FS-Jump3D's skaters are single letters, and the others are named after their set."""
    return "skating" if len(person) == 1 else person.partition("-")[0]


def is_unseen(person: str) -> bool:
    kind, _, number = person.partition("-")
    return int(number) % _UNSEEN_CMU_EVERY == 0 if kind == "cmu" else person in _UNSEEN_OTHERS


@cache
def captured(data: Path, unseen: bool) -> dict[str, Clips]:
    """By kind: of the people who are kept out of training, or of the others."""
    by_person, by_kind = defaultdict(list), defaultdict(list)
    for text, motion in [*everyday_motions(data), *fs_jump3d_motions(data)]:
        if is_unseen(motion.person) == unseen:
            by_person[motion.person].append(("gait" if _GAIT.fullmatch(text) else source_of(motion.person), motion))
    for clips in by_person.values():
        kinds, motions = zip(*clips, strict=True)
        for kind, motion in zip(kinds, anatomical(motions), strict=True):
            if motion.duration_s > 0.5 and np.isfinite(motion.points_m).all():
                by_kind[kind].append(motion)
    return {kind: Clips(motions, _shares(motions)) for kind, motions in by_kind.items()}


def _shares(motions: list[Motion]) -> Floats:
    weights = np.sqrt([motion.duration_s for motion in motions])
    return np.asarray(weights / weights.sum())


def training_motion(data: Path, rng: np.random.Generator) -> Motion:
    kind = list(_SHARES)[rng.choice(len(_SHARES), p=list(_SHARES.values()))]
    if kind in _GENERATORS:
        return anatomical([_GENERATORS[kind](rng)])[0]
    motions, shares = captured(data, unseen=False)[kind]
    return motions[rng.choice(len(motions), p=shares)]
