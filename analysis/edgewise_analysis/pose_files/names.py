"""What other tools call the body's points, and the joints that those points give."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from edgewise_analysis.arrays import Floats, unit
from edgewise_analysis.body.angles import SIDES
from edgewise_analysis.body.skeleton import HIPS, SHOULDERS, Joint, middle, pairs
from edgewise_analysis.errors import AnalysisError

Markers = Mapping[str, Floats]  # (T, 3) under the keys of `recognised`

# From between the front pelvis markers, in their distance: forwards, outwards and up (Bell, Pedersen and Brand, 1990).
HIP_CENTRE = (-0.19, 0.36, -0.30)


class _Names(NamedTuple):
    """Best first. `a+b` is midway between two points. The side stands before or after a name, or at its `*`."""

    bones: str  # a skeleton's bone starts at the joint, but a marker of that name lies halfway along it
    centres: str
    plain: str  # the joint itself, but in a marker set a marker on its outside
    inwards: float = 0.0  # from that marker to the joint, in pelvis widths


_PARTS = {
    "ear": _Names("", "", "ear"),
    "shoulder": _Names(
        "upperarm uparm arm shldr shldrbend humerus",
        "sjc shoulderjoint hup",
        "shoulder sho acromium acromion acr sae caj shouldertop",
    ),
    "elbow": _Names(
        "forearm lowerarm lowarm forearmbend radius",
        "ejc huo ell+elm lel+mel hle+hme elb+melb lelbowstudy+melbowstudy elbowout+elbowin",
        "elbow elb ell lel hle elbowout",
    ),
    "wrist": _Names(
        "",
        "wjc rao wra+wrb wsl+wsm rsp+usp faradius+faulna lwriststudy+mwriststudy wristlat+wristmed wristout+wristin",
        "wrist wrt wristout hand",
    ),
    "pinky": _Names("", "", "pinky"),
    "index": _Names("", "", "index"),
    "thumb": _Names("", "", "thumb"),
    "hip": _Names("upleg upperleg thigh thighbend femur", "hjc hjcstudy hipjoint fep", "hip"),
    "knee": _Names(
        "lowleg lowerleg shin calf leg tibia",
        "kjc feo knl+knm kne+knm kne+mkne lfc+mfc fle+fme kneelat+kneemed kneestudy+mkneestudy knee+kneemedial",
        "knee kne knl lfc fle kneelat kneeout",
        0.24,
    ),
    "ankle": _Names(
        "",
        "ajc tio anl+anm ank+med ank+mank lmal+mmal fal+tam anklelat+anklemed anklestudy+manklestudy ankle+anklemedial",
        "ankle ank anl lmal fal anklelat ankleout foot",
        0.18,
    ),
    "heel": _Names("", "calcstudy", "heel hee hel cal fcc heelback"),
    "toe": _Names("", "toestudy", "toe bigtoe toetip toes footindex fm2 fm1+fm5"),
}
_PELVIS_FRONT = "asis asi ias fwt waist*front"
_PELVIS_BACK = "psis psi ips bwt waist*back"
_SACRUM = "sacr sacrum sacral vsacral waistback"
_NOSE = "nose nasion"

_SIDED = " ".join([_PELVIS_FRONT, _PELVIS_BACK, *(names for part in _PARTS.values() for names in part[:3])])
_KEYS = {name: name for name in f"{_SACRUM} {_NOSE}".split()} | {
    spelling.replace("*", word): f"{side} {name}"
    for form in ("{}*", "*{}")  # the later wins: LELL is the left ELL
    for name in re.split("[ +]+", _SIDED.strip())
    for spelling in [name if "*" in name else form.format(name)]
    for side in SIDES
    for word in (side, side[0])
}


def recognised(names: Sequence[str]) -> dict[str, int]:
    """The places of the known names, under keys such as "left knee". Of several people's, the most complete one's."""
    by_prefix: dict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
    for place, name in enumerate(names):
        words = re.findall("[a-z0-9]+", name[-100:].lower())
        for first in range(len(words)):
            if key := _KEYS.get("".join(words[first:])):
                by_prefix[tuple(words[:first])].setdefault(key, place)
    if not by_prefix:
        raise AnalysisError(f"None of the file's point names is known as a part of the body: {', '.join(names[:8])}.")
    return max(by_prefix.values(), key=len)


def joints_of(markers: Markers) -> Floats:
    """(T, joints, 3) in the markers' own units and axes, NaN for what they lack."""
    points = np.full((len(next(iter(markers.values()))), len(Joint), 3), np.nan, np.float32)
    front = [_best(markers, _PELVIS_FRONT, f"{side} ")[1] for side in SIDES]
    across = front[0] - front[1]
    on_skin = bool(np.isfinite(across).any())
    points[:, Joint.NOSE] = _best(markers, _NOSE)[1]
    for part, names in _PARTS.items():
        plain = "" if on_skin and part == "hip" else names.plain
        choices = f"{'' if on_skin else names.bones} {names.centres} {plain}"
        for joint, side, outwards in zip(pairs(part), SIDES, (1, -1), strict=True):
            name, points[:, joint] = _best(markers, choices, f"{side} ")
            if on_skin and names.inwards and name in plain.split():
                points[:, joint] -= outwards * names.inwards * across
    if on_skin and np.isnan(points[:, HIPS]).all():
        points[:, HIPS] = _hip_centres(markers, (front[0] + front[1]) / 2, across, points)
    return points


def _best(markers: Markers, choices: str, side: str = "") -> tuple[str, Floats]:
    """The first choice that is there for much of the time: inner markers often come off after the standing trial."""
    keys = {choice: [side + name for name in choice.split("+")] for choice in choices.split()}
    present = {
        choice: np.mean([markers[key] for key in needed], axis=0)
        for choice, needed in keys.items()
        if all(key in markers for key in needed)
    }
    frames = {choice: np.isfinite(points).sum() for choice, points in present.items()}
    good = (each for each in present.items() if frames[each[0]] >= 0.5 * max(frames.values()))
    return next(good, ("", np.full((1, 3), np.nan)))


def _hip_centres(markers: Markers, front: Floats, across: Floats, points: Floats) -> Floats:
    """(T, left and right, 3)"""
    left, right = (_best(markers, _PELVIS_BACK, f"{side} ")[1] for side in SIDES)
    back: Floats = (left + right) / 2
    if np.isnan(back).all():
        back = _best(markers, _SACRUM)[1]
    up = unit(np.cross(front - back, across))
    ahead = np.cross(unit(across), up)
    # With left-handed axes the cross product points down.
    headwards = np.stack([middle(points, SHOULDERS) - front, front - middle(points, pairs("knee"))])
    up *= -1 if np.nansum(headwards * up) < 0 else 1
    forwards, outwards, upwards = HIP_CENTRE
    centre = front + np.linalg.norm(across, axis=-1, keepdims=True) * (forwards * ahead + upwards * up)
    return np.stack([centre + outwards * across, centre - outwards * across], axis=1)
