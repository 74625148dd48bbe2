"""More jumps than were captured: other heights and rotations, other approaches, combinations and falls."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from edgewise_analysis.arrays import Floats, interpolate
from edgewise_analysis.body.motion import Motion, feet_heights_m, heading_rad, height_m, turned
from edgewise_analysis.body.skeleton import HIPS, LEGS, body_length, middle
from edgewise_analysis.body.virtual_camera import drift
from edgewise_analysis.learning.bodies import grounded
from edgewise_analysis.learning.puppet import posed
from edgewise_analysis.learning.splicing import ease
from edgewise_analysis.skating.learning import stances
from edgewise_analysis.skating.learning.fs_jump3d import OFF_ICE_M
from edgewise_analysis.skating.learning.routine import FPS, MarkedJump, Routine
from edgewise_analysis.skating.names import JumpType

ROTATION_SHARES = {1: 0.27, 2: 0.37, 3: 0.28, 4: 0.08}
AIR_TIME_RANGES_S = {1: (0.2, 0.62), 2: (0.24, 0.6), 3: (0.44, 0.76), 4: (0.6, 0.82)}
AXEL_EXTRA_S = 0.04
BODY_LENGTH_RANGE_M = (0.98, 1.48)  # torso plus leg, from a child of eight to a tall adult
PUSH_S = 0.13
POPPED_SHARE = 0.6  # of the singles
WALTZ_SHARE = 0.15  # of the single Axels, which are a whole turn short
WIND_UP_S = 0.1  # the turning speed is built up and given back over this long on the ice


def rejumped(trial: Routine, rng: np.random.Generator) -> Routine:
    """By a smaller or a taller skater, higher or lower, with other rotations and another rhythm."""
    drawn = rng.choice(list(ROTATION_SHARES), len(trial.jumps), p=list(ROTATION_SHARES.values())).tolist()
    rotations = [min(count, 4 - (jump.type == JumpType.AXEL)) for jump, count in zip(trial.jumps, drawn, strict=True)]
    air_times_s = [
        rng.uniform(*AIR_TIME_RANGES_S[count]) + AXEL_EXTRA_S * (jump.type == JumpType.AXEL)
        for jump, count in zip(trial.jumps, rotations, strict=True)
    ]
    routine = _retimed(trial, air_times_s, rng)
    size = rng.uniform(*BODY_LENGTH_RANGE_M) / float(body_length(trial.motion.points_m[0]))
    points, times_s = routine.motion.points_m * size, routine.motion.times_s
    jumps, popped = [], []
    for old, new, count in zip(trial.jumps, routine.jumps, rotations, strict=True):
        _raise(points, times_s, new, rise_m=height_m(new.air_time_s) - size * height_m(old.air_time_s))
        jumps.append(_as_the_feet_have_it(replace(new, rotations=count), points))
        popped.append(count == 1 and rng.random() < POPPED_SHARE)
        is_waltz = count == 1 and new.type == JumpType.AXEL and rng.random() < WALTZ_SHARE
        turns = count - old.rotations - is_waltz + rng.normal(-0.03, 0.08)
        points = _turned_further(points, times_s, new, turns, early=popped[-1], rng=rng)
        if popped[-1] and rng.random() < 0.5:
            share = (times_s - new.takeoff_s) / new.air_time_s
            _open_out(points, ease(2.5 * share - 0.3) * ease(5 * (1 - share)) * rng.uniform(0.5, 1), rng)
    return Routine(_loosened(routine.motion.with_points(points), jumps, popped, rng), tuple(jumps))


def _turned_further(
    points_m: Floats, times_s: Floats, jump: MarkedJump, turns: float, early: bool, rng: np.random.Generator
) -> Floats:
    """By more turns, or fewer. With `early`, those that are taken away are the last ones."""
    turning = np.maximum(np.gradient(heading_rad(points_m)), 0)
    inside_s = np.minimum(times_s - jump.takeoff_s, jump.landing_s - times_s)
    weights = ease((inside_s + WIND_UP_S) / rng.uniform(0.12, 0.3)) * (turning + 0.05 * (turns > 0.5))
    if early:
        weights *= 0.3 + ease(2.5 * (times_s - jump.takeoff_s) / jump.air_time_s)
    return turned(points_m, 2 * np.pi * turns * np.cumsum(weights) / weights.sum())


def _loosened(motion: Motion, jumps: list[MarkedJump], popped: list[bool], rng: np.random.Generator) -> Motion:
    """Turning, upper body and free leg each run early or late, so that only the feet and the arc time a flight."""
    times_s, points = motion.times_s, motion.points_m
    turning_s, upper_s, leg_s = (drift(rng, (len(times_s), 3), FPS * 0.6) * (0.035, 0.06, 0.06)).T
    landings = [ease(1.4 - np.abs(times_s - jump.landing_s) / (0.6 * jump.air_time_s)) for jump in jumps]
    # A popped jump is checked long before it lands.
    ahead_s = sum(near * early * rng.uniform(0, 0.25) for near, early in zip(landings, popped, strict=True))
    heading, hips_m = heading_rad(points), middle(points, HIPS)[:, None]
    postures = turned(points - hips_m, -heading)
    for joints, lead_s in ((slice(HIPS[0]), upper_s), (LEGS[::2], sum(landings) * leg_s)):
        postures[:, joints] = interpolate(times_s + lead_s + ahead_s, times_s, postures[:, joints])
    # Some turn more on the ice than others, and curve their entries more.
    heading = np.interp(times_s + turning_s, times_s, heading)
    heading += drift(rng, times_s.shape, FPS * 0.5) * rng.uniform(0, 0.3)
    return motion.with_points(turned(postures, heading) + hips_m)


def _retimed(trial: Routine, air_times_s: list[float], rng: np.random.Generator) -> Routine:
    flights_s = np.array([jump.flight_s for jump in trial.jumps])
    pushes_s = flights_s + np.array([-PUSH_S, PUSH_S])
    on_ice_s = np.concatenate([flights_s[0, 0] - [0.3, 0.6, 1.1, 1.7], flights_s[-1, 1] + [0.4, 0.8]])
    end_s = trial.motion.duration_s
    old_s = np.unique(np.concatenate([[0, end_s], flights_s.ravel(), pushes_s.ravel(), on_ice_s]).clip(0, end_s))
    spans_s = np.diff(old_s) * np.exp(rng.normal(0, 0.17, len(old_s) - 1))
    flying = np.searchsorted(old_s, flights_s[:, 0])
    # A higher flight starts from a quicker push, and ends in a quicker bend.
    for neighbour in (flying - 1, flying + 1):
        spans_s[neighbour] = np.diff(old_s)[neighbour] * (np.diff(old_s)[flying] / air_times_s) ** rng.uniform(0.3, 1)
    spans_s[flying] = air_times_s
    new_s = np.append(0, np.cumsum(spans_s))
    source_s = ndimage.gaussian_filter1d(np.interp(np.arange(0, new_s[-1], 1 / FPS), new_s, old_s), 1.5, mode="nearest")
    # The poses are retimed, but the skater glides on at an even speed, and at another one.
    points = trial.motion.at(source_s)
    even = trial.motion.at(np.linspace(0, end_s, len(points)))
    points[..., :2] += (rng.uniform(0.3, 1.4) * middle(even, HIPS) - middle(points, HIPS))[:, None, :2]
    return trial.retimed(points, lambda time_s: time_s + np.interp(time_s, old_s, new_s - old_s))


def _raise(points_m: Floats, times_s: Floats, jump: MarkedJump, rise_m: float) -> None:
    """So that the flight falls as gravity has it. A kink at either end would give that moment away."""
    share = np.clip((times_s - jump.takeoff_s) / jump.air_time_s, 0, 1)
    lowest_m = feet_heights_m(points_m).min(axis=1)
    arc_m = np.maximum(4 * rise_m * share * (1 - share), -0.75 * (lowest_m - OFF_ICE_M).clip(min=0))
    points_m[..., 2] += ndimage.gaussian_filter1d(arc_m, 1.2)[:, None]


def _open_out(points_m: Floats, shares: Floats, rng: np.random.Generator) -> None:
    """As in a popped jump, or a beginner's."""
    rows = np.flatnonzero(shares)
    opened = turned(posed(np.tile(stances.popped(rng).angles(), (len(rows), 1))), heading_rad(points_m[rows]))
    opened *= body_length(points_m[0]) / body_length(opened[0])
    points_m[rows] += shares[rows, None, None] * (opened + middle(points_m[rows], HIPS)[:, None] - points_m[rows])


