"""Small generated videos whose every frame can be recognised."""

from fractions import Fraction

import av
import numpy as np

from edgewise_analysis.video import probe, read_frames

WIDTH, HEIGHT = 160, 96
# Top left, top right, bottom left. The bottom right is a grey that counts the frames.
CORNERS = np.array([(200, 50, 40), (50, 180, 70), (40, 70, 200)])
GREY_STEP, GREYS = 10, 20
H264 = {"preset": "veryfast", "crf": "12", "g": "12", "sc_threshold": "0", "bf": "2", "b_strategy": "0"}
BEEP_S = 0.5


def scene(index, width=WIDTH, height=HEIGHT):
    pixels = np.full((height, width, 3), 30 + GREY_STEP * (index % GREYS), np.uint8)
    pixels[: height // 2, : width // 2] = CORNERS[0]
    pixels[: height // 2, width // 2 :] = CORNERS[1]
    pixels[height // 2 :, : width // 2] = CORNERS[2]
    return pixels


def write_clip(
    path,
    container="mp4",
    codec="libx264",
    *,
    frames=36,
    rate=30,
    times_s=None,
    draw=scene,
    pix_fmt="yuv420p",
    colour=None,
    options=None,
    muxing=None,
    tags=None,
    sound=None,
    prepare=None,
):
    """`sound` is (codec, start_s, end_s). `prepare` gets the video stream, and may return more packets to write."""
    tick_s = 1 / Fraction(rate) if times_s is None else Fraction(1, 90_000)
    ticks = range(frames) if times_s is None else [round(time_s / tick_s) for time_s in times_s]
    with av.open(f"file:{path}", "w", container, container_options=muxing or {}) as output:
        output.metadata.update(tags or {})
        height, width, _ = draw(0).shape
        settings = (H264 if codec == "libx264" else {}) | (options or {})
        stream = output.add_stream(codec, rate, settings, width=width, height=height, time_base=tick_s)
        stream.pix_fmt = pix_fmt
        stream.codec_context.qmin, stream.codec_context.qmax = 2, 18 if codec == "libx264" else 3
        packets = (prepare(stream) if prepare else None) or []
        packets += _beep(output, *sound) if sound else []
        for index, pts in enumerate(ticks):
            picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(draw(index)), "rgb24")
            picture = picture.reformat(format=pix_fmt, **(colour or {"dst_color_range": "MPEG"}))
            picture.pts, picture.time_base, picture.duration = pts, tick_s, round(1 / Fraction(rate) / tick_s)
            packets += stream.encode(picture)
        packets += stream.encode(None)
        output.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def _beep(output, codec, start_s, end_s):
    """Silence but for a tenth of a second from BEEP_S on the file's clock."""
    rate_hz = 48_000 if codec == "libopus" else 44_100
    stream = output.add_stream(codec, rate_hz, layout="5.1(side)" if codec == "ac3" else "mono")
    times_s = np.arange(round(start_s * rate_hz), round(end_s * rate_hz)) / rate_hz
    samples = 0.5 * np.sin(2 * np.pi * 880 * times_s) * ((times_s >= BEEP_S) & (times_s < BEEP_S + 0.1))
    packets = []
    for start in range(0, len(samples), 1024):
        frame = av.AudioFrame.from_ndarray(samples[None, start : start + 1024].astype(np.float32), "flt", "mono")
        frame.sample_rate, frame.time_base = rate_hz, Fraction(1, rate_hz)
        frame.pts = round(start_s * rate_hz) + start
        packets += stream.encode(frame)
    return packets + stream.encode(None)


def remux(sources, path, container, muxing=None):
    """Joins the pictures of (file, shift_s) pairs without decoding them."""
    with av.open(str(path), "w", container, container_options=muxing or {}) as output:
        target = None
        for source, shift_s in sources:
            with av.open(str(source)) as opened:
                target = target or output.add_stream_from_template(opened.streams.video[0])
                for packet in opened.demux(video=0):
                    if packet.size:
                        shift = round(shift_s / packet.time_base)
                        packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, target
                        output.mux(packet)
    return path


def colour_at(video, frame, x, y):
    """x and y are 0..1 of the upright picture."""
    return frame.crop(x * video.width, y * video.height, 8, 0, 8).mean(axis=(0, 1))


def corners(video, frame):
    return np.array([colour_at(video, frame, x, y) for x, y in ((0.25, 0.25), (0.75, 0.25), (0.25, 0.75))])


def shown(video, *span):
    """(time_s, the frame's number modulo GREYS) for each frame."""
    return [
        (frame.time_s, round((colour_at(video, frame, 0.75, 0.75).mean() - 30) / GREY_STEP))
        for frame in read_frames(video, *span)
    ]


def first_frame(path):
    video = probe(path)
    return video, next(read_frames(video))
