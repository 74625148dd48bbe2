"""A result's files: writing them, and reading them with the corrections of the jumps laid over."""

import gzip
import json
from functools import lru_cache
from pathlib import Path
from typing import Any
from uuid import UUID

from edgewise.analyses.models import JumpCorrection, Result
from edgewise.config.errors import ConflictError
from edgewise.training.models import SKATING
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating.corrections import Answer, Correction, corrected, shown

ANGLE_KEYS = ("angles_deg", "angular_speeds_deg_s", "angles_inferred")
NO_JUMPS = "Only a video that is analysed as figure skating has jumps. Change its sport first."
OUTDATED = "An earlier version of Edgewise made this result. Measure the video again first."

# A page asks again and again about the same result, and none of its files ever changes.
load_track = lru_cache(maxsize=2)(PoseTrack.load)
_load_body = lru_cache(maxsize=2)(Body.load)


def pack(report: dict[str, Any], level: int = 6) -> bytes:
    return gzip.compress(json.dumps(report, allow_nan=False, separators=(",", ":")).encode(), compresslevel=level)


def write(result: Result, report: dict[str, Any], body: Body, folder: Path) -> None:
    (folder / result.path.name).write_bytes(pack({key: report[key] for key in report if key not in ANGLE_KEYS}))
    (folder / result.angles_path.name).write_bytes(pack({key: report[key] for key in ANGLE_KEYS}))
    body.save(folder / result.body_path.name)


def load_body(result: Result) -> Body | None:
    """None for a result that an earlier version made."""
    return _load_body(result.body_path) if result.body_path.exists() else None


def body_of(result: Result) -> Body:
    if body := load_body(result):
        return body
    raise ConflictError(OUTDATED)


def corrections_of(video_id: UUID) -> list[Correction]:
    return [row.as_value() for row in JumpCorrection.objects.filter(video_id=video_id)]


def jump_count(video_id: UUID, found: list[dict[str, Any]]) -> int:
    return len(shown(found, corrections_of(video_id)))


def answer_of(result: Result) -> Answer:
    if result.sport != SKATING:
        raise ConflictError(NO_JUMPS)
    if answer := _load_answer(result.path):
        return answer
    raise ConflictError(OUTDATED)


def packed_report(result: Result, *, angles: bool) -> bytes:
    """The result as gzipped JSON, whole or without the `ANGLE_KEYS`."""
    packed = _packed_without_angles(result)
    if not (angles and result.angles_path.exists()):
        return packed
    # Joined as text: parsing an hour's angles would hold up every other request for seconds.
    first, second = gzip.decompress(packed), gzip.decompress(result.angles_path.read_bytes())
    return gzip.compress(b",".join([first.removesuffix(b"}"), second.removeprefix(b"{")]), compresslevel=1)


def correctable_part(result: Result) -> dict[str, Any]:
    """What a correction can change, which on a long video is a small share of the result."""
    found = corrected(answer_of(result), corrections_of(result.video_id), load_track(result.track_path))
    return found | {
        "curves": {"height_m": found["curves"]["height_m"]},
        "result_id": result.pk,
        "result_revision": result.revision,
    }


def _packed_without_angles(result: Result) -> bytes:
    if result.sport != SKATING or not (corrections := corrections_of(result.video_id)):
        return result.path.read_bytes()
    report = _unpack(result.path)
    return pack(report | corrected(Answer.of(report), corrections, load_track(result.track_path)), level=1)


@lru_cache(maxsize=2)
def _load_answer(path: Path) -> Answer | None:
    report = _unpack(path)
    return Answer.of(report) if "curves" in report else None


def _unpack(path: Path) -> dict[str, Any]:
    return json.loads(gzip.decompress(path.read_bytes()))
