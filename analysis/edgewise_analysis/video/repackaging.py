"""Which videos every browser plays as they are, and copying their picture into a new file."""

from collections import deque
from collections.abc import Iterator
from operator import attrgetter

import av
from av.container import InputContainer, OutputContainer
from av.video.reformatter import ColorPrimaries, ColorTrc

from edgewise_analysis.video.colour import Colour
from edgewise_analysis.video.container import is_format, open_container, picture_stream
from edgewise_analysis.video.decoding import check_progress, decode, decoding_time_s, read_packets, read_whole_picture
from edgewise_analysis.video.info import VideoInfo
from edgewise_analysis.video.placement import Orientation, pixel_aspect

_PROFILES = ("Constrained Baseline", "Baseline", "Main", "High")
# Hardware decoders for H.264 stop at 4K.
_MAX_SIDE_PX, _MAX_PIXELS = 4096, 4096 * 2304
# Types of H.264 unit: an IDR slice, supplemental information, a sequence parameter set.
_FRESH_START, _SEI, _SEQUENCE_PARAMETERS = 5, 6, 7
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
    target = output.add_stream_from_template(source)
    # Chromium ignores the stated range and matrix unless the primaries and the curve are stated too.
    codec = target.codec_context
    if codec.color_primaries == ColorPrimaries.UNSPECIFIED and codec.color_trc == ColorTrc.UNSPECIFIED:
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
    packets = _with_decoding_times(read_whole_picture(video, container, source))
    return _lasting(video.duration_s, retimed(video, packets, target))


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
        for steps, early in enumerate(waiting, start=-len(waiting)):
            early.dts = packet.dts + steps * (packet.duration or 1)
            yield early
        waiting.clear()
        yield packet


def _lasting(duration_s: float, packets: Iterator[av.Packet]) -> Iterator[av.Packet]:
    """Browsers end a video by its decoding times, which at an uneven rate can stop short of the last frames."""
    last = next(packets)
    end_s = decoding_time_s(last) + duration_s
    for packet in packets:
        yield last
        last = packet
    last.duration = max(last.duration or 1, round((end_s - decoding_time_s(last)) / last.time_base))
    yield last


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
    last_dts, shown, latest_s = None, 0, 0.0
    for packet in filter(attrgetter("size"), read_whole_picture(video, container, stream)):
        if packet.pts is None or packet.pts in recent or not (recent or packet.is_keyframe):
            return False
        if last_dts is not None and (packet.dts is None or not last_dts < packet.dts <= packet.pts):
            return False
        recent.append(packet.pts)
        last_dts = packet.dts
        # A trimmed start can stay hidden in the copy. Frames hidden anywhere else cannot.
        time_s = float(packet.pts * packet.time_base - video.origin_s)
        if packet.is_discard != (time_s < 0):
            return False
        shown, latest_s = shown + (time_s >= 0), max(latest_s, time_s)
        check_progress(video, shown, 0, latest_s)
        if packet.has_sidedata("new_extradata") or (packet.is_keyframe and not _is_plain(bytes(packet), header)):
            return False
    return last_dts is not None


def _is_plain(keyframe: bytes, header: bytes) -> bool:
    """A browser can start from it, it brings no new picture size, and it has no camcorder data with a location."""
    units = [(unit[0] & 31, unit) for unit in _units(keyframe, length_bytes=(header[4] & 3) + 1) if unit]
    return any(kind == _FRESH_START for kind, _ in units) and not any(
        (kind == _SEQUENCE_PARAMETERS and unit not in header) or (kind == _SEI and b"MDPM" in unit)
        for kind, unit in units
    )


def _units(packet: bytes, length_bytes: int) -> Iterator[bytes]:
    end = 0
    while (start := end + length_bytes) < len(packet):
        end = start + int.from_bytes(packet[end:start])
        yield packet[start:end]
