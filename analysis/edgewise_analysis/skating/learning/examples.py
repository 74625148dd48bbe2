"""Labelled windows of simulated pose tracks, made once and kept on disk for every training to draw from."""

from functools import partial
from pathlib import Path

import numpy as np

from edgewise_analysis.arrays import Floats, Indices, interpolate
from edgewise_analysis.body.motion import mirrored
from edgewise_analysis.body.virtual_camera import film
from edgewise_analysis.learning.bodies import restyled, with_arms_of
from edgewise_analysis.learning.example_pool import kept_examples
from edgewise_analysis.learning.simulated_track import simulate_track
from edgewise_analysis.skating import outputs
from edgewise_analysis.skating.features import CHANNELS, RATE_HZ, features, step_times_s
from edgewise_analysis.skating.learning.fs_jump3d import SKATERS
from edgewise_analysis.skating.learning.repertoire import Repertoire, repertoires
from edgewise_analysis.skating.learning.routine import Routine
from edgewise_analysis.skating.learning.targets import label_targets, no_targets, openness
from edgewise_analysis.skating.network import WINDOW_STEPS

FRAME_RATES = {10: 0.03, 12.5: 0.06, 15: 0.06, 20: 0.03, 24: 0.05, 25: 0.14, 30: 0.52, 60: 0.095, 120: 0.01, 240: 0.005}
SLOWED_SHARE = 0.1  # with no tag to say so
HURRIED_SHARE = 0.05  # as the search for strong slow motion sees footage that is not slowed
CLOCKWISE_SHARE = 0.25


def examples(data: Path, work: Path, count: int, seed: int) -> Floats:
    """(count, WINDOW_STEPS, CHANNELS + TARGETS). The skaters take turns: see `rows_without`."""
    return kept_examples(work / f"examples-{count}-{seed}.npy", partial(_example, data), count, seed)


def rows_without(skater: str, count: int) -> Indices:
    return np.flatnonzero(np.resize(list(SKATERS), count) != skater)


def _example(data: Path, row: int, rng: np.random.Generator) -> Floats:
    return window(repertoires(data)[SKATERS[row % len(SKATERS)]], rng)


def window(repertoire: Repertoire, rng: np.random.Generator) -> Floats:
    """(WINDOW_STEPS, CHANNELS + TARGETS), from one or more clips cut together."""
    clips: list[Floats] = []
    while (missing := WINDOW_STEPS - sum(map(len, clips))) > 0:
        if clips and (missing < 20 or rng.random() < 0.6):
            lost = missing if missing < 20 or rng.random() < 0.4 else int(rng.integers(1, missing))
            clips.insert(rng.integers(2), np.column_stack([np.zeros((lost, CHANNELS)), no_targets(lost)]))
        else:
            clips.insert(rng.integers(2), _clip(repertoire, missing / RATE_HZ, rng)[:missing])
    return np.concatenate(clips)


def _clip(repertoire: Repertoire, most_s: float, rng: np.random.Generator) -> Floats:
    routine = repertoire.routine(rng)
    slowed = _slow_factor(rng)
    fps = float(rng.choice(list(FRAME_RATES), p=list(FRAME_RATES.values())))
    start_s, length_s = _excerpt_s(routine, most_s / slowed, rng)
    source_s = start_s + np.arange(max(3, round(length_s * slowed * fps) + 1)) / (slowed * fps)
    points = routine.motion.at(source_s)
    if rng.random() < 0.4:
        donor = (repertoire.trial(rng) if rng.random() < 0.6 else repertoire.off_ice(rng)).motion
        donor_s = np.linspace(rng.random(), rng.random(), len(points)) * donor.duration_s
        points = with_arms_of(points, donor.at(donor_s), min(rng.uniform(0.3, 1.3), 1.0))
    points = restyled(points, fps * slowed, rng)
    filmed = film(mirrored(points) if rng.random() < CLOCKWISE_SHARE else points, fps, rng)
    track = simulate_track(filmed, rng)
    times_s = step_times_s(track, 1.0)
    if slowed < 0.5:
        return np.column_stack([features(track), no_targets(len(times_s))])
    targets = label_targets(routine.retimed(points, lambda time_s: (time_s - start_s) * slowed), times_s)
    facing = np.interp(times_s, track.times_s, filmed.facing_rad)
    targets[:, outputs.FACING_COS], targets[:, outputs.FACING_SIN] = np.cos(facing), np.sin(facing)
    targets[:, outputs.TURNING] = np.gradient(facing) * RATE_HZ / (2 * np.pi)
    targets[:, outputs.OPENNESS] = interpolate(times_s, track.times_s, openness(points))
    targets[:, outputs.SLOWED] = np.log(slowed)
    return np.column_stack([features(track), targets])


def _slow_factor(rng: np.random.Generator) -> float:
    kind = rng.random()
    if kind < HURRIED_SHARE:
        return rng.uniform(0.22, 0.33)
    return float(np.exp(rng.uniform(0.2, 1.15) if kind > 1 - SLOWED_SHARE else rng.normal(0, 0.06)))


def _excerpt_s(routine: Routine, most_s: float, rng: np.random.Generator) -> tuple[float, float]:
    """Its start and length. People trim clips to anything from the whole approach to just the flight."""
    duration_s = routine.motion.duration_s
    if not routine.jumps:
        length_s = min(duration_s, most_s, rng.uniform(1, 12))
        return rng.uniform(0, duration_s - length_s), length_s
    start_s, end_s = 0.0, duration_s
    if rng.random() < 0.3:
        before_s, after_s = np.exp(rng.uniform(np.log(0.1), np.log(0.8), 2))
        start_s, end_s = (
            max(0.0, routine.jumps[0].takeoff_s - before_s),
            min(end_s, routine.jumps[-1].landing_s + after_s),
        )
    length_s = min(end_s - start_s, most_s)
    placed_s = routine.jumps[0].takeoff_s - rng.uniform(0.05, 0.9) * length_s
    return float(np.clip(placed_s, start_s, max(start_s, end_s - length_s))), length_s
