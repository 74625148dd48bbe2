"""What the timeline networks say of each step of a pose track."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy import ndimage

from edgewise_analysis.arrays import Floats, Indices
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating import outputs
from edgewise_analysis.skating.curves import Curves
from edgewise_analysis.skating.features import RATE_HZ, SEEN, features, step_times_s
from edgewise_analysis.skating.names import Phase
from edgewise_analysis.skating.network import WINDOW_STEPS, TimelineNetwork

STRIDE = WINDOW_STEPS // 2
WINDOWS_A_BATCH = 6
WORTH_A_SECOND_LOOK = 0.1
ANTICLOCKWISE_SAY = 0.7
FACING_STEPS = 4.0

# A window's say on each of its steps. A jump is named by what comes before it, so the first steps have little.
_SAY = np.interp(np.arange(WINDOW_STEPS), [24, 56, 96, 124], [1e-3, 1, 1, 1e-3]).astype(np.float32)[:, None]


class Reading(NamedTuple):
    times_s: Floats  # (steps,) playback
    values: Floats  # (steps, OUTPUTS)
    seen: Floats  # (steps,) 1 where there was a pose


def read(networks: Sequence[TimelineNetwork], track: PoseTrack, slow_factor: float) -> Reading:
    """The mean over the track and its mirror image, so that both turning directions fare alike.

    The first network reads everything. The others join it where it suspects a jump or a spin.
    """
    # More than two frames a step add nothing but memory.
    track = track.every(max(1, int(slow_factor / RATE_HZ / max(track.frame_s, 1e-4) / 1.9)))
    steps = np.stack([features(each, slow_factor) for each in (track, track.mirrored())])
    count = steps.shape[1]
    # Before and after the video the athlete is lost, as the networks learnt it.
    steps = np.pad(steps, [(0, 0), (STRIDE - 16, WINDOW_STEPS), (0, 0)])
    video = slice(STRIDE - 16, STRIDE - 16 + count)
    windows = np.arange(0, count, STRIDE)[:, None] + np.arange(WINDOW_STEPS)
    sums, say = np.zeros((steps.shape[1], outputs.OUTPUTS), np.float32), np.zeros((steps.shape[1], 1), np.float32)
    sums[:, Phase.NONE] = say[:] = 1e-6
    wanted = steps[0, :, SEEN] > 0
    for network in networks:
        chosen = windows[(wanted[windows] * _SAY[:, 0]).max(axis=1) > 0.3]
        for first in range(0, len(chosen), WINDOWS_A_BATCH):
            batch = chosen[first : first + WINDOWS_A_BATCH]
            for rows, said in zip(batch, _said(network, steps, batch), strict=True):
                sums[rows] += said * _SAY
                say[rows] += _SAY
        wanted = sums[:, Phase.JUMP] + sums[:, Phase.SPIN] > WORTH_A_SECOND_LOOK * say[:, 0]
    return Reading(step_times_s(track, slow_factor), (sums / say)[video], steps[0, video, SEEN])


def curves_of(reading: Reading) -> Curves:
    """The speed says how many times the body went round, and the facing how far exactly."""
    values = reading.values.astype(float)
    rough_rad = 2 * np.pi * (np.cumsum(values[:, outputs.TURNING]) - values[:, outputs.TURNING] / 2) / RATE_HZ
    facing = (values[:, outputs.FACING_COS] + 1j * values[:, outputs.FACING_SIN]) * reading.seen
    ahead = ndimage.gaussian_filter1d(facing * np.exp(-1j * rough_rad), FACING_STEPS)
    catching_up = np.diff(np.unwrap(np.angle(np.pad(ahead, 1, "edge")))) * RATE_HZ / (2 * np.pi)
    mending = (catching_up[1:] + catching_up[:-1]) / 2 * np.minimum(3 * np.abs(ahead), 1)
    # Where the two are further apart than expected, the facing may have slipped a turn: that is error, not speed.
    expected = values[:, outputs.TURNING_ERROR]
    speeds = values[:, outputs.TURNING] + np.clip(mending, -expected, expected)
    curves = [speeds, np.maximum(expected, np.abs(mending)), *values[:, [outputs.OPENNESS, outputs.OPENNESS_ERROR]].T]
    return Curves(reading.times_s, *np.where(reading.seen > 0, curves, np.nan))


@torch.inference_mode()
def _said(network: TimelineNetwork, steps: Floats, windows: Indices) -> Floats:
    """(windows, WINDOW_STEPS, OUTPUTS) from both views' steps and each window's rows."""
    rows, places = np.unique(windows, return_inverse=True)
    needed = torch.from_numpy(steps[:, rows])
    inputs = network.inputs(needed, network.embed(needed))[:, places]
    straight, mirrored = network(inputs.flatten(0, 1)).unflatten(0, (2, -1)).numpy()
    mirrored[..., [outputs.FACING_SIN, outputs.TURNING]] *= -1
    said = (straight + mirrored) / 2
    # The networks saw more jumps turn anticlockwise, so the view that shows them so has more say in a name.
    turning = ndimage.uniform_filter1d(said[..., outputs.TURNING, None], 15, axis=1)
    said[..., outputs.JUMP_NAME] += ANTICLOCKWISE_SAY * np.tanh(2 * turning) * (straight - said)[..., outputs.JUMP_NAME]
    return np.asarray(said)
