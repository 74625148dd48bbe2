"""Mending the stretches in which the estimator took the front for the back, or one leg for the other."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from edgewise_analysis.arrays import Floats, Indices, Mask
from edgewise_analysis.body.motion import facing_rad
from edgewise_analysis.body.skeleton import HIPS, LEGS, MIRRORED, Joint, body_length, middle, pairs

if TYPE_CHECKING:
    from edgewise_analysis.pose.track import PoseTrack

FASTEST_TURNS_A_SECOND = 7.0
FASTEST_LEGS_A_SECOND = 5.0  # in body lengths
LEGS_JITTER = 0.06
# What it costs to overrule the estimator for a second, in radians and body lengths that nobody could have moved.
TURN_PRICE = 0.7
LEGS_PRICE = 0.3


def with_steady_sides(track: "PoseTrack") -> "PoseTrack":
    """Left and right are exchanged wherever that spares the body an impossible leap from one frame to the next."""
    frames = np.flatnonzero(track.found)
    if len(frames) < 2:
        return track
    steps_s = np.diff(track.times_s[frames])
    steps_s[track.cuts_among(track.times_s[frames])] = np.inf
    track = replace(track, **{name: getattr(track, name).copy() for name in ("points_px", "visibility", "world_m")})

    facing = facing_rad(track.world_m[frames])
    turns_rad = np.arccos(np.cos(facing[1:] - np.array([facing[:-1], np.pi - facing[:-1]])))
    backwards = frames[_exchanged(turns_rad - 2 * np.pi * FASTEST_TURNS_A_SECOND * steps_s, TURN_PRICE * track.frame_s)]
    _exchange(track, backwards, np.arange(len(Joint)))
    track.world_m[backwards, :, 2] *= -1

    points, joints = track.points_px[frames], pairs("knee", "ankle")
    points = (points - middle(points, HIPS)[:, None]) / np.maximum(body_length(points), 1)[:, None, None]
    moves = np.linalg.norm(points[1:, joints] - np.array([points[:-1, joints], points[:-1, MIRRORED[joints]]]), axis=-1)
    leaps = moves.mean(axis=-1) - LEGS_JITTER - FASTEST_LEGS_A_SECOND * steps_s
    _exchange(track, frames[_exchanged(leaps, LEGS_PRICE * track.frame_s)], np.array(LEGS))
    return track


def _exchange(track: "PoseTrack", frames: Indices, joints: Indices) -> None:
    for values in (track.points_px, track.visibility, track.world_m):
        values[frames[:, None], joints] = values[frames[:, None], MIRRORED[joints]]


def _exchanged(leaps: Floats, price: float) -> Mask:
    """The cheapest choice in all. `leaps` (2, frames - 1) are with a frame named like the last, and unlike it."""
    plain, exchanged, came_by_change = 0.0, price, []
    for like, unlike in np.maximum(leaps, 0).T.tolist():
        came_by_change.append((exchanged + unlike < plain + like, plain + unlike < exchanged + like))
        plain, exchanged = min(plain + like, exchanged + unlike), min(exchanged + like, plain + unlike) + price
    states = [exchanged < plain]
    for changed in reversed(came_by_change):
        states.append(states[-1] != changed[states[-1]])
    return np.array(states[::-1])
