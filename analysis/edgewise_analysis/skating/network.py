"""The timeline network: VIFSS's pose encoder under FACT."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from edgewise_analysis.networks.fact import Fact, FactSize
from edgewise_analysis.networks.jointformer import EMBEDDING_SIZE, EncoderSize, JointFormer
from edgewise_analysis.skating import outputs
from edgewise_analysis.skating.features import CHANNELS, JOINTS, MOTION, POSE_2D, POSE_3D, SEEN

WINDOW_STEPS = 128
TOKEN_SHARE = 0.3  # of the say on a step's name
SIZES = {
    "slim": (EncoderSize(32, 2, 1), FactSize(96, 10, (1, 2, 4, 8, 16, 1), (1, 2, 4, 8), updates=1)),
    "full": (EncoderSize(128, 4, 8), FactSize(256, 16, (1, 2, 4, 8, 16, 32) * 2, (1, 2, 4, 8, 16, 32), updates=3)),
}
_INPUTS = {"2d": POSE_2D, "3d": POSE_3D, "embedding": slice(CHANNELS, CHANNELS + EMBEDDING_SIZE)}


@dataclass(frozen=True)
class Design:
    size: str = "slim"
    inputs: tuple[str, ...] = tuple(_INPUTS)  # what FACT sees of the pose
    unseen_skater: str = ""  # of FS-Jump3D's


class TimelineNetwork(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design = design
        encoder_size, fact_size = SIZES[design.size]
        self._parts = [_INPUTS[name] for name in design.inputs] + [MOTION]
        self.encoder = JointFormer(len(JOINTS), encoder_size)
        self.spread = nn.Buffer(torch.ones(EMBEDDING_SIZE))
        channels = sum(part.stop - part.start for part in self._parts)
        self.fact = Fact(channels, outputs.OUTPUTS, outputs.NAMES, WINDOW_STEPS, fact_size)

    def embed(self, steps: Tensor) -> Tensor:
        """(..., CHANNELS) to (..., EMBEDDING_SIZE), zero where the athlete was lost."""
        if "embedding" not in self.design.inputs:
            return steps.new_zeros(*steps.shape[:-1], EMBEDDING_SIZE)
        embedding: Tensor = self.encoder(steps[..., POSE_2D].unflatten(-1, (-1, 2)))
        return embedding / self.spread * steps[..., SEEN, None]

    def inputs(self, steps: Tensor, embeddings: Tensor) -> Tensor:
        everything = torch.cat([steps, embeddings], dim=-1)
        return torch.cat([everything[..., part] for part in self._parts], dim=-1)

    def forward(self, windows: Tensor) -> Tensor:
        """`inputs` (batch, WINDOW_STEPS, channels) to `outputs` (batch, WINDOW_STEPS, OUTPUTS)."""
        stage = self.fact(windows)[-1]
        said = outputs.in_units(stage.steps)
        by_token = stage.token_of_step.softmax(dim=-1) @ outputs.part_log_probabilities(stage.tokens).exp()
        # A token's edges are vague, so the phases are the steps' own.
        names = slice(outputs.TYPE.start, outputs.NAMES)
        said[..., names] = said[..., names].lerp(by_token[..., names], TOKEN_SHARE)
        return said
