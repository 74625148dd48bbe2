"""Correcting jumps through the API, with real jobs and a stand-in for the networks."""

import pytest

from edgewise.analyses import jump_corrections, run
from edgewise.analyses.models import JumpCorrection
from edgewise.config import live
from edgewise_analysis import pipeline
from tests.analysis.tracks import swaying_track
from tests.support.club import client_for
from tests.support.footage import body_at, empty_measurement, measurement
from tests.support.skating import jump, of_an_earlier_version, report

pytestmark = pytest.mark.django_db(transaction=True)

TRACK = swaying_track(duration_s=10)
BODY = body_at(TRACK.times_s)


class Analysed:
    """A video whose model finds a jump at each time given to `run`."""

    def __init__(self, video, client, monkeypatch):
        self.video, self.client, self.monkeypatch = video, client, monkeypatch
        self.url = f"/api/videos/{video.pk}/"
        monkeypatch.setattr(pipeline, "track_athlete", lambda *args, **kwargs: TRACK)

    def run(self, *takeoffs_s, then=lambda found: found):
        found = report(map(jump, takeoffs_s), TRACK.times_s.tolist())
        self.monkeypatch.setattr(pipeline, "measure", lambda *args, **kwargs: measurement(then(found), BODY))
        run.run_job(str(self.video.job.pk), "worker")

    def read(self, path=""):
        return self.client.get(self.url + path).json()

    def add(self, **fields):
        return self.client.post(f"{self.url}jumps/", fields)

    def change(self, at_s, **fields):
        return self.client.patch(f"{self.url}jumps/", {"at_s": at_s, **fields})

    def codes(self):
        """The whole result, its correctable part and the count must agree."""
        whole, part = self.read("result/"), self.read("jumps/")
        assert (whole["jumps"], whole["curves"]["height_m"]) == (part["jumps"], part["curves"]["height_m"])
        assert len(whole["angles_deg"]["left_knee"]) == len(whole["times_s"])
        assert self.read()["jump_count"] == len(whole["jumps"])
        return [each["code"] for each in whole["jumps"]]


@pytest.fixture
def waiting(club, coach, clip, monkeypatch):
    return Analysed(club.upload(clip.read_bytes()), coach, monkeypatch)


@pytest.fixture
def video(waiting):
    waiting.run(2.0, 5.0)
    return waiting


def test_corrections_show_at_once_to_the_athlete_in_lists_and_on_sockets_without_a_job(video, club, monkeypatch):
    nudged = []
    monkeypatch.setattr(live, "video_changed", lambda video_id, session_id: nudged.append(video_id))
    assert video.change(2.1, type="lutz", rotations=3).json()["elements"][0]["code"] == "3Lz"
    assert video.add(takeoff_s=8, landing_s=8.5).json()["jumps"][-1]["air_time_s"] == 0.5
    assert "3 jumps" in video.client.get("/").text
    video.client = client_for(club.athlete)
    assert video.codes() == ["3Lz", "2F", None]
    assert (video.read()["result_revision"], video.read()["job"]["state"]) == (2, "done")
    assert nudged == [video.video.pk] * 2


def test_an_athletes_correction_of_their_own_upload_does_not_pass_for_the_coachs(club, coach, clip, monkeypatch):
    own = Analysed(club.upload(clip.read_bytes(), by=club.athlete), client_for(club.athlete), monkeypatch)
    own.run(2.0)
    assert own.change(2.1, landed=False).json()["jumps"][0]["correction"]["by"] == ["athlete"]
    own.client = coach
    assert own.change(2.1, type="loop").json()["jumps"][0]["correction"]["by"] == ["athlete", "coach"]


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [("post", "measure/", {}), ("patch", "", {"capture_fps": 60}), ("post", "follow/", {"time_s": 0, "x": 1, "y": 1})],
)
def test_corrections_survive_each_kind_of_rerun(video, method, path, body):
    video.change(2.1, type="lutz")
    video.change(5.1, deleted=True)
    video.add(takeoff_s=8, landing_s=8.5, type="axel", rotations=1)
    earlier = video.read()["result_id"]
    assert getattr(video.client, method)(video.url + path, body).json()["job"]["state"] == "queued"
    video.run(0.5, 2.05, 4.95, 8.1)
    assert video.read()["result_id"] != earlier
    assert video.codes() == ["2F", "2Lz", "1A"]


def test_a_correction_made_during_a_rerun_counts_in_its_result(video):
    video.client.post(f"{video.url}measure/")
    video.run(2.05, 5.0, 8.0, then=lambda found: video.change(2.1, deleted=True) and found)
    assert [each["takeoff_s"] for each in video.read("result/")["jumps"]] == [5.0, 8.0]
    assert len(video.codes()) == 2


