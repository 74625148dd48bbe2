"""A coach's edit of a jump: checked, and turned into the video's next list of corrections."""

from collections.abc import Sequence
from dataclasses import replace

from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.learning.metrics import overlap
from edgewise_analysis.skating.corrections import Answer, Correction, Placed, ends, placed_jumps, shown
from edgewise_analysis.skating.findings import Entry, flight_s
from edgewise_analysis.skating.flight import MAX_AIR_TIME_S, MIN_AIR_TIME_S, Flight


class CorrectionError(AnalysisError):
    """The jump cannot be as the coach says."""


def with_added(answer: Answer, corrections: Sequence[Correction], new_id: str, said: Entry) -> list[Correction]:
    jump = Placed((said["takeoff_s"], said["landing_s"]), None, None)
    return _with_changed(answer, corrections, jump, Correction(new_id), said)


def with_changed(
    answer: Answer, corrections: Sequence[Correction], at_s: float, new_id: str, said: Entry
) -> list[Correction]:
    """For the jump in flight at `at_s`. `said` holds any of its ends, type, rotations, landed, deleted and by."""
    for jump in shown(answer.jumps, corrections):
        if jump.flight_s[0] <= at_s < jump.flight_s[1]:
            return _with_changed(answer, corrections, jump, jump.correction or Correction(new_id), said)
    raise CorrectionError(f"No jump is in the air at {at_s:.2f} s. It may have been moved or deleted meanwhile.")


def with_restored(answer: Answer, corrections: Sequence[Correction], id_: str) -> list[Correction]:
    """A deleted jump comes back as it was, with the coach's marks."""
    jump = _with_id(answer, corrections, id_)
    assert jump.correction
    _check_room(jump.flight_s, answer, corrections, id_)
    return _with_changed(answer, corrections, jump, jump.correction, {"deleted": False})


def without(answer: Answer, corrections: Sequence[Correction], id_: str) -> list[Correction]:
    """The jump is the model's again."""
    if found := _with_id(answer, corrections, id_).found:
        _check_room(flight_s(found), answer, corrections, id_)
    return [each for each in corrections if each.id != id_]


def _with_id(answer: Answer, corrections: Sequence[Correction], id_: str) -> Placed:
    return next(
        each for each in placed_jumps(answer.jumps, corrections) if each.correction and each.correction.id == id_
    )


def _with_changed(
    answer: Answer, corrections: Sequence[Correction], jump: Placed, correction: Correction, said: Entry
) -> list[Correction]:
    changes = {part: said[part] for part in ("landed", "deleted") if part in said} | _name_said(jump, said)
    if "takeoff_s" in said or "landing_s" in said:
        takeoff_s, landing_s = (round(said.get(end, now_s), 5) for end, now_s in ends(jump.flight_s).items())
        _check_flight((takeoff_s, landing_s), answer)
        _check_room((takeoff_s, landing_s), answer, corrections, correction.id, jump.found)
        changes["ends_s"] = takeoff_s, landing_s
    if "by" in said:
        changes["by"] = tuple(sorted({*correction.by, said["by"]}))
    changed = replace(correction, **changes)
    if jump.found and (changed.found_s or changed.deleted or not jump.correction):
        changed = replace(changed, found_s=flight_s(jump.found) if changed.ends_s else jump.flight_s)
    # A deleted jump that was only ever the coach's leaves nothing to hide.
    matters = changed.found_s is not None if changed.deleted else changed.has_marks
    others = [_followed(each) for each in placed_jumps(answer.jumps, corrections) if each.correction]
    return [each for each in others if each.id != changed.id] + [changed] * matters


def _followed(jump: Placed) -> Correction:
    """Keeps up with a jump that the model has shifted, so that the place it has left is free for another."""
    assert jump.correction
    return jump.correction if jump.correction.ends_s else replace(jump.correction, found_s=jump.flight_s)


def _name_said(jump: Placed, said: Entry) -> Entry:
    if not (parts := {part: said[part] for part in jump.name if part in said}):
        return {}
    name = jump.name | parts
    if name["type"] is None and parts.get("rotations") is not None:
        raise CorrectionError("Rotations need the jump's type. Choose that first.")
    return name if name["type"] else dict.fromkeys(name)


def _check_flight(flight: Flight, answer: Answer) -> None:
    takeoff_s, landing_s = flight
    if not (takeoff_s >= 0 and landing_s <= answer.duration_s):
        raise CorrectionError(f"A jump must lie within the video, which ends at {answer.duration_s:.2f} s.")
    if landing_s <= takeoff_s:
        raise CorrectionError("The landing must come after the take-off.")
    air_time_s = round((landing_s - takeoff_s) / answer.slow_factor, 3)
    if air_time_s < MIN_AIR_TIME_S:
        raise CorrectionError(f"A flight lasts at least {MIN_AIR_TIME_S} s.")
    if air_time_s > MAX_AIR_TIME_S * max((jump["looks_slowed_by"] or 1 for jump in answer.jumps), default=1):
        raise CorrectionError(
            f"Nobody stays in the air for {air_time_s:.2f} s. If this is slow motion, set the capture rate first."
        )


def _check_room(
    flight: Flight, answer: Answer, corrections: Sequence[Correction], id_: str, found: Entry | None = None
) -> None:
    for other in shown(answer.jumps, corrections):
        is_itself = other.correction.id == id_ if other.correction else other.found is found
        if not is_itself and overlap(flight, other.flight_s):
            raise CorrectionError(
                f"That overlaps the jump at {other.flight_s[0]:.2f} s. Move or delete that one first."
            )
