"""Jumps in footage that is slowed with nothing to say so.

The networks tell how slowed a jump looks up to about three times. Stronger slow motion is looked for by playing the
track faster.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating.flight import MAX_AIR_TIME_S
from edgewise_analysis.skating.jumps import Jump, jumps_in
from edgewise_analysis.skating.network import TimelineNetwork
from edgewise_analysis.skating.timeline import read

SEARCH_SPEED = 4.0
SEARCH_PRESENCE = 0.8
IMPLAUSIBLE = 1.35  # times slower than life
IMPLAUSIBLE_AMONG_SLOWED = 1.15
IMPLAUSIBLE_AT_A_GIVEN_RATE = 1.8
CONTEXT_S = 3.0


def with_slowed_jumps(
    jumps: list[Jump], networks: Sequence[TimelineNetwork], track: PoseTrack, slow_factor: float, rate_given: bool
) -> list[Jump]:
    """In order of time. Each jump's `slowed` is 1, unless it is too slow to be true: then it is named at life speed."""
    for found in jumps_in(read(networks, track, slow_factor * SEARCH_SPEED)):
        if found.presence >= SEARCH_PRESENCE and _length_s(found) > MAX_AIR_TIME_S * slow_factor:
            rivals = [jump for jump in jumps if _overlap_s(jump, found) > 0]
            if all(jump.slowed > IMPLAUSIBLE for jump in rivals):
                jumps = [jump for jump in jumps if not _overlap_s(jump, found) > 0]
                jumps.append(replace(found, slowed=found.slowed * SEARCH_SPEED))
    if not jumps:
        return []
    mostly_slowed = np.median([jump.slowed for jump in jumps]) > IMPLAUSIBLE
    most = IMPLAUSIBLE_AT_A_GIVEN_RATE if rate_given else IMPLAUSIBLE_AMONG_SLOWED if mostly_slowed else IMPLAUSIBLE
    return [
        _at_life_speed(jump, networks, track, slow_factor) if jump.slowed > most else replace(jump, slowed=1.0)
        for jump in sorted(jumps, key=lambda jump: jump.takeoff_s)
    ]


def _at_life_speed(jump: Jump, networks: Sequence[TimelineNetwork], track: PoseTrack, slow_factor: float) -> Jump:
    factor = slow_factor * jump.slowed
    around = track.between(jump.takeoff_s - CONTEXT_S * factor, jump.landing_s + CONTEXT_S * factor)
    again = max([*jumps_in(read(networks, around, factor))], key=lambda each: _overlap_s(each, jump), default=jump)
    if again is jump or _overlap_s(again, jump) <= 0:
        return jump
    return replace(again, slowed=max(jump.slowed * again.slowed, IMPLAUSIBLE_AMONG_SLOWED))


def _length_s(jump: Jump) -> float:
    return jump.landing_s - jump.takeoff_s


def _overlap_s(first: Jump, second: Jump) -> float:
    return min(first.landing_s, second.landing_s) - max(first.takeoff_s, second.takeoff_s)