def test_a_deleted_jump_is_restored_and_then_undone_to_the_models_answer(video):
    before = video.read("result/")
    video.change(2.1, type="loop", landing_s=2.5)
    [deleted] = video.change(2.4, deleted=True).json()["deleted_jumps"]
    address = f"/api/corrections/{deleted['correction']['id']}/"
    assert video.client.post(f"{address}restore/").json()["deleted_jumps"] == []
    assert video.codes() == ["2Lo", "2F"]
    assert [video.client.delete(address).status_code for _ in range(2)] == [200, 404]
    assert video.read("result/") == before


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"takeoff_s": 7.5, "landing_s": 7.2}, "after the take-off"),
        ({"takeoff_s": -0.1, "landing_s": 0.3}, "within the video"),
        ({"takeoff_s": 9.8, "landing_s": 1e308}, "within the video"),
        ({"takeoff_s": 4.7, "landing_s": 5.1}, "overlaps the jump at 5.00 s"),
        ({"takeoff_s": "NaN"}, "valid number"),
        ({"landing_s": None}, "may not be null"),
        ({"takeoff_s": 6, "landing_s": 9}, "Nobody stays in the air for 3.00 s"),
        ({"landing_s": 7.01, "takeoff_s": 7}, "at least 0.1 s"),
        ({"type": None, "rotations": 4}, "need the jump's type"),
        ({"type": "backflip"}, "not a valid choice"),
        ({"type": "axel", "rotations": 5}, "less than or equal to 4"),
        ({"landed": "perhaps"}, "valid boolean"),
    ],
)
def test_an_impossible_jump_is_refused_with_the_cause(video, fields, message):
    for answer in video.add(**{"takeoff_s": 7, "landing_s": 7.4, **fields}), video.change(2.1, **fields):
        assert (answer.status_code, message in answer.text) == (400, True), answer.text
    assert not JumpCorrection.objects.exists()


def test_a_change_needs_a_jump_and_something_to_change(video):
    assert "No jump is in the air at 3.00 s" in video.change(3, landed=True).json()["detail"]
    assert video.change(2.1).status_code == 400


def test_past_the_limit_only_jumps_that_are_already_corrected_can_change(video, monkeypatch):
    monkeypatch.setattr(jump_corrections, "MAX_CORRECTIONS", 1)
    assert [video.change(at_s, type="loop").status_code for at_s in (2.1, 5.1, 2.1)] == [200, 400, 200]


def test_a_general_video_has_no_jumps_and_gets_its_corrections_back_as_skating(video, monkeypatch):
    correction = video.change(2.1, type="lutz").json()["jumps"][0]["correction"]["id"]
    assert video.client.patch(video.url, {"sport": "general"}).json()["job"]["state"] == "queued"
    assert video.change(2.1, landed=False).status_code == 409
    monkeypatch.setattr(pipeline, "track_athlete", None)
    monkeypatch.setattr(pipeline, "measure", empty_measurement)
    run.run_job(str(video.video.job.pk), "worker")

    assert (video.read("result/")["sport"], video.read("result/")["jumps"]) == ("general", [])
    assert (video.read()["jump_count"], "jump" in video.client.get("/").text) == (None, False)
    undo = video.client.delete(f"/api/corrections/{correction}/")
    for refused in video.add(takeoff_s=8, landing_s=8.5), video.client.get(f"{video.url}jumps/"), undo:
        assert (refused.status_code, "Change its sport" in refused.text) == (409, True)

    video.client.patch(video.url, {"sport": "skating"})
    video.run(2.0, 5.0)
    assert video.codes() == ["2Lz", "2F"]


def test_a_video_with_no_result_cannot_be_corrected(waiting):
    assert waiting.add(takeoff_s=0, landing_s=0.3).status_code == 409
    assert waiting.client.get(f"{waiting.url}jumps/").status_code == 404


def test_a_result_of_an_earlier_version_is_served_whole_and_corrected_once_measured_again(waiting):
    waiting.run(2.0, then=of_an_earlier_version)
    assert waiting.read("result/")["jumps"][0]["air_time_s"] == 0.3
    refused = waiting.change(2.1, type="loop")
    assert (refused.status_code, "Measure the video again" in refused.text) == (409, True)
    waiting.client.post(f"{waiting.url}measure/")
    waiting.run(2.0)
    waiting.change(2.1, type="loop")
    assert waiting.codes() == ["2Lo"]
