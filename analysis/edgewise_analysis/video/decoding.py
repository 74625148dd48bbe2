"""Streaming a video's frames, each with its time."""

from collections.abc import Generator, Iterable, Iterator
from fractions import Fraction
from itertools import chain, dropwhile

import av
from av.container import Container, InputContainer

from edgewise_analysis.errors import VideoError
from edgewise_analysis.video.container import CUT_SHORT, DAMAGED, is_format, open_container, picture_stream, seek
from edgewise_analysis.video.frame import Frame
from edgewise_analysis.video.info import VideoInfo
from edgewise_analysis.video.placement import Placer

# A decoder hides a few glitches. More than this is a damaged file.
_MAX_GLITCHES = 10
_MAX_STEP_BACK_S = 1
# Frames that may come in a burst, or be missing at the end, without it counting against the file.
_SLACK_FRAMES = 10


def read_frames(video: VideoInfo, start_s: float = 0.0, end_s: float | None = None) -> Generator[Frame, None, None]:
    """The frames with start_s <= time_s < end_s."""
    for seek_s in _seek_points(min(start_s, video.duration_s)):
        with open_container(video.path) as container:
            stream = picture_stream(container)
            if seek_s > 0 and not seek(container, stream, video.origin_s + seek_s):
                continue
            frames = _frames(video, container, stream)
            first = next(frames, None)
            # In a program stream the first frames after a seek can get a neighbour's time.
            settling_s = 1 if is_format(container, "mpeg") else 0
            if seek_s > 0 and (first is None or first.time_s > start_s - settling_s):
                continue
            if first is None:
                raise VideoError(DAMAGED)
            for frame in chain([first], frames):
                if end_s is not None and frame.time_s >= end_s:
                    break
                if frame.time_s >= start_s:
                    yield frame
            return


def decode(container: InputContainer, packets: Iterable[av.Packet]) -> Iterator[tuple[Fraction, av.VideoFrame]]:
    """Pictures from the first keyframe on, with their time on the file's clock."""
    last_ticks, step_ticks, glitches = None, 0, 0
    untimed = has_no_display_times(container)
    for packet in dropwhile(lambda packet: not packet.is_keyframe, packets):
        try:
            pictures = packet.decode()
        except av.FFmpegError as error:
            raise VideoError(DAMAGED) from error
        for picture in pictures:
            glitches += picture.is_corrupt
            if glitches > _MAX_GLITCHES:
                raise VideoError(DAMAGED)
            ticks = picture.dts if untimed else picture.pts
            if last_ticks is not None:
                # A frame without a time, such as the last of an AVI file, keeps the pace of those before it.
                step_ticks = (step_ticks or picture.duration) if ticks is None else ticks - last_ticks
                ticks = last_ticks + step_ticks
            if ticks is not None:
                last_ticks = ticks
                yield ticks * packet.time_base, picture


def has_no_display_times(container: Container) -> bool:
    """Such a file shows a frame when the decoder gives it out."""
    return is_format(container, "avi", "asf")


def packet_span_s(packet: av.Packet) -> tuple[Fraction, Fraction] | None:
    """From when to when it is shown, on the file's clock. None for a packet that is hidden or has no time."""
    ticks = packet.dts if packet.pts is None or has_no_display_times(packet.stream.container) else packet.pts
    if ticks is None or packet.is_discard:
        return None
    return ticks * packet.time_base, (ticks + (packet.duration or 0)) * packet.time_base


def decoding_time_s(packet: av.Packet) -> float:
    return float((packet.dts or 0) * packet.time_base)


def read_packets(container: InputContainer, stream: av.stream.Stream) -> Iterator[av.Packet]:
    """The last one is empty: it drains a decoder."""
    try:
        for packet in container.demux(stream):
            if packet.size:
                yield packet
            # An empty packet with a time only stands for a repeated frame.
            elif packet.pts is None and packet.dts is None:
                yield packet
                # PyAV would go on to drain streams that appeared midway, and fail on them.
                return
    except av.FFmpegError as error:
        raise VideoError(DAMAGED) from error


def read_whole_picture(video: VideoInfo, container: InputContainer, stream: av.VideoStream) -> Iterator[av.Packet]:
    """The packets from here on, which must reach the end of the video."""
    last = None
    for packet in read_packets(container, stream):
        if span := packet_span_s(packet):
            last = max(last or span, span)
        yield packet
    if last and last[1] - video.origin_s < video.duration_s - _SLACK_FRAMES / video.frame_rate:
        raise VideoError(CUT_SHORT)


def check_progress(video: VideoInfo, frames: int, from_s: float, to_s: float) -> None:
    video.limits.check_duration(to_s)
    video.limits.check_rate(frames - _SLACK_FRAMES, to_s - from_s)


def _seek_points(start_s: float) -> Iterator[float]:
    """Ever earlier, down to 0: a seek in a file without an index can land past the keyframe that is needed."""
    lead_s = 0.0
    while lead_s < start_s:
        yield start_s - lead_s
        lead_s = 3 * lead_s + 1
    yield 0.0


def _frames(video: VideoInfo, container: InputContainer, stream: av.VideoStream) -> Iterator[Frame]:
    stream.codec_context.thread_type = "AUTO"
    placer = Placer(stream, (video.width, video.height))
    for time_s, picture in _checked(video, decode(container, read_whole_picture(video, container, stream))):
        yield Frame(picture, time_s, placer.place(picture))


def _checked(
    video: VideoInfo, pictures: Iterator[tuple[Fraction, av.VideoFrame]]
) -> Iterator[tuple[float, av.VideoFrame]]:
    """With playback times that rise strictly, and within the limits whatever the header said."""
    first_s = last_s = float("-inf")
    for count, (clock_s, picture) in enumerate(pictures):
        time_s = float(clock_s - video.origin_s)
        if count == 0:
            first_s = time_s
        if time_s < last_s - _MAX_STEP_BACK_S:
            raise VideoError("The video's clock jumps back, as when two recordings are joined. Use each by itself.")
        check_progress(video, count, first_s, max(time_s, last_s))
        video.limits.check_picture(picture.width, picture.height)
        if time_s > last_s:
            last_s = time_s
            yield time_s, picture
