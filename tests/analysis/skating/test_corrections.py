import json
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgewise_analysis.skating import corrections, editing
from edgewise_analysis.skating.corrections import Answer, Correction
from edgewise_analysis.skating.editing import CorrectionError
from tests.analysis.tracks import swaying_track
from tests.support.skating import jump, report

TRACK = swaying_track(duration_s=10, lost_s=(8.5, 9.5))


def answer(*jumps, **options):
    return Answer.of(report(jumps, TRACK.times_s.tolist(), **options))


FIRST = answer(jump(2.0), jump(5.0))


def changed(at_s, before=(), to=FIRST, **said):
    return editing.with_changed(to, before, at_s, f"at {at_s}", said)


def added(takeoff_s, landing_s, before=(), to=FIRST, **said):
    return editing.with_added(to, before, "added", {"takeoff_s": takeoff_s, "landing_s": landing_s, **said})


def result(made, to=FIRST):
    return corrections.corrected(to, made, TRACK)


def summary(made, to=FIRST):
    return [(each["code"], each["takeoff_s"]) for each in result(made, to)["jumps"]]


def test_without_corrections_the_result_is_the_models():
    stored, again = report(FIRST.jumps, TRACK.times_s.tolist()), result([])
    assert again.pop("deleted_jumps") == []
    assert again == {key: stored[key] for key in again}


def test_a_renamed_jump_is_the_coachs_has_no_confidence_and_keeps_its_figures():
    renamed, other = result(changed(2.1, type="lutz"))["jumps"]
    assert (renamed["code"], renamed["confidence"], renamed["likeliest"]) == ("2Lz", None, [])
    assert (renamed["correction"]["parts"], renamed["correction"]["model"]["code"]) == (["name"], "2F")
    assert (renamed["air_time_error_s"], other) == (FIRST.jumps[0]["air_time_error_s"], FIRST.jumps[1])


def test_moved_ends_are_measured_again_to_one_frame_and_bend_the_height_curve():
    found = result(changed(2.1, takeoff_s=1.9, landing_s=2.5))
    moved = found["jumps"][0]
    assert [moved[key] for key in ("air_time_s", "air_time_error_s", "air_turns")] == [0.6, 0.033, 1.8]
    assert (moved["confidence"], moved["entry_s"]) == (0.9, 1.6) and moved["exit_s"] > 2.5
    assert max(found["curves"]["height_m"]) == moved["height_m"] == pytest.approx(9.81 * 0.6**2 / 8, abs=0.001)


def test_an_end_left_to_the_model_keeps_its_share_of_the_error():
    vague = answer(jump(2.0, air_time_error_s=0.2))
    assert result(changed(2.1, to=vague, landing_s=2.5), vague)["jumps"][0]["air_time_error_s"] > 0.14


def test_ends_in_slow_motion_are_measured_in_real_time():
    slowed = answer(slow_factor=4)
    [found] = result(added(2, 4, to=slowed), slowed)["jumps"]
    assert (found["air_time_s"], found["air_time_error_s"]) == (0.5, 0.008)


def test_an_added_jump_joins_a_combination_unless_the_first_was_a_fall():
    made = added(2.8, 3.2, type="toe_loop", rotations=2)
    assert [each["code"] for each in result(made)["elements"]] == ["2F+2T", "2F"]
    assert result(made)["jumps"][1]["direction"] == "clockwise"
    assert [each["code"] for each in result(changed(2.1, made, landed=False))["elements"]] == ["2F", "2T", "2F"]


def test_a_jump_added_where_the_athlete_was_lost_has_no_figures():
    found = result(added(8.7, 9.2))["jumps"][-1]
    assert (found["air_time_s"], found["unknown_because"]) == (None, "lost")


