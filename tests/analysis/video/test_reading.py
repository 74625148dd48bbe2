import gc
import weakref
from fractions import Fraction
from functools import partial

import av
import cv2
import numpy as np
import pytest

from edgewise_analysis.video import probe, read_frames
from tests.analysis.video.clips import (
    CORNERS,
    GREYS,
    HEIGHT,
    WIDTH,
    colour_at,
    corners,
    remux,
    scene,
    shown,
    write_clip,
)
from tests.analysis.video.kinds import UNEVEN, VPX


def test_every_frame_comes_once_at_its_own_time(kind):
    times_s, numbers = zip(*shown(kind.video), strict=True)
    assert times_s[0] == 0
    assert times_s == pytest.approx(kind.times_s, abs=0.001)
    assert list(numbers) == [index % GREYS for index in range(36)]


def test_the_picture_is_upright_and_in_its_true_colours(kind):
    assert (kind.video.width, kind.video.height) == ((161, 97) if kind.name == "odd_size" else (WIDTH, HEIGHT))
    frames = list(read_frames(kind.video))
    for frame in frames[0], frames[-1]:
        assert corners(kind.video, frame) == pytest.approx(CORNERS, abs=5)


def test_duration_and_rate_are_those_of_the_frames(kind):
    assert kind.video.duration_s == pytest.approx(kind.times_s[-1] + 1 / 30, abs=0.02)
    assert kind.video.frame_rate == pytest.approx(35 / kind.times_s[-1], rel=0.002)


def test_a_stretch_is_the_same_frames_as_in_the_whole(kind):
    whole = shown(kind.video)
    for first in (1, 11, 12, 13, 23, 35):
        start_s = whole[first][0]
        assert shown(kind.video, start_s) == whole[first:]
        assert shown(kind.video, start_s - 0.001, whole[-1][0]) == whole[first:-1]
    assert shown(kind.video, 99.0) == []


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"container": "matroska", "sound": ("aac", 0, 30)},
        {"container": "webm", "codec": "libvpx", "options": VPX, "muxing": {"live": "1"}},
        {"container": "mpegts", "options": {"g": "250"}},
        {"container": "avi"},
    ],
)
def test_a_long_video_is_measured_from_its_two_ends(path, form):
    video = probe(write_clip(path, frames=600, **form))
    assert video.duration_s == pytest.approx(20, abs=0.01)
    assert video.frame_rate == pytest.approx(30, abs=0.01)
    assert [number for _, number in shown(video, 15.01, 15.11)] == [11, 12, 13]


def test_a_header_that_overstates_the_duration_is_no_reason_to_refuse(path):
    data = write_clip(path, "matroska", frames=330).read_bytes()
    start = data.index(b"\x44\x89\x88") + 3
    path.write_bytes(data[:start] + np.array(1e9, ">f8").tobytes() + data[start + 8 :])
    video = probe(path)
    assert video.duration_s == pytest.approx(11, abs=0.01)
    assert len(shown(video)) == 330


def test_of_two_frames_with_one_time_the_first_is_kept(path):
    times_s = [0, 0.1, 0.2, 0.2002, 0.3]
    video = probe(write_clip(path, "matroska", times_s=times_s, options={"bf": "0"}))
    assert shown(video) == [(0, 0), (0.1, 1), (0.2, 2), (0.3, 4)]


def test_a_broadcast_joined_between_keyframes_starts_at_the_next(path):
    data = write_clip(path, "mpegts", frames=60).read_bytes()
    path.write_bytes(data[188 * 12 :])
    assert shown(probe(path))[:2] == [(0, 12), (1 / 30, 13)]


def test_a_picture_that_changes_shape_is_fitted_into_the_first(path):
    wide = write_clip(path.with_suffix(".a"), "mpegts", frames=12)
    tall = write_clip(path.with_suffix(".b"), "mpegts", frames=12, draw=partial(scene, width=96, height=160))
    video = probe(remux([(wide, 0), (tall, 0.4)], path, "mpegts"))
    frame = next(read_frames(video, 0.5))
    assert colour_at(video, frame, 0.4, 0.25) == pytest.approx(CORNERS[0], abs=5)
    assert colour_at(video, frame, 0.2, 0.25).max() == 0


@pytest.mark.parametrize("name", ["a:b", "pipe:0", "concat:a|b", "frame%03d.jpg", "list.m3u8", "跳跃 ø.MOV", "\udce9"])
def test_the_name_of_a_file_means_nothing(tmp_path, monkeypatch, name):
    write_clip(tmp_path / "clip").rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert len(shown(probe((tmp_path / name).relative_to(tmp_path)))) == 36


def test_tags_need_not_be_utf8(path):
    path.write_bytes(write_clip(path, tags={"title": "Cafe rink"}).read_bytes().replace(b"Cafe", b"Caf\xe9"))
    assert len(shown(probe(path))) == 36


def test_cover_art_is_not_the_picture(path):
    def prepare(stream):
        stream.container.add_attachment("cover.png", "image/png", cv2.imencode(".png", scene(0, 400, 400))[1].tobytes())

    write_clip(path, "matroska", prepare=prepare)
    with av.open(str(path)) as container:
        assert len(container.streams.video) == 2
    assert len(shown(probe(path))) == 36


@pytest.mark.parametrize(
    ("tag", "form", "capture_fps", "slow_factor"),
    [
        ("120.000000", {}, 120, 4),
        ("240", {"rate": Fraction(30000, 1001)}, 240, 8.008),
        ("120", {"times_s": [index / 30 for index in range(40) if index % 7 != 3]}, 120, 4),
        ("120", {"rate": 120}, 120, 1),
        ("60", {"times_s": [index / 60 for index in range(60) if index < 20 or index % 3 == 0]}, 60, 1),
        ("30", {"rate": Fraction(30000, 1001)}, 30, 1),
        ("30", {"times_s": UNEVEN}, 30, 1),
        ("30", {"rate": 15}, 30, 1),
        *((tag, {}, None, 1) for tag in ("fast", "0", "-120", "nan", "inf", "1e308")),
    ],
)
def test_slow_motion_is_read_from_the_tag(path, tag, form, capture_fps, slow_factor):
    muxing = {"movflags": "use_metadata_tags"}
    video = probe(write_clip(path, tags={"com.android.capture.fps": tag}, muxing=muxing, **form))
    assert video.capture_fps == capture_fps
    assert video.slow_factor == pytest.approx(slow_factor, rel=1e-12)


@pytest.mark.parametrize(
    ("form", "capture_fps", "slow_factor"),
    [
        ({}, 60, 2),
        ({"rate": 24}, 30, 1.25),
        ({"rate": Fraction(60000, 1001)}, 60, 1),
        ({"rate": 60}, 30, 1),
        ({"times_s": [index / 30 for index in range(40) if index % 3]}, 30, 1),
    ],
)
def test_slow_motion_follows_from_the_rate_that_the_user_gives(path, form, capture_fps, slow_factor):
    assert probe(write_clip(path, **form)).slow_factor_at(capture_fps) == slow_factor


def test_frames_that_were_let_go_are_freed_at_once(path):
    frames = read_frames(probe(write_clip(path)))
    gc.disable()
    try:
        references = [(weakref.ref(frame), frame.gray(16)) for frame in frames]
        assert sum(reference() is not None for reference, _ in references) == 0
    finally:
        gc.enable()
