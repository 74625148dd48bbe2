"""What FACT's action tokens learn: each takes one segment, names it, and shares attention with its steps."""

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor
from torch.nn import functional

from edgewise_analysis.networks.fact import Stage


def token_loss(stage: Stage, token_log_probabilities: Tensor, labels: Tensor, label_weights: Tensor) -> Tensor:
    """`token_log_probabilities` is (batch, tokens, labels), and `labels` holds each step's (batch, steps)."""
    batch, tokens, _ = token_log_probabilities.shape
    segment = (labels.diff(dim=1, prepend=labels[:, :1]) != 0).cumsum(dim=1).clamp(max=tokens - 1)
    inside = functional.one_hot(segment, tokens).float()  # (batch, steps, segments)
    lengths = inside.sum(dim=1)
    names = labels.new_zeros(batch, tokens).scatter(1, segment, labels)
    # All that follow are (batch, tokens, segments).
    naming = token_log_probabilities.gather(2, names[:, None].expand(-1, tokens, -1))
    per_step = inside / lengths.clamp(min=1)[:, None]
    attention = (stage.steps_of_token.log_softmax(dim=2) + stage.token_of_step.log_softmax(dim=2).mT) @ per_step
    with torch.no_grad():
        claimed = stage.token_of_step.softmax(dim=2).mT
        shared = claimed @ inside
        overlap = shared / (claimed.sum(dim=2, keepdim=True) + lengths[:, None] - shared + 1e-6)
        matched = _matched(overlap + 0.2 * naming.exp(), lengths > 0)
    fit = naming * label_weights[names][:, None] + 0.5 * attention
    in_use = functional.binary_cross_entropy_with_logits(stage.tokens[..., -1], matched.sum(dim=2))
    return in_use - (matched * fit).sum() / matched.sum()


def _matched(gains: Tensor, exists: Tensor) -> Tensor:
    """One for each segment's token, so that the gains' sum is largest."""
    matched = np.zeros(gains.shape, np.float32)
    for pairs, gain, segments in zip(matched, gains.numpy(), exists.sum(dim=1).tolist(), strict=True):
        pairs[linear_sum_assignment(gain[:, :segments], maximize=True)] = 1
    return torch.from_numpy(matched)
