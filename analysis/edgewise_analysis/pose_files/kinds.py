"""Which files hold poses and no video, and what any of them may lack."""

from edgewise_analysis.errors import AnalysisError

_WITH_TIMES = (".trc", ".c3d", ".bvh")
SUFFIXES = (".json", ".zip", *_WITH_TIMES)


class RateNeededError(AnalysisError):
    """The file has no times, and the user gave no capture rate."""


def is_pose_file(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def has_times(name: str) -> bool:
    """Whether that kind of file always brings its own times, so that a capture rate changes nothing."""
    return name.lower().endswith(_WITH_TIMES)


def check_whole(frames: int, stated: float) -> None:
    # Some writers count one too many.
    if frames < max(stated - 1, 1):
        raise AnalysisError(f"The file is cut short: it has {frames:,} frames, and its header says {stated:,.0f}.")
