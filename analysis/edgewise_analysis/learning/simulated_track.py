"""Filmed motion capture with the faults of the real tracker, as a pose track.

The sizes here are set so that two simulated trackings disagree as real ones do: see `tracker_faults`.
"""

import numpy as np

from edgewise_analysis.arrays import Floats, Mask
from edgewise_analysis.body.skeleton import (
    ARMS,
    FEET,
    HIPS,
    LEGS,
    MIRRORED,
    SHOULDERS,
    Joint,
    middle,
    pairs,
    torso_length,
)
from edgewise_analysis.body.virtual_camera import Filmed, drift
from edgewise_analysis.pose.track import PoseTrack

PICTURE_HEIGHT_PX = 720.0
TORSO_M = 0.48  # the estimator gives everyone the same size
JITTER = 0.0165  # of a shoulder in a usual clip, in torso lengths
CLIP_SPREAD = 0.35  # of the logarithm of a clip's faults
MURKY_SHARE = 0.08  # of clips, as dark or blurred as the worst real ones
DEPTH_JITTER = 0.025
FRONT_FOR_BACK_SHARE = 0.012
LEGS_SWAPPED_SHARE = 0.034
DROPOUT_SHARES = {0.0: 0.7, 0.01: 0.26, 0.12: 0.04}

_BY_JOINT = np.ones((len(Joint), 1), np.float32)
_BY_JOINT[ARMS], _BY_JOINT[pairs("elbow")], _BY_JOINT[pairs("knee")] = 3.2, 2.0, 1.2
_BY_JOINT[FEET], _BY_JOINT[pairs("ankle")], _BY_JOINT[HIPS] = 1.8, 1.5, 0.8


def simulate_track(filmed: Filmed, rng: np.random.Generator, difficulty: float = 1.0) -> PoseTrack:
    """`difficulty` is 1 for a rink, and less for an athlete who is near and sharp."""
    count, fps = len(filmed.points), filmed.fps
    size_px = np.array([filmed.aspect, 1], np.float32) * PICTURE_HEIGHT_PX
    hips, sizes = middle(filmed.points, HIPS)[:, None], torso_length(filmed.points)[:, None, None]
    body: Floats = (filmed.points - hips) / sizes
    blur = np.minimum(np.abs(np.gradient(filmed.facing_rad)) * fps / (10 * np.pi), 1.0) ** 2
    # The estimator knows upright people best: 1 for those, 2.2 for a level torso.
    strain = 1 + 1.2 * np.clip(1.4 * (0.85 + middle(body, SHOULDERS)[:, 1]), 0, 1)
    murk = 2.2 if rng.random() < MURKY_SHARE else 1.0
    trouble = (difficulty * murk * np.exp(rng.normal(0, CLIP_SPREAD)) * strain * (1 + 0.6 * blur)).astype(np.float32)
    body = _jittered(_confused(_misjudged(body, trouble, blur, fps, rng), trouble, fps, rng), trouble, fps, rng)
    points: Floats = (hips + body * sizes)[..., :2] * PICTURE_HEIGHT_PX + size_px / 2
    torso_px = float(sizes.mean() * PICTURE_HEIGHT_PX)
    if (below := points[..., 1:] > PICTURE_HEIGHT_PX).any():
        # What has left the picture, the estimator makes up.
        points = points + drift(rng, points.shape, fps * 0.1) * torso_px * 0.3 * below
    dropouts = rng.choice(list(DROPOUT_SHARES), p=list(DROPOUT_SHARES.values()))
    lost = _spells(dropouts * trouble, fps * rng.uniform(0.03, 0.3), rng)
    points[lost] = body[lost] = np.nan
    return PoseTrack(
        times_s=np.arange(count) / fps,
        points_px=points,
        visibility=np.ones((count, len(Joint)), np.float32),
        world_m=(body - middle(body, HIPS)[:, None]) * TORSO_M,
        confidence=np.ones(count),
        background_px=_as_estimated(filmed.background * PICTURE_HEIGHT_PX, torso_px, fps, rng),
        cuts_s=np.empty(0),
        size_px=size_px,
        estimator="simulated",
    )