@pytest.mark.parametrize(
    ("made", "later", "expected"),
    [
        (changed(5.1, type="loop"), [0.5, 2.0, 5.1], [("2F", 0.5), ("2F", 2.0), ("2Lo", 5.1)]),
        (changed(5.1, type="loop"), [2.0], [("2F", 2.0), ("2Lo", 5.0)]),
        (changed(5.1, takeoff_s=4.9), [5.1], [("2F", 4.9)]),
        (changed(5.1, takeoff_s=4.9), [], [(None, 4.9)]),
        (changed(5.1, takeoff_s=7.0, landing_s=7.4), [5.05], [("2F", 7.0)]),
        (changed(5.1, deleted=True), [1.0, 4.9], [("2F", 1.0)]),
        (added(7.0, 7.6, type="axel"), [6.9, 7.4], [("A", 7.0)]),
    ],
    ids=["shifted", "vanished", "ends", "ends vanished", "moved away", "deleted", "added and found twice"],
)
def test_corrections_find_their_jump_in_a_later_answer(made, later, expected):
    assert summary(made, answer(*map(jump, later))) == expected


def test_two_corrected_jumps_that_the_model_later_takes_for_one_stay_two():
    close = answer(jump(2.0), jump(2.5))
    made = changed(2.6, changed(2.1, to=close, type="lutz"), close, type="loop")
    merged = answer(jump(2.0, 0.8))
    for at_s in 2.1, 2.6:
        made = changed(at_s, made, merged, landed=True)
        assert summary(made, merged) == [("2Lz", 2.0), ("2Lo", 2.5)]


def test_a_deleted_jump_is_restored_with_its_marks_or_undone_to_the_models():
    made = changed(2.1, changed(2.1, type="lutz"), deleted=True)
    [deleted] = result(made)["deleted_jumps"]
    assert (summary(made), deleted["code"]) == ([("2F", 5.0)], "2Lz")
    assert summary(editing.with_restored(FIRST, made, deleted["correction"]["id"]))[0] == ("2Lz", 2.0)
    assert editing.without(FIRST, made, deleted["correction"]["id"]) == []


@pytest.mark.parametrize("undo", [editing.with_restored, editing.without])
def test_a_deleted_jump_cannot_come_back_on_top_of_another(undo):
    made = added(2.1, 2.6, changed(2.1, deleted=True))
    assert summary(made) == [(None, 2.1), ("2F", 5.0)]
    with pytest.raises(CorrectionError, match="overlaps"):
        undo(FIRST, made, "at 2.1")


def test_a_correction_that_says_nothing_any_more_is_dropped():
    assert changed(2.1, changed(2.1, type="lutz", landed=False), type=None, landed=None) == []
    assert changed(7.1, added(7.0, 7.4), deleted=True) == []


MOMENTS_S = st.integers(0, 40).map(lambda step: step / 10)
ANSWERS = st.sets(MOMENTS_S, max_size=12).map(sorted).map(lambda ends: list(pairwise(ends))[::2])
SAID = st.sampled_from([{"type": "loop"}, {"landed": False}, {"deleted": True}, "move", "add", "undo", "restore"])


def edited(to, made, number, said, at_s):
    ends = {"takeoff_s": at_s, "landing_s": at_s + 0.4}
    if said == "add":
        return editing.with_added(to, made, str(number), ends)
    if said in ("undo", "restore"):
        undo = editing.without if said == "undo" else editing.with_restored
        return undo(to, made, made[number % len(made)].id) if made else made
    jumps = corrections.shown(to.jumps, made)
    at_s = sum(jumps[number % len(jumps)].flight_s) / 2 if jumps else 0
    return editing.with_changed(to, made, at_s, str(number), ends if said == "move" else said)


@given(st.lists(st.tuples(ANSWERS, st.lists(st.tuples(SAID, MOMENTS_S), max_size=6)), min_size=2, max_size=5))
def test_through_any_edits_and_reruns_no_flights_overlap_and_no_marks_are_lost(rounds):
    made: list[Correction] = []
    for round_, (flights, edits) in enumerate(rounds):
        to = answer(*(jump(takeoff_s, landing_s - takeoff_s) for takeoff_s, landing_s in flights))
        for number, edit in enumerate([*edits, None]):
            jumps = json.loads(json.dumps(result(made, to), allow_nan=False))["jumps"]
            assert all(first["landing_s"] <= second["takeoff_s"] for first, second in pairwise(jumps))
            assert all(each["entry_s"] <= each["takeoff_s"] < each["landing_s"] <= each["exit_s"] for each in jumps)
            assert sum("correction" in each for each in jumps) == sum(not each.deleted for each in made)
            with suppress(CorrectionError):
                made = edited(to, made, 10 * round_ + number, *edit) if edit else made
