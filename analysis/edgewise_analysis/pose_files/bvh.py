"""BVH: a skeleton, and each joint's rotation in every frame."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np

from edgewise_analysis.arrays import Floats, unit
from edgewise_analysis.body.angles import SIDES
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.limits import check_data_bytes
from edgewise_analysis.pose_files.kinds import check_whole
from edgewise_analysis.pose_files.names import joints_of, recognised
from edgewise_analysis.pose_files.space import upright_m

MAX_DEPTH = 100
BLOCK_FRAMES = 10_000
_CHANNEL = re.compile("[xyz](position|rotation|scale)")


@dataclass
class _Node:
    name: str
    parent: int  # -1 for a root
    offset: Floats = field(default_factory=lambda: np.zeros(3))
    columns: dict[str, int] = field(default_factory=dict)  # by channel, such as "zrotation", in the file's order


def read_bvh(path: Path) -> tuple[Floats, Floats]:
    """Times (T,), and points (T, joints, 3) in metres with z up, NaN for what the skeleton lacks."""
    check_data_bytes(path.stat().st_size)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        rows = filter(None, (line.replace(",", ".").strip() for line in file))
        try:
            nodes = _skeleton(rows)
            frames, frame_s = (float(next(rows).partition(":")[2]) for _ in range(2))
            values = np.loadtxt(chain([next(rows)], rows), np.float32, ndmin=2)
        except (ValueError, IndexError, StopIteration) as error:
            raise AnalysisError("The file is no BVH file, or is damaged or cut short.") from error
    check_whole(len(values), frames)
    if values.shape[1] != (channels := sum(len(node.columns) for node in nodes)):
        raise AnalysisError(f"The BVH file's skeleton has {channels} channels, but its frames have {values.shape[1]}.")
    if not 0 < frame_s < np.inf:
        raise AnalysisError("The BVH file's Frame Time must be a positive number of seconds.")
    wanted = _with_feet(nodes, recognised([node.name for node in nodes]))
    blocks = np.split(values, range(BLOCK_FRAMES, len(values), BLOCK_FRAMES))
    positions = np.concatenate([_positions(nodes, list(wanted.values()), block) for block in blocks], axis=1)
    points = joints_of(dict(zip(wanted, positions, strict=True)))
    return np.arange(len(values)) * frame_s, upright_m(points, "", usual_up=1)


def _skeleton(rows: Iterator[str]) -> list[_Node]:
    """Reads up to the word MOTION. Parents come first."""
    nodes: list[_Node] = []
    open_nodes, channels = [-1], 0
    for row in rows:
        keyword, *rest = row.lower().replace("{", " ").split() or [""]
        if keyword == "motion" and len(open_nodes) == 1:
            return nodes
        if keyword in ("root", "joint", "end"):
            nodes.append(_Node(" ".join(rest), open_nodes[-1]))
            open_nodes.append(len(nodes) - 1)
        elif keyword == "offset":
            nodes[-1].offset = np.array(rest[:3], float).reshape(3)
        elif keyword == "channels":
            if not all(map(_CHANNEL.fullmatch, rest[1:])):
                raise AnalysisError(f"The BVH file has a channel of an unknown kind: {row[:100]}")
            nodes[-1].columns = {name: channels + index for index, name in enumerate(rest[1:])}
            channels += len(rest[1:])
        del open_nodes[len(open_nodes) - row.count("}") :]
        if len(open_nodes) > MAX_DEPTH:
            break
    raise ValueError("no whole skeleton")


def _with_feet(nodes: list[_Node], wanted: dict[str, int]) -> dict[str, int]:
    """Adds heels, which skeletons lack, so that the sole is square to the shank in the pose of rest."""
    feet = {}
    for side in SIDES:
        ankle = wanted.get(f"{side} ankle", wanted.get(f"{side} foot"))
        if ankle is None or not (children := [index for index, node in enumerate(nodes) if node.parent == ankle]):
            continue
        toe = feet[f"{side} toe"] = max(children, key=lambda child: float(np.linalg.norm(nodes[child].offset)))
        down = unit(nodes[ankle].offset)
        # Where all bones rest along one axis, the file does not say how the foot stands.
        if abs(unit(nodes[toe].offset) @ down) < 0.9:
            nodes.append(_Node("", ankle, nodes[toe].offset @ down * down))
            feet[f"{side} heel"] = len(nodes) - 1
    return wanted | feet


def _positions(nodes: list[_Node], wanted: list[int], values: Floats) -> Floats:
    """(wanted, T, 3). Only their ancestors are worked out: most of a skeleton is fingers."""
    placed: dict[int, tuple[Floats, Floats]] = {-1: (np.zeros(3), np.eye(3))}

    def place(index: int) -> tuple[Floats, Floats]:
        if index not in placed:
            position, rotation = place(nodes[index].parent)
            shift, turn = _local(nodes[index], values)
            placed[index] = position + np.vecdot(rotation, shift[:, None]), rotation @ turn
        return placed[index]

    return np.array([place(index)[0] for index in wanted], np.float32)


def _local(node: _Node, values: Floats) -> tuple[Floats, Floats]:
    """A position channel stands in for the offset, and each rotation is about the axes that those before it left."""
    shift, turn = np.tile(node.offset, (len(values), 1)), np.eye(3)
    for channel, column in node.columns.items():
        axis = "xyz".index(channel[0])
        if channel.endswith("position"):
            shift[:, axis] = values[:, column]
        elif channel.endswith("rotation"):
            turn = turn @ _about(axis, np.radians(values[:, column]))
    return shift, turn


def _about(axis: int, angles_rad: Floats) -> Floats:
    first, second = (axis + 1) % 3, (axis + 2) % 3
    turn = np.tile(np.eye(3), (len(angles_rad), 1, 1))
    turn[:, first, first] = turn[:, second, second] = np.cos(angles_rad)
    turn[:, second, first] = np.sin(angles_rad)
    turn[:, first, second] = -turn[:, second, first]
    return turn
