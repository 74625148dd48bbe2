"""Training the timeline network."""

from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from edgewise_analysis.learning.training import Schedule, train
from edgewise_analysis.skating.learning.examples import Sources, window
from edgewise_analysis.skating.phases import Phase
from edgewise_analysis.skating.timeline import new_network


def train_timeline(data: Path, out: Path, schedule: Schedule, leave_out: str | None = None) -> None:
    sources = Sources.load(data, leave_out)
    skaters = "".join(sorted({trial.motion.person for trial in sources.trials}))
    about = {"skaters": skaters, "licence": "CC BY-NC-SA 4.0"}
    train(new_network, partial(window, sources), timeline_loss, schedule, out, about)


def timeline_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Flight or not counts again on its own: where an entry starts is vague, and where a flight does is measured."""
    flying = logits[..., Phase.JUMP] - torch.logsumexp(logits[..., [p for p in Phase if p != Phase.JUMP]], dim=-1)
    flight_loss = functional.binary_cross_entropy_with_logits(flying, targets[..., Phase.JUMP])
    return functional.cross_entropy(logits.flatten(0, 1), targets.flatten(0, 1)) + 4 * flight_loss
