"""All that is no jump: stroking, turns, hops, held positions and spins."""

import numpy as np

from edgewise_analysis.arrays import Floats, interpolate
from edgewise_analysis.body.motion import GRAVITY_M_S2, Motion, mirrored, turned
from edgewise_analysis.body.skeleton import HIPS, Joint, middle
from edgewise_analysis.body.virtual_camera import drift
from edgewise_analysis.learning.bodies import grounded
from edgewise_analysis.learning.puppet import posed
from edgewise_analysis.learning.splicing import ease
from edgewise_analysis.skating.learning import stances
from edgewise_analysis.skating.learning.routine import FPS, MarkedSpin, Routine
from edgewise_analysis.skating.names import SpinPosition

TURNS_A_SECOND = {
    SpinPosition.UPRIGHT: (1.1, 4.8),
    SpinPosition.SIT: (1.1, 3.5),
    SpinPosition.CAMEL: (0.9, 2.3),
    SpinPosition.OTHER: (1.0, 3.0),
}
POSITION_SHARES = (0.33, 0.25, 0.3, 0.12)
CHANGE_S = 0.6  # from one position to the next


def stroking(trial: Routine, rng: np.random.Generator) -> Routine:
    """The skating before or after a trial's jumps, there and back again."""
    before = trial.between(0, trial.jumps[0].takeoff_s - rng.uniform(0.15, 0.6)).motion.points_m
    after = trial.between(trial.jumps[-1].landing_s + rng.uniform(0.3, 0.8)).motion.points_m
    part = max(before, after, key=lambda each: len(each) * rng.random() * (len(each) > FPS / 2))
    poses = np.concatenate([part, part[::-1], part])
    # The poses go back, but the skater glides on.
    hips_m = middle(poses, HIPS)[:, :2]
    glide_m = np.arange(len(poses))[:, None] * (hips_m[len(part) - 1] - hips_m[0]) / len(part) * rng.uniform(0.2, 1.2)
    poses[..., :2] += (glide_m - hips_m)[:, None]
    return Routine(trial.motion.with_points(poses))


def with_turns(motion: Motion, rng: np.random.Generator) -> Motion:
    """Three-turns, twizzles and step sequences: bursts of turning with a foot on the ice."""
    angle, way = np.zeros(len(motion.points_m)), rng.choice([-1, 1, 1])
    for _ in range(rng.choice([1, 2, 3, round(1.5 * motion.duration_s)])):
        turns = rng.choice([0.5, 0.5, 0.5, 1.0, 1.0, 2.0, 3.0]) * way * rng.choice([-1, 1, 1, 1, 1])
        lasts_s = 0.15 + abs(turns) / rng.uniform(1.8, 3.5)
        angle += 2 * np.pi * turns * ease((motion.times_s - rng.uniform(0, motion.duration_s)) / lasts_s + 0.5)
    return motion.with_points(turned(grounded(motion.points_m), angle))


def with_hops(motion: Motion, rng: np.random.Generator) -> Motion:
    """Off the ice for a moment, with no turn to make it a jump."""
    points = motion.points_m.copy()
    for start_s in rng.uniform(0, motion.duration_s, rng.integers(1, 4)):
        lasts_s = rng.uniform(0.12, 0.35)
        since_s = np.clip(motion.times_s - start_s, 0, lasts_s)
        points[..., 2] += (GRAVITY_M_S2 / 2 * since_s * (lasts_s - since_s))[:, None]
    return motion.with_points(points)


def spin(person: str, rng: np.random.Generator) -> Routine:
    """In one to three positions, on either foot, with the blade on one spot."""
    positions = [SpinPosition(each) for each in rng.choice(list(SpinPosition), rng.integers(1, 4), p=POSITION_SHARES)]
    edges_s = np.append(0, np.cumsum(rng.uniform(2.6, 6.0, len(positions)) / len(positions) ** 0.5))
    speeds = [np.exp(rng.uniform(*np.log(TURNS_A_SECOND[position]))) for position in positions]
    points, turns_a_second = _held(positions, edges_s, speeds, rng)
    points -= points[:, [Joint.LEFT_TOE]] * np.array([1, 1, 0], np.float32)
    if rng.random() < 0.4:
        points = mirrored(points)
    angle = 2 * np.pi * np.cumsum(turns_a_second * np.exp(0.1 * drift(rng, turns_a_second.shape, FPS))) / FPS
    hips_m = middle(points, HIPS)
    circling = (hips_m[:, 0] + 1j * hips_m[:, 1] + rng.uniform(0, 0.12)) * np.exp(1j * angle)
    travel_m = np.cumsum(drift(rng, (len(angle), 2), 2 * FPS), axis=0) * rng.uniform(0, 0.3) / FPS
    points = turned(points, angle)
    points[..., :2] += (np.column_stack([circling.real, circling.imag]) + travel_m - hips_m[:, :2])[:, None]
    marks = map(MarkedSpin, edges_s[:-1].tolist(), edges_s[1:].tolist(), positions)
    return Routine(Motion(points, FPS, person), spins=tuple(marks))


def glide(person: str, rng: np.random.Generator) -> Routine:
    """A spin's position held along a curve, as in a spiral or a twizzle, or standing still."""
    twizzle = rng.random() < 0.35
    position = SpinPosition.UPRIGHT if twizzle else SpinPosition(rng.choice(list(SpinPosition)))
    points, _ = _held([position], np.array([0, rng.uniform(1.1, 2) * (2 - twizzle)]), [0.0], rng)
    angle = np.linspace(0, rng.normal(0, 1.3), len(points))
    speed_m_s = rng.uniform(1.5, 5) * rng.choice([-1, 1] if twizzle else [-1, 0, 1])
    steps_m = np.column_stack([np.cos(angle), np.sin(angle)]) * speed_m_s / FPS
    angle += twizzle * np.arange(len(angle)) * 2 * np.pi * rng.uniform(1.5, 3.2) / FPS
    points = turned(mirrored(points) if rng.random() < 0.5 else points, angle)
    points[..., :2] += np.cumsum(steps_m, axis=0)[:, None]
    return Routine(Motion(points, FPS, person))


def _held(
    positions: list[SpinPosition], edges_s: Floats, speeds: list[float], rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The body in each position between its edges, passing from one variation to another, and the speed meanwhile."""
    knots_s = np.column_stack([edges_s[:-1] + CHANGE_S / 2, edges_s[1:] - CHANGE_S / 2]).ravel()
    knots = []
    for position in positions:
        first = stances.spinning(position, rng)
        knots += [first.angles(), (first if rng.random() < 0.6 else stances.spinning(position, rng)).angles()]
    times_s = np.arange(0, edges_s[-1], 1 / FPS)
    angles = interpolate(times_s, knots_s, np.array(knots))
    angles += 0.06 * drift(rng, angles.shape, FPS * 0.5)
    return grounded(posed(angles)), np.interp(times_s, knots_s, np.repeat(speeds, 2))
