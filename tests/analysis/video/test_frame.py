import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgewise_analysis.video import probe, read_frames, write_playback_copy
from tests.analysis.video.clips import CORNERS, colour_at, corners, first_frame, scene, write_clip

LOSSLESS = {"frames": 2, "pix_fmt": "yuv444p", "options": {"crf": "0"}}


@pytest.fixture(scope="module", params=[0, 90])
def ramps(request, tmp_path_factory):
    """A frame of 200 × 120 whose red is x + 20 and whose green is y + 20, counting pixels from 0."""
    y, x = np.mgrid[:120, :200]
    stored = np.rot90(np.dstack([x + 20, y + 20, np.full_like(x, 90)]).astype(np.uint8), -request.param // 90)
    path = write_clip(
        tmp_path_factory.mktemp("ramps") / "upload",
        draw=lambda _: stored,
        prepare=lambda stream: stream.set_display_rotation(request.param),
        **LOSSLESS,
    )
    return first_frame(path)[1]


@given(st.floats(60, 140), st.floats(55, 65), st.floats(20, 60), st.floats(-7, 7), st.integers(8, 96))
def test_a_crop_shows_the_points_it_promises(ramps, center_x, center_y, side_px, angle_rad, size):
    crop = ramps.crop(center_x, center_y, side_px, angle_rad, size)
    v, u = (np.mgrid[:size, :size] + 0.5) / size - 0.5
    x = center_x + side_px * (u * math.cos(angle_rad) - v * math.sin(angle_rad))
    y = center_y + side_px * (u * math.sin(angle_rad) + v * math.cos(angle_rad))
    error = crop[..., :2] - (np.dstack([x, y]) - 0.5 + 20)
    assert (crop.shape, crop.dtype) == ((size, size, 3), np.uint8)
    assert np.abs(error).max() < 4
    # Half a pixel off would show as 0.5. Each halving of the picture rounds a little upwards.
    assert np.abs(error.mean(axis=(0, 1))).max() < (0.4 if side_px < 2 * size else 0.8)


@given(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6), st.floats(0, 1e6), st.floats(-7, 7))
def test_any_square_can_be_cropped(ramps, center_x, center_y, side_px, angle_rad):
    assert ramps.crop(center_x, center_y, side_px, angle_rad, 8).shape == (8, 8, 3)


def test_outside_the_picture_is_black(kind):
    crop = next(read_frames(kind.video)).crop(0, 0, 64, 0, 64)
    assert crop[:30].max() == crop[:, :30].max() == 0
    assert crop[40, 40] == pytest.approx(CORNERS[0], abs=5)


def test_gray_is_the_upright_picture_made_small(kind):
    gray = next(read_frames(kind.video)).gray(40)
    assert (gray.shape, gray.dtype) == ((24, 40), np.uint8)
    assert gray[-1, -1] == pytest.approx(30, abs=3)
    assert gray[6, 30] > gray[6, 10] > gray[18, 10] > 60


def test_shrinking_averages_fine_detail(path):
    noise = np.random.default_rng(0).integers(0, 2, (256, 256, 1), np.uint8).repeat(3, axis=2) * 255
    _, frame = first_frame(write_clip(path, draw=lambda _: noise, **LOSSLESS))
    # Sampling without averaging would leave 64.
    assert frame.crop(128, 128, 200, 0.2, 20).std() < 20
    assert frame.gray(25).std() < 20


def test_threads_get_the_same_crops(path):
    video = probe(write_clip(path, "mov", "png", pix_fmt="rgb24", frames=8))
    expected = [frame.crop(80, 48, 90, 0.3, 16) for frame in read_frames(video) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        pending = [pool.submit(frame.crop, 80, 48, 90, 0.3, 16) for frame in read_frames(video) for _ in range(4)]
    assert np.array_equal([crop.result() for crop in pending], expected)


# The signals for 26 cd/m² (mid grey) and 203 cd/m² (paper white).
@pytest.mark.parametrize(("transfer", "grey", "white"), [(18, 0.38, 0.75), (16, 0.38, 0.58)], ids=["hlg", "pq"])
def test_hdr_looks_like_an_ordinary_video_in_crops_and_in_the_copy(path, transfer, grey, white):
    def prepare(stream):
        codec = stream.codec_context
        codec.color_trc, codec.color_primaries, codec.colorspace = transfer, 9, 9

    def draw(index):
        levels = np.array([[grey, white], [white + 0.15, 0]]).repeat(48, 0).repeat(80, 1)
        return np.dstack([np.round(255 * levels).astype(np.uint8)] * 3)

    video = probe(write_clip(path, frames=2, draw=draw, pix_fmt="yuv420p10le", prepare=prepare))
    write_playback_copy(video, path.with_suffix(".mp4"), lambda _: None)
    for source in path, path.with_suffix(".mp4"):
        video, frame = first_frame(source)
        mid, paper, highlight = corners(video, frame)
        assert mid == pytest.approx([125] * 3, abs=10)
        assert paper == pytest.approx([235] * 3, abs=8)
        assert (highlight > paper + 5).all()
        assert colour_at(video, frame, 0.75, 0.75).max() < 3


def test_untagged_high_definition_is_read_as_bt709(path):
    colour = {"dst_colorspace": "ITU709", "dst_color_range": "MPEG"}
    write_clip(path, frames=2, draw=lambda index: scene(index, 1280, 720), colour=colour)
    assert corners(*first_frame(path)) == pytest.approx(CORNERS, abs=4)
