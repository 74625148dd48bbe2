"""The MP4 file that the browser plays: the analysed frames at their `time_s`, the sound, and nothing else."""

import heapq
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import av

from edgewise_analysis.video.container import open_container
from edgewise_analysis.video.decoding import decoding_time_s
from edgewise_analysis.video.info import VideoInfo
from edgewise_analysis.video.repackaging import needs_transcoding, repackaged_picture
from edgewise_analysis.video.sound import sound_packets
from edgewise_analysis.video.transcoding import transcoded_picture

# Negative times must stay negative: they become the edit list that hides a trimmed start.
_MP4_OPTIONS = {"movflags": "+faststart", "avoid_negative_ts": "disabled", "use_editlist": "1"}


def write_playback_copy(
    video: VideoInfo, target: Path, on_progress: Callable[[float], None], transcode: bool | None = None
) -> None:
    """`target` appears whole or not at all. `on_progress` gets 0..1 often, and may raise to cancel.

    `transcode` is the answer of `needs_transcoding`, from a caller who has it: asking reads the whole file.
    """
    on_progress(0.0)
    if transcode is None:
        transcode = needs_transcoding(video)
    with TemporaryDirectory(dir=target.parent, prefix=".playback-") as folder:
        draft = Path(folder, "draft.mp4").absolute()
        _write(video, draft, on_progress, transcode)
        on_progress(1.0)
        draft.replace(target)


def _write(video: VideoInfo, draft: Path, on_progress: Callable[[float], None], transcode: bool) -> None:
    picture_packets = transcoded_picture if transcode else repackaged_picture
    # Picture and sound are read apart, so that neither piles up in memory however the file interleaves them.
    with (
        open_container(video.path) as picture_source,
        open_container(video.path) as sound_source,
        av.open(f"file:{draft}", "w", "mp4", container_options=_MP4_OPTIONS) as output,
    ):
        tracks = picture_packets(video, picture_source, output), sound_packets(video, sound_source, output)
        for packet in heapq.merge(*tracks, key=decoding_time_s):
            on_progress(min(max(decoding_time_s(packet) / video.duration_s, 0.0), 1.0))
            output.mux(packet)
