"""The training loop: seeded batches, a one-cycle schedule, and checkpoints to carry on from."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

BatchLoss = Callable[[np.random.Generator], Tensor]

CHECKPOINT_EVERY = 250


@dataclass(frozen=True)
class Schedule:
    steps: int
    learning_rate: float
    seed: int = 0


def reduced_precision() -> torch.autocast:
    """bfloat16, on a processor that is quicker at it."""
    return torch.autocast("cpu", enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))


def train(network: nn.Module, batch_loss: BatchLoss, schedule: Schedule, checkpoint: Path) -> None:
    """Each step follows from the seed and its number, so a resumed run ends where an unbroken one would."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    rate = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, schedule.learning_rate, total_steps=schedule.steps, pct_start=0.1
    )
    parts: dict[str, nn.Module | torch.optim.Optimizer | torch.optim.lr_scheduler.LRScheduler]
    parts = {"network": network, "optimiser": optimiser, "rate": rate}
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, weights_only=True).items():
            parts[name].load_state_dict(state)

    network.train()
    remaining = range(rate.last_epoch, schedule.steps)
    for step in (progress := tqdm(remaining, checkpoint.stem, schedule.steps, initial=remaining.start, mininterval=2)):
        rng = np.random.default_rng([schedule.seed, step])
        torch.default_generator.manual_seed(int(rng.integers(2**32)))
        loss = batch_loss(rng)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        rate.step()
        progress.set_postfix(loss=f"{loss.item():.3f}", refresh=False)
        if rate.last_epoch % CHECKPOINT_EVERY == 0 or rate.last_epoch == schedule.steps:
            draft = checkpoint.with_suffix(".draft")
            torch.save({name: part.state_dict() for name, part in parts.items()}, draft)
            draft.replace(checkpoint)
    network.eval()


def checkpoint_for(work: Path, stage: str, settings: object) -> Path:
    return work / "checkpoints" / f"{stage}-{hashlib.sha256(repr(settings).encode()).hexdigest()[:8]}.pt"
