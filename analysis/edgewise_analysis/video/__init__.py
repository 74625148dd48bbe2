"""Reading a video by its timestamps, and writing the copy that the browser plays."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from edgewise_analysis.video.info import VideoInfo
from edgewise_analysis.video.limits import VideoLimits

if TYPE_CHECKING:
    from edgewise_analysis.video.decoding import read_frames
    from edgewise_analysis.video.frame import Frame
    from edgewise_analysis.video.playback import write_playback_copy
    from edgewise_analysis.video.probing import probe
    from edgewise_analysis.video.repackaging import needs_transcoding

__all__ = ["Frame", "VideoInfo", "VideoLimits", "needs_transcoding", "probe", "read_frames", "write_playback_copy"]

# Loaded on first use: a web process that only reads the limits does without FFmpeg and OpenCV.
_MODULE_OF = {
    "Frame": "frame",
    "needs_transcoding": "repackaging",
    "probe": "probing",
    "read_frames": "decoding",
    "write_playback_copy": "playback",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
