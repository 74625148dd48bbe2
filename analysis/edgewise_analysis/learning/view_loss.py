"""VIFSS's contrastive loss: the pose part ignores the camera, and the view part follows it."""

import torch
from torch import Tensor
from torch.nn import functional

from edgewise_analysis.networks.jointformer import POSE_SIZE

VIEW_WEIGHT = 10.0
REDUNDANCY_WEIGHT = 0.05


def contrastive_loss(first: Tensor, second: Tensor, camera_cosines: Tensor) -> Tensor:
    """From two views' embeddings (poses, size) and the cosine of the angle between their cameras (poses,)."""
    view_cosines = functional.cosine_similarity(first[:, POSE_SIZE:], second[:, POSE_SIZE:])
    return (
        barlow_twins(first[:, :POSE_SIZE], second[:, :POSE_SIZE])
        + VIEW_WEIGHT * functional.mse_loss(view_cosines, camera_cosines)
        + _regulariser(first)
        + _regulariser(second)
    )


def barlow_twins(first: Tensor, second: Tensor) -> Tensor:
    first, second = ((each - each.mean(dim=0)) / (each.std(dim=0, correction=0) + 1e-5) for each in (first, second))
    identity = torch.eye(first.shape[1])
    squares = (first.T @ second / len(first) - identity).square()
    return (squares * (identity + REDUNDANCY_WEIGHT * (1 - identity))).sum()


def _regulariser(embeddings: Tensor) -> Tensor:
    """The KL term needs values in (0, 1), where a variance of 1 is impossible, so it alone sees them squashed."""
    entropy = functional.binary_cross_entropy_with_logits(embeddings, embeddings.sigmoid())
    return (embeddings.var(dim=0) - 1).square().mean() - entropy
