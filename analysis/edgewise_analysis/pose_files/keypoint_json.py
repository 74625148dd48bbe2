"""The JSON that 2D pose estimators write: one file for a video, or one a frame in a folder or a zip."""

import json
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.limits import check_data_bytes

_KEYPOINTS = ("pose_keypoints_2d", "pose_keypoints", "keypoints", "joints")
_SCORES = ("keypoint_scores", "scores")
_PEOPLE = ("people", "instances", "bodies", "persons", "predictions")
_FRAMES = ("instance_info", "annotations", "frames")
_NUMBERS = ("frame_id", "frame", "frame_index", "frame_idx", "image_id")
_SIZES = [(f"{prefix}width", f"{prefix}height") for prefix in ("canvas_", "image_", "")]
_PLACES = {"x", "left", "xmin"}
_RATES = ("fps", "frame_rate")
# The last number in a name, with what stands before and after it.
_NUMBERED = re.compile(r"(.*\D|)(\d{1,15})(\D*)", re.ASCII | re.DOTALL)
_POSES = "poses in this object"  # a key that no tool writes


@dataclass
class Keypoints:
    """All that a file says."""

    frames: dict[int, list[Floats]] = field(default_factory=dict)  # by number: each person's (keypoints, x y score)
    names: list[str] = field(default_factory=list)
    size_px: tuple[float, float] | None = None
    fps: float | None = None

    def parse(self, data: bytes) -> Any:
        return json.loads(data, object_hook=self._take)

    def _take(self, node: dict[str, Any]) -> dict[str, Any]:
        """Called on each object as it is parsed. As Python's lists, a long file's numbers would fill the memory."""
        for width, height in _SIZES:
            # A person's box may have a bare width too, but it also has a place.
            if _is_positive(node.get(width)) and _is_positive(node.get(height)) and not node.keys() & _PLACES:
                self.size_px = node[width], node[height]
        self.fps = next((node[key] for key in _RATES if _is_positive(node.get(key))), self.fps)
        key = next((key for key in _KEYPOINTS if isinstance(node.get(key), list) and node[key]), None)
        if "keypoint_id2name" in node:
            self.names = [str(name) for name in node["keypoint_id2name"].values()]
        elif key and all(isinstance(each, str) and each[:1].isalpha() for each in node[key]):
            self.names = node[key]
        elif key or ("candidate" in node and "subset" in node):
            poses = _poses(node, key) if key else _dwpose_bodies(node)
            return {_POSES: poses} | {name: node[name] for name in _NUMBERS if name in node}
        return {name: value for name, value in node.items() if name not in ("faces", "hands")}


def _is_positive(value: object) -> bool:
    return isinstance(value, int | float) and 0 < value < np.inf


def read_json(path: Path) -> Keypoints:
    return _read([("", path.read_bytes)])


def read_folder(path: Path) -> Keypoints:
    files = [each for each in path.rglob("*") if _is_json(each.name) and each.is_file()]
    check_data_bytes(sum(each.stat().st_size for each in files))
    return _read([(each.relative_to(path).as_posix(), each.read_bytes) for each in files])


def read_zip(path: Path) -> Keypoints:
    try:
        with zipfile.ZipFile(path) as archive:
            files = [each for each in archive.infolist() if _is_json(PurePosixPath(each.filename).name)]
            check_data_bytes(sum(each.file_size for each in files))
            return _read([(each.filename, partial(_unpacked, archive, each)) for each in files])
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise AnalysisError("The file is no zip archive, or is damaged, cut short or locked by a password.") from error


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as file:
        return file.read(member.file_size)  # with no size, zipfile unpacks all before it believes the header


def _is_json(name: str) -> bool:
    """macOS adds a hidden twin of each file."""
    return name.lower().endswith(".json") and not name.startswith(".")


