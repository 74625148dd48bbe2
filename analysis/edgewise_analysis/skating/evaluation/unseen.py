"""Each network on the skater whom it never saw, through generated views."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from edgewise_analysis.body.motion import heading_rad
from edgewise_analysis.learning.metrics import Figure, Labelled, count, frame_accuracy, labelled_score, match
from edgewise_analysis.skating.analyser import SkatingAnalyser
from edgewise_analysis.skating.curves import Curves
from edgewise_analysis.skating.evaluation.projections import Shot, Video, videos
from edgewise_analysis.skating.findings import Entry, flight_s
from edgewise_analysis.skating.flight import figures_in_air
from edgewise_analysis.skating.learning.repertoire import repertoires
from edgewise_analysis.skating.learning.routine import FPS, MarkedJump
from edgewise_analysis.skating.learning.targets import openness
from edgewise_analysis.skating.names import direction
from edgewise_analysis.skating.network import TimelineNetwork

OVERLAPS = (10, 25, 50, 75, 90)
OTHER_RATES = (10, 15, 60, 240)
LEVELS: dict[str, Callable[[Entry], tuple[Any, ...]]] = {
    "set": lambda jump: (jump["type"],),
    "element": lambda jump: (jump["type"], jump["rotations"]),
}
# Each measurement's error, the factor to the unit that it is printed in, and that unit.
_MEASUREMENTS = {
    "air_time_s": ("air_time_error_s", 1000, "ms"),
    "height_m": ("height_error_m", 100, "cm"),
    "air_turns": ("air_turns_error", 360, "degrees"),
    "peak_turns_per_s": ("peak_turns_per_s_error", 1, "turns/s"),
    "time_to_tight_s": ("time_to_tight_error_s", 1000, "ms"),
}


@dataclass(frozen=True)
class Outcome:
    """The found and the true jumps and spins of one skater's videos."""

    jumps: list[tuple[list[Entry], list[Entry]]]
    spins: list[tuple[list[Entry], list[Entry]]]
    fps: float

    def level(self, name: str) -> list[float]:
        """Frame accuracy, then F1 at each overlap."""

        def labelled(jumps: list[Entry]) -> list[Labelled]:
            return [(flight_s(jump), LEVELS[name](jump)) for jump in jumps]

        clips = [(labelled(found), labelled(true)) for found, true in self.jumps]
        return [frame_accuracy(clips, self.fps), *(labelled_score(clips, each / 100).f1 for each in OVERLAPS)]

    def type_accuracy(self) -> float:
        """A jump that was missed is wrong."""
        right = sum(found["type"] == true["type"] for found, true in self.pairs())
        return right / sum(len(true) for _, true in self.jumps)

    def pairs(self) -> list[tuple[Entry, Entry]]:
        return _paired(self.jumps, flight_s)


def outcome(network: TimelineNetwork, data: Path, fps: float = 30.0) -> Outcome:
    analyser, jumps, spins = SkatingAnalyser([network]), [], []
    for video in _videos(data, network.design.unseen_skater, fps):
        found = analyser.measure(video.track, 1.0)
        jumps.append((found["jumps"], [_true_jump(shot, jump) for shot in video.shots for jump in shot.routine.jumps]))
        spins.append((found["spins"], [_true_spin(shot) for shot in video.shots if shot.routine.spins]))
    return Outcome(jumps, spins, fps)


def unseen_figures(networks: Sequence[TimelineNetwork], data: Path) -> Iterator[Figure]:
    outcomes = {network.design.unseen_skater: outcome(network, data) for network in networks}

    def by_skater(figure: Callable[[Outcome], float], form: str) -> str:
        values = {skater: figure(each) for skater, each in outcomes.items()}
        each = ", ".join(f"{skater} {value:{form}}" for skater, value in values.items())
        return f"{np.mean(list(values.values())):{form}} ({each})"

    yield "Type right", by_skater(Outcome.type_accuracy, ".1%")
    yield "Element level, F1@50", by_skater(lambda each: each.level("element")[1 + OVERLAPS.index(50)], ".3f")
    for level in LEVELS:
        means = np.mean([each.level(level) for each in outcomes.values()], axis=0)
        yield f"{level.title()} level: frames; F1@10, 25, 50, 75, 90", " ".join(f"{each:.3f}" for each in means)
    yield "Air time, mean error in ms", by_skater(lambda each: 1000 * _errors(each.pairs(), "air_time_s").mean(), ".1f")
    pairs = [pair for each in outcomes.values() for pair in each.pairs()]
    yield from _measurement_figures(pairs)
    yield from _confidence_figures(
        pairs, [jump for each in outcomes.values() for found, _ in each.jumps for jump in found]
    )
    yield from _spin_figures([video for each in outcomes.values() for video in each.spins])
    yield from _frame_rate_figures(networks[0], data)


