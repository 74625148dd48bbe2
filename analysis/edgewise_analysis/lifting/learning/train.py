"""Training the lifting network with the skiing paper's position and rotation losses."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from edgewise_analysis.body.angles import joint_angles_deg
from edgewise_analysis.learning.training import Schedule, checkpoint_for, reduced_precision, scaled, train
from edgewise_analysis.lifting.features import BONE_ENDS, BONE_STARTS, CHANNELS, JOINTS
from edgewise_analysis.lifting.learning.examples import TRUTH, UP, examples
from edgewise_analysis.lifting.lifter import upright
from edgewise_analysis.lifting.network import Design, Lifted, LiftingNetwork

WINDOWS_A_BATCH = 32
# The bones that meet in each hip, knee, shoulder, elbow and ankle, by their places in `BONE_STARTS`, with its weight.
_MEETING = [(0, 2, 1.0), (2, 4, 3.0), (0, 6, 0.7), (6, 8, 1.5), (4, 10, 0.7)]
_UPPER, _LOWER = (torch.tensor([joint[end] + side for joint in _MEETING for side in (0, 1)]) for end in (0, 1))
_TO_BONES = torch.eye(len(JOINTS))[BONE_ENDS] - torch.eye(len(JOINTS))[BONE_STARTS]
_WEIGHTS = torch.tensor([weight for *_, weight in _MEETING]).repeat_interleave(2)


@dataclass(frozen=True)
class Recipe:
    """By default that of the shipped weights."""

    design: Design
    examples: int = 140_000
    steps: int = 18_000
    seed: int = 0
    rotation_loss: bool = True

    def lengthened(self, factor: float) -> "Recipe":
        return replace(self, examples=scaled(self.examples, factor), steps=scaled(self.steps, factor))


def trained(recipe: Recipe, data: Path, work: Path) -> LiftingNetwork:
    windows = examples(data, work, recipe.examples, recipe.seed)
    torch.manual_seed(recipe.seed)
    network = LiftingNetwork(recipe.design)

    def loss(rng: np.random.Generator) -> Tensor:
        batch = torch.from_numpy(windows[rng.integers(len(windows), size=WINDOWS_A_BATCH)]).float()
        with reduced_precision():
            lifted = network(batch[..., :CHANNELS])
        return lifting_loss(lifted, batch[..., TRUTH].unflatten(-1, (-1, 3)), batch[..., UP], recipe.rotation_loss)

    inner = [each for each in network.parameters() if each.dim() > 1 and each is not network.exit.weight]
    train(network, loss, Schedule(recipe.steps, 4e-3, recipe.seed), checkpoint_for(work, "lifting", recipe), inner)
    return network


def lifting_loss(said: Lifted, truth_m: Tensor, up: Tensor, with_rotation: bool) -> Tensor:
    """Of windows (batch, steps, ...). Misses that change from step to step cost extra, which keeps the body steady."""
    real, misses_m = up.any(dim=-1), said.points_m - truth_m
    by_step = 3 * _length(misses_m).mean(dim=-1) + 0.5 * _length(said.up - up)
    if with_rotation:
        by_step = by_step + rotation_loss(said.points_m, truth_m)
    unsteady = _length(misses_m.diff(dim=1)).mean(dim=-1)[real[:, 1:]]
    return by_step[real].mean() + 8 * unsteady.mean() + 0.05 * _calibration_loss(said, truth_m, up)


def rotation_loss(points_m: Tensor, truth_m: Tensor) -> Tensor:
    """(...) how far each bone is turned from the true one, and each joint's rotation is from the true one.

    Keypoints show no twist, so the paper's matrix is that of the shortest rotation. It differs from the identity by
    the distance between the two directions, times the square root of two.
    """
    ours, true = (functional.normalize(_TO_BONES @ each, dim=-1) for each in (points_m, truth_m))
    return _length(ours - true).mean(dim=-1) + ((_bends_rad(ours) - _bends_rad(true)).abs() * _WEIGHTS).mean(dim=-1)


def _bends_rad(bones: Tensor) -> Tensor:
    upper, lower = bones.index_select(-2, _UPPER), bones.index_select(-2, _LOWER)
    return 2 * torch.atan2(_length(upper - lower), _length(upper + lower) + 1e-6)


def _length(vectors: Tensor) -> Tensor:
    return torch.linalg.vector_norm(vectors, dim=-1)


def _calibration_loss(said: Lifted, truth_m: Tensor, up: Tensor) -> Tensor:
    """Least where the expected error is the mean of the real one. Every fifth step is enough for it."""
    ours, true = (
        joint_angles_deg(upright(*(each.detach()[:, ::5].flatten(0, 1).numpy() for each in pose)))
        for pose in ((said.points_m, said.up), (truth_m, up))
    )
    errors_deg = torch.from_numpy(np.abs(ours - true))
    known = errors_deg.isfinite()
    expected = said.errors_deg[:, ::5].flatten(0, 1)[known]
    return (errors_deg[known].clamp(max=60) / expected + expected.log()).mean()