def _read(files: list[tuple[str, Callable[[], bytes]]]) -> Keypoints:
    found = Keypoints()
    series: dict[tuple[str, str], dict[int, list[Floats]]] = defaultdict(dict)  # by the names less their numbers
    for name, read in files:
        called = f"The file {name}".strip()
        try:
            document = found.parse(read())
            if len(files) == 1:
                for number, people in _frames(document):
                    found.frames.setdefault(number, []).extend(people)
            elif parts := _NUMBERED.fullmatch(name):
                series[parts[1], parts[3]][int(parts[2])] = _people(document)
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
            raise AnalysisError(f"{called} is no JSON, or is damaged or cut short.") from error
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
            raise AnalysisError(f"{called} has keypoints that are not x, y and a score each.") from error
    videos = sorted(name for name, frames in series.items() if any(frames.values()))
    if len(videos) > 1:
        examples = " and ".join("…".join(name) for name in videos[:2])
        raise AnalysisError(f"The files are of more than one video ({examples}). Give one video's files.")
    if videos:
        found.frames = series[videos[0]]
    if not any(found.frames.values()):
        raise AnalysisError(
            "No person's keypoints were found. OpenPose's JSON and COCO-style JSON are read, "
            "as one file or as one file a frame with the frame's number in its name."
        )
    return found


def _frames(document: Any) -> Iterator[tuple[int, list[Floats]]]:
    """A number may come again, where the file lists people and not frames."""
    file_names = {}
    if isinstance(document, dict):
        file_names = {image["id"]: image.get("file_name", image["id"]) for image in _images(document)}
        yield from ((_number(name), []) for name in file_names.values())
        document = next((document[key] for key in _FRAMES if key in document), document)
    if isinstance(document, dict) and not _people(document):
        yield from ((_number(key), people) for key, each in document.items() if (people := _people(each)))
        return
    for index, item in enumerate(document if isinstance(document, list) else [document]):
        label = next((item[key] for key in _NUMBERS if isinstance(item, dict) and key in item), index)
        yield _number(file_names.get(label, label)), _people(item)


def _images(document: dict[str, Any]) -> list[dict[str, Any]]:
    return document.get("images", []) if "annotations" in document else []


def _number(label: object) -> int:
    if isinstance(label, int | float):
        return int(label)
    if not (parts := _NUMBERED.fullmatch(str(label))):
        raise AnalysisError(f"The frames' order is unknown, because the name {str(label)[:60]!r} holds no number.")
    return int(parts[2])


def _people(node: Any) -> list[Floats]:
    if isinstance(node, list):
        return [person for each in node for person in _people(each)]
    if isinstance(node, dict):
        return node.get(_POSES) or _people([node[key] for key in _PEOPLE if key in node])
    return []


def _poses(node: dict[str, Any], key: str) -> list[Floats]:
    """One flat list of x, y and score, or points in pairs or threes for one person or, from rtmlib, for several."""
    values = np.array(node[key], np.float32)
    scores = next((node[name] for name in _SCORES if isinstance(node.get(name), list)), None)
    if values.ndim == 1:
        values = values.reshape(-1, 3 if scores is None else 2)
    elif values.shape[-1] == 3 and "keypoint_scores" in node:
        raise AnalysisError("The JSON holds 3D keypoints. Those are read from TRC, C3D and BVH files.")
    if values.shape[-1] == 2:
        scores = np.ones(values.shape[:-1]) if scores is None else np.reshape(scores, values.shape[:-1])
        values = np.concatenate([values, scores[..., None]], axis=-1, dtype=np.float32)
    return list(values.reshape(-1, values.shape[-2], 3))


def _dwpose_bodies(node: dict[str, Any]) -> list[Floats]:
    """Each person's row of `subset` holds places in `candidate`, and -1 for an unseen point."""
    points = np.array(node["candidate"], np.float32)
    return [np.column_stack([points[row, :2], row >= 0]) for row in np.array(node["subset"], int)[..., :18]]
