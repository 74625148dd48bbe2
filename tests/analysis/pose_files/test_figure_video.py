import av
import numpy as np
import pytest

from edgewise_analysis.body.skeleton import Joint
from edgewise_analysis.pose_files.following import People
from edgewise_analysis.pose_files.playback import write_figure_video
from tests.analysis.tracks import swaying_track


@pytest.mark.parametrize("fps", [29.97, 240])
def test_each_frame_is_shown_at_its_time_with_everyone_in_place(tmp_path, fps):
    track = swaying_track(duration_s=0.5, fps=fps, lost_s=(0.4, 1))
    others = People(np.array([1]), track.points_px[:1] - (400, 0), track.visibility[:1])
    write_figure_video(track, tmp_path / "figure.mp4", lambda share: None, others)
    with av.open(tmp_path / "figure.mp4") as video:
        assert video.streams.video[0].codec_context.name == "h264"
        times_s, pictures = zip(*((each.time, each.to_ndarray(format="gray")) for each in video.decode()), strict=True)
    np.testing.assert_allclose(times_s, track.times_s, atol=1e-5)
    x, y = (track.points_px[0, Joint.LEFT_KNEE] / 2).astype(int)
    assert pictures[0][y, x] > 100 > 40 > pictures[-1].max()
    assert pictures[1][y, x - 200] > 50 > pictures[0][y, x - 200]


def test_cancelling_leaves_no_file(tmp_path):
    def cancel(share):
        if share > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        write_figure_video(swaying_track(duration_s=1), tmp_path / "figure.mp4", cancel)
    assert not list(tmp_path.iterdir())
