"""What FACT is taught: the labels, and beside them the measures and how far each may be off."""

import torch
from torch import Tensor
from torch.nn import functional

from edgewise_analysis.learning.token_loss import token_loss
from edgewise_analysis.networks.fact import Stage
from edgewise_analysis.skating import outputs
from edgewise_analysis.skating.features import RATE_HZ, SEEN
from edgewise_analysis.skating.names import Phase

FLIGHT_WEIGHT = 8.0
TOKEN_WEIGHT = 0.1
AIR_TIME_WEIGHT = 0.3
_LABEL_WEIGHTS = torch.tensor([3.0 if label[0] == Phase.JUMP else 0.5 for label in outputs.LABELS])
_ON_ICE = [phase for phase in Phase if phase != Phase.JUMP]


def hard_labels(targets: Tensor) -> Tensor:
    """Each step's place in `outputs.LABELS`."""
    phases = functional.one_hot(targets[..., outputs.PHASE].argmax(dim=-1), len(Phase))
    parts = torch.cat([phases, targets[..., outputs.PHASE.stop : outputs.NAMES]], dim=-1)
    return ((parts - 1) @ outputs.LABEL_PARTS).argmax(dim=-1)


def jumps_only(targets: Tensor) -> Tensor:
    """The paper's coarse labels, in which entries and landings are nothing."""
    coarse = targets.clone()
    coarse[..., Phase.NONE] += targets[..., Phase.ENTRY] + targets[..., Phase.LANDING]
    coarse[..., [Phase.ENTRY, Phase.LANDING]] = 0
    return coarse


def timeline_loss(stages: list[Stage], steps: Tensor, targets: Tensor) -> Tensor:
    labels = hard_labels(targets)
    losses = [
        _label_loss(stage.steps, targets)
        + _measure_loss(stage.steps, targets, steps[..., SEEN])
        + TOKEN_WEIGHT
        * token_loss(stage, outputs.part_log_probabilities(stage.tokens) @ outputs.LABEL_PARTS, labels, _LABEL_WEIGHTS)
        for stage in stages
    ]
    return torch.stack(losses).mean()


def _label_loss(raw: Tensor, targets: Tensor) -> Tensor:
    """Flight or not counts again on its own: where an entry starts is vague, and where a flight does is measured."""
    surprise = -outputs.part_log_probabilities(raw) * targets[..., : outputs.NAMES]
    phase, type_, rotation, position = (surprise[..., part].sum(dim=-1) for part in outputs.PARTS)
    _, entry, jump, landing, spin = targets[..., outputs.PHASE].unbind(dim=-1)
    flying = raw[..., Phase.JUMP] - raw[..., _ON_ICE].logsumexp(dim=-1)
    flight = functional.binary_cross_entropy_with_logits(flying, jump, reduction="none")
    fell = functional.binary_cross_entropy_with_logits(
        raw[..., outputs.FELL], targets[..., outputs.FELL], reduction="none"
    )
    names = (4 * jump + 0.3 * entry) * type_ + 4 * jump * rotation + spin * position
    return (0.5 * phase + FLIGHT_WEIGHT * flight + names + landing * fell).mean()


def _measure_loss(raw: Tensor, targets: Tensor, seen: Tensor) -> Tensor:
    """Each measure's error, and the likelihood of that error under the one that the network expected."""
    facing = targets[..., outputs.FACING_COS : outputs.SLOWED]
    known, jump = seen * facing.any(dim=-1), targets[..., Phase.JUMP]
    errors = (raw[..., outputs.MEASURES] - targets[..., outputs.MEASURES] / outputs.UNITS[:2]).abs()
    air_time = _air_time_errors_s(raw, jump) / outputs.UNITS[2]
    made = torch.cat([errors, air_time[..., None]], dim=-1).detach()
    expected = raw[..., outputs.ERRORS]
    surprise = 0.1 * (made * (-expected.clamp(min=-5)).exp() + expected)
    turning, openness = (errors + surprise[..., :2]).unbind(dim=-1)
    astray = (raw[..., outputs.FACING_COS : outputs.SLOWED] - facing).square().sum(dim=-1)
    slowed = (raw[..., outputs.SLOWED] - targets[..., outputs.SLOWED]).abs()
    everywhere = astray + (1 + 2 * jump) * (turning + 0.3 * openness)
    return (known * everywhere + jump * (AIR_TIME_WEIGHT * air_time + 3 * surprise[..., 2] + 2 * slowed)).mean()


def _air_time_errors_s(raw: Tensor, jump: Tensor) -> Tensor:
    """For each step of a flight, by how much the network makes that flight too long or too short."""
    excess = raw[..., outputs.PHASE].softmax(dim=-1)[..., Phase.JUMP] - jump
    around = functional.max_pool1d(jump, 7, stride=1, padding=3) > 0
    flight = (around.diff(dim=1, prepend=torch.zeros_like(around[:, :1])) & around).cumsum(dim=1) * around
    return torch.zeros_like(excess).scatter_add(1, flight, excess).gather(1, flight).abs() / RATE_HZ
