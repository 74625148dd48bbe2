"""From the networks' reading to jumps."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from edgewise_analysis.arrays import Floats, runs
from edgewise_analysis.skating import outputs
from edgewise_analysis.skating.features import RATE_HZ
from edgewise_analysis.skating.names import Phase
from edgewise_analysis.skating.timeline import Reading

IN_FLIGHT = 0.5
MIN_PRESENCE = 0.6
MIN_FLIGHT_STEPS = 4
OUTCOME_S = 0.7  # after the landing, in which a fall shows


@dataclass(frozen=True)
class Jump:
    """Its moments are playback seconds."""

    entry_s: float
    takeoff_s: float
    landing_s: float
    exit_s: float
    presence: float  # the probability that it is a jump at all
    names: Floats  # (types, rotations) probabilities
    fall: float  # its probability
    turns_per_s: float  # anticlockwise; 0 where the networks could not tell
    timing_error_s: float  # the expected error of the flight's length, in real time
    slowed: float  # how many times slower than life it looks, beyond what the video's capture rate explains

    @property
    def flight_s(self) -> tuple[float, float]:
        return self.takeoff_s, self.landing_s


def jumps_in(reading: Reading) -> list[Jump]:
    times_s, values = reading.times_s, reading.values
    flying = values[:, Phase.JUMP]
    in_air = flying > IN_FLIGHT
    # Nobody lands and takes off again within two steps.
    in_air |= ndimage.binary_closing(in_air, np.ones(3))
    flights = [
        (first, past)
        for first, past in runs(in_air)
        if past - first >= MIN_FLIGHT_STEPS and np.median(flying[first:past]) >= MIN_PRESENCE
    ]
    jumps: list[Jump] = []
    for index, (first, past) in enumerate(flights):
        takeoff_s, landing_s = _crossing_s(flying, times_s, first), _crossing_s(flying, times_s, past)
        floor = flights[index - 1][1] if index else 0
        ceiling = flights[index + 1][0] if index + 1 < len(flights) else len(flying)
        entry = first - _extent(values[floor:first][::-1], Phase.ENTRY)
        exit_ = past - 1 + _extent(values[past:ceiling], Phase.LANDING)
        flight = values[first:past].mean(axis=0)
        turning = float(flight[outputs.TURNING])
        jumps.append(
            Jump(
                entry_s=min(float(times_s[entry]), takeoff_s),
                takeoff_s=takeoff_s,
                landing_s=landing_s,
                exit_s=max(float(times_s[exit_]), landing_s),
                presence=float(np.median(flying[first:past])),
                names=_names(flight),
                fall=_fall(values[past - 1 : min(ceiling, past + round(OUTCOME_S * RATE_HZ))]),
                turns_per_s=turning if abs(turning) > flight[outputs.TURNING_ERROR] else 0.0,
                timing_error_s=float(flight[outputs.AIR_TIME_ERROR]),
                slowed=float(np.exp(flight[outputs.SLOWED])),
            )
        )
    return jumps


def _names(flight: Floats) -> Floats:
    names = np.outer(flight[outputs.TYPE], flight[outputs.ROTATION]).astype(float)
    names[-1, -2:] = names[-1, -2:].sum(), 0  # The networks know no quadruple Axel.
    return names


def _crossing_s(flying: Floats, times_s: Floats, step: int) -> float:
    """Where the probability of flight passes one half, between this step and the one before."""
    if step in (0, len(flying)):
        return float(times_s[min(step, len(flying) - 1)])
    share = (IN_FLIGHT - flying[step - 1]) / (flying[step] - flying[step - 1])
    return float(times_s[step - 1] + share * (times_s[step] - times_s[step - 1]))


def _extent(values: Floats, phase: Phase) -> int:
    """How many steps, counted from the flight outwards, are on the whole likelier this phase than not."""
    near = values[: round(4 * RATE_HZ)]
    return int(np.argmax(np.cumsum(np.append(0, near[:, phase] + near[:, Phase.JUMP] - 0.5))))


def _fall(landing: Floats) -> float:
    return float(np.average(landing[:, outputs.FELL], weights=landing[:, Phase.LANDING] + 1e-6))
