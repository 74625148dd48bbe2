"""Attention over a few tokens.

PyTorch's own layers are made for long sequences: on 17 tokens in bfloat16 they train seven times slower than these.
"""

from torch import Tensor, nn


class SelfAttention(nn.Module):
    """One Transformer layer on (..., tokens, width)."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.split = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.merge = nn.Linear(width, width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, tokens: Tensor) -> Tensor:
        queries, keys, values = self.split(tokens).unflatten(-1, (3, self.heads, -1)).transpose(-2, -4).unbind(-3)
        weights = (queries @ keys.mT * keys.shape[-1] ** -0.5).softmax(dim=-1)
        tokens = tokens + self.merge((weights @ values).transpose(-2, -3).flatten(-2))
        fed: Tensor = tokens + self.feed(tokens)
        return fed


class CrossAttention(nn.Module):
    """One head, so that its scores can be taught which steps belong to which token."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.value = (nn.Linear(width, width) for _ in range(3))

    def forward(self, askers: Tensor, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        """What each asker gathers, and the scores (batch, askers, keys) before their softmax."""
        scores = self.query(askers) @ self.key(keys).mT * keys.shape[-1] ** -0.5
        return scores.softmax(dim=-1) @ self.value(values), scores
