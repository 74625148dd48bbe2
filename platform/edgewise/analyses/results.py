"""Reading a stored result, with the corrections of its jumps laid over it."""

import gzip
import json
from functools import lru_cache
from pathlib import Path
from typing import Any
from uuid import UUID

from edgewise.analyses.models import JumpCorrection, Result
from edgewise.config.errors import ConflictError
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating.corrections import Answer, Correction, corrected, shown

# A page asks again and again about the same result, and neither of its files ever changes.
load_track = lru_cache(maxsize=2)(PoseTrack.load)


def pack(report: dict[str, Any], level: int = 6) -> bytes:
    return gzip.compress(json.dumps(report, allow_nan=False, separators=(",", ":")).encode(), compresslevel=level)


def corrections_of(video_id: UUID) -> list[Correction]:
    return [row.as_value() for row in JumpCorrection.objects.filter(video_id=video_id)]


def jump_count(video_id: UUID, found: list[dict[str, Any]]) -> int:
    return len(shown(found, corrections_of(video_id)))


def answer_of(result: Result) -> Answer:
    if answer := _load_answer(result.path):
        return answer
    raise ConflictError("An earlier version of Edgewise made this result. Measure the video again first.")


def packed_report(result: Result) -> bytes:
    """The whole result as gzipped JSON."""
    if not (corrections := corrections_of(result.video_id)):
        return result.path.read_bytes()
    report = _unpack(result.path)
    return pack(report | corrected(Answer.of(report), corrections, load_track(result.track_path)), level=1)


def correctable_part(result: Result) -> dict[str, Any]:
    """What a correction can change, which on a long video is a small share of the result."""
    found = corrected(answer_of(result), corrections_of(result.video_id), load_track(result.track_path))
    return found | {
        "curves": {"height_m": found["curves"]["height_m"]},
        "result_id": result.pk,
        "result_revision": result.revision,
    }


@lru_cache(maxsize=2)
def _load_answer(path: Path) -> Answer | None:
    report = _unpack(path)
    return Answer.of(report) if "curves" in report else None


def _unpack(path: Path) -> dict[str, Any]:
    return json.loads(gzip.decompress(path.read_bytes()))
