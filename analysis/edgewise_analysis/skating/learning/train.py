"""Training one timeline network through VIFSS's three stages."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from edgewise_analysis.arrays import Floats, Indices
from edgewise_analysis.learning.mocap import everyday_motions
from edgewise_analysis.learning.training import Schedule, checkpoint_for, reduced_precision, scaled, train
from edgewise_analysis.learning.view_pairs import aligned_poses
from edgewise_analysis.networks.jointformer import EMBEDDING_SIZE
from edgewise_analysis.skating.features import CHANNELS, SEEN
from edgewise_analysis.skating.learning.encoder import fine_tune, pretrain
from edgewise_analysis.skating.learning.examples import examples, rows_without
from edgewise_analysis.skating.learning.losses import jumps_only, timeline_loss
from edgewise_analysis.skating.learning.repertoire import repertoires
from edgewise_analysis.skating.network import WINDOW_STEPS, Design, TimelineNetwork

WINDOWS_A_BATCH = 32


@dataclass(frozen=True)
class Recipe:
    """By default that of the shipped weights. The fields after `seed` are for the paper's comparisons."""

    design: Design
    examples: int = 80_000
    pretraining_steps: int = 2000
    fine_tuning_steps: int = 1500
    steps: int = 9000
    seed: int = 0
    pretrain_on_skating: bool = True
    fine_tuning_share: float = 1.0
    jumps_only: bool = False

    def lengthened(self, factor: float) -> "Recipe":
        counts = ("examples", "pretraining_steps", "fine_tuning_steps", "steps")
        longer: dict[str, Any] = {name: scaled(getattr(self, name), factor) for name in counts}
        return replace(self, **longer)


def trained(recipe: Recipe, data: Path, work: Path) -> TimelineNetwork:
    """Each stage's checkpoint stays in `work`, so that no stage is trained twice."""
    windows = examples(data, work, recipe.examples, recipe.seed)
    rows = rows_without(recipe.design.unseen_skater, len(windows))
    network = pretrained(recipe, data, work)
    if "embedding" in recipe.design.inputs:
        checkpoint = checkpoint_for(
            work, "fine-tuning", replace(recipe, design=_encoder_design(recipe), steps=0, jumps_only=False)
        )
        share = rows[: max(1, round(len(rows) * recipe.fine_tuning_share))]
        fine_tune(network.encoder, windows, share, Schedule(recipe.fine_tuning_steps, 3e-3, recipe.seed), checkpoint)
    embeddings = _embeddings(network, windows, rows)

    def loss(rng: np.random.Generator) -> Tensor:
        chosen = rng.choice(rows, WINDOWS_A_BATCH)
        steps, targets = torch.from_numpy(windows[chosen]).float().tensor_split([CHANNELS], dim=-1)
        with reduced_precision():
            stages = network.fact(network.inputs(steps, embeddings[chosen]))
        return timeline_loss(stages, steps, jumps_only(targets) if recipe.jumps_only else targets)

    train(network.fact, loss, Schedule(recipe.steps, 4e-3, recipe.seed), checkpoint_for(work, "fact", recipe))
    return network.eval()


def pretrained(recipe: Recipe, data: Path, work: Path) -> TimelineNetwork:
    """A new network whose encoder has had its pre-training, and no more."""
    torch.manual_seed(recipe.seed)
    network = TimelineNetwork(recipe.design)
    if recipe.pretraining_steps and "embedding" in recipe.design.inputs:
        seen = [poses for skater, poses in skating_poses(data).items() if skater != recipe.design.unseen_skater]
        pose_sets = [_everyday_poses(data), *([np.concatenate(seen)] if recipe.pretrain_on_skating else [])]
        settings = _encoder_design(recipe), recipe.pretraining_steps, recipe.seed, recipe.pretrain_on_skating
        checkpoint = checkpoint_for(work, "pre-training", settings)
        pretrain(network.encoder, pose_sets, Schedule(recipe.pretraining_steps, 4e-3, recipe.seed), checkpoint)
    return network


@cache
def skating_poses(data: Path) -> dict[str, Floats]:
    """Aligned, by skater."""
    rng = np.random.default_rng(0)
    return {
        skater: aligned_poses((trial.motion for trial in repertoire.trials), rng)
        for skater, repertoire in repertoires(data).items()
    }


@cache
def _everyday_poses(data: Path) -> Floats:
    return aligned_poses((motion for _, motion in everyday_motions(data)), np.random.default_rng(0))


@torch.no_grad()
def _embeddings(network: TimelineNetwork, windows: Floats, rows: Indices) -> Tensor:
    """Of every step. The encoder learns no further, so its output is first scaled to suit FACT."""
    embeddings = torch.zeros(len(windows), WINDOW_STEPS, EMBEDDING_SIZE, dtype=torch.half)
    if "embedding" in network.design.inputs:
        sample = torch.from_numpy(windows[rows[:64]]).float()[..., :CHANNELS]
        network.spread.mul_(2 * network.embed(sample)[sample[..., SEEN] > 0].square().mean(dim=0).sqrt())
        for first in range(0, len(rows), 8):
            with reduced_precision():
                batch = rows[first : first + 8]
                embeddings[batch] = network.embed(torch.from_numpy(windows[batch, :, :CHANNELS]).float()).half()
    return embeddings


def _encoder_design(recipe: Recipe) -> Design:
    """What FACT sees makes no difference to the encoder's training."""
    return replace(recipe.design, inputs=("embedding",))
