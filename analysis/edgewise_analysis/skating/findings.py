"""Figure skating's part of a result, put together from its jumps and spins."""

from itertools import pairwise
from typing import Any

import numpy as np

from edgewise_analysis.arrays import rounded
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating.curves import Curves
from edgewise_analysis.skating.names import JumpType, isu_code

Entry = dict[str, Any]

# The most time on the ice, in real seconds, between the jumps of a combination and before the Axel of a sequence.
COMBINATION_GAP_S = 1.15
SEQUENCE_GAP_S = 1.9
MOST_LINKED = 3
_PHASES = {"entry": ("entry_s", "takeoff_s"), "jump": ("takeoff_s", "landing_s"), "landing": ("landing_s", "exit_s")}


def findings(
    jumps: list[Entry], spins: list[Entry], curves: Curves, track: PoseTrack, slow_factor: float
) -> dict[str, Any]:
    """The jumps and the spins are each in order of time."""
    jumps = [jump | {"code": isu_code(jump["type"], jump["rotations"])} for jump in jumps]
    for first, second in pairwise(jumps):
        first["exit_s"] = min(first["exit_s"], second["takeoff_s"])
        second["entry_s"] = max(second["entry_s"], first["exit_s"])
    elements = [_jump_element(jumps, linked) for linked in _linked(jumps, track, slow_factor)] + [
        {"kind": "spin", "start_s": spin["start_s"], "end_s": spin["end_s"], "spin": index}
        for index, spin in enumerate(spins)
    ]
    segments = [
        {"start_s": jump[start], "end_s": jump[end], "label": label}
        for jump in jumps
        for label, (start, end) in _PHASES.items()
        if jump[end] > jump[start]
    ] + [{"start_s": spin["start_s"], "end_s": spin["end_s"], "label": "spin"} for spin in spins]
    return {
        "jumps": jumps,
        "spins": spins,
        "elements": sorted(elements, key=lambda element: element["start_s"]),
        "segments": sorted(segments, key=lambda segment: segment["start_s"]),
        "curves": curves.as_json() | {"height_m": _heights_m(jumps, curves)},
    }


def flight_s(jump: Entry) -> tuple[float, float]:
    return jump["takeoff_s"], jump["landing_s"]


def _linked(jumps: list[Entry], track: PoseTrack, slow_factor: float) -> list[list[int]]:
    elements: list[list[int]] = []
    for index, jump in enumerate(jumps):
        if index and len(elements[-1]) < MOST_LINKED and _follows(jumps[index - 1], jump, track, slow_factor):
            elements[-1].append(index)
        else:
            elements.append([index])
    return elements


def _follows(first: Entry, second: Entry, track: PoseTrack, slow_factor: float) -> bool:
    is_cut = track.is_cut_between(first["landing_s"], second["takeoff_s"])
    gap_s = (second["takeoff_s"] - first["landing_s"]) / (slow_factor * (first["looks_slowed_by"] or 1))
    most_s = SEQUENCE_GAP_S if second["type"] == JumpType.AXEL else COMBINATION_GAP_S
    return first["landed"] is not False and not is_cut and gap_s <= most_s


def _jump_element(jumps: list[Entry], linked: list[int]) -> Entry:
    members = [jumps[index] for index in linked]
    codes = [jump["code"] or "?" for jump in members]
    # A Salchow or a flip leaves from the foot that only an Euler lands on.
    if codes[1:2] == ["1Lo"] and len(codes) == 3 and members[2]["type"] in (JumpType.SALCHOW, JumpType.FLIP):
        codes[1] = "1Eu"
    is_sequence = any(jump["type"] == JumpType.AXEL for jump in members[1:])
    return {
        "kind": "jump",
        "start_s": members[0]["entry_s"],
        "end_s": members[-1]["exit_s"],
        "code": None if codes == ["?"] else "+".join(codes + ["SEQ"] * is_sequence),
        "jumps": linked,
    }


def _heights_m(jumps: list[Entry], curves: Curves) -> list[float | None]:
    """The arc that each air time implies, and 0 on the ice."""
    heights_m = np.where(np.isnan(curves.turns_per_s), np.nan, 0.0)
    for jump in jumps:
        rows = slice(*np.searchsorted(curves.times_s, flight_s(jump)))
        share = (curves.times_s[rows] - jump["takeoff_s"]) / (jump["landing_s"] - jump["takeoff_s"])
        heights_m[rows] = 4 * (jump["height_m"] or np.nan) * share * (1 - share)
    return rounded(heights_m, 3)
