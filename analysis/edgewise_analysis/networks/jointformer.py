"""VIFSS's pose encoder: a Transformer over the joints of one 2D pose."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from edgewise_analysis.networks.attention import SelfAttention

POSE_SIZE, VIEW_SIZE = 32, 4
EMBEDDING_SIZE = POSE_SIZE + VIEW_SIZE


@dataclass(frozen=True)
class EncoderSize:
    width: int
    layers: int
    heads: int


class JointFormer(nn.Module):
    def __init__(self, joints: int, size: EncoderSize) -> None:
        super().__init__()
        self.enter = nn.Linear(2, size.width)
        self.identities = nn.Parameter(torch.randn(joints, size.width) * 0.5)
        self.layers = nn.Sequential(*(SelfAttention(size.width, size.heads) for _ in range(size.layers)))
        self.leave = nn.Sequential(
            nn.Linear(joints * size.width, 4 * size.width), nn.ReLU(), nn.Linear(4 * size.width, EMBEDDING_SIZE)
        )

    def forward(self, poses: Tensor) -> Tensor:
        """(..., joints, 2) to (..., the pose part and then the view part)."""
        tokens = self.enter(poses)
        embedding: Tensor = self.leave(self.layers(tokens + self.identities.to(tokens.dtype)).flatten(-2))
        return embedding
