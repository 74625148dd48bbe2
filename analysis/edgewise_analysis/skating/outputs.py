"""What the timeline network says of each step, by column."""

from itertools import product

import torch
from torch import Tensor

from edgewise_analysis.skating.names import ROTATIONS, JumpType, Phase, SpinPosition

# A label is a phase with its name. The parts are told apart, so that a rare jump learns from the common ones.
PHASE = slice(0, len(Phase))
TYPE = slice(PHASE.stop, PHASE.stop + len(JumpType))
ROTATION = slice(TYPE.stop, TYPE.stop + len(ROTATIONS))
POSITION = slice(ROTATION.stop, ROTATION.stop + len(SpinPosition))
PARTS = (PHASE, TYPE, ROTATION, POSITION)
JUMP_NAME = slice(TYPE.start, ROTATION.stop)
NAMES = POSITION.stop

(
    FELL,  # the probability that this jump ends in a fall
    FACING_COS,  # of the pelvis's turn from the camera
    FACING_SIN,
    SLOWED,  # the logarithm of how many times the footage is slowed
    TURNING,  # turns a second, anticlockwise
    OPENNESS,  # how far the limbs are from the body's axis, in torso lengths
    TURNING_ERROR,  # the expected absolute errors: of the last two, and of this flight's length in seconds
    OPENNESS_ERROR,
    AIR_TIME_ERROR,
    OUTPUTS,
) = range(NAMES, NAMES + 10)
MEASURES = slice(TURNING, TURNING_ERROR)
ERRORS = slice(TURNING_ERROR, OUTPUTS)
UNITS = torch.tensor([2.0, 0.2, 0.04])  # of the errors and their measures, which keeps the network's own numbers near 1

_TYPES, _ROTATIONS, _POSITIONS = (range(part.start, part.stop) for part in PARTS[1:])
# The paper's element level, with none and the spins. Its set level is this without the rotations.
LABELS = [
    (Phase.NONE,),
    (Phase.LANDING,),
    *product([Phase.ENTRY], _TYPES),
    *list(product([Phase.JUMP], _TYPES, _ROTATIONS))[:-1],  # no quadruple Axel
    *product([Phase.SPIN], _POSITIONS),
]
LABEL_PARTS = torch.tensor([[float(column in label) for label in LABELS] for column in range(NAMES)])


def part_log_probabilities(logits: Tensor) -> Tensor:
    return torch.cat([logits[..., part].log_softmax(dim=-1) for part in PARTS], dim=-1)


def in_units(raw: Tensor) -> Tensor:
    """The network's numbers as probabilities and measures."""
    return torch.cat(
        [
            part_log_probabilities(raw).exp(),
            raw[..., FELL, None].sigmoid(),
            raw[..., FACING_COS:TURNING],
            raw[..., MEASURES] * UNITS[:2],
            raw[..., ERRORS].clamp(-4, 2).exp() * UNITS,
        ],
        dim=-1,
    )
