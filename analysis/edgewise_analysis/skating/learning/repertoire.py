"""An endless supply of routines in one skater's style."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from edgewise_analysis.body.motion import Motion
from edgewise_analysis.learning.mocap import everyday_motions
from edgewise_analysis.skating.learning import on_ice, variations
from edgewise_analysis.skating.learning.fs_jump3d import SKATERS, load_trials
from edgewise_analysis.skating.learning.routine import Routine
from edgewise_analysis.skating.names import JumpType

# A leap or a pirouette on the floor is neither a skating element nor safely its opposite.
_TURNING_LEAP = re.compile(r"leap|flip|jete|twist|dive|spin|pirou|jump.*turn|360|270|180|^$", re.IGNORECASE)
_LINKED_TYPE_SHARES = {JumpType.TOE_LOOP: 0.55, JumpType.LOOP: 0.33, JumpType.AXEL: 0.06, JumpType.SALCHOW: 0.06}


class Repertoire:
    """Nothing of another skater gets in, so that whatever is made here belongs to this skater's fold."""

    def __init__(self, trials: Sequence[Routine], everyday: Sequence[tuple[str, Motion]]) -> None:
        self.skater = trials[0].motion.person
        self.trials = list(trials)
        self._everyday = [motion for text, motion in everyday if not _TURNING_LEAP.search(text)]
        self._solos = defaultdict(list)
        for trial in trials:
            if len(trial.jumps) == 1:
                self._solos[trial.jumps[0].type].append(trial)

    def routine(self, rng: np.random.Generator) -> Routine:
        makers = {self.jump: 0.66, self.spin: 0.11, self.steps: 0.14, self.off_ice: 0.09}
        return list(makers)[rng.choice(len(makers), p=list(makers.values()))](rng)

    def trial(self, rng: np.random.Generator) -> Routine:
        return self.trials[rng.integers(len(self.trials))]

    def jump(self, rng: np.random.Generator) -> Routine:
        routine = self.trial(rng)
        if rng.random() < 0.12:
            solos = self._solos[rng.choice(list(_LINKED_TYPE_SHARES), p=list(_LINKED_TYPE_SHARES.values()))]
            routine = variations.combined(routine, solos[rng.integers(len(solos))], rng)
        if rng.random() < 0.3:
            routine = variations.approached(routine, self._stroking(rng), rng)
        if rng.random() < 0.85:
            routine = variations.rejumped(routine, rng)
        return variations.fallen(routine, self._stroking(rng), rng) if rng.random() < 0.12 else routine

    def spin(self, rng: np.random.Generator) -> Routine:
        return self._amid_stroking(on_ice.spin(self.skater, rng), rng)

    def steps(self, rng: np.random.Generator) -> Routine:
        kind = rng.random()
        if kind < 0.25:
            return self._amid_stroking(on_ice.glide(self.skater, rng), rng)
        motion = self._stroking(rng).motion
        if kind < 0.78:
            return Routine(on_ice.with_turns(motion, rng))
        return Routine(on_ice.with_hops(motion, rng) if kind < 0.9 else motion)

    def off_ice(self, rng: np.random.Generator) -> Routine:
        motion = self._everyday[rng.integers(len(self._everyday))]
        first = rng.integers(max(1, len(motion.points_m) - round(5 * motion.fps)))
        motion = motion.with_points(motion.points_m[first : first + round(6 * motion.fps)])
        return Routine(on_ice.with_turns(motion, rng) if rng.random() < 0.3 and motion.fps > 20 else motion)

    def _stroking(self, rng: np.random.Generator) -> Routine:
        return on_ice.stroking(self.trial(rng), rng)

    def _amid_stroking(self, routine: Routine, rng: np.random.Generator) -> Routine:
        before, after = (self._stroking(rng).between(0, rng.uniform(1, 2)) for _ in range(2))
        return before.then(routine, 0.5).then(after, 0.5)


@cache
def repertoires(data: Path) -> dict[str, Repertoire]:
    """By skater."""
    trials, everyday = load_trials(data), everyday_motions(data)
    return {each: Repertoire([trial for trial in trials if trial.motion.person == each], everyday) for each in SKATERS}
