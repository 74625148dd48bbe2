"""From a pose track to its jumps, through the timeline network."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from scipy import ndimage

from edgewise_analysis.arrays import Floats, runs
from edgewise_analysis.body.skeleton import MIRRORED
from edgewise_analysis.networks.temporal import TemporalNetwork
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating.features import CHANNELS, RATE_HZ, features, step_times_s
from edgewise_analysis.skating.phases import Jump, Phase

WEIGHTS = Path(__file__).with_name("timeline.safetensors")
IN_FLIGHT = 0.5
MIN_CONFIDENCE = 0.7
MIN_FLIGHT_STEPS = 4
CHUNK_STEPS = 8192


def new_network() -> TemporalNetwork:
    return TemporalNetwork(CHANNELS, len(Phase), width=80, dilations=(1, 2, 4, 8, 16, 8, 4, 2, 1))


def load_network(path: Path = WEIGHTS) -> TemporalNetwork:
    network = new_network()
    network.load_state_dict(load_file(path))
    return network.eval()


def find_jumps(network: TemporalNetwork, track: PoseTrack, slow_factor: float = 1.0) -> list[Jump]:
    """In playback seconds."""
    return decode(phase_probabilities(network, track, slow_factor), step_times_s(track, slow_factor))


def phase_probabilities(network: TemporalNetwork, track: PoseTrack, slow_factor: float) -> Floats:
    """(steps, phases). The mean over the track and its mirror image, so that both turning directions fare alike."""
    mirror = replace(track, points_px=track.points_px[:, MIRRORED] * (-1, 1) + track.size_px * (1, 0))
    views = np.stack([features(each, slow_factor) for each in (track, mirror)])
    # Before and after the video the athlete is lost, as the network learnt it.
    reach = network.reach
    padded = torch.from_numpy(np.pad(views, [(0, 0), (reach, reach), (0, 0)]))
    with torch.inference_mode():
        chunks = [
            network(padded[:, start : start + CHUNK_STEPS + 2 * reach])[:, reach:-reach]
            for start in range(0, views.shape[1], CHUNK_STEPS)
        ]
    probabilities: Floats = torch.cat(chunks, dim=1).softmax(dim=-1).mean(dim=0).numpy()
    return probabilities


def decode(probabilities: Floats, times_s: Floats) -> list[Jump]:
    flying = probabilities[:, Phase.JUMP]
    in_air = flying > IN_FLIGHT
    # Nobody lands and takes off again within two steps.
    in_air |= ndimage.binary_closing(in_air, np.ones(3))
    flights = [
        (first, past)
        for first, past in runs(in_air)
        if past - first >= MIN_FLIGHT_STEPS and flying[first:past].mean() >= MIN_CONFIDENCE
    ]
    jumps: list[Jump] = []
    for index, (first, past) in enumerate(flights):
        takeoff_s, landing_s = _crossing_s(flying, times_s, first), _crossing_s(flying, times_s, past)
        floor = flights[index - 1][1] if index else 0
        ceiling = flights[index + 1][0] if index + 1 < len(flights) else len(flying)
        entry = first - _extent(probabilities[floor:first][::-1], Phase.ENTRY)
        exit_ = past - 1 + _extent(probabilities[past:ceiling], Phase.LANDING)
        entry_s = min(max(float(times_s[entry]), jumps[-1].exit_s if jumps else -np.inf), takeoff_s)
        exit_s = max(float(times_s[exit_]), landing_s)
        jumps.append(Jump(entry_s, takeoff_s, landing_s, exit_s, float(flying[first:past].mean())))
    return jumps


def _crossing_s(flying: Floats, times_s: Floats, step: int) -> float:
    """Where the probability of flight passes one half, between this step and the one before."""
    if step in (0, len(flying)):
        return float(times_s[min(step, len(flying) - 1)])
    share = (IN_FLIGHT - flying[step - 1]) / (flying[step] - flying[step - 1])
    return float(times_s[step - 1] + share * (times_s[step] - times_s[step - 1]))


def _extent(probabilities: Floats, phase: Phase) -> int:
    """How many steps, counted from the flight outwards, are on the whole likelier this phase than not."""
    near = probabilities[: round(4 * RATE_HZ)]
    return int(np.argmax(np.cumsum(np.append(0, near[:, phase] + near[:, Phase.JUMP] - 0.5))))
