"""Training the lifting network with the skiing paper's position and rotation losses."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from edgewise_analysis.learning.training import Schedule, checkpoint_for, reduced_precision, train
from edgewise_analysis.lifting.features import BONE_ENDS, BONE_STARTS, CHANNELS
from edgewise_analysis.lifting.learning.examples import TRUTH, UP, examples
from edgewise_analysis.lifting.lifter import angles_on_sight_axes
from edgewise_analysis.lifting.network import Design, Lifted, LiftingNetwork

WINDOWS_A_BATCH = 32
MIN_STEPS = 20
# The bones that meet in each hip, knee, shoulder, elbow and ankle, by their places in `BONE_STARTS`, with its weight.
_MEETING = [(0, 2, 1.0), (2, 4, 3.0), (0, 6, 0.7), (6, 8, 1.5), (4, 10, 0.7)]
_UPPER, _LOWER = ([joint[end] + side for joint in _MEETING for side in (0, 1)] for end in (0, 1))
_WEIGHTS = torch.tensor([weight for *_, weight in _MEETING]).repeat_interleave(2)


@dataclass(frozen=True)
class Recipe:
    """By default that of the shipped weights."""

    design: Design
    examples: int = 120_000
    steps: int = 20_000
    seed: int = 0
    rotation_loss: bool = True

    def lengthened(self, factor: float) -> "Recipe":
        examples, steps = (max(round(each * factor), MIN_STEPS) for each in (self.examples, self.steps))
        return replace(self, examples=examples, steps=steps)


def trained(recipe: Recipe, data: Path, work: Path) -> LiftingNetwork:
    windows = examples(data, work, recipe.examples, recipe.seed)
    torch.manual_seed(recipe.seed)
    network = LiftingNetwork(recipe.design)

    def loss(rng: np.random.Generator) -> Tensor:
        batch = torch.from_numpy(windows[rng.integers(len(windows), size=WINDOWS_A_BATCH)]).float()
        with reduced_precision():
            lifted = network(batch[..., :CHANNELS])
        real = batch[..., UP].any(dim=-1)
        truth = batch[real]
        said = Lifted(*(each[real] for each in lifted))
        return lifting_loss(said, truth[:, TRUTH].unflatten(-1, (-1, 3)), truth[:, UP], recipe.rotation_loss)

    train(network, loss, Schedule(recipe.steps, 4e-3, recipe.seed), checkpoint_for(work, "lifting", recipe))
    return network


def lifting_loss(said: Lifted, truth_m: Tensor, up: Tensor, with_rotation: bool) -> Tensor:
    """Of steps (steps, ...)."""
    loss = 3 * _distance(said.points_m, truth_m).mean() + 0.3 * _distance(said.up, up).mean()
    if with_rotation:
        loss = loss + rotation_loss(said.points_m, truth_m)
    return loss + 0.05 * _calibration_loss(said, truth_m, up)


def rotation_loss(points_m: Tensor, truth_m: Tensor) -> Tensor:
    """How far each bone is turned from the true one, and how far each joint's rotation is from the true one.

    Keypoints show no twist, so the matrices are those of the shortest rotations. Two of them differ by the distance
    between the bones' directions, times the square root of two.
    """
    ours, true = (
        functional.normalize(each[:, BONE_ENDS] - each[:, BONE_STARTS], dim=-1) for each in (points_m, truth_m)
    )
    in_joints = (_bends_rad(ours) - _bends_rad(true)).abs() * _WEIGHTS
    return _distance(ours, true).mean() + in_joints.mean()


def _bends_rad(bones: Tensor) -> Tensor:
    upper, lower = bones[:, _UPPER], bones[:, _LOWER]
    return 2 * torch.atan2(_distance(upper, lower), _distance(upper, -lower))


def _distance(first: Tensor, second: Tensor) -> Tensor:
    return ((first - second).square().sum(dim=-1) + 1e-8).sqrt()


def _calibration_loss(said: Lifted, truth_m: Tensor, up: Tensor) -> Tensor:
    """Least where the expected error is the mean of the real one. Every fourth step is enough for it."""
    ours = angles_on_sight_axes(said.points_m[::4].detach().numpy(), said.up[::4].detach().numpy())
    errors_deg = torch.from_numpy(np.abs(ours - angles_on_sight_axes(truth_m[::4].numpy(), up[::4].numpy())))
    known = errors_deg.isfinite()
    expected = said.errors_deg[::4][known]
    return (errors_deg[known].clamp(max=60) / expected + expected.log()).mean()
