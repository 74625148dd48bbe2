"""The parts of a jump."""

from dataclasses import dataclass
from enum import IntEnum


class Phase(IntEnum):
    NONE = 0
    ENTRY = 1
    JUMP = 2
    LANDING = 3


@dataclass(frozen=True)
class Jump:
    entry_s: float
    takeoff_s: float
    landing_s: float
    exit_s: float
    confidence: float = 1.0

    @property
    def flight_s(self) -> tuple[float, float]:
        return self.takeoff_s, self.landing_s

    def spans_s(self) -> dict[Phase, tuple[float, float]]:
        return {
            Phase.ENTRY: (self.entry_s, self.takeoff_s),
            Phase.JUMP: self.flight_s,
            Phase.LANDING: (self.landing_s, self.exit_s),
        }
