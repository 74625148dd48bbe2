"""One movement as a camera and a pose estimator would report it, beside the truth.

`learning.simulated_track` has the faults that show when two trackings are compared. This adds those that the estimator
makes the same way every time, which matter most to an angle.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from edgewise_analysis.arrays import Floats, Mask, unit
from edgewise_analysis.body.motion import heading_rad, turned
from edgewise_analysis.body.skeleton import ARMS, FEET, HIPS, LEGS, MIRRORED, SHOULDERS, Joint, middle, pairs
from edgewise_analysis.body.virtual_camera import drift, gym_camera, rink_camera
from edgewise_analysis.learning.bodies import TO_POINTS, bones_of
from edgewise_analysis.learning.simulated_track import simulate_track
from edgewise_analysis.pose.track import Depth, PoseTrack

CUT_OFF_SHARE = 0.04  # of clips, whose feet or legs are out of the picture
MISPLACED_M = 0.009  # of a usual joint in one clip: once for good, and once more depending on the pose
WRONG_DEPTH_M = 0.04  # of a usual bone, in each of the two ways
_SIDES = np.array([[1], [-1]])
_LIMBS = pairs("knee", "ankle", "elbow", "wrist")
_SIZES = np.ones((len(Joint), 1), np.float32)
_SIZES[HIPS], _SIZES[ARMS], _SIZES[pairs("heel", "toe")], _SIZES[Joint.NOSE] = 1.3, 1.3, 1.4, 2
_DEPTH_SIZES = np.ones(len(Joint), np.float32)
_DEPTH_SIZES[HIPS], _DEPTH_SIZES[pairs("heel", "toe")], _DEPTH_SIZES[pairs("ankle")] = 0.4, 0.5, 1.3
_DEPTH_SIZES[pairs("elbow", "wrist")] = 2.0


class Sighting(NamedTuple):
    track: PoseTrack
    points_m: Floats  # (T, joints, 3) the truth about the hips: right, down and away along the line of sight to them
    up: Floats  # (T, 3) on the same axes


def sighting(points_m: Floats, fps: float, rng: np.random.Generator, *, at_rink: bool) -> Sighting:
    hips_m = middle(points_m, HIPS)
    camera = (rink_camera if at_rink else gym_camera)(hips_m, fps, rng)
    axes = camera.aimed_at(hips_m).axes()
    truth_m = (points_m - hips_m[:, None]) @ axes
    hidden = _hidden(truth_m, fps, rng)
    marked_m = _misplaced(points_m, rng) + _by_pose(truth_m, rng) * MISPLACED_M * _SIZES * rng.uniform(0.5, 1.5)
    marked_m += _stretched_m(truth_m, rng) @ axes.mT
    guessing = ndimage.gaussian_filter1d(hidden.astype(np.float32), fps * 0.08, axis=0)[..., None]
    marked_m += guessing * (TO_POINTS @ drift(rng, points_m.shape, fps * 0.3)) * rng.uniform(0.005, 0.04)
    track = simulate_track(
        camera.film(marked_m, fps), rng, rng.uniform(0.6, 1.1) if at_rink else rng.uniform(0.25, 0.7)
    )
    world_m = track.world_m.copy()
    world_m[..., 2] = world_m[..., 2] * rng.uniform(0.75, 1.25) + _wrong_depths_m(truth_m, fps, rng)
    visibility = np.where(hidden, 0.25, 1)
    if rng.random() < CUT_OFF_SHARE:
        visibility[:, FEET if rng.random() < 0.6 else LEGS] = 0
    return Sighting(replace(track, world_m=world_m, visibility=visibility), truth_m, axes[:, 2])


def as_from_a_file(track: PoseTrack, rng: np.random.Generator) -> PoseTrack:
    """Other tools give no depth, often no feet, and leave out what they do not see."""
    visibility = np.where(track.seen() | (rng.random() < 0.5), track.visibility, 0)
    for joints, share in ((pairs("heel", "toe"), 0.5), ([Joint.NOSE], 0.2), (ARMS, 0.05), (LEGS, 0.04)):
        visibility[:, joints] *= rng.random() > share
    return replace(track, visibility=visibility, depth=Depth.NONE)


def _misplaced(points_m: Floats, rng: np.random.Generator) -> Floats:
    """The estimator goes by clothes and outlines, and draws a bent knee or elbow a little straighter than it is."""
    offsets_m = rng.normal(0, MISPLACED_M, (len(Joint), 3)) * _SIZES
    offsets_m = 0.6 * (offsets_m + offsets_m[MIRRORED] * (1, -1, 1)) + rng.normal(0, MISPLACED_M / 2, offsets_m.shape)
    offsets_m[HIPS, 1:2] += _SIDES * rng.uniform(-0.01, 0.025)
    offsets_m[SHOULDERS, 1:2] -= _SIDES * rng.uniform(-0.005, 0.03)
    marked_m = turned(np.broadcast_to(offsets_m, points_m.shape), heading_rad(points_m)) + points_m
    for first, joint, last in (("hip", "knee", "ankle"), ("shoulder", "elbow", "wrist")):
        between_m = (points_m[:, pairs(first)] + points_m[:, pairs(last)]) / 2
        marked_m[:, pairs(joint)] += (between_m - points_m[:, pairs(joint)]) * rng.uniform(-0.03, 0.12)
    return marked_m.astype(np.float32)


def _stretched_m(truth_m: Floats, rng: np.random.Generator) -> Floats:
    """(T, joints, 3) on the truth's axes. A limb that points at the camera or away is drawn longer than it looks."""
    bones_m, errors_m = bones_of(truth_m)[:, _LIMBS], np.zeros_like(truth_m)
    errors_m[:, _LIMBS, :2] = bones_m[..., :2] * unit(bones_m)[..., 2:] ** 2 * rng.uniform(-0.05, 0.3)
    return TO_POINTS @ errors_m


