"""A coach's corrections, laid over the model's jumps. Each finds its jump by time, in any later answer too."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from edgewise_analysis.learning.metrics import overlap
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating.curves import Curves
from edgewise_analysis.skating.findings import Entry, findings, flight_s
from edgewise_analysis.skating.flight import Flight, flight_figures
from edgewise_analysis.skating.names import direction, isu_code

# All in real seconds.
ENTRY_S, EXIT_S = 1.0, 0.7  # shown around a flight whose entry and exit the model does not give
FORMER_ENDS_ERROR_S = 0.1  # of a flight that only an earlier answer of the model timed

_NO_DOUBT: Entry = {"confidence": None, "unsure": False, "likeliest": []}
_UNKNOWN: Entry = dict.fromkeys(["type", "rotations", "direction", "landed", "looks_slowed_by"]) | _NO_DOUBT


@dataclass(frozen=True)
class Correction:
    """All that a coach said of one jump. None leaves that part to the model."""

    id: str
    found_s: Flight | None = None  # where the model had the jump; None for one that the coach added
    ends_s: Flight | None = None
    type: str | None = None
    rotations: int | None = None  # counts only beside a type
    landed: bool | None = None
    deleted: bool = False
    by: tuple[str, ...] = ()  # the roles of those who said it, since an athlete may correct their own upload

    @property
    def flight_s(self) -> Flight:
        """Where the jump is without the model's help."""
        flight = self.ends_s or self.found_s
        assert flight
        return flight

    @property
    def has_marks(self) -> bool:
        return any(part is not None for part in (self.ends_s, self.type, self.landed))


@dataclass(frozen=True)
class Answer:
    """The model's side of a result."""

    jumps: list[Entry]
    spins: list[Entry]
    curves: Curves
    duration_s: float
    slow_factor: float

    @classmethod
    def of(cls, result: dict[str, Any]) -> "Answer":
        video, curves = result["video"], Curves.from_json(result["curves"])
        return cls(result["jumps"], result["spins"], curves, video["duration_s"], video["slow_factor"])


@dataclass(frozen=True)
class Placed:
    """A jump as the model has it, as the coach has it, or both."""

    flight_s: Flight
    found: Entry | None
    correction: Correction | None

    @property
    def deleted(self) -> bool:
        return self.correction is not None and self.correction.deleted

    @property
    def name(self) -> Entry:
        if self.correction and self.correction.type:
            return {"type": self.correction.type, "rotations": self.correction.rotations}
        return {part: (self.found or _UNKNOWN)[part] for part in ("type", "rotations")}


def shown(jumps: list[Entry], corrections: Sequence[Correction]) -> list[Placed]:
    """The jumps that count, in order of time. No two flights overlap."""
    return [each for each in placed_jumps(jumps, corrections) if not each.deleted]


def corrected(answer: Answer, corrections: Sequence[Correction], track: PoseTrack) -> dict[str, Any]:
    """What `findings` gives, with the corrections in it, and the deleted jumps that can be restored."""
    placed = placed_jumps(answer.jumps, corrections)
    jumps = [_jump(each, answer, track) for each in placed if not each.deleted]
    deleted = [
        {**ends(each.flight_s), "code": isu_code(*each.name.values()), "correction": _credit(each)}
        for each in placed
        if each.correction and each.deleted and (each.found or each.correction.has_marks)
    ]
    return findings(jumps, answer.spins, answer.curves, track, answer.slow_factor) | {"deleted_jumps": deleted}


def placed_jumps(jumps: list[Entry], corrections: Sequence[Correction]) -> list[Placed]:
    flights_s = np.array([flight_s(jump) for jump in jumps]).reshape(-1, 2)
    matches = _matches(flights_s, corrections)
    kept_s = np.array([each.flight_s if not each.deleted else (0, 0) for each in corrections]).reshape(-1, 2)
    placed = []
    for number, correction in enumerate(corrections):
        found = jumps[matches[number]] if number in matches else None
        flight = flight_s(found) if found and not correction.ends_s else correction.flight_s
        if not correction.deleted and (_overlaps_s(flight, np.delete(kept_s, number, axis=0)) > 0).any():
            flight = correction.flight_s
        placed.append(Placed(flight, found, correction))
    taken_s = np.array([each.flight_s for each in placed if not each.deleted]).reshape(-1, 2)
    placed += [
        Placed(flight_s(jumps[index]), jumps[index], None)
        for index in set(range(len(jumps))) - set(matches.values())
        if not (_overlaps_s(flight_s(jumps[index]), taken_s) > 0).any()
    ]
    return sorted(placed, key=lambda each: each.flight_s)


