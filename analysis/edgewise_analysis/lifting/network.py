"""The lifting network: convolutions along time that give each step's 3D pose."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from edgewise_analysis.body.angles import ANGLES
from edgewise_analysis.lifting.features import CHANNELS, FOUND, JOINTS
from edgewise_analysis.networks.convolutions import Convolutions

BLOCK_STEPS = 16  # the steps must come in whole blocks
CONTEXT_BLOCKS = 8  # to either side, from which it learns the athlete's build and the camera's place
SIZES = {"slim": (192, (1, 2, 4), (8, 2, 1)), "full": (512, (1, 1, 2, 4, 8), (16, 8, 4, 2, 1))}


@dataclass(frozen=True)
class Design:
    size: str = "slim"


class Lifted(NamedTuple):
    points_m: Tensor  # (batch, steps, JOINTS, 3) about the hips: right, down and away along the line of sight
    up: Tensor  # (batch, steps, 3) on the same axes
    errors_deg: Tensor  # (batch, steps, ANGLES) the mean error to expect


class LiftingNetwork(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design = design
        width, early, late = SIZES[design.size]
        self.entry = nn.Linear(CHANNELS, width)
        self.early, self.late = Convolutions(width, early), Convolutions(width, late)
        self.summary = nn.Sequential(nn.Linear(width, width), nn.ReLU())
        self.context = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width))
        self.exit = nn.Linear(width, 3 * len(JOINTS) + 3 + len(ANGLES))

    def forward(self, steps: Tensor) -> Lifted:
        """From (batch, steps, CHANNELS)."""
        hidden = self.early(self.entry(steps))
        hidden = self.late(hidden + self._context(hidden, steps[..., FOUND, None]))
        with torch.autocast("cpu", enabled=False):
            points, up, errors = (0.1 * self.exit(hidden.float())).split([3 * len(JOINTS), 3, len(ANGLES)], dim=-1)
        up = functional.normalize(up - torch.tensor([0, 1, 0]), dim=-1)
        return Lifted(points.unflatten(-1, (-1, 3)), up, 8 * (3 * errors).clamp(-3, 3).exp())

    def _context(self, hidden: Tensor, found: Tensor) -> Tensor:
        blocks = torch.cat([self.summary(hidden) * found, found], dim=-1).unflatten(1, (-1, BLOCK_STEPS)).mean(dim=2)
        near = functional.avg_pool1d(blocks.mT, 2 * CONTEXT_BLOCKS + 1, stride=1, padding=CONTEXT_BLOCKS).mT
        context = self.context(near[..., :-1] / (near[..., -1:] + 1e-4))
        by_step = functional.interpolate(context.mT[:, :, None], scale_factor=(1, BLOCK_STEPS), mode="bilinear")
        return by_step[:, :, 0].mT
