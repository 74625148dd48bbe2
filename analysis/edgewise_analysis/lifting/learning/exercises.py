"""Generated movements of which the motion capture has too few: gym work, and poses far from everyday ones."""

from typing import NamedTuple

import numpy as np

from edgewise_analysis.arrays import Floats, unit
from edgewise_analysis.body.motion import Motion, turned
from edgewise_analysis.body.skeleton import HIPS, LENGTHS_M, Joint, pairs
from edgewise_analysis.body.virtual_camera import drift
from edgewise_analysis.learning.bodies import grounded
from edgewise_analysis.learning.puppet import Limb, Stance, posed
from edgewise_analysis.learning.splicing import ease
from edgewise_analysis.lifting.learning.anatomy import DROOP_RAD, GENERATED

FPS = 30.0
FRAMES = 120
_LEG_M = LENGTHS_M["thigh"] + LENGTHS_M["shank"]
_SIDES = np.array([1, -1])


class _Exercise(NamedTuple):
    """How the feet stand, and what the bottom of the movement is like. Pairs are left and right."""

    ankles_m: Floats  # (2, 2) on the floor: forwards and to the left
    toes_out_rad: Floats
    heels_up_rad: Floats
    lean_deg: float
    shift_m: Floats  # (2,) of the hips
    bend_deg: float  # of the straighter knee


def on_planted_feet(rng: np.random.Generator) -> Motion:
    """Squats, hip hinges and lunges, with pauses at the top or the bottom."""
    exercise = _lunge(rng) if rng.random() < 0.3 else _squat(rng)
    wave = np.abs((np.arange(FRAMES) / FPS / rng.uniform(1.1, 4.5) + rng.random()) % 1 * 2 - 1)
    depth = ease((wave - rng.uniform(0, 0.35)) * rng.uniform(1, 1.7))
    top, bottom = _upper_body(rng.normal(0, 4), 0.6, rng), _upper_body(exercise.lean_deg, 0.15, rng)
    angles_rad = top + depth[:, None] * (bottom - top)
    if rng.random() < 0.12:
        angles_rad[:, 0], depth = top[0], 0 * depth  # only the arms move
    points_m = posed(angles_rad + drift(rng, angles_rad.shape, FPS) * 0.03)

    ankles_m = np.column_stack([exercise.ankles_m, 0.07 + 0.16 * np.sin(exercise.heels_up_rad)])
    hips_m = points_m[:, HIPS] + drift(rng, (FRAMES, 1, 3), FPS) * 0.01
    hips_m[..., :2] += (rng.uniform(0, 0.06), 0) + depth[:, None, None] * exercise.shift_m
    straight_deg = rng.uniform(0, 8) + 30 * (rng.random() < 0.12)
    reach_m = _LEG_M * np.cos(np.radians(straight_deg + depth * (exercise.bend_deg - straight_deg)) / 2)
    off_m = np.linalg.norm((hips_m - ankles_m)[..., :2], axis=-1)
    heights_m = ankles_m[:, 2] + np.sqrt(np.maximum(reach_m[:, None] ** 2 - off_m**2, 0.05))
    hips_m[..., 2] = heights_m.min(axis=1, keepdims=True)
    points_m += (hips_m - points_m[:, HIPS])[:, :1]

    knees_out_rad = exercise.toes_out_rad + _SIDES * rng.normal(-0.05, 0.15)
    points_m[:, pairs("knee")] = _knees_m(hips_m, ankles_m, _level(knees_out_rad))
    points_m[:, pairs("ankle")] = points_m[:, pairs("heel")] = ankles_m
    points_m[:, pairs("toe")] = ankles_m + _toes_m(exercise.toes_out_rad, exercise.heels_up_rad)
    return Motion(points_m, FPS, GENERATED)


def _squat(rng: np.random.Generator) -> _Exercise:
    """On level feet, split or wide; or a hip hinge."""
    hinge = rng.random() < 0.15
    lean_deg = rng.uniform(40, 90) if hinge else rng.uniform(5, 55)
    stride_m = 0 if hinge or rng.random() < 0.75 else rng.uniform(0.05, 0.45)
    wide = not stride_m and rng.random() < 0.12
    return _Exercise(
        ankles_m=np.outer(_SIDES, [stride_m, rng.uniform(0.08, 0.26) + 0.15 * wide]),
        toes_out_rad=_SIDES * (rng.uniform(0, 0.5) + 0.6 * wide) + rng.normal(0, 0.08, 2),
        heels_up_rad=np.array([0, rng.uniform(0, 2) * stride_m]),
        lean_deg=lean_deg,
        shift_m=np.array([rng.uniform(-0.07, 0.03) - lean_deg / 300, 0]),
        bend_deg=rng.uniform(15, 60) if hinge else rng.uniform(45, 140),
    )


