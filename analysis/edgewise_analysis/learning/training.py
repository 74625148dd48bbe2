"""The training loop: seeded batches, a one-cycle schedule, and checkpoints to carry on from."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.lr_scheduler import OneCycleLR
from tqdm import tqdm

BatchLoss = Callable[[np.random.Generator], Tensor]

CHECKPOINT_EVERY = 250
LEAST_COUNT = 20  # of steps or examples


@dataclass(frozen=True)
class Schedule:
    steps: int
    learning_rate: float
    seed: int = 0


def scaled(count: int, factor: float) -> int:
    """A recipe's steps or examples, for a longer or a shorter training."""
    return max(round(count * factor), LEAST_COUNT)


def reduced_precision() -> torch.autocast:
    """bfloat16, on a processor that is quicker at it."""
    return torch.autocast("cpu", enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))


def train(
    network: nn.Module,
    batch_loss: BatchLoss,
    schedule: Schedule,
    checkpoint: Path,
    by_muon: Sequence[nn.Parameter] = (),
) -> None:
    """Each step follows from the seed and its number, so a resumed run ends where an unbroken one would.

    The weights in `by_muon` take orthogonalised steps, and the others AdamW's.
    """
    # Muon takes matrices, so it is given each convolution's weights as one, in the same memory.
    matrices = {each: each.detach().flatten(1) for each in by_muon}
    others = [each for each in network.parameters() if each not in matrices]
    optimisers: list[torch.optim.Optimizer] = [torch.optim.AdamW(others, weight_decay=0.05, fused=True)]
    if matrices:
        optimisers.append(torch.optim.Muon(matrices.values(), weight_decay=0.05, adjust_lr_fn="match_rms_adamw"))
    rates = [OneCycleLR(each, schedule.learning_rate, schedule.steps, pct_start=0.1) for each in optimisers]
    parts: list[nn.Module | torch.optim.Optimizer | OneCycleLR] = [network, *optimisers, *rates]
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint, weights_only=True), strict=True):
            part.load_state_dict(state)

    network.train()
    remaining = range(rates[0].last_epoch, schedule.steps)
    for step in (progress := tqdm(remaining, checkpoint.stem, schedule.steps, initial=remaining.start, mininterval=2)):
        rng = np.random.default_rng([schedule.seed, step])
        torch.default_generator.manual_seed(int(rng.integers(2**32)))
        loss = batch_loss(rng)
        network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for weights, matrix in matrices.items():
            matrix.grad = None if weights.grad is None else weights.grad.flatten(1)
        for optimiser, rate in zip(optimisers, rates, strict=True):
            optimiser.step()
            rate.step()
        progress.set_postfix(loss=f"{loss.item():.3f}", refresh=False)
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == schedule.steps:
            draft = checkpoint.with_suffix(".draft")
            torch.save([part.state_dict() for part in parts], draft)
            draft.replace(checkpoint)
    network.eval()


def checkpoint_for(work: Path, stage: str, settings: object) -> Path:
    return work / "checkpoints" / f"{stage}-{hashlib.sha256(repr(settings).encode()).hexdigest()[:8]}.pt"
