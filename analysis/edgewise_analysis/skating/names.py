"""What the parts of a programme are called."""

from enum import IntEnum, StrEnum


class Phase(IntEnum):
    NONE = 0
    ENTRY = 1
    JUMP = 2
    LANDING = 3
    SPIN = 4


class JumpType(StrEnum):
    TOE_LOOP = "toe_loop"
    SALCHOW = "salchow"
    LOOP = "loop"
    FLIP = "flip"
    LUTZ = "lutz"
    AXEL = "axel"


class SpinPosition(StrEnum):
    UPRIGHT = "upright"
    SIT = "sit"
    CAMEL = "camel"
    OTHER = "other"


ROTATIONS = (1, 2, 3, 4)
_LETTERS = dict(zip(JumpType, ("T", "S", "Lo", "F", "Lz", "A"), strict=True))


def direction(turns_per_s: float) -> str | None:
    """As seen from above."""
    if not turns_per_s:
        return None
    return "anticlockwise" if turns_per_s > 0 else "clockwise"


def isu_code(type_: str | None, rotations: int | None) -> str | None:
    """As on a protocol: `3Lz`, or `Lz` where the rotations are unknown."""
    return f"{rotations or ''}{_LETTERS[JumpType(type_)]}" if type_ else None
