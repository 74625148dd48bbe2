"""Skating in 3D with its jumps and spins marked."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.motion import Motion
from edgewise_analysis.learning.splicing import spliced
from edgewise_analysis.skating.names import JumpType, SpinPosition

FPS = 60.0


@dataclass(frozen=True)
class MarkedJump:
    entry_s: float
    takeoff_s: float
    landing_s: float
    exit_s: float
    type: JumpType
    rotations: int
    fell: bool

    @property
    def flight_s(self) -> tuple[float, float]:
        return self.takeoff_s, self.landing_s

    @property
    def air_time_s(self) -> float:
        return self.landing_s - self.takeoff_s


@dataclass(frozen=True)
class MarkedSpin:
    """One position of a spin."""

    start_s: float
    end_s: float
    position: SpinPosition


@dataclass(frozen=True)
class Routine:
    motion: Motion
    jumps: tuple[MarkedJump, ...] = ()
    spins: tuple[MarkedSpin, ...] = ()

    def retimed(self, points_m: Floats, new_s: Callable[[float], float]) -> "Routine":
        """With other points, in which each old moment comes at `new_s`."""

        def moved(mark: MarkedJump | MarkedSpin) -> dict[str, float]:
            return {name: float(new_s(time_s)) for name, time_s in vars(mark).items() if name.endswith("_s")}

        jumps = tuple(replace(jump, **moved(jump)) for jump in self.jumps)  # type: ignore[arg-type]
        spins = tuple(replace(spin, **moved(spin)) for spin in self.spins)  # type: ignore[arg-type]
        return Routine(self.motion.with_points(points_m), jumps, spins)

    def between(self, start_s: float, end_s: float = np.inf) -> "Routine":
        """A part, with the jumps whose flight it holds."""
        first, past = (round(np.clip(time_s, 0, self.motion.duration_s + 1 / FPS) * FPS) for time_s in (start_s, end_s))
        kept = replace(self, jumps=tuple(j for j in self.jumps if start_s < j.takeoff_s and j.landing_s < end_s))
        return kept.retimed(self.motion.points_m[first:past], lambda time_s: time_s - first / FPS)

    def then(self, following: "Routine", fade_s: float) -> "Routine":
        ours, theirs = self.motion.points_m, following.motion.points_m
        overlap = min(max(round(fade_s * FPS), 2), len(ours), len(theirs))
        both = following.retimed(spliced(ours, theirs, overlap), lambda time_s: time_s + (len(ours) - overlap) / FPS)
        return Routine(both.motion, apart([*self.jumps, *both.jumps]), self.spins + both.spins)


def apart(jumps: list[MarkedJump]) -> tuple[MarkedJump, ...]:
    """Where a landing runs into the next entry, each gets half of the ice between the two flights."""
    for index in range(1, len(jumps)):
        before, after = jumps[index - 1 : index + 1]
        if before.exit_s > after.entry_s:
            half_s = (before.landing_s + after.takeoff_s) / 2
            before = replace(before, exit_s=min(before.exit_s, half_s))
            jumps[index - 1 : index + 1] = before, replace(after, entry_s=max(after.entry_s, half_s))
    return tuple(jumps)
