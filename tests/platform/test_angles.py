"""The routes that serve a stored body, and the thinning of their curves."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgewise.analyses.thinning import thinned
from edgewise_analysis.body.angles import ANGLES
from edgewise_analysis.exports import EXPORTS
from tests.platform.test_media import blocks_of
from tests.support.poses import bending_body

pytestmark = pytest.mark.django_db

BODY = bending_body(np.arange(12) / 30, inferred=slice(3, 5), unknown=slice(8, 10))


@pytest.fixture
def url(club):
    return f"/api/videos/{club.analysed_video(body=BODY).pk}"


@given(st.lists(st.floats(-400, 400) | st.just(np.nan), min_size=1, max_size=200), st.integers(3, 60))
def test_a_thinned_curve_is_short_and_keeps_its_extremes_and_gaps(values, max_points):
    values = np.array(values)
    times_s, kept = thinned(np.arange(len(values), dtype=float), values, max_points)
    known = np.isfinite(kept)
    assert len(kept) <= max_points and (np.diff(times_s) >= 0).all()
    assert (values[times_s[known].astype(int)] == kept[known]).all()
    assert known.all() == np.isfinite(values).all()
    for extreme in np.fmin, np.fmax:
        np.testing.assert_equal(extreme.reduce(kept), extreme.reduce(values))


def test_a_curve_with_many_short_gaps_is_still_lines_and_a_long_gap_is_not_bridged():
    values = np.tile([0, np.nan, 9], 1000)
    values[1000:2000] = np.nan
    times_s, kept = thinned(np.arange(3000.0), values, 300)
    lines = np.isfinite(np.diff(kept))
    assert lines.sum() > 60 and np.diff(times_s)[lines].max() < 60


def test_the_result_is_whole_unless_its_angles_are_declined(coach, url):
    assert coach.get(f"{url}/result/").json() == {"format": 1} | BODY.curves()
    assert coach.get(f"{url}/result/?angles=false").json() == {"format": 1}


def test_a_curve_tells_seen_from_inferred_and_unknown(coach, url):
    chart = coach.get(f"{url}/angles/").json()
    assert (tuple(chart["curves"]), chart["unit"]) == (ANGLES, "deg")
    seen, inferred = (part["values"] for part in chart["curves"]["left_knee"].values())
    assert seen == [0, 1, 2, None, None, 5, 6, 7, None, None, 10, 11]
    assert inferred == [None, None, 2, 3, 4, 5, *[None] * 6]


def test_a_stretch_has_its_own_summary_and_as_few_points_as_asked(coach, url):
    wanted = {"start_s": 0.15, "end_s": 0.25, "angle": ["left_knee", "right_knee"], "speed": True, "points": 3}
    chart = coach.get(f"{url}/angles/", wanted).json()
    assert (list(chart["curves"]), chart["unit"]) == (wanted["angle"], "deg/s")
    speeds = chart["curves"]["right_knee"]["seen"]["values"]
    assert set(speeds) == {15} and len(speeds) <= 3
    assert (chart["angle_summary"]["left_knee"]["min_deg"], chart["left_right"]["knee"]["range_deg"]) == (5, 1)


def test_a_stretch_past_the_end_is_unknown(coach, url):
    assert coach.get(f"{url}/angles/?start_s=9").json()["angle_summary"]["left_knee"] is None


def test_frames_hold_the_points_and_angles_with_what_is_inferred_or_unknown(coach, url):
    frames = coach.get(f"{url}/body/?start_s=0&end_s=1").json()
    ankle = frames["joints"].index("left_ankle")
    assert [frames["points_m"][row][ankle] for row in (0, 8)] == [[0, 0.1, 0.1], None]
    assert frames["inferred_points"][2:4] == [[], [ankle]]
    assert frames["angles_deg"]["left_knee"][7:9] == [7, None]
    assert frames["inferred_angles"]["left_knee"][2:4] == [False, True]


@pytest.mark.parametrize(
    "query",
    [
        *[f"angles/?{each}" for each in ("start_s=nan", "start_s=2&end_s=1", "angle=nose", "points=2", "speed=so")],
        *["body/?start_s=0&end_s=31", "export/", "export/?kind=c3d", "result/?angles=some"],
    ],
)
def test_a_bad_query_is_a_400(coach, url, query):
    assert coach.get(f"{url}/{query}").status_code == 400


@pytest.mark.parametrize("route", ["angles/", "body/?start_s=0&end_s=1", "export/?kind=csv"])
def test_a_result_without_a_body_asks_to_be_measured_again(club, coach, route):
    refused = coach.get(f"/api/videos/{club.analysed_video().pk}/{route}")
    assert (refused.status_code, "Measure the video again" in refused.text) == (409, True)


@pytest.mark.parametrize("kind", EXPORTS)
def test_an_export_is_streamed(coach, url, kind):
    answer = coach.get(f"{url}/export/?kind={kind}")
    assert answer["Content-Disposition"] == f'attachment; filename="clip.{kind}"'
    assert blocks_of(answer) == [chunk.encode() for chunk in EXPORTS[kind](BODY)]


@pytest.mark.parametrize(
    ("filename", "header"),
    [
        ('../a "b"\r\nc.d.MOV', 'filename="_a _b___c.d.csv"'),
        ("跳.mp4", "filename*=utf-8''%E8%B7%B3.csv"),
        (".mp4", 'filename="angles.csv"'),
        ("é" * 250, f"filename*=utf-8''{'%C3%A9' * 100}.csv"),
    ],
    ids=["marks", "not ascii", "no stem", "long"],
)
def test_any_upload_name_gives_a_safe_file_name(club, coach, filename, header):
    video = club.analysed_video(body=BODY, filename=filename)
    assert coach.get(f"/api/videos/{video.pk}/export/?kind=csv")["Content-Disposition"] == f"attachment; {header}"
