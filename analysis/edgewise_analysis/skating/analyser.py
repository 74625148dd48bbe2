"""From a pose track to figure skating's findings."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.networks.weights import load_network, version_of
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating.description import described
from edgewise_analysis.skating.findings import Entry, findings
from edgewise_analysis.skating.jumps import Jump, jumps_in
from edgewise_analysis.skating.network import Design, TimelineNetwork
from edgewise_analysis.skating.slow_motion import with_slowed_jumps
from edgewise_analysis.skating.spins import spins_in
from edgewise_analysis.skating.timeline import curves_of, read

WEIGHTS = Path(__file__).with_name("weights")
FILES = "without-*.safetensors"
FLYING_ENTRY_S = 0.4


class SkatingAnalyser:
    def __init__(self, networks: Sequence[TimelineNetwork], version: str = "") -> None:
        self._networks = networks
        self.versions = {"timeline": version}

    def count_elements(self, track: PoseTrack, slow_factor: float) -> float:
        return sum(jump.presence for jump in jumps_in(read(self._networks[:1], track, slow_factor)))

    def measure(self, track: PoseTrack, slow_factor: float, rate_given: bool = False) -> dict[str, Any]:
        reading = read(self._networks, track, slow_factor)
        jumps = with_slowed_jumps(jumps_in(reading), self._networks, track, slow_factor, rate_given)
        curves = curves_of(reading)
        # A slowed jump turns as evenly as a spin, and the leap into a flying spin is no jump.
        slowed = [jump for jump in jumps if jump.slowed > 1]
        spins = [spin for spin in spins_in(reading, curves, track.cuts_s) if not any(_meet(j, spin, 0) for j in slowed)]
        jumps = [jump for jump in jumps if not any(_meet(jump, spin, FLYING_ENTRY_S * slow_factor) for spin in spins)]
        slowed_s = np.clip([*_slowed_stretches_s(jumps, track.cuts_s)], 0, track.times_s[-1] + track.frame_s).round(5)
        for start_s, end_s in slowed_s:
            curves.forget(start_s, end_s)
        entries = [described(jump, curves, track, slow_factor) for jump in jumps]
        stretches = [
            {"start_s": start_s, "end_s": end_s} for start_s, end_s in dict.fromkeys(map(tuple, slowed_s.tolist()))
        ]
        return findings(entries, spins, curves, track, slow_factor) | {"slowed": stretches}


def _meet(jump: Jump, spin: Entry, within_s: float) -> bool:
    return bool(spin["start_s"] < jump.landing_s + within_s and jump.takeoff_s < spin["end_s"])


def _slowed_stretches_s(jumps: list[Jump], cuts_s: Floats) -> Iterator[tuple[float, float]]:
    """Slow motion may reach from a slowed jump up to the nearest cut, or jump that is not slowed."""
    plain = [jump for jump in jumps if jump.slowed == 1]
    starts_s, ends_s = [*cuts_s, *(each.exit_s for each in plain)], [*cuts_s, *(each.entry_s for each in plain)]
    for jump in jumps:
        if jump.slowed > 1:
            yield (
                max((each for each in starts_s if each <= jump.takeoff_s), default=-np.inf),
                min((each for each in ends_s if each >= jump.landing_s), default=np.inf),
            )


def load_networks(folder: Path) -> list[TimelineNetwork]:
    return [load_network(file, TimelineNetwork, Design) for file in sorted(folder.glob(FILES))]


def load() -> SkatingAnalyser:
    return SkatingAnalyser(load_networks(WEIGHTS), version_of(WEIGHTS.glob(FILES)))
