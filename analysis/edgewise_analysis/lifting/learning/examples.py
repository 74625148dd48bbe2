"""Windows of simulated pose tracks with their true 3D poses."""

from functools import partial
from pathlib import Path

import numpy as np
from scipy.interpolate import make_interp_spline

from edgewise_analysis.arrays import Floats, interpolate
from edgewise_analysis.body.motion import Motion, mirrored
from edgewise_analysis.learning.bodies import restyled
from edgewise_analysis.learning.example_pool import kept_examples
from edgewise_analysis.lifting.features import CHANNELS, JOINTS, RATE_HZ, features
from edgewise_analysis.lifting.learning.anatomy import TRUE_PARTS
from edgewise_analysis.lifting.learning.corpus import captured, source_of, training_motion
from edgewise_analysis.lifting.learning.sighting import as_from_a_file, sighting

WINDOW_STEPS = 80
# Faster video reaches the network as several interleaved tracks at its own rate.
FRAME_RATES = {10: 0.02, 15: 0.05, 24: 0.05, 25: 0.13, 30: 0.75}
FILE_SHARE = 0.25
SKATERS_AT_RINK_SHARE = 0.8
OTHERS_AT_RINK_SHARE = 0.125
SHORT_SHARE = 0.12
TRUTH = slice(CHANNELS, CHANNELS + 3 * len(JOINTS))
UP = slice(TRUTH.stop, TRUTH.stop + 3)  # zero after the clip's end


def examples(data: Path, work: Path, count: int, seed: int) -> Floats:
    """(count, WINDOW_STEPS, CHANNELS + TRUTH + UP)"""
    captured(data, unseen=False)  # A missing file is reported from here, not from a worker.
    return kept_examples(work / f"lifting-examples-{count}-{seed}.npy", partial(_example, data), count, seed)


def excerpt(motion: Motion, length_s: float, fps: float, speed: float, rng: np.random.Generator) -> Floats:
    """(frames, joints, 3) of at most that length, on a body of random build."""
    length_s = min(length_s, motion.duration_s / speed)
    times_s = np.arange(max(3, int(length_s * fps) + 1)) / fps * speed
    times_s += rng.uniform(0, max(motion.duration_s - times_s[-1], 0))
    rows = slice(max(int(times_s[0] * motion.fps) - 2, 0), int(times_s[-1] * motion.fps) + 4)
    # Straight lines between frames a twelfth of a second apart would shorten the bones.
    points_m = make_interp_spline(motion.times_s[rows], motion.points_m[rows])(times_s).astype(np.float32)
    return restyled(mirrored(points_m) if rng.random() < 0.5 else points_m, fps, rng, TRUE_PARTS)


def _example(data: Path, row: int, rng: np.random.Generator) -> Floats:
    motion = training_motion(data, rng)
    fps = float(rng.choice(list(FRAME_RATES), p=list(FRAME_RATES.values())))
    length_s = (WINDOW_STEPS - 1) / RATE_HZ * (rng.uniform(0.15, 0.7) if rng.random() < SHORT_SHARE else 1)
    speed = np.exp(rng.normal(0, 0.13)) * rng.choice([1, 0.5, 0.2], p=[0.94, 0.04, 0.02])
    at_rink = rng.random() < (SKATERS_AT_RINK_SHARE if source_of(motion.person) == "skating" else OTHERS_AT_RINK_SHARE)
    track, truth_m, up = sighting(excerpt(motion, length_s, fps, speed, rng), fps, rng, at_rink=at_rink)
    steps_s = np.arange(min(int(track.times_s[-1] * RATE_HZ + 1.01), WINDOW_STEPS)) / RATE_HZ
    seen = features(as_from_a_file(track.steady, rng) if rng.random() < FILE_SHARE else track.steady, steps_s)
    truth = interpolate(steps_s, track.times_s, np.column_stack([truth_m[:, JOINTS].reshape(len(up), -1), up]))
    return np.pad(np.column_stack([seen, truth]), [(0, WINDOW_STEPS - len(steps_s)), (0, 0)])
