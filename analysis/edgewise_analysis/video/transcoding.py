"""The picture encoded anew as upright, progressive, 8-bit H.264."""

from collections.abc import Iterator
from fractions import Fraction

import av
from av.container import InputContainer, OutputContainer
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc

from edgewise_analysis.video.colour import BT709
from edgewise_analysis.video.container import picture_stream, tick_s
from edgewise_analysis.video.decoding import read_frames
from edgewise_analysis.video.info import VideoInfo

_LONG_SIDE_PX, _SHORT_SIDE_PX = 1920, 1080
# Frequent keyframes and no reordering make seeking and stepping back quick.
_X264_OPTIONS = {"preset": "superfast", "crf": "23", "g": "30", "bf": "0"}


def transcoded_picture(video: VideoInfo, container: InputContainer, output: OutputContainer) -> Iterator[av.Packet]:
    """Adds the stream to `output` at once, and gives its packets on demand."""
    zoom = min(1, _LONG_SIDE_PX / max(video.width, video.height), _SHORT_SIDE_PX / min(video.width, video.height))
    width, height = (max(2, 2 * round(side * zoom / 2)) for side in (video.width, video.height))
    # The source's own ticks hold every frame's time without rounding.
    time_base = tick_s(picture_stream(container))
    rate = Fraction(video.frame_rate).limit_denominator(1001)
    stream = output.add_stream("libx264", rate, _X264_OPTIONS, width=width, height=height, time_base=time_base)
    codec = stream.codec_context
    codec.thread_type = "FRAME"
    codec.colorspace, codec.color_range = BT709, ColorRange.MPEG
    codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
    return _encode(video, stream, time_base)


def _encode(video: VideoInfo, stream: av.VideoStream, time_base: Fraction) -> Iterator[av.Packet]:
    for frame in read_frames(video):
        picture = frame.for_playback(stream.width, stream.height)
        picture.time_base = time_base
        picture.pts = round(frame.time_s / time_base)
        # Only the last frame's duration is stored; the others last until the next.
        picture.duration = max(1, round(1 / video.frame_rate / time_base))
        yield from stream.encode(picture)
    yield from stream.encode(None)
