"""The ways in which phones, cameras, browsers and editors store the same scene."""

from fractions import Fraction
from functools import partial

import numpy as np

from tests.analysis.video.clips import remux, scene, write_clip

EVERY_30TH = [index / 30 for index in range(36)]
UNEVEN = np.cumsum([0] + [0.1, 0.034, 0.031, 0.02, 0.05] * 7).tolist()
X265 = {"preset": "ultrafast", "crf": "10", "x265-params": "log-level=none:keyint=12:pools=1"}
VPX = {"deadline": "realtime", "cpu-used": "8", "g": "12", "b": "2M"}


def turned(degrees, mirrored=False):
    def draw(index):
        return np.rot90(scene(index)[:, :: -1 if mirrored else 1], -degrees // 90)

    return partial(write_clip, draw=draw, prepare=lambda stream: stream.set_display_rotation(degrees, hflip=mirrored))


def tagged(matrix, name, color_range):
    def prepare(stream):
        stream.codec_context.colorspace, stream.codec_context.color_range = matrix, color_range

    return partial(write_clip, prepare=prepare, colour={"dst_colorspace": name, "dst_color_range": color_range})


def camcorder(path):
    def prepare(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    def draw(index):
        fields = scene(index, 120)
        fields[1::2] = scene(index + 7, 120)[1::2]
        fields[:, :60] = scene(index, 120)[:, :60]
        return fields

    times_s = [10 + time_s for time_s in EVERY_30TH]
    return write_clip(path, "mpegts", draw=draw, times_s=times_s, prepare=prepare, options={"x264-params": "tff=1"})


def trimmed(path):
    """Twenty frames come before the start of its edit list."""
    return write_clip(path, times_s=[(index - 20) / 30 for index in range(56)])


def resized(container):
    def write(path):
        small = write_clip(path.with_suffix(".a"), "mpegts", frames=20)
        large = write_clip(path.with_suffix(".b"), "mpegts", frames=16, draw=partial(scene, width=320, height=192))
        return remux([(small, 0), (large, 20 / 30)], path, container)

    return write


# Name: (writer, the frames' times, whether browsers need it encoded anew).
KINDS = {
    "mp4": (write_clip, EVERY_30TH, False),
    "fragmented_mp4": (partial(write_clip, muxing={"movflags": "frag_keyframe+empty_moov"}), EVERY_30TH, False),
    "ntsc": (partial(write_clip, rate=Fraction(30000, 1001)), [t * 1.001 for t in EVERY_30TH], False),
    "variable_rate": (partial(write_clip, times_s=UNEVEN), UNEVEN, False),
    "late_start": (partial(write_clip, times_s=[0.7 + t for t in EVERY_30TH]), EVERY_30TH, False),
    "trimmed": (trimmed, EVERY_30TH, False),
    "open_groups": (partial(write_clip, options={"x264-params": "open-gop=1"}), EVERY_30TH, True),
    "matroska": (partial(write_clip, container="matroska"), EVERY_30TH, False),
    **{f"turned_{degrees}": (turned(degrees), EVERY_30TH, False) for degrees in (90, 180, 270)},
    **{f"mirrored_{degrees}": (turned(degrees, True), EVERY_30TH, True) for degrees in (0, 90, 180, 270)},
    "bt709": (tagged(1, "ITU709", 1), EVERY_30TH, False),
    "bt709_full_range": (tagged(1, "ITU709", 2), EVERY_30TH, False),
    "bt601_full_range": (tagged(6, "ITU601", 2), EVERY_30TH, False),
    "hevc_10_bit": (partial(write_clip, codec="libx265", pix_fmt="yuv420p10le", options=X265), EVERY_30TH, True),
    "h264_422": (partial(write_clip, pix_fmt="yuv422p"), EVERY_30TH, True),
    "browser_webm": (
        partial(write_clip, container="webm", codec="libvpx", times_s=UNEVEN, options=VPX, muxing={"live": "1"}),
        UNEVEN,
        True,
    ),
    "odd_size": (
        partial(
            write_clip, container="webm", codec="libvpx-vp9", draw=partial(scene, width=161, height=97), options=VPX
        ),
        EVERY_30TH,
        True,
    ),
    "avi_h264": (partial(write_clip, container="avi"), EVERY_30TH, True),
    "avi_mpeg4": (partial(write_clip, container="avi", codec="mpeg4", options={"bf": "2"}), EVERY_30TH, True),
    "avi_mjpeg": (
        partial(write_clip, container="avi", codec="mjpeg", pix_fmt="yuvj422p", colour={"dst_color_range": "JPEG"}),
        EVERY_30TH,
        True,
    ),
    "rgb": (partial(write_clip, container="mov", codec="png", pix_fmt="rgb24"), EVERY_30TH, True),
    "dvd": (partial(write_clip, container="vob", codec="mpeg2video", options={"bf": "2"}), EVERY_30TH, True),
    "wmv": (partial(write_clip, container="asf", codec="wmv2"), EVERY_30TH, True),
    "flv": (partial(write_clip, container="flv"), EVERY_30TH, True),
    "camcorder": (camcorder, EVERY_30TH, True),
    "resized_ts": (resized("mpegts"), EVERY_30TH, True),
    "resized_matroska": (resized("matroska"), EVERY_30TH, True),
}
