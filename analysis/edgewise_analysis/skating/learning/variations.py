"""More skating than was captured: other jumps from each jump, and the spins and turns that are no jumps."""

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.motion import GRAVITY_M_S2, Motion, heading_rad, turned
from edgewise_analysis.body.skeleton import FEET, HIPS, LEGS, middle
from edgewise_analysis.body.virtual_camera import drift
from edgewise_analysis.learning.bodies import UPPER_BODY, grounded
from edgewise_analysis.skating.learning.fs_jump3d import Trial
from edgewise_analysis.skating.phases import Jump

AIR_TIME_RANGE_S = (0.2, 0.8)
MAX_TURNS_A_SECOND = 6.0


def rejumped(trial: Trial, rng: np.random.Generator) -> Trial:
    """Higher or lower, with more or fewer turns. Each flight still falls as gravity has it."""
    motion = trial.motion
    stretch = np.exp(rng.uniform(np.log(0.6), np.log(1.5)))
    flights = np.array([jump.flight_s for jump in trial.jumps])
    old_knots = np.concatenate([[0.0], flights.ravel(), [motion.duration_s]])
    spans = np.diff(old_knots)
    spans[1::2] = np.clip(spans[1::2] * stretch, *AIR_TIME_RANGE_S)
    new_knots = np.concatenate([[0.0], np.cumsum(spans)])
    times_s = np.arange(0, new_knots[-1], 1 / motion.fps)
    source_s = np.interp(times_s, new_knots, old_knots)
    points = motion.at(source_s)

    turning = np.gradient(heading_rad(points))
    wanted = turning * min(stretch * rng.uniform(0.4, 1.5), 2 * np.pi * MAX_TURNS_A_SECOND / motion.fps / turning.max())
    in_air = np.zeros(len(times_s))
    for (old_start, old_end), (start, end) in zip(flights, new_knots[1:-1].reshape(-1, 2), strict=True):
        share = np.clip((times_s - start) / (end - start), 0, 1)
        rise_m = GRAVITY_M_S2 / 2 * ((end - start) ** 2 - (old_end - old_start) ** 2) * share * (1 - share)
        points[..., 2] += np.maximum(rise_m, -0.7 * points[:, FEET, 2].min(axis=1).clip(min=0))[:, None]
        in_air += np.clip(6 * np.minimum(share, 1 - share), 0, 1)
    points = turned(points, np.cumsum((wanted - turning) * in_air))

    def moved(jump: Jump) -> Jump:
        times = np.array([jump.entry_s, jump.takeoff_s, jump.landing_s, jump.exit_s])
        return Jump(*(times + np.interp(times, old_knots, new_knots - old_knots)).tolist())

    return Trial(motion.with_points(points), tuple(map(moved, trial.jumps)))


def without_jump(trial: Trial, rng: np.random.Generator) -> Motion:
    """The skating before or after the jumps, there and back again."""
    motion = trial.motion
    before = motion.points_m[: int((trial.jumps[0].takeoff_s - rng.uniform(0.2, 0.5)) * motion.fps)]
    after = motion.points_m[int((trial.jumps[-1].landing_s + rng.uniform(0.3, 0.8)) * motion.fps) :]
    part = max(before, after, key=lambda each: len(each) * rng.random())
    poses = np.concatenate([part, part[::-1], part])
    # The poses go back, but the skater glides on.
    hips_m = middle(poses, HIPS) * (1, 1, 0)
    glide_m = np.arange(len(poses))[:, None] * (hips_m[len(part) - 1] - hips_m[0]) / len(part)
    return motion.with_points(poses + (glide_m - hips_m)[:, None])


def with_turns(motion: Motion, rng: np.random.Generator) -> Motion:
    """Three-turns and twizzles: bursts of turning with a foot on the ice."""
    angle = np.zeros(len(motion.points_m))
    for _ in range(rng.integers(1, 4)):
        turns = rng.choice([0.5, 0.5, 1.0, 2.0, 3.0]) * rng.choice([-1, 1])
        lasts_s = 0.15 + abs(turns) / rng.uniform(1.5, 3.5)
        share = np.clip((motion.times_s - rng.uniform(0, motion.duration_s)) / lasts_s + 0.5, 0, 1)
        angle += np.pi * turns * (1 - np.cos(np.pi * share))
    return motion.with_points(turned(grounded(motion.points_m), angle))


def spin(source: Motion, rng: np.random.Generator, duration_s: float = 5.0, fps: float = 60.0) -> Motion:
    """The source's positions, slowly one after another, on a turning blade."""
    times_s = np.arange(0, duration_s, 1 / fps)
    pace = min(rng.uniform(0.05, 0.4), source.duration_s / duration_s)
    source_s = rng.uniform(0, 1) * (source.duration_s - pace * duration_s) + pace * times_s
    points = source.at(source_s)
    points = turned(points - middle(points, HIPS)[:, None], -heading_rad(points))
    if rng.random() < 0.5:
        points = _bent(points, rng, fps)
    turns_a_second = rng.uniform(0.8, 4.0) * np.exp(0.25 * drift(rng, times_s.shape, fps * 1.5))
    off_axis_m = rng.uniform(-0.15, 0.15)
    angle = 2 * np.pi * np.cumsum(turns_a_second) / fps
    wobble_m = off_axis_m * np.column_stack([np.cos(angle), np.sin(angle), np.zeros(len(angle))])
    return Motion(grounded(turned(points, angle)) + wobble_m[:, None], fps, source.person)


def _bent(points_m: Floats, rng: np.random.Generator, fps: float) -> Floats:
    """Into a camel, a layback or a leg held in front. The body faces along x, with its hips at the origin."""
    free_leg = LEGS[int(points_m[:, FEET[1::2], 2].mean() > points_m[:, FEET[::2], 2].mean()) :: 2]
    depth = np.clip(0.8 + 0.5 * drift(rng, (len(points_m), 1), fps * 1.5), 0, 1)
    torso_rad, leg_rad = [(1.3, 1.3), (-1.0, 0.6), (0.6, -1.4), (1.0, 2.0)][rng.integers(4)]
    for joints, angle in ((UPPER_BODY, torso_rad * depth), (free_leg, leg_rad * depth)):
        x, z = points_m[:, joints, 0], points_m[:, joints, 2]
        points_m[:, joints, 0] = x * np.cos(angle) + z * np.sin(angle)
        points_m[:, joints, 2] = z * np.cos(angle) - x * np.sin(angle)
    return points_m
