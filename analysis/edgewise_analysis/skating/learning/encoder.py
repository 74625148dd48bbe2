"""VIFSS's two stages for the pose encoder: view-invariant pre-training, then fine-tuning under the BiGRU."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from edgewise_analysis.arrays import Floats, Indices
from edgewise_analysis.learning.training import Schedule, reduced_precision, train
from edgewise_analysis.learning.view_loss import contrastive_loss
from edgewise_analysis.learning.view_pairs import View, view_pair
from edgewise_analysis.networks.clip_classifier import ClipClassifier
from edgewise_analysis.networks.jointformer import JointFormer
from edgewise_analysis.skating import outputs
from edgewise_analysis.skating.features import BODY_LENGTH, CHANNELS, JOINTS, POSE_2D
from edgewise_analysis.skating.learning.losses import hard_labels
from edgewise_analysis.skating.names import Phase
from edgewise_analysis.skating.network import WINDOW_STEPS

PAIRS_A_BATCH = 256
CLIPS_A_BATCH = 32
CLIP_STEPS = 48
STEPS_BEFORE_TAKEOFF = 26
_IS_ELEMENT = torch.tensor([label[0] in (Phase.JUMP, Phase.SPIN) for label in outputs.LABELS])


def embedded(encoder: JointFormer, view: View) -> Tensor:
    with reduced_precision():
        return torch.as_tensor(encoder(torch.from_numpy(view.points[:, JOINTS] * BODY_LENGTH))).float()


def pretrain(encoder: JointFormer, pose_sets: Sequence[Floats], schedule: Schedule, checkpoint: Path) -> None:
    """Each set of aligned poses gets an equal part of every batch."""

    def loss(rng: np.random.Generator) -> Tensor:
        poses = np.concatenate([rng.choice(each, PAIRS_A_BATCH // len(pose_sets)) for each in pose_sets])
        first, second = view_pair(poses, rng)
        cosines = torch.from_numpy(np.vecdot(first.camera, second.camera))
        return contrastive_loss(embedded(encoder, first), embedded(encoder, second), cosines)

    train(encoder, loss, schedule, checkpoint)


def fine_tune(encoder: JointFormer, examples: Floats, rows: Indices, schedule: Schedule, checkpoint: Path) -> None:
    """On one clip of each example: its first jump, else its middle. The classes are the jumps, the spins and none."""
    classifier = ClipClassifier(encoder, min(2 * encoder.enter.out_features, 128), len(outputs.LABELS))

    def loss(rng: np.random.Generator) -> Tensor:
        windows = torch.from_numpy(examples[rng.choice(rows, CLIPS_A_BATCH)])
        poses, classes = _clips(windows)
        with reduced_precision():
            return functional.cross_entropy(classifier(poses), classes)

    train(classifier, loss, schedule, checkpoint)


def _clips(windows: Tensor) -> tuple[Tensor, Tensor]:
    each = torch.arange(len(windows))
    labels = hard_labels(windows[..., CHANNELS:].float())
    flying = windows[..., CHANNELS + Phase.JUMP] > 0.5
    anchors = torch.where(flying.any(dim=1), flying.byte().argmax(dim=1), WINDOW_STEPS // 2)
    steps = (anchors - STEPS_BEFORE_TAKEOFF).clamp(0, WINDOW_STEPS - CLIP_STEPS)[:, None] + torch.arange(CLIP_STEPS)
    classes = labels[each, anchors]
    return windows[each[:, None], steps, POSE_2D].float().unflatten(-1, (-1, 2)), classes * _IS_ELEMENT[classes]
