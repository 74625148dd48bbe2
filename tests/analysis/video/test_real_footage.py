import numpy as np
import pytest

from edgewise_analysis.errors import VideoError
from edgewise_analysis.video import probe, read_frames, write_playback_copy

# Each variant, and when it shows the original's moment at 2.4 s.
MOMENTS_S = {
    "same/rotation_tag.mp4": 2.4,
    "same/variable_rate.mp4": 2.4,
    "same/ntsc.mp4": 2.4,
    "same/no_frame_count.mkv": 2.4,
    "same/跳跃 3Lz+3T ø.MOV": 2.4,
    "same/iphone_hdr.mov": 2.4,
    "same/camcorder.mts": 2.4,
    "shifted/trimmed.mp4": 1.9,
    "shifted/slow_motion.mp4": 9.6,
}


def picture_at(video, time_s):
    return next(read_frames(video, time_s - 0.005)).crop(960, 540, 1000, 0, 128).astype(float)


@pytest.mark.parametrize("name", MOMENTS_S)
def test_each_variant_and_its_copy_show_the_same_moment(video_variants, single_axel, tmp_path, name):
    video = probe(video_variants / name)
    write_playback_copy(video, tmp_path / "copy", lambda _: None)
    copy = probe(tmp_path / "copy")
    assert (video.width, video.height) == (copy.width, copy.height) == (1920, 1080)
    assert video.slow_factor == (4 if "slow" in name else 1)
    assert [frame.time_s for frame in read_frames(copy)] == [frame.time_s for frame in read_frames(video)]
    original = picture_at(probe(single_axel), 2.4)
    for picture in picture_at(video, MOMENTS_S[name]), picture_at(copy, MOMENTS_S[name]):
        assert np.corrcoef(picture.ravel(), original.ravel())[0, 1] > 0.995
        # The HDR variant has its white at 100 cd/m², which the tone curve shows a tenth darker.
        assert np.abs(picture - original).mean() < (20 if "hdr" in name else 4)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("sound_only", "sound only"), ("cut_short", "cut short"), ("zero_bytes", "empty"), ("notes", "text")],
)
def test_each_broken_variant_is_refused_with_its_cause(video_variants, name, cause):
    with pytest.raises(VideoError, match=cause):
        probe(video_variants / f"refuse/{name}.mp4")


def test_every_real_clip_is_read_to_its_end(shared_data):
    paths = sorted(shared_data.rglob("*.mp4"))
    assert paths
    for path in paths:
        video = probe(path)
        times_s = [frame.time_s for frame in read_frames(video)]
        assert times_s[0] == 0, path
        assert times_s[-1] + 1 / video.frame_rate == pytest.approx(video.duration_s, abs=0.05), path
        assert len(times_s) / video.duration_s == pytest.approx(video.frame_rate, rel=0.02), path
