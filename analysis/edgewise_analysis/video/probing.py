"""A quick look at a file: is it a whole video within the limits, and what is in it."""

from itertools import islice
from pathlib import Path

from edgewise_analysis.video.container import (
    open_container,
    picture_stream,
    sound_stream,
)
from edgewise_analysis.video.decoding import decode, packet_time_s
from edgewise_analysis.video.info import VideoInfo
from edgewise_analysis.video.limits import VideoLimits
from edgewise_analysis.video.placement import Orientation, pixel_aspect

_SAMPLE_PACKETS = 300


def probe(path: Path, limits: VideoLimits | None = None) -> VideoInfo:
    """Raises VideoError, naming the cause. Without `limits`, those of the environment apply."""
    limits = limits or VideoLimits.from_environment()
    with open_container(path) as container:
        limits.check_bytes(path.stat().st_size)
        stream = picture_stream(container)
        limits.check_picture(stream.width, stream.height)
        packets = [p for p in islice(container.demux(stream), 100000)]
        times = sorted({t for p in packets if (t := packet_time_s(p)) is not None})
        origin_s, picture = next(decode(container, packets))
        width, height = Orientation.of(picture).upright_size(picture, pixel_aspect(stream))
        rate = float((len(times) - 1) / (times[-1] - times[0]))
        capture = float(container.metadata.get("com.android.capture.fps", 0)) or None
        slow = capture / rate if capture and capture > 30 and capture / rate > 1.2 else 1.0
        return VideoInfo(
            path,
            width,
            height,
            len(times) / rate,
            rate,
            capture,
            slow,
            sound_stream(container) is not None,
            origin_s,
            limits,
        )
