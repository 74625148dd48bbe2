"""Filmed motion capture with the faults of the real tracker, as a pose track."""

import numpy as np

from edgewise_analysis.arrays import Floats, Mask
from edgewise_analysis.body.motion import heading_rad
from edgewise_analysis.body.skeleton import ARMS, FEET, HIPS, LEGS, MIRRORED, SHOULDERS, Joint, middle, torso_length
from edgewise_analysis.body.virtual_camera import drift, film
from edgewise_analysis.pose.track import PoseTrack

PICTURE_PX = np.array([1280.0, 720.0])
# In torso lengths. On the rink clips the tracker and AlphaPose differ by 0.16 at the median joint.
JITTER_RANGE = (0.02, 0.13)

_JITTER_BY_JOINT = np.ones((len(Joint), 1))
_JITTER_BY_JOINT[ARMS], _JITTER_BY_JOINT[FEET], _JITTER_BY_JOINT[HIPS + SHOULDERS] = 1.7, 1.3, 0.6


def simulate_track(points_m: Floats, fps: float, rng: np.random.Generator) -> PoseTrack:
    count = len(points_m)
    points, background = film(points_m, fps, rng)
    # Blur grows with turning speed: 0 when gliding, 1 from three turns a second.
    blur = np.minimum(np.abs(np.gradient(heading_rad(points_m))) * fps / (6 * np.pi), 1.0)
    torso = float(np.median(torso_length(points)))
    points = _jittered(_confused(points, blur, fps, rng), torso, blur, fps, rng)
    points = points * PICTURE_PX[1] + PICTURE_PX / 2
    torso_px = torso * PICTURE_PX[1]
    if rng.random() < 0.04:
        points = _closed_in(points, torso_px, fps, rng)
    points[
        _spells(rng.choice([0.0, 0.02, 0.15], p=[0.6, 0.3, 0.1]) * (0.5 + blur), fps * rng.uniform(0.03, 0.3), rng)
    ] = np.nan
    return PoseTrack(
        times_s=np.arange(count) / fps,
        points_px=points,
        visibility=np.ones((count, len(Joint))),
        world_m=np.full((count, len(Joint), 3), np.nan),
        confidence=np.ones(count),
        background_px=_as_estimated(background * PICTURE_PX[1], torso_px, fps, rng),
        cuts_s=np.empty(0),
        size_px=PICTURE_PX,
        estimator="simulated",
    )


def _spells(share: Floats, frames: float, rng: np.random.Generator) -> Mask:
    """True for about `share` (T,) of the time, in spells of about `frames`."""
    spell = np.cumsum(rng.random(len(share)) < 1 / max(frames, 1.0))
    return rng.random(spell[-1] + 1)[spell] < share


def _confused(points: Floats, blur: Floats, fps: float, rng: np.random.Generator) -> Floats:
    """Left for right, one limb drawn on the other, and a fast turn taken for a body that faces the camera."""
    points = points.copy()
    share = rng.uniform(0, 0.4) * (0.25 + blur)
    for joints in (np.arange(len(Joint)), np.array(LEGS)):
        rows = np.flatnonzero(_spells(share, fps * 0.1, rng))
        points[np.ix_(rows, joints)] = points[np.ix_(rows, MIRRORED[joints])]
    for joints in (np.array(ARMS), np.array(LEGS)):
        rows, side = np.flatnonzero(_spells(share / 3, fps * 0.08, rng)), joints[rng.integers(2) :: 2]
        points[np.ix_(rows, side)] = points[np.ix_(rows, MIRRORED[side])]
    missed = (rng.uniform(0, 0.8) * blur)[:, None]
    for left, right in (SHOULDERS, HIPS):
        half = (points[:, left, :1] - points[:, right, :1]) / 2
        widen = missed * (np.copysign(0.7 * np.abs(half).max(), half) - half)
        points[:, left, :1] += widen
        points[:, right, :1] -= widen
    return points


def _jittered(points: Floats, torso: float, blur: Floats, fps: float, rng: np.random.Generator) -> Floats:
    count = len(points)
    size = np.exp(rng.uniform(*np.log(JITTER_RANGE))) * (1 + rng.uniform(0, 1) * blur[:, None, None])
    quick, slow = (drift(rng, points.shape, max(1.0, fps * seconds)) for seconds in (0.03, 0.25))
    # Errors have heavy tails: most frames are close and a few are far off.
    tails = np.exp(0.5 * drift(rng, (count, len(Joint), 1), max(1.0, fps * 0.06)))
    whole_body = 0.5 * drift(rng, (count, 1, 2), max(1.0, fps * 0.04))
    bias = rng.normal(0, 0.03, points.shape[1:])
    points = points + torso * (bias + size * ((quick + slow) * tails * _JITTER_BY_JOINT * 0.7 + whole_body))
    garbled = _spells(np.full(count, rng.choice([0.0, 0.02, 0.08])), fps * 0.07, rng)
    hips = middle(points[garbled], HIPS)[:, None]
    shrunk = (points[garbled] - hips) * rng.uniform(0.5, 1.1, (len(hips), 1, 2))
    points[garbled] = hips + shrunk + torso * 0.3 * (quick[garbled] + whole_body[garbled])
    return points


def _closed_in(points: Floats, torso_px: float, fps: float, rng: np.random.Generator) -> Floats:
    """The legs leave the bottom of the picture, and the estimator makes them up."""
    points = points + np.array([0, PICTURE_PX[1] - np.median(points[:, HIPS, 1]) - torso_px * rng.uniform(0, 1.3)])
    made_up = drift(rng, points.shape, max(1.0, fps * 0.1)) * torso_px * 0.3
    return points + made_up * (points[..., 1:] > PICTURE_PX[1])


def _as_estimated(background_px: Floats, torso_px: float, fps: float, rng: np.random.Generator) -> Floats:
    """The camera's movement is at times missed, as against bare ice or under a caption."""
    count = len(background_px)
    steps = np.diff(background_px, axis=0, prepend=background_px[:1])
    steps[_spells(np.full(count, rng.choice([0.0, 0.3, 1.0], p=[0.65, 0.2, 0.15])), fps * 0.2, rng)] = 0
    return np.cumsum(steps + drift(rng, (count, 2), max(1.0, fps / 15)) * torso_px * rng.uniform(0, 0.6) / fps, axis=0)
