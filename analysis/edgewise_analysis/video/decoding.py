"""Streaming a video's frames, each with its time."""

from collections.abc import Generator, Iterable, Iterator
from fractions import Fraction
from itertools import chain, dropwhile

import av
from av.container import InputContainer

from edgewise_analysis.errors import VideoError
from edgewise_analysis.video.container import is_format, open_container, picture_stream
from edgewise_analysis.video.frame import Frame
from edgewise_analysis.video.info import VideoInfo
from edgewise_analysis.video.placement import Orientation, pixel_aspect

Timed = tuple[Fraction, av.VideoFrame]

# A decoder hides a glitch or two. More than this is a damaged file.
_MAX_GLITCHES = 10
_MAX_STEP_BACK_S = 1
_END_SLACK_S = 0.25
_BURST_FRAMES = 10
# Values of FFmpeg's AVFieldOrder whose bottom field is shown first.
_BOTTOM_FIRST = (3, 5)


def read_frames(
    video: VideoInfo, start_s: float = 0.0, end_s: float | None = None, *, sparse: bool = False
) -> Generator[Frame, None, None]:
    """The frames with start_s <= time_s < end_s. `sparse` lets the decoder skip those that no other depends on."""
    with open_container(video.path) as container:
        stream = picture_stream(container)
        canvas = video.width, video.height
        field = int(stream.codec_context.field_order in _BOTTOM_FIRST)
        stored_size = None
        for time_s, picture in read_pictures(video, container, start_s, sparse=sparse):
            if end_s is not None and time_s >= end_s:
                return
            if stored_size != (picture.width, picture.height):
                stored_size = picture.width, picture.height
                orientation = Orientation.of(picture)
                to_stored = orientation.upright_to_stored(
                    orientation.upright_size(picture, pixel_aspect(stream)), canvas
                )
            yield Frame(picture, time_s, canvas, to_stored, field if picture.interlaced_frame else None)


def read_pictures(
    video: VideoInfo, container: InputContainer, start_s: float = 0.0, *, sparse: bool = False
) -> Iterator[tuple[float, av.VideoFrame]]:
    stream = picture_stream(container)
    stream.codec_context.thread_type = "AUTO"
    # An AVI file times a frame by when the decoder gives it out, which skipping would change.
    if sparse and not is_format(container, "avi"):
        stream.codec_context.skip_frame = "NONREF"
    pictures = _checked(video, _decode_from(video, container, stream, start_s))
    return dropwhile(lambda timed: timed[0] < start_s, pictures)


def decode(container: InputContainer, packets: Iterable[av.Packet]) -> Iterator[Timed]:
    """Pictures from the first keyframe on, with their time on the file's clock."""
    by_decoding_order = is_format(container, "avi")
    next_ticks = glitches = 0
    try:
        for packet in dropwhile(lambda packet: not packet.is_keyframe, packets):
            for picture in packet.decode():
                ticks = picture.dts if by_decoding_order else picture.pts
                ticks = next_ticks if ticks is None else ticks
                next_ticks = ticks + max(picture.duration, 1)
                glitches += picture.is_corrupt
                if glitches > _MAX_GLITCHES:
                    raise VideoError("The video is damaged: many of its frames are broken.")
                yield ticks * packet.time_base, picture
    except av.FFmpegError as error:
        raise VideoError("The video is damaged: part of it cannot be decoded.") from error


def packet_time_s(packet: av.Packet) -> Fraction | None:
    """None for a packet that is not shown or has no time."""
    ticks = packet.dts if packet.pts is None else packet.pts
    return None if ticks is None or packet.is_discard else ticks * packet.time_base


def _decode_from(
    video: VideoInfo, container: InputContainer, stream: av.VideoStream, start_s: float
) -> Iterator[Timed]:
    if start_s <= 0:
        return decode(container, whole_packets(video, container, stream))
    # A file without an index can land past the wanted keyframe, so go further back until the seek is early enough.
    lead_s = 0.0
    while True:
        target_s = min(start_s, video.duration_s) - lead_s
        container.seek(int((video.origin_s + target_s) / stream.time_base), stream=stream)
        pictures = decode(container, whole_packets(video, container, stream))
        first = next(pictures, None)
        if first and float(first[0] - video.origin_s) <= start_s:
            return chain([first], pictures)
        if target_s < -1:
            return chain([first] if first else [], pictures)
        lead_s = 2 * lead_s + 0.5


def whole_packets(video: VideoInfo, container: InputContainer, stream: av.VideoStream) -> Iterator[av.Packet]:
    """The stream's packets, which must reach the end of the video."""
    yield from container.demux(stream)


def _checked(video: VideoInfo, pictures: Iterator[Timed]) -> Iterator[tuple[float, av.VideoFrame]]:
    """Playback times that rise strictly, within the limits."""
    first_s = last_s = None
    for count, (clock_s, picture) in enumerate(pictures):
        time_s = float(clock_s - video.origin_s)
        if first_s is None:
            first_s = time_s
        if last_s is not None and time_s < last_s - _MAX_STEP_BACK_S:
            raise VideoError("The video's clock jumps back, as when two recordings are joined. Use each by itself.")
        video.limits.check_duration(time_s)
        video.limits.check_picture(picture.width, picture.height)
        video.limits.check_rate(count - _BURST_FRAMES, max(time_s, last_s or 0) - first_s)
        if last_s is None or time_s > last_s:
            last_s = time_s
            yield time_s, picture