def _frame_rate_figures(network: TimelineNetwork, data: Path) -> Iterator[Figure]:
    for fps in OTHER_RATES:
        found = outcome(network, data, fps)
        told = [_accuracy(found.pairs(), name) for name in ("air_time_s", "air_turns")]
        yield (
            f"Skater {network.design.unseen_skater} at {fps} fps",
            "; ".join([f"type {found.type_accuracy():.1%}", *told]),
        )


def _accuracy(pairs: list[tuple[Entry, Entry]], name: str) -> str:
    error, factor, unit = _MEASUREMENTS[name]
    errors = _errors(pairs, name)
    ranges = np.array([found[error] for found, true in pairs if None not in (found[name], true[name])])
    within = f"{(errors <= ranges).mean():.0%} of {len(errors)} within the stated ±{factor * np.median(ranges):.3g}"
    return f"mean error {factor * errors.mean():.3g} {unit}, {within}"


def _measurement_figures(pairs: list[tuple[Entry, Entry]]) -> Iterator[Figure]:
    yield from ((name, _accuracy(pairs, name)) for name in _MEASUREMENTS)
    yield "Direction right", count([found["direction"] == true["direction"] for found, true in pairs])
    yield "Wrongly called slow motion", count([found["looks_slowed_by"] is not None for found, _ in pairs])


def _confidence_figures(pairs: list[tuple[Entry, Entry]], found_jumps: list[Entry]) -> Iterator[Figure]:
    """A false jump counts as a wrong name."""
    right = {id(found) for found, true in pairs if LEVELS["element"](found) == LEVELS["element"](true)}
    yield "Confidence from 0.9", count([jump["confidence"] >= 0.9 for jump in found_jumps])
    for low, high in ((0.9, 1.01), (0.7, 0.9), (0.5, 0.7), (0, 0.5)):
        named = [id(jump) in right for jump in found_jumps if low <= jump["confidence"] < high]
        yield f"Name right at a confidence of {low} to {min(high, 1)}", count(named)
    for landed, name in ((True, "Landed"), (False, "Fallen")):
        calls = [found["landed"] for found, true in pairs if true["landed"] == landed]
        yield (
            f"{name}: called landed, fallen, unknown",
            ", ".join(str(calls.count(call)) for call in (True, False, None)),
        )


def _spin_figures(spins: list[tuple[list[Entry], list[Entry]]]) -> Iterator[Figure]:
    pairs = _paired(spins, lambda spin: (spin["start_s"], spin["end_s"]))
    found, true = (sum(len(video[side]) for video in spins) for side in (0, 1))
    yield "Generated spins: found", f"{len(pairs)} of {true}, and {found - len(pairs)} false"
    yield "Generated spins: position right", count([ours["position"] == truth["position"] for ours, truth in pairs])
    errors = _errors(pairs, "revolutions")
    within = np.less_equal(errors, [ours["revolutions_error"] for ours, _ in pairs])
    yield "Generated spins: revolutions", f"mean error {errors.mean():.2f}; {within.mean():.0%} within the stated"


def _errors(pairs: list[tuple[Entry, Entry]], name: str) -> Any:
    return np.abs([found[name] - true[name] for found, true in pairs if None not in (found[name], true[name])])


def _paired(
    clips: list[tuple[list[Entry], list[Entry]]], span: Callable[[Entry], tuple[float, float]]
) -> list[tuple[Entry, Entry]]:
    return [
        (found[ours], true[theirs])
        for found, true in clips
        for ours, theirs in match(list(map(span, found)), list(map(span, true)), 0.5).items()
    ]


@lru_cache(maxsize=1)
def _videos(data: Path, skater: str, fps: float) -> list[Video]:
    return list(videos(repertoires(data)[skater], fps))


def _true_jump(shot: Shot, jump: MarkedJump) -> Entry:
    motion = shot.routine.motion
    speeds, exact = np.gradient(heading_rad(motion.points_m)) * FPS / (2 * np.pi), np.zeros(len(motion.points_m))
    curves = Curves(motion.times_s, speeds, exact, openness(motion.points_m), exact)
    return figures_in_air(jump.flight_s, 0.0, curves, 1.0) | {
        "takeoff_s": shot.start_s + jump.takeoff_s,
        "landing_s": shot.start_s + jump.landing_s,
        "type": jump.type,
        "rotations": jump.rotations,
        "direction": direction(-1 if shot.clockwise else 1),
        "landed": not jump.fell,
    }


def _true_spin(shot: Shot) -> Entry:
    motion, parts = shot.routine.motion, shot.routine.spins
    first, last = np.interp([parts[0].start_s, parts[-1].end_s], motion.times_s, heading_rad(motion.points_m))
    return {
        "start_s": shot.start_s + parts[0].start_s,
        "end_s": shot.start_s + parts[-1].end_s,
        "revolutions": (last - first) / (2 * np.pi),
        "position": max(
            parts, key=lambda one: sum(p.end_s - p.start_s for p in parts if p.position == one.position)
        ).position,
    }
