"""The positions of spins, popped jumps and falls, drawn at random. The right leg is the free one."""

import numpy as np

from edgewise_analysis.learning.puppet import Limb, Stance
from edgewise_analysis.skating.names import SpinPosition

Range = tuple[float, float]
LimbRanges = tuple[Range, Range, Range, Range]

_STRAIGHT = ((0, 15), (-8, 3), (0, 22), (-8, 3))
_DEEP = ((82, 110), (-10, 15), (110, 140), (-15, 5))
_HALF = ((35, 65), (-8, 10), (50, 90), (-10, 5))
# Each variation's lean, how far it may lean sideways and twist, its skating leg and its free leg.
_VARIATIONS: dict[SpinPosition, list[tuple[Range, float, float, LimbRanges, LimbRanges]]] = {
    SpinPosition.UPRIGHT: [
        ((-8, 10), 6, 15, _STRAIGHT, ((0, 30), (-10, 15), (5, 50), (-35, 5))),  # scratch, or on two feet
        ((-8, 12), 6, 20, _STRAIGHT, ((20, 85), (0, 55), (10, 110), (-55, 30))),  # the free leg on its way in
        ((-90, -20), 35, 30, _STRAIGHT, ((-60, 0), (10, 50), (20, 100), (-20, 30))),  # layback
        ((-35, 35), 20, 30, _STRAIGHT, ((-145, -70), (0, 30), (60, 120), (-20, 15))),  # Biellmann
        ((-10, 30), 20, 20, _STRAIGHT, ((115, 170), (0, 50), (0, 30), (0, 50))),  # the leg held up
    ],
    SpinPosition.SIT: [
        ((25, 70), 10, 25, _DEEP, ((65, 95), (-15, 25), (0, 35), (-30, 20))),
        ((30, 90), 25, 60, _DEEP, ((30, 100), (-20, 65), (20, 130), (-70, 60))),
    ],
    SpinPosition.CAMEL: [
        ((70, 105), 12, 50, _STRAIGHT, ((-115, -80), (0, 25), (0, 20), (0, 25))),
        ((70, 105), 20, 100, _STRAIGHT, ((-115, -80), (0, 30), (0, 30), (0, 30))),
        ((55, 105), 45, 90, _STRAIGHT, ((-130, -85), (0, 40), (50, 130), (-60, 30))),  # with the foot caught
    ],
    SpinPosition.OTHER: [
        ((10, 80), 20, 40, _HALF, ((-60, 80), (-10, 60), (0, 120), (-60, 60))),
        ((40, 85), 20, 40, _STRAIGHT, ((-45, 30), (0, 40), (10, 110), (-30, 30))),
    ],
}
_ARMS: list[LimbRanges] = [
    ((-30, 50), (45, 90), (0, 40), (40, 90)),  # out
    ((0, 45), (0, 40), (70, 130), (-65, -15)),  # at the chest
    ((130, 185), (0, 45), (0, 60), (-45, 15)),  # overhead
    ((-50, 30), (0, 35), (0, 50), (-30, 25)),  # along the body
    ((50, 120), (-10, 50), (0, 70), (-45, 30)),  # in front
]
_SPRAWLED = ((80, 125), (-10, 45), (0, 45), (-30, 45))
_KNEELING = ((-70, -10), (0, 40), (40, 90), (-20, 30))


def spinning(position: SpinPosition, rng: np.random.Generator) -> Stance:
    choices = _VARIATIONS[position]
    lean, side_lean, twist, skating_leg, free_leg = choices[rng.integers(len(choices))]
    torso = rng.uniform(*lean), rng.uniform(-side_lean, side_lean), rng.uniform(-twist, twist / 3)
    return Stance(*torso, _limb(skating_leg, rng), _limb(free_leg, rng), *_arms(rng))


def popped(rng: np.random.Generator) -> Stance:
    legs = ((-25, 55), (-3, 30), (0, 75), (-8, 30))
    torso = rng.uniform(-5, 25), rng.uniform(-10, 10), rng.uniform(-25, 25)
    return Stance(*torso, _limb(legs, rng), _limb(legs, rng), *_arms(rng))


def fallen(rng: np.random.Generator) -> Stance:
    """Sitting or lying back, or on hands and knees."""
    lean, legs = ((-80, 40), _SPRAWLED) if rng.random() < 0.7 else ((65, 95), _KNEELING)
    torso = rng.uniform(*lean), rng.uniform(-50, 50), rng.uniform(-50, 50)
    arms = ((-60, 80), (30, 80), (0, 60), (30, 80))
    return Stance(*torso, _limb(legs, rng), _limb(legs, rng), _limb(arms, rng), _limb(arms, rng))


def _arms(rng: np.random.Generator) -> tuple[Limb, Limb]:
    left, right = rng.integers(len(_ARMS), size=2)
    return _limb(_ARMS[left], rng), _limb(_ARMS[left if rng.random() < 0.6 else right], rng)


def _limb(ranges: LimbRanges, rng: np.random.Generator) -> Limb:
    return Limb(*(rng.uniform(*each) for each in ranges))
