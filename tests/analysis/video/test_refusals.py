import contextlib
import subprocess
import sys
from dataclasses import replace

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgewise_analysis.errors import AnalysisError, VideoError
from edgewise_analysis.video import VideoLimits, probe, read_frames, write_playback_copy
from edgewise_analysis.video.container import declared_bytes
from tests.analysis.video.clips import remux, scene, shown, write_clip
from tests.analysis.video.kinds import resized

FASTSTART = {"movflags": "faststart"}


def refusal(path, limits=None):
    with pytest.raises(VideoError) as caught:
        probe(path, limits)
    assert path.name not in str(caught.value)
    return str(caught.value)


def noise(index):
    return np.random.default_rng(index).integers(0, 256, (48, 64, 3), np.uint8)


def test_a_missing_file_and_a_folder_are_named_as_such(path):
    assert "does not exist" in refusal(path)
    assert "does not exist" in refusal(path / "deeper")
    path.mkdir()
    assert "folder" in refusal(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Tuesday: double Axel\n", "text"),
        ("跳跃\n".encode() * 2000, "text"),
        (b"PK\x03\x04" + bytes(range(256)) * 20, "not a video"),
        *((cv2.imencode(suffix, scene(0))[1].tobytes(), "still picture") for suffix in (".jpg", ".png", ".webp")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_video_is_named(path, content, cause):
    path.write_bytes(content)
    assert cause in refusal(path)


def test_one_frame_is_a_still_picture(path):
    assert "still picture" in refusal(write_clip(path, frames=1))


@pytest.mark.parametrize(("container", "codec"), [("mp4", "aac"), ("wav", "pcm_s16le"), ("ogg", "libopus")])
def test_sound_alone_is_refused(path, container, codec):
    with av.open(str(path), "w", container) as output:
        stream = output.add_stream(codec, 48_000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 9600), np.int16), "s16", "mono")
        frame.sample_rate = 48_000
        output.mux(stream.encode(frame) + stream.encode(None))
    assert "sound only" in refusal(path)


def test_an_unknown_codec_is_named(path):
    path.write_bytes(write_clip(path, "matroska").read_bytes().replace(b"V_MPEG4/ISO/AVC", b"V_MPEG4/ISO/XYZ"))
    assert "codec" in refusal(path)


@pytest.mark.parametrize("share", [0.02, 0.5, 0.95])
@pytest.mark.parametrize("form", [{}, {"muxing": FASTSTART}, {"container": "matroska"}, {"container": "avi"}])
def test_a_file_that_is_cut_short_is_refused(path, form, share):
    data = write_clip(path, draw=noise, **form).read_bytes()
    path.write_bytes(data[: int(share * len(data))])
    assert "cut short" in refusal(path)


def test_a_file_that_ends_before_its_duration_fails_while_reading(path):
    video = probe(write_clip(path, "mpegts", draw=noise))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 376 * 188])
    with pytest.raises(VideoError, match="cut short"):
        list(read_frames(video))


def test_damage_in_the_middle_fails_while_reading(path):
    data = write_clip(path, draw=noise).read_bytes()
    third = len(data) // 3
    path.write_bytes(data[:third] + bytes(third) + data[2 * third :])
    with pytest.raises(VideoError, match="damaged"):
        list(read_frames(probe(path)))


def test_joined_recordings_are_refused_and_not_half_read(path):
    path.write_bytes(write_clip(path, "mpegts", frames=90).read_bytes() * 2)
    with pytest.raises(VideoError, match="jumps back"):
        list(read_frames(probe(path)))


@pytest.mark.parametrize("name", ["upload", "upload.m3u8", "upload.mpd", "upload.ffconcat"])
@pytest.mark.parametrize(
    "text",
    [
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:1.2,\n{path}\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile other.ts\n",
        '<MPD profiles="urn:mpeg:dash:profile:isoff-on-demand:2011"><BaseURL>other.ts</BaseURL></MPD>',
    ],
    ids=["hls", "concat", "dash"],
)
def test_a_playlist_is_refused_though_its_video_is_there(tmp_path, name, text):
    (tmp_path / name).write_text(text.format(path=write_clip(tmp_path / "other.ts", "mpegts")))
    assert "playlist" in refusal(tmp_path / name)


