"""The sport with nothing of its own to find: the angles that every sport gets are its whole report."""

from typing import Any

from edgewise_analysis.pose.track import PoseTrack


class GeneralAnalyser:
    versions: dict[str, str] = {}

    def count_elements(self, track: PoseTrack, slow_factor: float) -> float:
        return 0.0

    def measure(self, track: PoseTrack, slow_factor: float, rate_given: bool) -> dict[str, Any]:
        return {"jumps": [], "segments": [], "slowed": []}


def load() -> GeneralAnalyser:
    return GeneralAnalyser()
