"""The segments that a sensor can sit on, and the names of sensors and their files. Imports nothing heavy."""

import re
from pathlib import PurePath

from edgewise_analysis.errors import AnalysisError

SUFFIXES = (".csv", ".tsv", ".txt", ".sto", ".mot", ".xlsx", ".bvh", ".xml")

_TRUNK = {
    "pelvis": "pelvis|sacrum|waist|lumbar|hips|lower back|lower spine",
    "torso": "torso|trunk|chest|sternum|thorax|upper back|upper spine|t 8",
}
# The forearm comes before the upper arm, which a bare "arm" means.
_LIMBS = {
    "thigh": "thigh|femur|upper leg|up leg",
    "shank": "shank|tibia|shin|calf|lower leg|low leg",
    "foot": "foot|calcn|shoe|skate",
    "forearm": "fore arm|lower arm|radius|ulna|wrist",
    "upper_arm": "upper arm|humerus|arm",
}
_SIDES = {"left": "left|lt|l", "right": "right|rt|r"}
SIDE_WORDS = {word: side for side, names in _SIDES.items() for word in names.split("|")}
SEGMENTS = (*_TRUNK, *(f"{side}_{limb}" for limb in _LIMBS for side in _SIDES))


def check_suffix(name: str) -> str:
    """An IMU file's suffix, in lower case."""
    if (suffix := PurePath(name).suffix.lower()) not in SUFFIXES:
        raise AnalysisError(f"An IMU file's name ends in one of {' '.join(SUFFIXES)}.")
    return suffix


def words(name: str) -> list[str]:
    """In lower case: LFemur_2 gives l, femur and 2."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|°|µ", name)]


def side_among(its_words: list[str]) -> str | None:
    sides = {SIDE_WORDS[word] for word in its_words if word in SIDE_WORDS}
    return sides.pop() if len(sides) == 1 else None


def segment_named(name: str) -> str | None:
    """One of `SEGMENTS`, or a limb's segment alone ("thigh") where the name gives no side."""
    its_words, any_side = words(name), "|".join(SIDE_WORDS)
    for part, names in (_TRUNK | _LIMBS).items():
        # A side may be run together with the part, as in "rthigh".
        if found := re.search(rf"\b({any_side})?(?:{names.replace(' ', ' ?')})({any_side})?\b", " ".join(its_words)):
            side = side_among([*its_words, *found.groups("")])
            return f"{side}_{part}" if side and part in _LIMBS else part
    return None


def spoken(name: str) -> str:
    """A segment or an angle, for a sentence."""
    return name.replace("_", " ")
