"""The training loop: seeded batches, a one-cycle schedule, and checkpoints to carry on from."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from edgewise_analysis.arrays import Floats

Example = Callable[[np.random.Generator], tuple[Floats, Floats]]
Loss = Callable[[Tensor, Tensor], Tensor]

CHECKPOINT_EVERY = 200


@dataclass(frozen=True)
class Schedule:
    steps: int
    seed: int = 0
    batch_size: int = 24
    learning_rate: float = 3e-3


@dataclass(frozen=True)
class _Examples(Dataset[tuple[Floats, Floats]]):
    """Each example follows from the seed and its number, so a resumed run sees what an unbroken one would."""

    example: Example
    seed: int

    def __getitem__(self, index: int) -> tuple[Floats, Floats]:
        return self.example(np.random.default_rng([self.seed, index]))


def train(
    new_network: Callable[[], nn.Module],
    example: Example,
    loss: Loss,
    schedule: Schedule,
    out: Path,
    about: dict[str, str],
) -> None:
    """Writes the weights to `out`, with `about` and the schedule as their metadata."""
    # The second core makes the examples.
    torch.set_num_threads(max(1, torch.get_num_threads() // 2))
    torch.manual_seed(schedule.seed)
    network = new_network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    rate = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, schedule.learning_rate, total_steps=schedule.steps, pct_start=0.15
    )
    parts: dict[str, nn.Module | torch.optim.Optimizer | torch.optim.lr_scheduler.LRScheduler]
    parts = {"network": network, "optimiser": optimiser, "rate": rate}
    metadata = about | {name: str(value) for name, value in asdict(schedule).items()}
    out.parent.mkdir(parents=True, exist_ok=True)
    checkpoint = out.with_suffix(".checkpoint")
    if checkpoint.exists() and (saved := torch.load(checkpoint, weights_only=True))["metadata"] == metadata:
        for name, part in parts.items():
            part.load_state_dict(saved[name])

    remaining = range(rate.last_epoch * schedule.batch_size, schedule.steps * schedule.batch_size)
    batches = DataLoader(
        _Examples(example, schedule.seed), schedule.batch_size, sampler=remaining, num_workers=torch.get_num_threads()
    )
    with tqdm(batches, initial=rate.last_epoch, total=schedule.steps, unit="step", mininterval=1) as progress:
        for inputs, targets in progress:
            value = loss(network(inputs), targets)
            optimiser.zero_grad()
            value.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            rate.step()
            progress.set_postfix(loss=f"{value.item():.3f}", refresh=False)
            if rate.last_epoch % CHECKPOINT_EVERY == 0:
                draft = checkpoint.with_suffix(".draft")
                torch.save({"metadata": metadata} | {name: part.state_dict() for name, part in parts.items()}, draft)
                draft.replace(checkpoint)
    save_file(network.state_dict(), out, metadata)
    checkpoint.unlink(missing_ok=True)
