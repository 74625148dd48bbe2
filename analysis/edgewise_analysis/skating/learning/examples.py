"""An endless, seeded supply of labelled pose tracks to learn the timeline from."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.motion import Motion, mirrored
from edgewise_analysis.learning.bodies import reshaped, with_arms_of
from edgewise_analysis.learning.mocap import cmu_motions, hdm05_motions
from edgewise_analysis.learning.simulated_track import simulate_track
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating.features import CHANNELS, RATE_HZ, features, step_times_s
from edgewise_analysis.skating.learning import variations
from edgewise_analysis.skating.learning.fs_jump3d import Trial, load_trials
from edgewise_analysis.skating.phases import Jump, Phase

WINDOW_STEPS = 160
FRAME_RATES = {12.5: 0.08, 15.0: 0.1, 20.0: 0.05, 25.0: 0.17, 30.0: 0.5, 60.0: 0.1}
SLOWED_SHARE = 0.1  # slow motion with no tag to say so
# Clips whose description names a leap are neither skating jumps nor safely their opposite.
_LEAVES_THE_GROUND = re.compile(r"jump|leap|hop|flip|jete|skip|twist|dive|360|270|180|^$", re.IGNORECASE)


@dataclass(frozen=True)
class Sources:
    trials: Sequence[Trial]
    jump_free: Sequence[Motion]

    @classmethod
    def load(cls, data: Path, leave_out: str | None = None) -> "Sources":
        trials = [trial for trial in skating_trials(data) if trial.motion.person != leave_out]
        clips = [*cmu_motions(data / "mocap/cmu.npz"), *hdm05_motions(data / "mocap/hdm05.npz")]
        return cls(trials, [motion for text, motion in clips if not _LEAVES_THE_GROUND.search(text)])

    def trial(self, rng: np.random.Generator) -> Trial:
        return self.trials[int(rng.integers(len(self.trials)))]

    def other(self, rng: np.random.Generator) -> Motion:
        return self.jump_free[int(rng.integers(len(self.jump_free)))]


def skating_trials(data: Path) -> list[Trial]:
    return load_trials(data / "skating/fs_jump3d/trials.npz")


def window(sources: Sources, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Features (WINDOW_STEPS, CHANNELS) and phase probabilities, from one or more clips cut together."""
    inputs: list[Floats] = []
    targets: list[Floats] = []
    while sum(map(len, inputs)) < WINDOW_STEPS:
        track, jumps = _clip(sources, rng)
        inputs.append(features(track))
        targets.append(phase_targets(jumps, step_times_s(track, 1.0)))
        if rng.random() < 0.6:
            lost = rng.integers(1, 40)
            inputs.append(np.zeros((lost, CHANNELS)))
            targets.append(phase_targets([], np.zeros(lost)))
    start = rng.integers(sum(map(len, inputs)) - WINDOW_STEPS + 1)
    steps, phases = (
        np.concatenate(each)[start : start + WINDOW_STEPS].astype(np.float32) for each in (inputs, targets)
    )
    return steps, phases


def phase_targets(jumps: Sequence[Jump], times_s: Floats) -> Floats:
    """(steps, phases). Each change is a ramp two steps long, which lets the network place it between steps."""
    targets = np.zeros((len(times_s), len(Phase)))
    for jump in jumps:
        for phase, span_s in jump.spans_s().items():
            begun, ended = (np.clip((times_s - edge_s) * RATE_HZ / 2 + 0.5, 0, 1) for edge_s in span_s)
            targets[:, phase] += begun - ended
    targets[:, Phase.NONE] = 1 - targets.sum(axis=1)
    return targets


def _clip(sources: Sources, rng: np.random.Generator) -> tuple[PoseTrack, list[Jump]]:
    trial = _movement(sources, rng)
    motion = trial.motion
    pace = rng.uniform(0.35, 0.75) if rng.random() < SLOWED_SHARE else rng.uniform(0.85, 1.2)
    fps = rng.choice(list(FRAME_RATES), p=list(FRAME_RATES.values()))
    start_s, end_s = _excerpt_s(trial, pace, rng)
    source_s = start_s + np.arange(max(3, int((end_s - start_s) / pace * fps))) * pace / fps
    points = reshaped(motion.at(source_s), rng)
    if rng.random() < 0.25:
        donor = sources.trial(rng).motion if rng.random() < 0.6 else sources.other(rng)
        donor_s = np.linspace(rng.random(), rng.random(), len(points)) * donor.duration_s
        points = with_arms_of(points, donor.at(donor_s))
    if rng.random() < 0.5:
        points = mirrored(points)
    jumps = [Jump(*((time_s - start_s) / pace for time_s in astuple(jump)[:4])) for jump in trial.jumps]
    return simulate_track(points, fps, rng), jumps


def _movement(sources: Sources, rng: np.random.Generator) -> Trial:
    kind = rng.random()
    if kind < 0.15:
        return sources.trial(rng)
    if kind < 0.5:
        return variations.rejumped(sources.trial(rng), rng)
    if kind < 0.68:
        return Trial(variations.spin(sources.trial(rng).motion if kind < 0.62 else sources.other(rng), rng))
    motion = variations.without_jump(sources.trial(rng), rng) if kind < 0.84 else sources.other(rng)
    return Trial(variations.with_turns(motion, rng) if rng.random() < 0.5 else motion)


def _excerpt_s(trial: Trial, pace: float, rng: np.random.Generator) -> tuple[float, float]:
    """People trim clips to anything from the whole approach to just the flight."""
    duration_s = trial.motion.duration_s
    if not trial.jumps:
        length_s = min(duration_s, rng.uniform(0.8, 5.0) * pace)
        start_s = rng.uniform(0, duration_s - length_s)
        return start_s, start_s + length_s
    before_s, after_s = (
        np.exp(rng.uniform(np.log(0.1), np.log(0.8), 2)) if rng.random() < 0.35 else rng.uniform(0.8, 3, 2)
    )
    return max(0.0, trial.jumps[0].takeoff_s - before_s * pace), min(
        duration_s, trial.jumps[-1].landing_s + after_s * pace
    )