def test_a_movie_whose_track_is_stored_in_another_file_is_refused(path):
    data = write_clip(path.with_name("other.mov"), "mov").read_bytes()
    # A Macintosh alias record for a file in the same folder, in place of the reference to the movie itself.
    target = b"disk:other.mov"
    alias = bytes(10) + b"\x04disk".ljust(28, b"\0") + bytes(12) + b"\x09other.mov".ljust(64, b"\0") + bytes(16)
    alias += b"\0\1\0\1" + bytes(16) + b"\0\2" + len(target).to_bytes(2) + target + b"\xff\xff\0\0"
    start = data.rindex(b"url ") - 4
    movie = bytearray(data[:start] + (12 + len(alias)).to_bytes(4) + b"alis" + bytes(4) + alias + data[start + 12 :])
    for box in b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref":
        at = data.index(box, data.rindex(b"moov")) - 4
        movie[at : at + 4] = (int.from_bytes(data[at : at + 4]) + len(alias)).to_bytes(4)
    path.write_bytes(movie)
    assert "other files" in refusal(path)


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        (VideoLimits(max_bytes=1000), "size limit of 1,000 bytes"),
        (VideoLimits(max_duration_s=1), "length limit of 1 seconds"),
        (VideoLimits(max_side_px=128), "limit of 128 pixels a side"),
        (VideoLimits(max_fps=25), "limit of 25 frames a second"),
    ],
)
def test_each_limit_is_named(path, limits, cause):
    assert cause in refusal(write_clip(path), limits)


def test_a_video_exactly_at_the_limits_is_read(path):
    limits = VideoLimits(write_clip(path).stat().st_size, 1.2, 160, 30)
    assert len(shown(probe(path, limits))) == 36


@pytest.mark.parametrize("limits", [VideoLimits(max_duration_s=1), VideoLimits(max_fps=15)])
def test_limits_hold_while_reading_and_copying_whatever_was_probed(path, limits):
    video = replace(probe(write_clip(path)), limits=limits)
    with pytest.raises(VideoError, match="limit"):
        list(read_frames(video))
    with pytest.raises(VideoError, match="limit"):
        write_playback_copy(video, path.with_suffix(".mp4"), lambda _: None)


def test_a_picture_that_grows_past_the_limit_is_refused_while_reading(path):
    video = probe(resized("mpegts")(path), VideoLimits(max_side_px=200))
    with pytest.raises(VideoError, match="320 × 192"):
        list(read_frames(video))


def test_a_header_that_understates_the_duration_does_not_pass_the_limit(path):
    data = remux([(write_clip(path.with_suffix(".a"), frames=600), 0)], path, "matroska").read_bytes()
    start = data.index(b"\x44\x89\x88") + 3
    path.write_bytes(data[:start] + np.array(1000, ">f8").tobytes() + data[start + 8 :])
    assert "length limit" in refusal(path, VideoLimits(max_duration_s=15))


def test_limits_come_from_the_environment(monkeypatch):
    for name, value in {"BYTES": "10", "SECONDS": "1.5", "SIDE": "640", "FPS": ""}.items():
        monkeypatch.setenv(f"EDGEWISE_MAX_VIDEO_{name}", value)
    assert VideoLimits.from_environment() == VideoLimits(10, 1.5, 640, 1000)


@pytest.mark.parametrize("value", ["long", "0", "-1", "nan"])
def test_a_bad_setting_is_named(monkeypatch, value):
    monkeypatch.setenv("EDGEWISE_MAX_VIDEO_SECONDS", value)
    with pytest.raises(AnalysisError, match="EDGEWISE_MAX_VIDEO_SECONDS must be a positive number"):
        VideoLimits.from_environment()


def test_the_limits_load_without_the_decoders():
    code = "import sys; from edgewise_analysis.video import VideoLimits; print({'av', 'cv2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@given(st.integers(1, 8).flatmap(lambda length: st.tuples(st.just(length), st.integers(0, 2 ** (7 * length) - 2))))
def test_a_matroska_size_is_read_in_every_length(case):
    length, size = case
    head = b"\x1a\x45\xdf\xa3\x80\x18\x53\x80\x67" + (size | 1 << 7 * length).to_bytes(length)
    assert declared_bytes(head + b"rest") == len(head) + size


@pytest.fixture(scope="module", params=["mp4", "matroska", "mpegts", "avi"])
def intact(request, tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("intact") / "clip", request.param, frames=14, sound=("aac", 0, 0.3))


@given(st.integers(0, 2**32))
def test_random_damage_gives_a_video_or_a_refusal(intact, seed):
    random = np.random.default_rng(seed)
    data = np.fromfile(intact, np.uint8)
    data[random.integers(0, len(data), 12)] = random.integers(0, 256, 12)
    data.tofile(damaged := intact.with_name("damaged"))
    with contextlib.suppress(VideoError):
        video = probe(damaged, VideoLimits(max_duration_s=10, max_side_px=1000))
        times_s = [time_s for time_s, _ in shown(video)]
        assert times_s == sorted(set(times_s))
        write_playback_copy(video, intact.with_name("copy"), lambda _: None)
