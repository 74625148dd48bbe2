"""Which videos every browser plays as they are, and copying their picture into a new file."""

from collections import deque
from collections.abc import Iterator
from operator import attrgetter

import av
from av.container import InputContainer, OutputContainer

from edgewise_analysis.video.colour import Colour
from edgewise_analysis.video.container import is_format, open_container, picture_stream
from edgewise_analysis.video.decoding import decode, read_packets, read_whole_picture
from edgewise_analysis.video.info import VideoInfo
from edgewise_analysis.video.placement import Orientation, pixel_aspect

_PROFILES = ("Constrained Baseline", "Baseline", "Main", "High")
# Hardware decoders for H.264 stop at 4K.
_MAX_SIDE_PX, _MAX_PIXELS = 4096, 4096 * 2304
_SEI, _SEQUENCE_PARAMETERS = 6, 7
# The most frames that H.264 can store out of order, twice over.
_REORDER_WINDOW = 32


def needs_transcoding(video: VideoInfo) -> bool:
    """False where the playback copy is a quick repackaging. Reads such a file through, without decoding it."""
    with open_container(video.path) as container:
        if not _starts_playable(container, picture_stream(container)):
            return True
    with open_container(video.path) as container:
        return not _stays_playable(video, container, picture_stream(container))


def repackaged_picture(video: VideoInfo, container: InputContainer, output: OutputContainer) -> Iterator[av.Packet]:
    """Adds the stream to `output` at once, and gives its packets on demand."""
    source = picture_stream(container)
    packets = read_whole_picture(video, container, source)
    return retimed(video, _with_decoding_times(packets), output.add_stream_from_template(source))


def retimed(video: VideoInfo, packets: Iterator[av.Packet], target: av.stream.Stream) -> Iterator[av.Packet]:
    """The packets for `target`, in playback time. What lies before 0 is decoded but not played."""
    for packet in packets:
        if packet.pts is None or packet.dts is None:
            continue
        shift = round(video.origin_s / packet.time_base)
        packet.pts -= shift
        packet.dts -= shift
        packet.stream = target
        yield packet


def _with_decoding_times(packets: Iterator[av.Packet]) -> Iterator[av.Packet]:
    """MP4 needs them, and Matroska stores none: FFmpeg works them out, but not for the first few packets."""
    waiting = []
    for packet in packets:
        if packet.dts is None:
            waiting.append(packet)
            continue
        for ticks, early in enumerate(waiting, start=packet.dts - len(waiting)):
            early.dts = ticks
            yield early
        waiting.clear()
        yield packet


def _starts_playable(container: InputContainer, stream: av.VideoStream) -> bool:
    codec = stream.codec_context
    if not (is_format(container, "mov", "matroska") and codec.name == "h264" and codec.profile in _PROFILES):
        return False
    for _, picture in decode(container, read_packets(container, stream)):
        colour = Colour.of(picture)
        return (
            picture.format.name in ("yuv420p", "yuvj420p")
            and not (picture.interlaced_frame or colour.hdr_transfer or colour.wide_gamut)
            and not Orientation.of(picture).mirrored
            and pixel_aspect(stream) == 1
            and max(picture.width, picture.height) <= _MAX_SIDE_PX
            and picture.width * picture.height <= _MAX_PIXELS
        )
    return False


def _stays_playable(video: VideoInfo, container: InputContainer, stream: av.VideoStream) -> bool:
    """Would a browser show each analysed frame once and no other, with one setting of its decoder?"""
    header = stream.codec_context.extradata or b""
    if len(header) < 7 or header[0] != 1:
        return False
    recent: deque[int] = deque(maxlen=_REORDER_WINDOW)
    last_dts = None
    for packet in filter(attrgetter("size"), read_whole_picture(video, container, stream)):
        if packet.pts is None or packet.pts in recent or not (recent or packet.is_keyframe):
            return False
        if last_dts is not None and (packet.dts is None or not last_dts < packet.dts <= packet.pts):
            return False
        recent.append(packet.pts)
        last_dts = packet.dts
        # A trimmed start can stay hidden in the copy. Frames hidden anywhere else cannot.
        if packet.is_discard != (packet.pts * packet.time_base < video.origin_s):
            return False
        if packet.has_sidedata("new_extradata") or (packet.is_keyframe and not _is_plain(bytes(packet), header)):
            return False
    return last_dts is not None


def _is_plain(keyframe: bytes, header: bytes) -> bool:
    """It brings no new picture size, and none of the data that camcorders embed, which can hold their location."""
    length_bytes = (header[4] & 3) + 1
    start = length_bytes
    while start < len(keyframe):
        unit = keyframe[start : start + int.from_bytes(keyframe[start - length_bytes : start])]
        kind = keyframe[start] & 31
        if (kind == _SEQUENCE_PARAMETERS and unit not in header) or (kind == _SEI and b"MDPM" in unit):
            return False
        start += len(unit) + length_bytes
    return True
