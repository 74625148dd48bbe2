"""The sound of the playback copy: AAC, in step with the picture, and ending with it."""

from collections.abc import Iterator
from fractions import Fraction

import av
import numpy as np
from av.container import InputContainer, OutputContainer

from edgewise_analysis.video.container import is_format, sound_stream, tick_s
from edgewise_analysis.video.decoding import decoding_time_s, read_packets
from edgewise_analysis.video.info import VideoInfo
from edgewise_analysis.video.repackaging import retimed

_RATE_HZ = 48_000
# A smaller drift is the rounding of timestamps, and mending it would click.
_MAX_DRIFT_SAMPLES = _RATE_HZ // 50
# A decoder needs the packets just before the first that is heard.
_LEAD_IN_S = 0.1


def sound_packets(video: VideoInfo, container: InputContainer, output: OutputContainer) -> Iterator[av.Packet]:
    """Adds the stream, if there is sound, to `output` at once, and gives its packets on demand."""
    source = sound_stream(container)
    if source is None:
        return iter(())
    if _can_be_copied(video, container, source):
        return _copy(video, retimed(video, read_packets(container, source), output.add_stream_from_template(source)))
    stream = output.add_stream("aac", _RATE_HZ, {"aac_coder": "fast"}, layout="stereo", bit_rate=128_000)
    return _encode(_continuous(_decode(video, container, source), round(video.duration_s * _RATE_HZ)), stream)


def _can_be_copied(video: VideoInfo, container: InputContainer, source: av.AudioStream) -> bool:
    # Browsers differ on a track that starts late, so that one gets real silence in front.
    on_time = (source.start_time or 0) * tick_s(source) <= video.origin_s
    plain_aac = source.codec_context.name == "aac" and source.profile == "LC" and source.channels <= 2
    return on_time and plain_aac and is_format(container, "mov")


def _copy(video: VideoInfo, packets: Iterator[av.Packet]) -> Iterator[av.Packet]:
    last_s = -_LEAD_IN_S
    for packet in packets:
        time_s = decoding_time_s(packet)
        if time_s >= video.duration_s:
            return
        if time_s > last_s:
            last_s = time_s
            yield packet


def _decode(
    video: VideoInfo, container: InputContainer, source: av.AudioStream
) -> Iterator[tuple[int | None, np.ndarray]]:
    """Pieces of (2, samples) float32, each with the playback position of its first sample where that is known."""
    kind = None
    for packet in read_packets(container, source):
        try:
            frames = source.decode(packet)
        except av.FFmpegError:
            # Broken sound becomes silence. It is no reason to lose the picture.
            continue
        for frame in frames:
            if kind != (frame.format.name, frame.layout.name, frame.sample_rate):
                kind = frame.format.name, frame.layout.name, frame.sample_rate
                resampler = av.AudioResampler("fltp", "stereo", _RATE_HZ)
            for piece in resampler.resample(frame):
                start = None if piece.time is None else round((piece.time - video.origin_s) * _RATE_HZ)
                yield start, piece.to_ndarray()


def _continuous(pieces: Iterator[tuple[int | None, np.ndarray]], total: int) -> Iterator[np.ndarray]:
    """Exactly `total` samples from time 0: gaps are filled with silence and overlaps cut."""
    written = 0
    for start, samples in pieces:
        if start is None or (written and abs(start - written) <= _MAX_DRIFT_SAMPLES):
            start = written
        if start >= total:
            break
        yield from _silence(start - written)
        written = max(written, start)
        kept = samples[:, written - start : total - start]
        if kept.size:
            written += kept.shape[1]
            yield kept
    yield from _silence(total - written)


def _silence(count: int) -> Iterator[np.ndarray]:
    for start in range(0, count, _RATE_HZ):
        yield np.zeros((2, min(_RATE_HZ, count - start)), np.float32)


def _encode(pieces: Iterator[np.ndarray], stream: av.AudioStream) -> Iterator[av.Packet]:
    written = 0
    for samples in pieces:
        # Floating-point PCM can hold NaN, which the encoder refuses.
        frame = av.AudioFrame.from_ndarray(np.nan_to_num(samples).clip(-1, 1), "fltp", "stereo")
        frame.sample_rate, frame.time_base, frame.pts = _RATE_HZ, Fraction(1, _RATE_HZ), written
        written += frame.samples
        yield from stream.encode(frame)
    yield from stream.encode(None)
