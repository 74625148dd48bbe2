import json
import subprocess
import sys

import numpy as np
import pytest

from edgewise_analysis.arrays import stretches_s
from edgewise_analysis.body.skeleton import Joint
from edgewise_analysis.pose.track import PoseTrack
from tests.analysis.tracks import swaying_track


def test_a_stored_track_opens_whole(tmp_path):
    track = swaying_track(lost_s=(1, 2), cuts_s=[2.0])
    track.save(tmp_path / "track")
    np.testing.assert_equal(vars(PoseTrack.load(tmp_path / "track")), vars(track))


@pytest.mark.parametrize("lost_s", [(0.0, 0.5), (1.0, 2.0), (3.0, 4.0), (0.0, 4.0)])
def test_a_lost_stretch_lasts_until_the_next_frame_with_the_athlete(lost_s):
    track = swaying_track(lost_s=lost_s)
    (stretch,) = stretches_s(track.times_s, ~track.found)
    assert (stretch["start_s"], stretch["end_s"]) == pytest.approx(lost_s, abs=1e-5)


def test_the_overlay_leaves_out_what_was_not_seen():
    track = swaying_track(lost_s=(1, 2))
    track.visibility[:, Joint.LEFT_WRIST] = 0.1
    track.points_px[:, Joint.RIGHT_TOE, 1] = 800
    points = json.loads(json.dumps(track.overlay(0.5, 1.0), allow_nan=False))["points"]
    assert len(points) == 16
    assert points[-1] is None
    assert [joint for joint in Joint if points[0][joint] is None] == [Joint.LEFT_WRIST, Joint.RIGHT_TOE]


def test_loading_the_runtime_loads_no_telemetry():
    code = "import sys, edgewise_analysis.pose.runtime; print([name for name in sys.modules if 'telemetry' in name])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
