"""The BiGRU that names a whole clip, under which VIFSS fine-tunes its pose encoder."""

import torch
from torch import Tensor, nn

from edgewise_analysis.networks.jointformer import EMBEDDING_SIZE, JointFormer

DROPOUT = 0.2


class ClipClassifier(nn.Module):
    def __init__(self, encoder: JointFormer, width: int, classes: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.gru = nn.GRU(EMBEDDING_SIZE, width, num_layers=2, batch_first=True, bidirectional=True)
        self.leave = nn.Sequential(
            nn.Dropout(DROPOUT), nn.Linear(2 * width, width), nn.ReLU(), nn.Dropout(DROPOUT), nn.Linear(width, classes)
        )

    def forward(self, poses: Tensor) -> Tensor:
        """(batch, steps, joints, 2) to logits (batch, classes)."""
        embeddings = self.encoder(poses).float()
        with torch.autocast(poses.device.type, enabled=False):
            states, _ = self.gru(embeddings)
        logits: Tensor = self.leave(states.amax(dim=1))
        return logits
