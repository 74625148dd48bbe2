import pytest
import torch
from torch.nn import functional

from edgewise_analysis.learning.token_loss import token_loss
from edgewise_analysis.learning.view_loss import barlow_twins, contrastive_loss
from edgewise_analysis.networks.fact import Stage
from edgewise_analysis.networks.jointformer import EMBEDDING_SIZE, POSE_SIZE

LABELS = torch.tensor([[0, 0, 0, 2, 2, 1, 0, 0]])
SEGMENTS = torch.tensor([[0, 0, 0, 1, 1, 2, 3, 3]])


def embeddings(seed):
    return torch.randn(4000, EMBEDDING_SIZE, generator=torch.Generator().manual_seed(seed))


def test_barlow_twins_wants_the_same_values_in_both_views_and_no_copies_among_them():
    values = embeddings(0)
    assert barlow_twins(values, values) < 0.1
    assert barlow_twins(values, embeddings(1)) > 30
    assert barlow_twins(*[values[:, :1].expand_as(values)] * 2) > 30


def test_the_view_part_must_turn_with_the_camera():
    first, second = embeddings(0), embeddings(0)
    second[:, POSE_SIZE:] *= -1
    same, opposite = torch.ones(len(first)), -torch.ones(len(first))
    assert contrastive_loss(first, second, same) - contrastive_loss(first, second, opposite) == pytest.approx(40, 1e-3)


def loss_with(token_of_segment, names):
    attention = 20.0 * functional.one_hot(torch.tensor(token_of_segment)[SEGMENTS], 5)
    in_use = 20.0 * (attention.amax(dim=1) > 0)[..., None] - 10
    named = (20.0 * functional.one_hot(torch.tensor([names]), 3)).log_softmax(dim=-1)
    return token_loss(Stage(None, in_use, attention.mT, attention), named, LABELS, torch.ones(3)).item()


def test_any_token_may_take_a_segment_but_must_name_it():
    in_order = loss_with([0, 1, 2, 3], [0, 2, 1, 0, 0])
    assert loss_with([4, 0, 3, 1], [2, 0, 2, 1, 0]) == pytest.approx(in_order, abs=1e-4)
    assert loss_with([0, 1, 2, 3], [0, 1, 1, 0, 0]) > in_order + 4
