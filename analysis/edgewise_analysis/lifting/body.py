"""From a pose track to the body in 3D, its angles, and how far each can be trusted."""

import numpy as np
from scipy import ndimage

from edgewise_analysis.arrays import Floats, Mask, interpolate, unit
from edgewise_analysis.body.angles import ANGLES, in_range_deg, joint_angles_deg, touching
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.body.motion import with_z_up
from edgewise_analysis.body.skeleton import LENGTHS_M, Joint, pairs
from edgewise_analysis.body.smoothing import filled, low_passed, smoothed
from edgewise_analysis.lifting.lifter import Poses, lift, shots
from edgewise_analysis.lifting.network import LiftingNetwork
from edgewise_analysis.pose.track import Depth, PoseTrack

LONGEST_GAP_S = 0.25  # with no pose at all; a whole jump could hide in a longer one
HIDDEN_REACH_S = 0.75  # how far from a sighting a hidden joint is still inferred
WORST_ERROR_DEG = 25.0  # an angle that is expected to be further off is unknown
GARBLED_DEG = 13.0  # expected of the knees and hips on average
SURE_CONFIDENCE = 0.6
_OF_THE_LEGS = np.array([name.endswith(("knee", "hip")) for name in ANGLES])
# From the trunk outwards: each bone's two ends, and what else moves with its far end.
_LIMBS = {
    "thigh": ("hip", "knee", "ankle", "heel", "toe"),
    "shank": ("knee", "ankle", "heel", "toe"),
    "upper_arm": ("shoulder", "elbow", "wrist"),
    "forearm": ("elbow", "wrist"),
}


def body_of(track: PoseTrack, slow_factor: float, network: LiftingNetwork | None = None) -> Body:
    """By the shipped network unless another is given. A file's own 3D points are taken as they are."""
    track = track.steady
    seen = _clearly_seen(track)
    points_m = np.full((len(track.times_s), len(Joint), 3), np.nan, np.float32)
    angles_deg, speeds_deg_s, errors_deg = np.full((3, len(track.times_s), len(ANGLES)), np.nan, np.float32)
    for rows, shot in shots(track):
        if track.depth == Depth.MEASURED:
            poses, known = _as_measured(shot), np.ones(shot.visibility.shape, bool)
        else:
            poses, known = lift(shot, slow_factor, network), _within_reach(shot, seen[rows], slow_factor)
            poses = poses._replace(points_m=_on_the_ground(_with_constant_bones(poses.points_m)))
        cleaned = (interpolate(shot.times_s, poses.times_s, each) for each in _cleaned(poses, slow_factor))
        points_m[rows], angles_deg[rows], speeds_deg_s[rows], errors_deg[rows] = cleaned
        points_m[rows][~known] = np.nan
    points_m[track.found & _garbled(errors_deg, touching(np.isnan(points_m[..., 0])))] = np.nan
    placed = np.isfinite(points_m[..., 0])
    unknown = touching(~placed) | (errors_deg > WORST_ERROR_DEG) | np.isnan(angles_deg)
    angles_deg[unknown] = speeds_deg_s[unknown] = errors_deg[unknown] = np.nan
    inferred = placed & ~seen
    return Body(
        times_s=track.times_s,
        points_m=points_m,
        inferred_points=inferred,
        angles_deg=in_range_deg(angles_deg),
        inferred_angles=touching(inferred) & ~unknown,
        errors_deg=errors_deg,
        speeds_deg_s=speeds_deg_s,
        slow_factor=slow_factor,
    )


def _as_measured(shot: PoseTrack) -> Poses:
    given_m = np.where(shot.visibility[..., None] > 0, with_z_up(shot.world_m), np.nan)
    points_m = filled(given_m.reshape(len(given_m), -1), shot.times_s, LONGEST_GAP_S).reshape(given_m.shape)
    return Poses(shot.times_s, points_m, np.full((len(points_m), len(ANGLES)), np.nan))


def _clearly_seen(track: PoseTrack) -> Mask:
    """(T, joints). The estimator calls a joint visible even in a pose that it is unsure of as a whole."""
    sure = (track.confidence >= SURE_CONFIDENCE) | (track.depth != Depth.ESTIMATED)
    return track.seen() & sure[:, None]


def _garbled(errors_deg: Floats, unknown: Mask) -> Mask:
    """(T,) where the keypoints fit no body that the network knows. There its errors are far more than it expects."""
    counted = ~unknown & _OF_THE_LEGS
    return np.asarray(errors_deg.sum(axis=1, where=counted) > GARBLED_DEG * counted.sum(axis=1))


def _within_reach(shot: PoseTrack, seen: Mask, slow_factor: float) -> Mask:
    """(T, joints): seen, or with something near enough in time to infer it from."""
    there = filled(np.where(shot.found, 0, np.nan)[:, None], shot.times_s, LONGEST_GAP_S * slow_factor + shot.frame_s)
    frames = 2 * int(HIDDEN_REACH_S * slow_factor / shot.frame_s) + 1
    return np.asarray(ndimage.maximum_filter1d(seen, frames, axis=0) & np.isfinite(there))


def _with_constant_bones(points_m: Floats) -> Floats:
    points_m = points_m.copy()
    for bone, (start, *moved) in _LIMBS.items():
        span_m = points_m[:, pairs(moved[0])] - points_m[:, pairs(start)]
        points_m[:, pairs(*moved)] += np.tile(unit(span_m) * LENGTHS_M[bone] - span_m, (1, len(moved), 1))
    return points_m


def _on_the_ground(points_m: Floats) -> Floats:
    return points_m - np.fmin.reduce(points_m[..., 2], axis=1)[:, None, None] * np.array([0, 0, 1], np.float32)


def _cleaned(poses: Poses, slow_factor: float) -> tuple[Floats, Floats, Floats, Floats]:
    """The points, angles, angular speeds and errors. An arm that circles counts on past a whole turn."""
    real_s = poses.times_s / slow_factor
    rate_hz = (len(real_s) - 1) / np.ptp(real_s)
    angles_deg = joint_angles_deg(poses.points_m)
    angles_deg[1:] -= 360 * np.nancumsum((np.diff(angles_deg, axis=0) / 360).round(), axis=0)
    angles_deg = low_passed(smoothed(angles_deg, rate_hz), rate_hz)
    points_m = low_passed(poses.points_m.reshape(len(real_s), -1), rate_hz).reshape(poses.points_m.shape)
    return points_m, angles_deg, np.gradient(angles_deg, real_s, axis=0), poses.errors_deg
