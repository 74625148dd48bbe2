"""From the networks' reading to spins."""

from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from scipy import ndimage

from edgewise_analysis.arrays import Floats, runs
from edgewise_analysis.skating import outputs
from edgewise_analysis.skating.curves import Curves
from edgewise_analysis.skating.features import RATE_HZ
from edgewise_analysis.skating.names import Phase, SpinPosition, direction
from edgewise_analysis.skating.timeline import Reading

MIN_PRESENCE = 0.75
MIN_REVOLUTIONS = 2.5  # the rules ask for three, and a count can be half a turn short
MIN_SPIN_S = 1.5
MAX_PAUSE_STEPS = 36  # as in a change of foot
POSITION_STEPS = 31  # a position is held for about this long, or it is a passing one
REVOLUTIONS_RANGE = 0.5  # of the summed expected errors of speed
CLEAR_FACING = 0.35
UNCLEAR_RANGE = 0.35  # of the revolutions that were bridged


def spins_in(reading: Reading, curves: Curves, cuts_s: Floats) -> list[dict[str, Any]]:
    spinning = reading.values[:, Phase.SPIN]
    edges = [0, *np.searchsorted(reading.times_s, cuts_s).tolist(), len(spinning)]
    spins = []
    for shot_first, shot_past in pairwise(edges):
        for first, past in _with_pauses(runs(spinning[shot_first:shot_past] > 0.5)):
            steps = slice(shot_first + first, shot_first + past)
            if (past - first) / RATE_HZ >= MIN_SPIN_S and reading.seen[steps].mean() > 0.5:
                spins.append(_described(reading, curves, steps))
    return [spin for spin in spins if spin["revolutions"] >= MIN_REVOLUTIONS and spin["confidence"] >= MIN_PRESENCE]


def _with_pauses(stretches: list[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for first, past in stretches:
        # A pause is bridged only where it is short beside the spinning on its two sides.
        if joined and first - joined[-1][1] <= min(MAX_PAUSE_STEPS, past - first, joined[-1][1] - joined[-1][0]):
            first = joined.pop()[0]
        joined.append((first, past))
    return joined


def _described(reading: Reading, curves: Curves, steps: slice) -> dict[str, Any]:
    times_s, values, seen = reading.times_s[steps], reading.values[steps], reading.seen[steps] > 0
    turning = curves.between(times_s[0], times_s[-1] + 1e-6)
    # In a blur the networks lose the facing and read no speed, but the spin goes on.
    facing = np.hypot(values[:, outputs.FACING_COS], values[:, outputs.FACING_SIN])
    clear = seen & ~ndimage.binary_dilation(facing < CLEAR_FACING, iterations=4)
    if clear.mean() > 0.3:
        turning = replace(turning, turns_per_s=np.where(clear, turning.turns_per_s, np.nan))
    turning = turning.at(times_s)
    speeds = ndimage.uniform_filter1d(turning.turns_per_s, POSITION_STEPS // 2, mode="nearest")
    doubt = REVOLUTIONS_RANGE * turning.turns_per_s_error + UNCLEAR_RANGE * np.abs(speeds) * ~clear
    positions = _positions(times_s, values[:, outputs.POSITION] * values[:, Phase.SPIN, None] * seen[:, None])
    held_s = {each: sum(p["end_s"] - p["start_s"] for p in positions if p["position"] == each) for each in SpinPosition}
    return {
        "start_s": positions[0]["start_s"],
        "end_s": positions[-1]["end_s"],
        "position": str(max(held_s, key=held_s.__getitem__)),
        "positions": positions,
        "revolutions": round(float(np.abs(speeds).sum() / RATE_HZ), 1),
        "revolutions_error": round(float(np.hypot(0.6, doubt.sum() / RATE_HZ)), 1),
        "direction": direction(float(speeds.mean())),
        "confidence": round(float(values[seen, Phase.SPIN].mean()), 3),
    }


def _positions(times_s: Floats, probabilities: Floats) -> list[dict[str, Any]]:
    likeliest = ndimage.uniform_filter1d(probabilities, POSITION_STEPS, axis=0).argmax(axis=1)
    stretches = [list(steps) for _, steps in groupby(range(len(times_s)), key=likeliest.__getitem__)]
    held = [each for each in stretches if len(each) >= POSITION_STEPS * 2 // 3] or [max(stretches, key=len)]
    firsts = [next(same)[0] for _, same in groupby(held, key=lambda each: likeliest[each[0]])]
    edges_s = times_s[[0, *firsts[1:], -1]].round(3).tolist()
    return [
        {"start_s": start_s, "end_s": end_s, "position": str(list(SpinPosition)[likeliest[first]])}
        for first, (start_s, end_s) in zip(firsts, pairwise(edges_s), strict=True)
    ]
