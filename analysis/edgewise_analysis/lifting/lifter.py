"""Running the lifting network over a shot."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy import ndimage

from edgewise_analysis.arrays import Floats, unit
from edgewise_analysis.body.angles import MIRRORED_ANGLES
from edgewise_analysis.body.motion import mirrored
from edgewise_analysis.body.skeleton import HIPS, Joint, middle
from edgewise_analysis.lifting.features import JOINTS, RATE_HZ, features
from edgewise_analysis.lifting.network import BLOCK_STEPS, CONTEXT_BLOCKS, Design, LiftingNetwork
from edgewise_analysis.networks.weights import load_network, version_of
from edgewise_analysis.pose.track import PoseTrack

WEIGHTS = Path(__file__).with_name("weights") / "lifting.safetensors"
PIECE_STEPS = 256 * BLOCK_STEPS
MARGIN_STEPS = (CONTEXT_BLOCKS + 6) * BLOCK_STEPS  # further than the network looks
STEADY_UP_S = 0.3
LONG_ABSENCE_S = 2.0
NEAR_ENOUGH = 0.25  # frames whose rate is this near the network's, in its logarithm, serve as they are


class Poses(NamedTuple):
    times_s: Floats  # (steps,) playback, evenly spaced and about as close as the frames
    points_m: Floats  # (steps, joints, 3) about the hips: x to the camera's right, y away from it, z up
    errors_deg: Floats  # (steps, angles)


@cache
def network_from(weights: Path) -> LiftingNetwork:
    return load_network(weights, LiftingNetwork, Design)


@cache
def lifting_version() -> str:
    return version_of([WEIGHTS])


def shots(track: PoseTrack) -> Iterator[tuple[slice, PoseTrack]]:
    """From the athlete's first frame to their last, between two cuts or long absences. One frame is too little."""
    found = np.flatnonzero(track.found)
    times_s = track.times_s[found]
    breaks = (np.diff(times_s) > LONG_ABSENCE_S) | track.cuts_among(times_s)
    for frames in np.split(found, np.flatnonzero(breaks) + 1):
        if len(frames) > 1:
            rows = slice(frames[0], frames[-1] + 1)
            yield rows, track.rows(rows)


def lift(shot: PoseTrack, slow_factor: float, network: LiftingNetwork | None = None) -> Poses:
    """The mean over the shot and its mirror image, so that left and right fare alike.

    The network works at one rate. Faster video is dealt out into several tracks at that rate, so that no frame's
    detail is lost.
    """
    step_s = slow_factor / RATE_HZ
    hands = max(1, round(step_s / shot.frame_s))
    if abs(np.log(hands * shot.frame_s / step_s)) < NEAR_ENOUGH:
        step_s = hands * shot.frame_s
    count = int(np.ceil((shot.times_s[-1] - shot.times_s[0]) / step_s * hands - 0.01)) + 1
    times_s = shot.times_s[0] + np.arange(count) * step_s / hands
    points_m = np.empty((count, len(JOINTS), 3), np.float32)
    up, errors_deg = np.empty((count, 3), np.float32), np.empty((count, len(MIRRORED_ANGLES)), np.float32)
    for hand in range(hands):
        all_rows = np.arange(hand, count, hands)
        for first in range(0, len(all_rows), PIECE_STEPS):
            start = max(first - MARGIN_STEPS, 0)
            steps_s = times_s[all_rows[start : first + PIECE_STEPS + MARGIN_STEPS]]
            said = _said(network or network_from(WEIGHTS), shot.between(steps_s[0] - 1, steps_s[-1] + 1), steps_s)
            rows = all_rows[first : first + PIECE_STEPS]
            points_m[rows], up[rows], errors_deg[rows] = (each[first - start :][: len(rows)] for each in said)
    up = ndimage.gaussian_filter1d(up, STEADY_UP_S * RATE_HZ * hands, axis=0, mode="nearest")
    return Poses(times_s, upright(points_m, up), errors_deg)


def upright(points_m: Floats, up: Floats) -> Floats:
    """The network's points (steps, JOINTS, 3) and its vertical, to `Poses.points_m`."""
    up = unit(up)
    right = unit(np.cross([0, 0, 1], up).astype(np.float32))
    result = _with_all_joints(points_m @ np.stack([right, np.cross(up, right), up], axis=-1))
    return result - middle(result, HIPS)[:, None]


def _with_all_joints(points_m: Floats) -> Floats:
    result = np.full((len(points_m), len(Joint), 3), np.nan, np.float32)
    result[:, JOINTS] = points_m
    return result


@torch.inference_mode()
def _said(network: LiftingNetwork, shot: PoseTrack, steps_s: Floats) -> tuple[Floats, Floats, Floats]:
    steps = np.stack([features(each, steps_s) for each in (shot, shot.mirrored())])
    steps = np.pad(steps, [(0, 0), (0, -len(steps_s) % BLOCK_STEPS), (0, 0)])
    points_m, up, errors_deg = (each.numpy() for each in network(torch.from_numpy(steps)))
    return (
        (points_m[0] + mirrored(_with_all_joints(points_m[1]))[:, JOINTS]) / 2,
        (up[0] + up[1] * (-1, 1, 1)) / 2,
        (errors_deg[0] + errors_deg[1][:, MIRRORED_ANGLES]) / 2,
    )