def _by_pose(truth_m: Floats, rng: np.random.Generator) -> Floats:
    """(T, joints, 3) noise of unit size that is the same whenever the pose is."""
    poses, waves = truth_m.reshape(len(truth_m), -1), 8
    phases = poses @ rng.standard_normal((poses.shape[1], waves), np.float32) * rng.uniform(0.7, 2)
    mixes = rng.standard_normal((waves, poses.shape[1]), np.float32) * np.sqrt(2 / waves, dtype=np.float32)
    return (np.cos(phases + rng.uniform(0, 2 * np.pi, waves).astype(np.float32)) @ mixes).reshape(truth_m.shape)


def _wrong_depths_m(truth_m: Floats, fps: float, rng: np.random.Generator) -> Floats:
    """(T, joints). A bone's error carries on to all that hangs from it, and the whole body leans."""
    errors = _by_pose(truth_m, rng)[..., 0] + rng.standard_normal(len(Joint))
    errors += 0.4 * drift(rng, errors.shape, fps * 0.07)
    errors[:, SHOULDERS] = 0.5 * errors[:, SHOULDERS] + errors[:, SHOULDERS[:1]]
    errors_m = errors * _DEPTH_SIZES * WRONG_DEPTH_M * rng.uniform(0.6, 1.4)
    errors_m[:, HIPS[1]] = -errors_m[:, HIPS[0]]
    errors_m += bones_of(truth_m)[..., 2] * rng.uniform(-0.4, 0.2, len(Joint)) * _DEPTH_SIZES
    return np.asarray(errors_m @ TO_POINTS.T + truth_m[..., 1] * rng.normal(0, 0.1))


def _hidden(truth_m: Floats, fps: float, rng: np.random.Generator) -> Mask:
    """(T, joints): arms behind the trunk, a leg behind the other, and limbs behind whatever passes."""
    hidden = np.zeros(truth_m.shape[:2], bool)
    top = middle(truth_m, SHOULDERS)[:, None]
    arms = truth_m[:, ARMS]
    spine = unit(top[..., :2])
    off_m = np.abs(arms[..., 0] * spine[..., 1] - arms[..., 1] * spine[..., 0])
    hidden[:, ARMS] = (off_m < rng.uniform(0.05, 0.22)) & (arms[..., 2] > top[..., 2] / 2 + 0.1)
    apart_m = truth_m[:, LEGS] - truth_m[:, MIRRORED[LEGS]]
    hidden[:, LEGS] = (np.linalg.norm(apart_m[..., :2], axis=-1) < rng.uniform(0, 0.12)) & (apart_m[..., 2] > 0.1)
    if rng.random() < 0.15:
        first, joints = rng.integers(len(hidden)), [ARMS[::2], ARMS[1::2], LEGS[::2], LEGS[1::2], FEET][rng.integers(5)]
        hidden[first : first + round(fps * rng.uniform(0.1, 1.2)), joints] = True
    return hidden
