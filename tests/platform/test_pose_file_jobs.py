"""A pose file in place of a video, with the real reader and playback copy and a stand-in for the networks."""

import pytest

from edgewise.analyses import results, run
from edgewise.training.models import Video
from edgewise_analysis import pipeline
from edgewise_analysis.body.skeleton import Joint
from edgewise_analysis.video import probe
from tests.support.footage import empty_measurement
from tests.support.poses import two_people_json

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def no_networks(monkeypatch):
    monkeypatch.setattr(pipeline, "track_of_file", lambda track: track)
    monkeypatch.setattr(pipeline, "measure", empty_measurement)


@pytest.fixture
def video(club):
    return club.upload(two_people_json(frames=30), filename="Keypoints.JSON")


@pytest.fixture
def worked(coach, video):
    """Makes a change, runs the job and returns the video as the API shows it."""

    def work(**changes):
        coach.patch(f"/api/videos/{video.pk}/", changes)
        run.run_job(str(video.job.pk), "worker")
        return coach.get(f"/api/videos/{video.pk}/").json()

    return work


def followed_x_px(video):
    return results.load_track(Video.objects.get(pk=video.pk).result.track_path).points_px[0, Joint.LEFT_HIP, 0]


def test_a_pose_file_past_its_own_limit_is_refused_before_its_first_byte(club, coach, monkeypatch):
    monkeypatch.setenv("EDGEWISE_MAX_DATA_BYTES", "1000")
    upload = {"session": club.session.pk, "athlete": club.athlete_one.pk, "size": 1001, "fingerprint": "a"}
    refused = coach.post("/api/uploads/", upload | {"filename": "walk.TRC"})
    assert (refused.status_code, "size limit of 1,000 bytes" in refused.text) == (400, True)
    assert coach.post("/api/uploads/", upload | {"filename": "walk.mp4"}).status_code == 201


def test_a_file_without_times_asks_for_its_rate_and_is_redone_at_each_new_one(video, worked):
    asked = worked()
    assert (asked["needs_capture_fps"], "Set its capture rate" in asked["job"]["error"]) == (True, True)
    addresses = set()
    for capture_fps, duration_s in (30, 1.0), (15, 2.0):
        shown = worked(capture_fps=capture_fps)
        assert (shown["job"]["state"], shown["needs_capture_fps"]) == ("done", False)
        assert [shown["duration_s"], probe(video.playback_path).duration_s] == pytest.approx([duration_s] * 2, abs=0.01)
        addresses.add(shown["playback_url"])
    assert len(addresses) == 2
    assert worked(sport="general")["playback_url"] == shown["playback_url"]


def test_a_rate_that_is_taken_away_keeps_the_report(worked):
    before, after = worked(capture_fps=30), worked(capture_fps=None)
    assert (after["needs_capture_fps"], after["result_id"]) == (True, before["result_id"])


def test_a_damaged_file_says_so_and_asks_for_no_rate(club, coach):
    video = club.upload(b'[{"keypoints": [1, 2', filename="cut.json")
    run.run_job(str(video.job.pk), "worker")
    shown = coach.get(f"/api/videos/{video.pk}/").json()
    assert (shown["job"]["state"], shown["needs_capture_fps"], "JSON" in shown["job"]["error"]) == (
        "failed",
        False,
        True,
    )


def test_a_click_follows_another_person_and_stays_on_its_frame_at_another_rate(video, worked, coach):
    shown = worked(capture_fps=30)
    assert followed_x_px(video) == pytest.approx(400, abs=50)
    coach.post(
        f"/api/videos/{video.pk}/follow/", {"time_s": 0.9, "x": 900 / shown["width"], "y": 400 / shown["height"]}
    )
    correction = video.jump_corrections.create(ends_s=[0.4, 0.8])
    for changes in {}, {"capture_fps": 120}:
        assert worked(**changes)["job"]["error"] == ""
        assert followed_x_px(video) == pytest.approx(900, abs=50)
    correction.refresh_from_db()
    assert (video.clicks.get().time_s, correction.ends_s) == (pytest.approx(0.225), [0.1, 0.2])