def _as_the_feet_have_it(jump: MarkedJump, points_m: Floats) -> MarkedJump:
    moments_s = np.array([jump.flight_s]).T + np.linspace([-0.03, 0.03], [0.07, -0.07], 21).T
    lowest_m = np.interp(moments_s * FPS, np.arange(len(points_m)), feet_heights_m(points_m).min(axis=1))
    takeoff_s, landing_s = map(np.interp, [OFF_ICE_M] * 2, np.maximum.accumulate(lowest_m, axis=1), moments_s)
    return replace(jump, takeoff_s=float(takeoff_s), landing_s=float(landing_s))


def approached(jump: Routine, skating: Routine, rng: np.random.Generator) -> Routine:
    """With other steps before its last edge. A flip and a Lutz differ in those steps, so they keep more of them."""
    first = jump.jumps[0]
    kept_s = rng.uniform(1.3, 1.8) if first.type in (JumpType.FLIP, JumpType.LUTZ) else rng.uniform(0.65, 1.3)
    return skating.then(jump.between(first.takeoff_s - kept_s), 0.3)


def combined(first: Routine, second: Routine, rng: np.random.Generator) -> Routine:
    """A loop comes straight from the landing, a toe loop after reaching back, any other after a step."""
    held_s, reach_s = {JumpType.LOOP: (0.2, 0.28), JumpType.TOE_LOOP: (0.32, 0.42)}.get(
        second.jumps[0].type, (0.4, 0.6)
    )
    pace = rng.uniform(0.75, 1.65)
    landed = first.between(0, first.jumps[-1].landing_s + held_s * pace)
    landed = replace(landed, jumps=tuple(replace(jump, fell=False) for jump in landed.jumps))
    return landed.then(second.between(second.jumps[0].takeoff_s - reach_s * pace), 0.17 * pace)


def fallen(jump: Routine, skating: Routine, rng: np.random.Generator) -> Routine:
    """The last landing gives way. The skater slides to a halt on the ice and gets up."""
    last, down_s = jump.jumps[-1], rng.uniform(0.3, 0.7)
    landed = jump.between(0, last.landing_s + rng.uniform(0.02, 0.3) + down_s)
    times_s = np.arange(0, down_s + rng.uniform(1.2, 2.5), 1 / FPS)
    lying, rolled = stances.fallen(rng).angles(), stances.fallen(rng).angles()
    points = grounded(posed(lying + ease(times_s / times_s[-1])[:, None] * (rolled - lying)))
    slowing = 1 - np.exp(-times_s / rng.uniform(0.4, 1.2))
    points = turned(points, slowing * rng.uniform(0, 5))
    points[..., :2] += slowing[:, None, None] * rng.normal((-1.5, 0), 0.8)
    routine = landed.then(Routine(jump.motion.with_points(points)), down_s).then(skating, 0.8)
    marked = replace(last, fell=True, exit_s=last.landing_s + down_s + 0.4)
    return Routine(routine.motion, (*jump.jumps[:-1], marked))
