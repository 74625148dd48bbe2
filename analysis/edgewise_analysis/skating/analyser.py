"""Figure skating's part of a result."""

import hashlib
from pathlib import Path
from typing import Any

from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating.flight import flight_measurements
from edgewise_analysis.skating.phases import Jump
from edgewise_analysis.skating.timeline import WEIGHTS, find_jumps, load_network


class SkatingAnalyser:
    def __init__(self, weights: Path) -> None:
        self._network = load_network(weights)
        self.versions = {"timeline": hashlib.sha256(weights.read_bytes()).hexdigest()[:8]}

    def count_elements(self, track: PoseTrack, slow_factor: float) -> float:
        return sum(jump.confidence for jump in find_jumps(self._network, track, slow_factor))

    def measure(self, track: PoseTrack, slow_factor: float) -> dict[str, Any]:
        jumps = find_jumps(self._network, track, slow_factor)
        return {
            "jumps": [_described(jump) | flight_measurements(jump, track, slow_factor) for jump in jumps],
            "segments": [
                {"start_s": round(start_s, 3), "end_s": round(end_s, 3), "label": phase.name.lower()}
                for jump in jumps
                for phase, (start_s, end_s) in jump.spans_s().items()
                if end_s > start_s
            ],
        }


def _described(jump: Jump) -> dict[str, Any]:
    return {name: round(value, 3) for name, value in vars(jump).items()} | {"type": None, "rotations": None}


def load() -> SkatingAnalyser:
    return SkatingAnalyser(WEIGHTS)
