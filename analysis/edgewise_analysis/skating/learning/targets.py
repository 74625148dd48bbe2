"""What the timeline network should say of each step of a routine."""

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.skeleton import HIPS, SHOULDERS, middle, pairs
from edgewise_analysis.skating import outputs
from edgewise_analysis.skating.features import RATE_HZ
from edgewise_analysis.skating.learning.routine import Routine
from edgewise_analysis.skating.names import JumpType, Phase, SpinPosition

TARGETS = outputs.MEASURES.stop
_LIMBS = pairs("elbow", "wrist", "knee", "ankle")


def no_targets(steps: int) -> Floats:
    targets = np.zeros((steps, TARGETS), np.float32)
    targets[:, Phase.NONE] = 1
    return targets


def label_targets(routine: Routine, times_s: Floats) -> Floats:
    """(steps, TARGETS). Each change of phase is a ramp two steps long, so that it can be placed between steps."""
    targets = no_targets(len(times_s))

    def mark(phase: Phase, start_s: float, end_s: float) -> Floats:
        begun, ended = (np.clip((times_s - edge_s) * RATE_HZ / 2 + 0.5, 0, 1) for edge_s in (start_s, end_s))
        targets[:, phase] += begun - ended
        targets[:, Phase.NONE] -= begun - ended
        return begun - ended

    for jump in routine.jumps:
        share = mark(Phase.ENTRY, jump.entry_s, jump.takeoff_s) + mark(Phase.JUMP, *jump.flight_s)
        steps = share + mark(Phase.LANDING, jump.landing_s, jump.exit_s) >= 0.5
        targets[steps, outputs.TYPE] = [each == jump.type for each in JumpType]
        targets[steps, outputs.ROTATION] = np.eye(4)[jump.rotations - 1]
        targets[steps, outputs.FELL] = jump.fell
    for spin in routine.spins:
        steps = mark(Phase.SPIN, spin.start_s, spin.end_s) >= 0.5
        targets[steps, outputs.POSITION] = [each == spin.position for each in SpinPosition]
    return targets


def openness(points_m: Floats) -> Floats:
    """(T,) how far elbows, wrists, knees and ankles are from the torso's axis, on average, in torso lengths."""
    hips = middle(points_m, HIPS)[:, None]
    torso = middle(points_m, SHOULDERS)[:, None] - hips
    limbs = points_m[:, _LIMBS] - hips
    squared, along = (torso**2).sum(axis=-1), (limbs * torso).sum(axis=-1)
    return np.asarray(np.sqrt(np.maximum((limbs**2).sum(axis=-1) - along**2 / squared, 0) / squared).mean(axis=1))
