"""FS-Jump3D's trials, with the phases, rotations and falls that it does not label derived from its markers."""

from pathlib import Path

import numpy as np
from scipy import ndimage

from edgewise_analysis.arrays import Floats, Mask, runs
from edgewise_analysis.body.motion import Motion, feet_heights_m, heading_rad, turned
from edgewise_analysis.body.skeleton import HIPS, LEGS, middle
from edgewise_analysis.learning.metrics import Span
from edgewise_analysis.learning.mocap import fs_jump3d_motions
from edgewise_analysis.skating.learning.routine import FPS, MarkedJump, Routine, apart
from edgewise_analysis.skating.names import JumpType

SKATERS = "ABCD"
OFF_ICE_M = 0.035
MIN_FLIGHT_S = 0.2
MAX_FLIGHT_S = 0.8
MIN_FALL_M_S2 = 5.0  # the hips are not quite the centre of mass, so less than gravity is asked of them
ENTRY_STEPS = 3
ENTRY_RANGE_S = (0.7, 2.0)
LANDING_RANGE_S = (0.4, 1.5)
TURNING_ON_ICE_S = 1 / 3  # before and after the flight, in which the rest of a jump's turns are made
TURNS_OF_EDGES = 0.15  # what the curves of entry and landing add in that time
FALLEN_HIPS_M = 0.35
PICK_LIFT_M = 0.025

_TYPES = {jump_type.replace("_", "").title(): jump_type for jump_type in JumpType}


def load_trials(data: Path) -> list[Routine]:
    """The trials whose markers show the flights that their label promises."""
    solos, combinations = [], []
    for label, motion in fs_jump3d_motions(data):
        flights_s = _flights_s(motion)
        if label in _TYPES and len(flights_s) == 1:
            solos.append(_marked(motion, flights_s, [_solo_type(_TYPES[label], motion, flights_s[0][0])]))
        elif label not in _TYPES and len(flights_s) > 1:
            combinations.append((motion, flights_s))
    return solos + [
        _marked(motion, flights_s, [_likest_type(motion, takeoff_s, solos) for takeoff_s, _ in flights_s])
        for motion, flights_s in combinations
    ]


def _marked(motion: Motion, flights_s: list[Span], types: list[JumpType]) -> Routine:
    steps_s = _steps(feet_heights_m(motion.points_m), _travels_backwards(motion.points_m)) / motion.fps
    turns, hips_m = heading_rad(motion.points_m) / (2 * np.pi), middle(motion.points_m, HIPS)[:, 2]
    jumps = []
    for (takeoff_s, landing_s), type_ in zip(flights_s, types, strict=True):
        before = steps_s[steps_s < takeoff_s]
        entry_s = np.clip(takeoff_s - (before[-ENTRY_STEPS] if len(before) >= ENTRY_STEPS else 0), *ENTRY_RANGE_S)
        # The landing edge is held until the next step or turn.
        after = steps_s[steps_s > landing_s + LANDING_RANGE_S[0]]
        held_s = np.clip((after[0] if len(after) else np.inf) - landing_s, *LANDING_RANGE_S)
        first, last = np.interp([takeoff_s - TURNING_ON_ICE_S, landing_s + TURNING_ON_ICE_S], motion.times_s, turns)
        rotations = round(last - first - TURNS_OF_EDGES - 0.5 * (type_ == JumpType.AXEL))
        fell = landing_s == flights_s[-1][1] and hips_m[round(landing_s * FPS) :].min() < FALLEN_HIPS_M
        times_s = takeoff_s - float(entry_s), takeoff_s, landing_s, landing_s + float(held_s)
        jumps.append(MarkedJump(*times_s, type_, rotations, bool(fell)))
    return Routine(motion, apart(jumps))


def _solo_type(labelled: JumpType, motion: Motion, takeoff_s: float) -> JumpType:
    """Skater A's Salchows and toe loops bear each other's file names. Only a toe loop lifts the left foot to pick."""
    if labelled not in (JumpType.SALCHOW, JumpType.TOE_LOOP):
        return labelled
    lifted_m = feet_heights_m(motion.at(takeoff_s - np.linspace(0.15, 0.5, 22)))[:, 0].max()
    return JumpType.TOE_LOOP if lifted_m > PICK_LIFT_M else JumpType.SALCHOW


def _likest_type(motion: Motion, takeoff_s: float, solos: list[Routine]) -> JumpType:
    """A jump in a combination is named after the skater's solo jump with the likest take-off."""
    takeoff = _takeoff(motion, takeoff_s)
    likest = min(
        (solo for solo in solos if solo.motion.person == motion.person),
        key=lambda solo: np.abs(_takeoff(solo.motion, solo.jumps[0].takeoff_s) - takeoff).mean(),
    )
    return likest.jumps[0].type


def _takeoff(motion: Motion, takeoff_s: float) -> Floats:
    """The legs in the last moments on the ice, as the skater would see them."""
    points_m = motion.at(takeoff_s - np.linspace(0.3, 0, 10))
    return turned(points_m - middle(points_m, HIPS)[:, None], -heading_rad(points_m))[:, LEGS]


def _flights_s(motion: Motion) -> list[Span]:
    above_m = feet_heights_m(motion.points_m).min(axis=1) - OFF_ICE_M
    hips_m = middle(motion.points_m, HIPS)[:, 2]
    flights = []
    # A pointed toe dips under the mark for a moment in some flights.
    for first, past in runs(ndimage.binary_closing(above_m > 0, np.ones(5))):
        if first < 5 or past > len(above_m) - 5 or not MIN_FLIGHT_S <= (past - first) / motion.fps <= MAX_FLIGHT_S:
            continue
        if -2 * np.polyfit(motion.times_s[first:past], hips_m[first:past], 2)[0] > MIN_FALL_M_S2:
            takeoff = first - above_m[first] / (above_m[first] - above_m[first - 1])
            landing = past - above_m[past] / (above_m[past] - above_m[past - 1])
            flights.append((float(takeoff / motion.fps), float(landing / motion.fps)))
    return flights


def _travels_backwards(points_m: Floats) -> Mask:
    travel = ndimage.gaussian_filter1d(middle(points_m, HIPS)[:, :2], 6, axis=0, order=1, mode="nearest")
    heading = heading_rad(points_m)
    return np.asarray(travel[:, 0] * np.cos(heading) + travel[:, 1] * np.sin(heading) < 0)


def _steps(feet_m: Floats, backwards: Mask) -> Floats:
    """The frames at which a foot is set down or the skater turns round."""
    lifted = ndimage.median_filter(feet_m - feet_m.min(axis=1, keepdims=True) > 0.08, (9, 1), mode="nearest")
    set_down = (lifted[:-1] & ~lifted[1:]).any(axis=1)
    turn = np.diff(ndimage.median_filter(backwards, 15, mode="nearest"))
    return np.flatnonzero(set_down | turn).astype(float)
