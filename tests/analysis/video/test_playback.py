import av
import numpy as np
import pytest

from edgewise_analysis.video import needs_transcoding, probe, read_frames, write_playback_copy
from tests.analysis.video.clips import BEEP_S, CORNERS, corners, scene, shown, write_clip


def copy_of(video):
    target = video.path.with_name("play:back.mp4")
    write_playback_copy(video, target, lambda _: None)
    return probe(target)


def loud_times_s(path):
    with av.open(str(path)) as container:
        assert [stream.codec_context.name for stream in container.streams] == ["h264", "aac"]
        frames = list(container.decode(audio=0))
    times_s = np.concatenate([frame.time + np.arange(frame.samples) / frame.sample_rate for frame in frames])
    return times_s, times_s[np.concatenate([np.abs(frame.to_ndarray()[0]) > 0.05 for frame in frames])]


def test_the_copy_has_the_analysed_frames_at_their_times(kind):
    copy = copy_of(kind.video)
    assert needs_transcoding(kind.video) == kind.transcoded
    assert copy.origin_s == 0
    assert shown(copy) == shown(kind.video)
    assert (copy.width, copy.height) == pytest.approx((kind.video.width, kind.video.height), abs=1)
    assert corners(copy, next(read_frames(copy))) == pytest.approx(CORNERS, abs=6)
    assert not needs_transcoding(copy)
    data = copy.path.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


@pytest.mark.parametrize(
    ("container", "codec"),
    [("mp4", "aac"), ("mov", "pcm_s16le"), ("matroska", "libopus"), ("matroska", "aac"), ("mpegts", "ac3")],
)
@pytest.mark.parametrize(
    ("picture_start_s", "sound_start_s", "sound_end_s"),
    [(0, 0, 1.2), (0, 0, 4), (0, 0, 0.7), (0, 0.3, 1.2), (0.3, 0, 1.5)],
    ids=["together", "longer", "shorter", "late", "early"],
)
def test_the_sound_stays_in_step(path, container, codec, picture_start_s, sound_start_s, sound_end_s):
    times_s = [picture_start_s + index / 30 for index in range(36)]
    video = probe(write_clip(path, container, times_s=times_s, sound=(codec, sound_start_s, sound_end_s)))
    copy = copy_of(video)
    all_s, loud_s = loud_times_s(copy.path)
    assert video.has_sound
    assert video.duration_s == pytest.approx(1.2, abs=0.002)
    assert shown(copy) == shown(video)
    assert loud_s[[0, -1]] + picture_start_s == pytest.approx([BEEP_S, BEEP_S + 0.1], abs=0.025)
    assert all_s[0] == pytest.approx(0, abs=0.001)
    assert all_s[-1] < 1.25


def test_data_tracks_and_sound_that_cannot_be_decoded_are_left_out(path):
    def prepare(stream):
        stream.metadata["timecode"] = "01:00:00:00"
        spatial = stream.container.add_stream("pcm_s16be", 48_000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 48_000), np.int16), "s16", "mono")
        frame.sample_rate, frame.pts = 48_000, 0
        return spatial.encode(frame)

    write_clip(path, "mov", sound=("aac", 0, 1.2), prepare=prepare)
    path.write_bytes(path.read_bytes().replace(b"twos", b"xxxx"))
    with av.open(str(path)) as container:
        assert [stream.type for stream in container.streams] == ["video", "audio", "audio", "data"]
        assert container.streams.audio[0].codec_context is None
    assert loud_times_s(copy_of(probe(path)).path)[1][0] == pytest.approx(BEEP_S, abs=0.01)


@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuv422p"], ids=["repackaged", "transcoded"])
def test_location_and_other_tags_are_dropped(path, pix_fmt):
    def prepare(stream):
        stream.metadata["handler_name"] = "Athlete One"

    tags = {"com.apple.quicktime.location.ISO6709": "+48.1234+011.5678/", "title": "Athlete One"}
    write_clip(path, "mov", pix_fmt=pix_fmt, tags=tags, muxing={"movflags": "use_metadata_tags"}, prepare=prepare)
    copied = copy_of(probe(path)).path.read_bytes()
    for secret in b"+48.1234", b"Athlete One":
        assert secret in path.read_bytes()
        assert secret not in copied


def test_frames_that_an_edit_list_hides_at_the_end_stay_out(path):
    data = write_clip(path).read_bytes()
    start = data.index(b"elst") + 12
    path.write_bytes(data[:start] + (int.from_bytes(data[start : start + 4]) // 2).to_bytes(4) + data[start + 4 :])
    video = probe(path)
    assert len(shown(video)) == 18
    assert shown(copy_of(video)) == shown(video)


def test_a_frame_that_was_not_analysed_is_not_played(path):
    video = probe(write_clip(path, "matroska", times_s=[0, 0.1, 0.2, 0.2002, 0.3], options={"bf": "0"}))
    with av.open(str(copy_of(video).path)) as container:
        assert [frame.time for frame in container.decode(video=0)] == [0, 0.1, 0.2, 0.3]


@pytest.mark.parametrize("container", ["mp4", "matroska"])
def test_the_copy_is_stated_to_last_past_its_last_frame(path, container):
    times_s = [index / 30 for index in range(12)] + [0.6, 0.9, 1.2, 1.5]
    video = probe(write_clip(path, container, times_s=times_s))
    assert not needs_transcoding(video)
    with av.open(str(copy_of(video).path)) as copy:
        assert copy.streams.video[0].duration * copy.streams.video[0].time_base > 1.51


def test_a_transcoded_copy_is_at_most_1080p(path):
    copy = copy_of(probe(write_clip(path, "mpegts", frames=2, draw=lambda index: scene(index, 1440, 2560))))
    assert (copy.width, copy.height) == (1080, 1920)


@pytest.mark.parametrize("container", ["mp4", "mpegts"])
def test_progress_rises_to_one(path, container):
    progress = []
    write_playback_copy(
        probe(write_clip(path, container, sound=("aac", 0, 2))), path.with_name("copy"), progress.append
    )
    assert progress == sorted(progress)
    assert (progress[0], progress[-1]) == (0, 1)
    assert len(set(progress)) > 30


@pytest.mark.parametrize("container", ["mp4", "mpegts"])
def test_cancelling_leaves_the_folder_as_it_was(path, container):
    def cancel(share):
        if share > 0.5:
            raise KeyboardInterrupt

    target = path.with_name("copy")
    target.write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        write_playback_copy(probe(write_clip(path, container)), target, cancel)
    assert sorted(path.parent.iterdir()) == [target, path]
    assert target.read_text() == "earlier"