def _matches(flights_s: np.ndarray, corrections: Sequence[Correction]) -> dict[int, int]:
    """Each correction's jump, one to one: first by where the model had it, then by where the coach put it."""
    candidates = []
    for number, correction in enumerate(corrections):
        for rank, flight in enumerate([correction.found_s, correction.ends_s]):
            if flight:
                overlaps_s = _overlaps_s(flight, flights_s)
                candidates += [(rank, -overlaps_s[i], number, int(i)) for i in np.flatnonzero(overlaps_s > 0)]
    matches: dict[int, int] = {}
    for *_, number, index in sorted(candidates):
        if number not in matches and index not in matches.values():
            matches[number] = index
    return matches


def _overlaps_s(flight: Flight, flights_s: np.ndarray) -> np.ndarray:
    """With each of (flights, 2); negative where they lie apart."""
    return np.minimum(flight[1], flights_s[..., 1]) - np.maximum(flight[0], flights_s[..., 0])


def _jump(jump: Placed, answer: Answer, track: PoseTrack) -> Entry:
    entry = dict(jump.found or _UNKNOWN)
    if not (correction := jump.correction):
        return entry
    if not jump.found or jump.flight_s != flight_s(jump.found):
        entry |= _measured(jump, answer, track)
    if correction.type:
        entry |= jump.name | _NO_DOUBT
    if correction.landed is not None:
        entry["landed"] = correction.landed
    return entry | {"correction": _credit(jump)}


def _measured(jump: Placed, answer: Answer, track: PoseTrack) -> Entry:
    takeoff_s, landing_s = jump.flight_s
    entry_s = max(0.0, round(takeoff_s - ENTRY_S * answer.slow_factor, 3))
    exit_s = min(answer.duration_s, round(landing_s + EXIT_S * answer.slow_factor, 3))
    if jump.found and overlap(jump.flight_s, flight_s(jump.found)):
        entry_s = jump.found["entry_s"] if jump.found["entry_s"] < takeoff_s else entry_s
        exit_s = jump.found["exit_s"] if jump.found["exit_s"] > landing_s else exit_s
    error_s = _timing_error_s(jump, track.between(entry_s, exit_s).frame_s / answer.slow_factor)
    turning = float(np.nansum(answer.curves.between(takeoff_s, landing_s).turns_per_s))
    return {
        "entry_s": entry_s,
        **ends(jump.flight_s),
        "exit_s": exit_s,
        **({"direction": direction(turning)} if turning else {}),
        **flight_figures(jump.flight_s, error_s, answer.curves, track, answer.slow_factor),
    }


def _timing_error_s(jump: Placed, frame_s: float) -> float:
    if not (jump.correction and jump.correction.ends_s):
        return max(frame_s, FORMER_ENDS_ERROR_S)
    if jump.found and set(jump.flight_s) & set(flight_s(jump.found)):  # One end is still the model's.
        return math.hypot(frame_s, jump.found["air_time_error_s"] or FORMER_ENDS_ERROR_S) / math.sqrt(2)
    return frame_s


def _credit(jump: Placed) -> Entry:
    """Which parts are the coach's, and what the model says in their place."""
    correction = jump.correction
    assert correction
    parts = {"name": correction.type, "ends": correction.ends_s, "landed": correction.landed}
    model = jump.found and {key: jump.found[key] for key in ("code", "takeoff_s", "landing_s", "landed")}
    return {
        "id": correction.id,
        "by": list(correction.by),
        "added": correction.found_s is None,
        "parts": [part for part, value in parts.items() if value is not None],
        "model": model,
    }


def ends(flight: Flight) -> dict[str, float]:
    return {"takeoff_s": flight[0], "landing_s": flight[1]}
