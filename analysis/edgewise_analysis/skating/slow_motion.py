"""Jumps in footage that is slowed with nothing to say so.

The networks tell how slowed a jump looks up to about three times. Stronger slow motion is looked for by playing the
track faster.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from edgewise_analysis.learning.metrics import overlap
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating.flight import MAX_AIR_TIME_S
from edgewise_analysis.skating.jumps import Jump, jumps_in
from edgewise_analysis.skating.network import TimelineNetwork
from edgewise_analysis.skating.timeline import read

SEARCH_SPEED = 4.0
SEARCH_PRESENCE = 0.8
MOST_TOLD = 2.9  # the networks' estimate goes no higher
IMPLAUSIBLE = 1.35  # times slower than life
IMPLAUSIBLE_AMONG_SLOWED = 1.15
IMPLAUSIBLE_AT_A_GIVEN_RATE = 1.8
CONTEXT_S = 3.0


def with_slowed_jumps(
    jumps: list[Jump], networks: Sequence[TimelineNetwork], track: PoseTrack, slow_factor: float, rate_given: bool
) -> list[Jump]:
    """In order of time. Each jump's `slowed` is 1, unless it is too slow to be true: then it is named at life speed."""
    for found in jumps_in(read(networks, track, slow_factor * SEARCH_SPEED)):
        if found.presence >= SEARCH_PRESENCE and found.landing_s - found.takeoff_s > MAX_AIR_TIME_S * slow_factor:
            rivals = [jump for jump in jumps if _overlap(jump, found)]
            if all(_gives_way(jump, found, is_piece=len(rivals) > 1) for jump in rivals):
                jumps = [jump for jump in jumps if not _overlap(jump, found)]
                jumps.append(replace(found, slowed=found.slowed * SEARCH_SPEED))
    jumps = sorted(jumps, key=lambda jump: jump.takeoff_s)
    checked: list[Jump] = []
    for _, grouped in groupby(jumps, key=lambda jump: np.searchsorted(track.cuts_s, jump.takeoff_s)):
        shot = list(grouped)
        most = _most_plausible(shot, jumps, rate_given)
        checked += [
            _at_life_speed(jump, networks, track, slow_factor) if jump.slowed > most else replace(jump, slowed=1.0)
            for jump in shot
        ]
    # Two pieces of one slowed flight are the same jump at life speed.
    return [jump for index, jump in enumerate(checked) if not (index and _overlap(checked[index - 1], jump))]


def _gives_way(jump: Jump, found_faster: Jump, is_piece: bool) -> bool:
    """The first reading knows best how slow a jump is, unless it saw only a part or is at the end of its range."""
    return jump.slowed > MOST_TOLD or (jump.slowed > IMPLAUSIBLE and (is_piece or _overlap(jump, found_faster) < 0.7))


def _most_plausible(shot: list[Jump], every: list[Jump], rate_given: bool) -> float:
    if rate_given:
        # The user's word holds for the quickest jump, but not for a replay that is slower still.
        return min(IMPLAUSIBLE * max(1.0, min(jump.slowed for jump in every)), IMPLAUSIBLE_AT_A_GIVEN_RATE)
    mostly_slowed = 2 * sum(jump.slowed > IMPLAUSIBLE for jump in shot) > len(shot)
    return IMPLAUSIBLE_AMONG_SLOWED if mostly_slowed else IMPLAUSIBLE


def _at_life_speed(jump: Jump, networks: Sequence[TimelineNetwork], track: PoseTrack, slow_factor: float) -> Jump:
    factor = slow_factor * jump.slowed
    around = track.between(jump.takeoff_s - CONTEXT_S * factor, jump.landing_s + CONTEXT_S * factor)
    again = [each for each in jumps_in(read(networks, around, factor)) if _overlap(each, jump) > 0.3]
    return replace(again[0], slowed=jump.slowed) if again else jump


def _overlap(first: Jump, second: Jump) -> float:
    return overlap(first.flight_s, second.flight_s)
