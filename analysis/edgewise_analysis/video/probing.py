"""A quick look at a file: is it a whole video within the limits, and what is in it."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from itertools import islice, pairwise
from pathlib import Path

import av
from av.container import InputContainer

from edgewise_analysis.errors import VideoError
from edgewise_analysis.video.container import (
    CUT_SHORT,
    DAMAGED,
    POINTS_ELSEWHERE,
    STILL_PICTURE,
    is_format,
    open_container,
    picture_stream,
    seek,
    sound_stream,
    tick_s,
)
from edgewise_analysis.video.decoding import decode, has_no_display_times, packet_span_s, read_packets
from edgewise_analysis.video.info import VideoInfo
from edgewise_analysis.video.limits import VideoLimits
from edgewise_analysis.video.placement import Orientation, pixel_aspect

_HEAD_FRAMES = 300
_TAIL_S = 5
_CAPTURE_TAG = "com.android.capture.fps"
_MAX_CAPTURE_FPS = 100_000
# Phones tag ordinary videos too, and drop frames from them in dim light or when hot.
_ORDINARY_FPS = 30.5
_MIN_SLOW_FACTOR = 1.5


def probe(path: Path, limits: VideoLimits | None = None) -> VideoInfo:
    """Raises VideoError, naming the cause. Without `limits`, those of the environment apply."""
    limits = limits or VideoLimits.from_environment()
    with open_container(path) as container:
        stream = picture_stream(container)
        limits.check_bytes(path.stat().st_size)
        limits.check_picture(stream.width, stream.height)
        _check_index(container, path.stat().st_size)
        origin_s, size, packets_per_frame = _first_picture(container, stream)
        limits.check_picture(*size)
        capture_fps = _capture_fps(container)
        has_sound = sound_stream(container) is not None
    times_s, duration_s, frame_rate = _timing(path, origin_s, packets_per_frame, limits)
    limits.check_duration(duration_s)
    limits.check_rate(frame_rate, within_s=1)
    video = VideoInfo(
        path, *size, duration_s, frame_rate, capture_fps, 1.0, has_sound, origin_s, limits, _steady_rate(times_s)
    )
    return replace(video, slow_factor=_tagged_slow_factor(video))


def _check_index(container: InputContainer, size_bytes: int) -> None:
    """An MP4 file whose index comes first still opens when its end is missing."""
    if not is_format(container, "mov"):
        return
    stream = picture_stream(container)
    if len(stream.index_entries) and (last := stream.index_entries[-1]).pos + last.size > size_bytes:
        # FFmpeg gives no data at all for a track that is stored in another file.
        stored_here = any(packet.size for packet in islice(read_packets(container, stream), 1))
        raise VideoError(CUT_SHORT if stored_here else f"{CUT_SHORT} Or it only refers to other files.")


def _first_picture(container: InputContainer, stream: av.VideoStream) -> tuple[Fraction, tuple[int, int], int]:
    """Its time on the file's clock, its upright size, and how many packets hold it."""
    pictures = list(islice(decode(container, read_packets(container, stream)), 2))
    if not pictures:
        elsewhere = is_format(container, "mov") and len(stream.index_entries) and stream.format is None
        raise VideoError(POINTS_ELSEWHERE if elsewhere else DAMAGED)
    if len(pictures) == 1:
        raise VideoError(STILL_PICTURE)
    (origin_s, picture), (second_s, _) = pictures
    # Camcorders store each field of an interlaced frame by itself.
    by_fields = picture.interlaced_frame and 0 < picture.duration * tick_s(stream) < 0.75 * (second_s - origin_s)
    return origin_s, Orientation.of(picture).upright_size(picture, pixel_aspect(stream)), 1 + by_fields


def _timing(
    path: Path, origin_s: Fraction, packets_per_frame: int, limits: VideoLimits
) -> tuple[list[Fraction], float, float]:
    """The times of the first frames, the duration and the mean rate, from the packets at both ends of the file."""
    with open_container(path) as container:
        stream = picture_stream(container)
        spans = filter(None, map(packet_span_s, read_packets(container, stream)))
        head = sorted(islice(spans, _HEAD_FRAMES))
        times_s = sorted({start_s for start_s, _ in head})[::packets_per_frame]
        # Without display times, the packets that go in before the first frame comes out are shown at the end.
        untimed = has_no_display_times(container)
        delay_frames = bisect_left(times_s, origin_s) if untimed else 0
        times_s = times_s[delay_frames:]
        if len(times_s) < 2:
            raise VideoError("The video is damaged: its frames have no times.")
        # Frames are stored out of order, so the sample may have gaps near its end.
        whole = len(head) < _HEAD_FRAMES
        times_s = times_s if whole else times_s[: max(2, len(times_s) * 9 // 10)]
        frame_rate = (len(times_s) - 1) / (times_s[-1] - times_s[0])
        if not whole and is_format(container, "mov") and stream.frames and stream.average_rate:
            frame_rate = stream.average_rate / packets_per_frame
        last = head[-1] if whole else max(head[-1], _last_span(container, stream, head[-1], origin_s, limits))
    end_s = last[1] if last[1] > last[0] and not untimed else last[0] + (1 + delay_frames) / frame_rate
    return times_s, float(end_s - origin_s), float(frame_rate)


def _last_span(
    container: InputContainer,
    stream: av.VideoStream,
    reached: tuple[Fraction, Fraction],
    origin_s: Fraction,
    limits: VideoLimits,
) -> tuple[Fraction, Fraction]:
    """The header's duration only says where to start looking: it may be missing, wrong, or that of the sound."""
    stated_s = stream.duration * tick_s(stream) if stream.duration else (container.duration or 0) / av.time_base
    for start_s in (origin_s + stated_s - _TAIL_S, reached[0]):
        seek(container, stream, max(start_s, reached[0]))
        if last := _latest(read_packets(container, stream), origin_s, limits):
            return last
    return reached


def _latest(packets: Iterable[av.Packet], origin_s: Fraction, limits: VideoLimits) -> tuple[Fraction, Fraction] | None:
    latest = None
    for span in filter(None, map(packet_span_s, packets)):
        limits.check_duration(float(span[0] - origin_s))
        latest = max(latest or span, span)
    return latest


def _capture_fps(container: InputContainer) -> float | None:
    # Matroska writes its tags in capitals.
    tags = {key.lower(): value for key, value in container.metadata.items()}
    try:
        capture_fps = float(tags.get(_CAPTURE_TAG, ""))
    except ValueError:
        return None
    return capture_fps if 0 < capture_fps <= _MAX_CAPTURE_FPS else None


def _steady_rate(times_s: list[Fraction]) -> float:
    """From the short steps between frames, averaged over the rounding of their times."""
    steps_s = sorted(later - earlier for earlier, later in pairwise(times_s))
    usual_s = steps_s[len(steps_s) // 4]
    steady_s = [step_s for step_s in steps_s if 0.7 * usual_s < step_s < 1.4 * usual_s]
    return float(len(steady_s) / sum(steady_s))


def _tagged_slow_factor(video: VideoInfo) -> float:
    if video.capture_fps is None or video.capture_fps <= _ORDINARY_FPS:
        return 1.0
    factor = video.slow_factor_at(video.capture_fps)
    return factor if factor >= _MIN_SLOW_FACTOR else 1.0