def _lunge(rng: np.random.Generator) -> _Exercise:
    """Onto the left foot, anywhere from forwards to sideways, with the other leg nearly straight."""
    bearing_rad = rng.uniform(0.1, 1.65)
    towards, half_m = np.array([np.cos(bearing_rad), np.sin(bearing_rad)]), rng.uniform(0.28, 0.52)
    return _Exercise(
        ankles_m=np.outer(_SIDES, half_m * towards + (0, 0.07)),
        toes_out_rad=np.array([bearing_rad * rng.uniform(0.2, 1), -rng.uniform(0, 0.7)]),
        heels_up_rad=np.array([0, rng.uniform(0, 0.8) * towards[0] ** 2]),
        lean_deg=rng.uniform(0, 35),
        shift_m=towards * rng.uniform(0.5, 1) * (0.7 - half_m) - (0.08 * towards[1], 0),
        bend_deg=rng.uniform(0, 25),
    )


def in_free_poses(rng: np.random.Generator) -> Motion:
    """From one random pose on one leg to the next, at times spinning."""
    place = np.arange(FRAMES) / FPS / rng.uniform(0.5, 3) + rng.random()
    keys = np.array([_free_pose(rng) for _ in range(int(place[-1]) + 2)])
    before, after = keys[place.astype(int)], keys[place.astype(int) + 1]
    points_m = posed(before + ease(place % 1)[:, None] * (after - before))
    points_m[:, Joint.LEFT_TOE] = points_m[:, Joint.LEFT_ANKLE] + _toes_m(rng.normal(0.1, 0.2, 1), np.zeros(1))
    points_m = grounded(points_m)
    turns_a_second = rng.uniform(0.5, 3) if rng.random() < 0.3 else rng.normal(0, 0.1)
    points_m = turned(points_m, 2 * np.pi * turns_a_second * np.arange(FRAMES) / FPS)
    points_m[..., :2] -= points_m[:, [Joint.LEFT_ANKLE], :2]
    return Motion(points_m, FPS, GENERATED)


def _free_pose(rng: np.random.Generator) -> Floats:
    bend_deg = rng.choice([rng.uniform(1, 20), rng.uniform(20, 135)])
    lean_deg = rng.choice([rng.normal(0, 12), rng.uniform(10, 95)]) + bend_deg / 5
    standing = Limb(bend_deg * rng.uniform(0.45, 0.7), rng.normal(-3, 6), bend_deg, rng.normal(-3, 6))
    outwards_deg = rng.choice([rng.normal(3, 8), rng.uniform(10, 60)])
    free_bend_deg = rng.choice([rng.uniform(1, 20), rng.uniform(20, 130)])
    free = Limb(rng.uniform(-30, 120) - lean_deg, outwards_deg, free_bend_deg, outwards_deg * rng.uniform(0.3, 1))
    return Stance(
        lean_deg, rng.normal(0, 16), rng.normal(0, 15), standing, free, _arm(0.2, rng), _arm(0.2, rng)
    ).angles()


def _upper_body(lean_deg: float, hanging_share: float, rng: np.random.Generator) -> Floats:
    arm, legs = _arm(hanging_share, rng), Limb(0, 0, 0, 0)
    return Stance(lean_deg, 0, 0, legs, legs, arm, arm if rng.random() < 0.8 else _arm(0.3, rng)).angles()


def _arm(hanging_share: float, rng: np.random.Generator) -> Limb:
    if rng.random() < hanging_share:
        return Limb(rng.normal(-3, 8), rng.uniform(3, 16), rng.uniform(5, 30), rng.uniform(0, 12))
    outwards_deg = rng.choice([rng.uniform(-10, 25), rng.uniform(25, 85)], p=[0.65, 0.35])
    bend_deg = rng.choice([rng.uniform(3, 30), rng.uniform(30, 140)], p=[0.35, 0.65])
    forwards_deg = rng.choice([rng.uniform(-45, 110), rng.uniform(110, 175)], p=[0.85, 0.15])
    return Limb(forwards_deg, outwards_deg, bend_deg, outwards_deg - bend_deg * rng.uniform(0, 0.6))


def _level(headings_rad: Floats) -> Floats:
    return np.column_stack([np.cos(headings_rad), np.sin(headings_rad), np.zeros(len(headings_rad))])


def _toes_m(headings_rad: Floats, heels_up_rad: Floats) -> Floats:
    """From the ankles."""
    droop_rad = (DROOP_RAD + heels_up_rad)[:, None]
    return np.asarray(0.17 * (_level(headings_rad) * np.cos(droop_rad) - np.sin(droop_rad) * (0, 0, 1)))


def _knees_m(hips_m: Floats, ankles_m: Floats, pointing: Floats) -> Floats:
    legs_m = ankles_m - hips_m
    ahead = unit(np.cross(legs_m, np.cross(pointing, [0, 0, -1])))
    out_m = np.sqrt(np.maximum(_LEG_M**2 - np.vecdot(legs_m, legs_m), 1e-6))[..., None] / 2
    return np.asarray(hips_m + legs_m / 2 + out_m * ahead)