def _spells(share: Floats, frames: float, rng: np.random.Generator) -> Mask:
    """True for about `share` (T,) of the time, in spells of about `frames`."""
    spell = np.cumsum(rng.random(len(share)) < 1 / max(frames, 1.0))
    return rng.random(spell[-1] + 1)[spell] < share


def _misjudged(body: Floats, trouble: Floats, blur: Floats, fps: float, rng: np.random.Generator) -> Floats:
    """Turned a little wrongly, with a depth that is flattened or deepened, and that leans."""
    wrong_rad = drift(rng, trouble.shape, fps * 0.06) * (0.06 + 0.2 * blur.astype(np.float32)) * trouble
    cos, sin = np.cos(wrong_rad)[:, None], np.sin(wrong_rad)[:, None]
    x, y, z = np.moveaxis(body, -1, 0)
    lean = rng.normal(0.05, 0.08) + 0.05 * drift(rng, (len(body), 1), fps * 0.3)
    depth = (sin * x + cos * z) * rng.uniform(0.75, 1.1) + lean * y
    return np.stack([cos * x - sin * z, y, depth], axis=-1)


def _confused(body: Floats, trouble: Floats, fps: float, rng: np.random.Generator) -> Floats:
    """The front taken for the back, one leg for the other, one limb drawn on the other, or another pose altogether."""
    often = trouble**1.5
    mistaken = np.minimum(FRONT_FOR_BACK_SHARE * trouble**2.3, 0.4)
    backwards = _spells(mistaken, fps * rng.uniform(0.03, 0.15), rng)
    body[backwards] = body[backwards][:, MIRRORED] * (1, 1, -1)
    legs, arms = np.array(LEGS), np.array(ARMS)
    for joints, share, lasts_s in (
        (legs, LEGS_SWAPPED_SHARE, rng.uniform(0.05, 0.3)),
        (arms, 0.005, 0.08),
        (legs[rng.integers(2) :: 2], 0.015, 0.08),
        (arms[rng.integers(2) :: 2], 0.04, 0.1),
    ):
        rows = np.flatnonzero(_spells(np.minimum(share * often, 0.4), fps * lasts_s, rng))[:, None]
        body[rows, joints] = body[rows, MIRRORED[joints]]
    garbled = np.flatnonzero(_spells(np.minimum(0.0015 * trouble**3, 0.15), fps * 0.06, rng))
    others = body[rng.integers(len(body), size=len(garbled))] * rng.uniform(0.5, 1.1, (len(garbled), 1, 3))
    body[garbled] = others + rng.normal(0, 0.15, others.shape) + rng.normal(0, 0.2, (len(garbled), 1, 3))
    return body


def _jittered(body: Floats, trouble: Floats, fps: float, rng: np.random.Generator) -> Floats:
    count = len(body)
    quick, slow = (drift(rng, body.shape, fps * seconds) for seconds in (0.02, 0.25))
    # Errors have heavy tails: most frames are close and a few are far off.
    tails = np.exp(0.6 * drift(rng, (count, len(Joint), 1), fps * 0.08))
    sizes = np.array([JITTER, JITTER, DEPTH_JITTER], np.float32)
    own = (0.7 * quick + 0.7 * slow) * tails * (_BY_JOINT * sizes)
    shift = drift(rng, (count, 1, 3), fps * 0.06) * tails[:, :1] ** 1.5 * trouble[:, None, None]
    shared = JITTER * (0.6 * shift + 0.3 * body * quick[:, :1, :1])
    # What the estimator gets wrong in the same way every time shows in no comparison with itself.
    habit = drift(rng, body.shape, fps * 2) * (_BY_JOINT**0.5 * sizes * (0.8, 0.8, 1.6)).astype(np.float32)
    return body + habit + (own + shared) * trouble[:, None, None]


def _as_estimated(background_px: Floats, torso_px: float, fps: float, rng: np.random.Generator) -> Floats:
    """The camera's movement is at times missed, as against bare ice or under a caption."""
    count = len(background_px)
    steps = np.diff(background_px, axis=0, prepend=background_px[:1])
    steps[_spells(np.full(count, rng.choice([0.0, 0.3, 1.0], p=[0.65, 0.2, 0.15])), fps * 0.2, rng)] = 0
    return np.cumsum(steps + drift(rng, (count, 2), fps / 15) * torso_px * rng.uniform(0, 0.6) / fps, axis=0)
