"""FACT (Lu and Elhamifar, 2024): convolutions over the steps and a few action tokens, each informing the other."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from edgewise_analysis.networks.attention import CrossAttention, SelfAttention
from edgewise_analysis.networks.convolutions import Convolutions


@dataclass(frozen=True)
class FactSize:
    width: int
    tokens: int  # the most segments that one window can hold
    input_dilations: tuple[int, ...]
    update_dilations: tuple[int, ...]
    updates: int


class Stage(NamedTuple):
    """What one update block makes of a window."""

    steps: Tensor  # (batch, steps, outputs)
    tokens: Tensor  # (batch, tokens, classes + 1), the last being the logit that the token stands for a segment
    steps_of_token: Tensor  # (batch, tokens, steps) attention scores
    token_of_step: Tensor  # (batch, steps, tokens) attention scores


class _Update(nn.Module):
    def __init__(self, size: FactSize, outputs: int, classes: int) -> None:
        super().__init__()
        self.norm_steps, self.norm_tokens = nn.LayerNorm(size.width), nn.LayerNorm(size.width)
        self.to_tokens, self.to_steps = CrossAttention(size.width), CrossAttention(size.width)
        self.among_tokens = SelfAttention(size.width, heads=4)
        self.among_steps = Convolutions(size.width, size.update_dilations)
        self.name_steps = nn.Sequential(nn.LayerNorm(size.width), nn.Linear(size.width, size.width), nn.ReLU())
        self.leave_steps, self.leave_tokens = nn.Linear(size.width, outputs), nn.Linear(size.width, classes + 1)

    def forward(self, steps: Tensor, tokens: Tensor, places: Tensor) -> tuple[Tensor, Tensor, Stage]:
        placed = self.norm_steps(steps) + places.to(steps.dtype)
        gathered, steps_of_token = self.to_tokens(tokens, placed, placed)
        tokens = self.norm_tokens(self.among_tokens(tokens + gathered))
        gathered, token_of_step = self.to_steps(placed, tokens, tokens)
        steps = self.among_steps(steps + gathered)
        stage = self.leave_steps(self.name_steps(steps)), self.leave_tokens(tokens), steps_of_token, token_of_step
        return steps, tokens, Stage(*(each.float() for each in stage))


class Fact(nn.Module):
    """Each step gets `outputs` values, of which the first `classes` name it. A token gets those alone."""

    def __init__(self, channels: int, outputs: int, classes: int, window: int, size: FactSize) -> None:
        super().__init__()
        self.enter = nn.Sequential(
            nn.Linear(channels, 2 * size.width),
            nn.ReLU(inplace=True),
            nn.Linear(2 * size.width, size.width),
            Convolutions(size.width, size.input_dilations),
        )
        self.tokens = nn.Parameter(torch.randn(size.tokens, size.width))
        self.updates = nn.ModuleList(_Update(size, outputs, classes) for _ in range(size.updates))
        angles = torch.outer(torch.arange(window), torch.logspace(-0.5, -2, size.width // 2))
        self.places = nn.Buffer(torch.cat([angles.sin(), angles.cos()], dim=1), persistent=False)

    def forward(self, windows: Tensor) -> list[Stage]:
        """From (batch, window, channels). The last stage is the answer."""
        steps, tokens, stages = self.enter(windows), self.tokens.expand(len(windows), -1, -1), []
        for update in self.updates:
            steps, tokens, stage = update(steps, tokens, self.places)
            stages.append(stage)
        return stages
