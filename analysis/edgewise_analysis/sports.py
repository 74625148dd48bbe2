"""The sports that Edgewise measures. A sport is one package with an `analyser` module, and one line here."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from edgewise_analysis.pose.track import PoseTrack


class Analyser(Protocol):
    versions: dict[str, str]

    def count_elements(self, track: "PoseTrack", slow_factor: float) -> float:
        """How many of the sport's own movements a person makes, which tells the athlete from the bystanders."""

    def measure(self, track: "PoseTrack", slow_factor: float, rate_given: bool) -> dict[str, Any]:
        """The sport's part of the result, with at least `jumps`, `segments` and `slowed`.

        `rate_given` says that the slow factor is the user's word.
        """


SPORTS = {"skating": "edgewise_analysis.skating", "general": "edgewise_analysis.general"}


@cache
def analyser_for(sport: str) -> Analyser:
    """Imported only here, since a sport's networks take a second to load."""
    analyser: Analyser = import_module(f"{SPORTS[sport]}.analyser").load()
    return analyser
