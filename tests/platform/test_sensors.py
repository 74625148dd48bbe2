"""IMU files through the API and their job, with the real IMU library and a stand-in for the video's analysis."""

import hashlib
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from edgewise.analyses import jobs, tasks
from edgewise.analyses import run as video_run
from edgewise.sensors import agreement, run, services
from edgewise.sensors.models import Comparison
from edgewise_analysis import pipeline
from edgewise_analysis.body.angles import ANGLES
from edgewise_analysis.imu import flexion
from tests.support.club import client_for
from tests.support.footage import empty_measurement, empty_track, measurement
from tests.support.sensors import BIAS_DEG, KNEES, OFFSET_S, angle_table, filmed_body, knee_deg, worn_sensor

TIMES_S = np.arange(300) / 30
NO_FIGURES = {"figures": {}, "bland_altman": None}


class Imu:
    """One video's IMU routes, with a worker that runs when it is told to."""

    def __init__(self, client, video):
        self.client, self.video = client, video
        self.url = f"/api/videos/{video.pk}/imu/"

    def get(self, path="", **query):
        answer = self.client.get(self.url + path, query)
        assert answer.status_code == 200
        return answer.json()

    def announce(self, name, content):
        identity = {"filename": name, "size": len(content), "fingerprint": hashlib.sha256(content).hexdigest()}
        return self.client.post(f"{self.url}files/", identity)

    def send(self, file_id, chunk, offset=0):
        address, headers = f"/api/imu-files/{file_id}/", {"Upload-Offset": str(offset)}
        return self.client.patch(address, chunk, content_type="application/octet-stream", headers=headers)

    def upload(self, name, content):
        file_id = self.announce(name, content).json()["id"]
        assert self.send(file_id, content).status_code == 200
        return file_id

    def add(self, name, content):
        file_id = self.upload(name, content)
        self.work()
        return file_id

    def remove(self, file_id):
        assert self.client.delete(f"/api/imu-files/{file_id}/").status_code == 204
        self.work()

    def change(self, **changes):
        answer = self.client.patch(self.url, changes)
        self.work()
        return answer

    def work(self):
        for comparison in Comparison.objects.filter(video=self.video):
            run.run_job(str(comparison.pk), "worker")

    def alignment(self):
        return self.get("agreement/")["alignment"]

    def kinds_on_disk(self):
        names = (path.name.split("-")[0] for path in self.video.folder.rglob("*"))
        return sorted(name for name in names if name in ("imu", "comparison", "recording", "angles", "run"))


def imu_of(club, body):
    video = club.analysed_video(body=body)
    video.duration_s = body.times_s[-1]
    video.save()
    return Imu(client_for(club.coach), video)


@pytest.fixture
def imu(club):
    return imu_of(club, filmed_body(TIMES_S, inferred=slice(100, 130)))


@pytest.fixture
def readings(monkeypatch):
    """The file names of each time that files were read."""
    names, read = [], run.read_recording
    monkeypatch.setattr(run, "read_recording", lambda files: names.append([name for name, _ in files]) or read(files))
    return names


@pytest.fixture
def unmeasured(club, clip, coach, monkeypatch):
    """Its video's job is queued. With a capture rate, the analysis finds the movement slowed twice."""

    def measure(video, track, *, sport, capture_fps):
        report, _ = empty_measurement(video, track, sport=sport)
        return measurement(report, filmed_body(TIMES_S, 2.0 if capture_fps else 1.0))

    monkeypatch.setattr(pipeline, "track_athlete", lambda *args, **options: empty_track())
    monkeypatch.setattr(pipeline, "measure", measure)
    return Imu(coach, club.upload(clip.read_bytes()))


def analyse(imu):
    video_run.run_job(str(imu.video.job.pk), "worker")


def test_video_without_files_has_an_empty_comparison(imu):
    assert (imu.get()["files"], imu.get()["state"]) == ([], "done")
    assert imu.get("agreement/") == {"alignment": None, **NO_FIGURES}
    assert imu.get("curve/", angle="left_knee") == {"times_s": [], "values": []}
    assert imu.change(hand_offset_s=1).status_code == 409


def test_matching_table_is_aligned_and_compared_without_the_inferred_frames(imu):
    imu.add("knee.csv", angle_table())
    answer = imu.get("agreement/", angle="left_knee")
    assert (answer["alignment"]["verdict"], answer["alignment"]["by_hand"]) == ("matched", False)
    assert answer["alignment"]["offset_s"] == pytest.approx(OFFSET_S, abs=0.01)
    figures = answer["figures"]["left_knee"]
    assert (figures["frames"], figures["offset_removed_deg"]) == (270, None)
    assert [figures[name] for name in ("mae_deg", "rmse_deg", "bias_deg")] == pytest.approx([BIAS_DEG] * 3, abs=0.2)
    assert answer["bland_altman"]["differences_deg"] == pytest.approx([BIAS_DEG] * 270, abs=1)


def test_offset_is_removed_only_from_the_answer_that_asks_for_it(imu):
    imu.add("knee.csv", angle_table())
    answer = imu.get("agreement/", angle="left_knee", remove_offset=True)
    figures = answer["figures"]["left_knee"]
    assert (figures["offset_removed_deg"], figures["mae_deg"]) == pytest.approx((BIAS_DEG, 0), abs=0.3)
    assert np.mean(answer["bland_altman"]["differences_deg"]) == pytest.approx(0, abs=0.1)
    assert imu.get("agreement/")["figures"]["left_knee"]["offset_removed_deg"] is None


def test_another_recording_gets_no_figures_but_keeps_its_own_curve(imu):
    imu.add("knee.csv", angle_table(seed=7))
    answer = imu.get("agreement/", angle="left_knee")
    assert answer.pop("alignment")["verdict"] == "mismatch" and answer == NO_FIGURES
    assert max(imu.get("curve/", angle="left_knee")["values"]) > 60


def test_nudge_is_judged_at_once_and_can_be_undone(imu):
    imu.add("knee.csv", angle_table())
    automatic = imu.get("agreement/")
    assert imu.change(hand_offset_s=OFFSET_S + 1 / 30).json()["state"] == "done"
    nudged = imu.get("agreement/")
    assert (nudged["alignment"]["offset_s"], nudged["alignment"]["by_hand"]) == (OFFSET_S + 1 / 30, True)
    assert nudged["figures"]["left_knee"]["rmse_deg"] > automatic["figures"]["left_knee"]["rmse_deg"]
    imu.change(hand_offset_s=OFFSET_S + 1)
    assert (imu.alignment()["verdict"], imu.get("agreement/")["figures"]) == ("mismatch", {})
    imu.change(hand_offset_s=None)
    assert imu.get("agreement/") == automatic


def test_nudge_does_not_lift_the_mismatch_of_swapped_sides(club):
    body = filmed_body(TIMES_S)
    left, right = (ANGLES.index(knee) for knee in KNEES)
    # Alike enough to match with the wrong side too, but only a third of a second off.
    body.angles_deg[:, right] = knee_deg(OFFSET_S + 0.33 + TIMES_S) + 5 * np.sin(9 * TIMES_S)
    body.angles_deg[:, left] = knee_deg(OFFSET_S + TIMES_S)
    imu = imu_of(club, body)
    imu.add("knee.csv", angle_table("RT", seed=0))
    automatic = imu.alignment()
    assert "swapped" in automatic["message"] and automatic["quality"] > 0.9
    imu.change(hand_offset_s=automatic["offset_s"] + 0.001)
    assert (imu.alignment()["message"], imu.get("agreement/")["figures"]) == (automatic["message"], {})


def test_hand_may_find_an_overlap_too_brief_for_the_automatic_alignment(imu):
    imu.add("knee.csv", angle_table(start_s=12, end_s=30))
    imu.change(hand_offset_s=OFFSET_S - 12)
    assert (imu.alignment()["verdict"], imu.alignment()["automatic"]["verdict"]) == ("matched", "mismatch")


def test_bad_change_is_a_400_and_changes_nothing(imu):
    imu.upload("one.csv", worn_sensor(1))
    imu.add("knee.csv", angle_table())
    before = imu.get()
    for changes in [
        *({"hand_offset_s": offset_s} for offset_s in (21, -11, "nan")),
        *({"assignment": {key: "pelvis"}} for key in ("nobody", "Knee Flexion LT (deg)")),
        *({"assignment": assignment} for assignment in ({"one": "tail"}, ["pelvis"])),
        {"assignment": {"one": "pelvis"}, "hand_offset_s": 21},
    ]:
        assert (changes, imu.change(**changes).status_code, imu.get()) == (changes, 400, before)


def test_long_recording_comes_thinned_with_its_peaks_and_in_full_when_zoomed(club):
    imu = imu_of(club, filmed_body(np.arange(3000) / 30))
    imu.add("knee.csv", angle_table(end_s=110))
    whole, thinned = (imu.get("curve/", angle="left_knee", points=count)["values"] for count in (10_000, 300))
    assert len(thinned) <= 300 and max(thinned) == max(whole)
    assert len(imu.get("curve/", angle="left_knee", start_s=50, end_s=51)["values"]) == pytest.approx(102, abs=2)
    assert len(imu.get("agreement/", angle="left_knee")["bland_altman"]["means_deg"]) == agreement.MAX_PLOTTED_FRAMES


def test_unnamed_sensors_say_what_is_missing_and_are_placed_without_another_reading(imu, readings):
    imu.upload("one.csv", worn_sensor(-0.4))
    imu.add("two.csv", worn_sensor(0.6))
    state = imu.get()
    assert [sensor["segment"] for sensor in state["sensors"]] == [None, None]
    assert state["missing"] and (state["state"], state["notes"]) == ("done", {})
    imu.change(assignment={"one": "left_thigh"})
    assert "left shank" in imu.get()["missing"]
    imu.change(assignment={"two": "left_shank"})
    assert (imu.get()["missing"], list(imu.get()["notes"])) == ("", ["left_knee"])
    assert imu.alignment()["offset_s"] == pytest.approx(OFFSET_S, abs=0.02)
    assert readings == [["one.csv", "two.csv"]]
    assert imu.kinds_on_disk() == ["angles", "comparison", "imu", "imu", "recording"]


def test_assignment_outlives_other_files_but_not_its_own(imu):
    first = imu.add("one.csv", worn_sensor(-0.4))
    imu.change(assignment={"one": "left_thigh"})
    imu.add("left_shank.csv", worn_sensor(0.6))
    assert imu.alignment()["verdict"] == "matched"
    imu.remove(first)
    assert (imu.get()["assignment"], imu.alignment()) == ({}, None)


def test_chosen_segment_is_taken_off_the_sensor_that_was_guessed_to_be_there(imu):
    imu.upload("left_thigh.csv", worn_sensor(0))
    imu.add("two.csv", worn_sensor(1))
    imu.change(assignment={"two": "left_thigh"})
    assert [sensor["segment"] for sensor in imu.get()["sensors"]] == [None, "left_thigh"]


def test_file_of_the_same_name_does_not_inherit_a_removed_one_s_segment(imu):
    first = imu.upload("phone.csv", worn_sensor(0))
    imu.add("phone.csv", worn_sensor(1, end_s=19))
    imu.change(assignment={"phone": "left_thigh"})
    imu.remove(first)
    assert [(sensor["key"], sensor["segment"]) for sensor in imu.get()["sensors"]] == [("phone", None)]


def test_hand_offset_follows_a_file_that_starts_earlier_and_ends_with_its_recording(imu):
    left = imu.add("left.csv", angle_table(start_s=2))
    imu.change(hand_offset_s=OFFSET_S - 2)
    right = imu.add("right.csv", angle_table("RT"))
    assert (imu.alignment()["offset_s"], imu.alignment()["by_hand"]) == (pytest.approx(OFFSET_S), True)
    imu.upload("other.csv", angle_table())
    imu.client.delete(f"/api/imu-files/{left}/")
    imu.remove(right)
    assert not imu.alignment()["by_hand"]


@pytest.mark.parametrize("content", [b"a shopping list", angle_table("RT", 100, 200)], ids=["text", "another day"])
def test_bad_file_gets_its_message_and_costs_the_others_nothing(imu, readings, content):
    good = imu.add("knee.csv", angle_table())
    before = imu.get("agreement/")
    bad = imu.add("bad.csv", content)
    refusals = imu.get()["refusals"]
    assert "bad.csv" in refusals[bad] and not refusals[good]
    assert (imu.get()["state"], imu.get("agreement/")) == ("done", before)
    readings.clear()
    imu.remove(bad)
    assert (readings, imu.get("agreement/")) == ([], before)


def test_bad_file_among_new_ones_is_the_only_one_refused(imu):
    bad = imu.upload("bad.csv", b"a shopping list")
    imu.add("knee.csv", angle_table())
    assert [pk for pk, refusal in imu.get()["refusals"].items() if refusal] == [bad]
    assert imu.alignment()["verdict"] == "matched"


def test_longer_file_of_another_day_is_refused_and_not_a_good_one_that_came_after_it(imu):
    imu.add("left.csv", angle_table())
    other = imu.upload("other.csv", angle_table("RT", 100, 200))
    imu.add("right.csv", angle_table("RT"))
    assert [pk for pk, refusal in imu.get()["refusals"].items() if refusal] == [other]


def test_file_is_refused_before_its_first_byte(imu, monkeypatch):
    monkeypatch.setenv("EDGEWISE_MAX_DATA_BYTES", "100")
    monkeypatch.setattr(services, "MAX_FILES", 1)
    assert "limit of 100 bytes" in imu.announce("knee.csv", bytes(101)).json()["size"][0]
    assert ".csv" in imu.announce("knee.mp4", b"1").json()["filename"][0]
    assert imu.announce("knee.csv", b"").json() == {"size": ["The file is empty."]}
    assert imu.announce("KNEE.CSV", bytes(100)).status_code == 201
    assert "at most 1 IMU files" in imu.announce("hip.csv", b"1").json()["detail"]
    assert len(imu.get()["files"]) == 1


def test_stopped_upload_goes_on_from_its_offset_and_a_finished_one_is_not_added_twice(imu):
    content = angle_table()
    file_id = imu.announce("knee.csv", content).json()["id"]
    imu.send(file_id, content[:1000])
    again = imu.announce("knee.csv", content)
    assert (again.status_code, again.json()["id"], again.json()["offset"]) == (200, file_id, 1000)
    assert imu.send(file_id, content[:1000]).status_code == 409
    imu.send(file_id, content[1000:], 1000)
    imu.work()
    assert imu.announce("knee.csv", content).json()["offset"] == len(content)
    assert (len(imu.get()["files"]), imu.alignment()["verdict"]) == (1, "matched")


def test_files_announced_together_are_read_once_whatever_was_given_up_before(imu, readings):
    imu.announce("given up.csv", b"12")
    files = {"left.csv": angle_table(), "right.csv": angle_table("RT")}
    for file_id, content in [(imu.announce(*file).json()["id"], file[1]) for file in files.items()]:
        imu.send(file_id, content)
        imu.work()
    assert readings == [list(files)]


def test_a_sign_that_the_sensors_cannot_tell_waits_for_the_video(unmeasured, monkeypatch):
    monkeypatch.setattr(flexion, "sign_by_sensors", lambda *evidence: None)
    imu = unmeasured
    imu.upload("left_thigh.csv", worn_sensor(-0.6))
    imu.add("left_shank.csv", worn_sensor(0.4))
    assert "a matching video" in imu.get()["missing"]
    analyse(imu)
    imu.work()
    assert "taken from the video" in str(imu.get())
    assert imu.alignment()["offset_s"] == pytest.approx(OFFSET_S, abs=0.02)


def test_files_may_come_before_the_result_and_a_new_result_is_aligned_anew(unmeasured, readings):
    imu = unmeasured
    imu.add("knee.csv", angle_table())
    assert imu.alignment() is None and imu.get("curve/", angle="left_knee")["values"]
    analyse(imu)
    imu.work()
    imu.change(hand_offset_s=OFFSET_S + 0.01)

    imu.client.post(f"/api/videos/{imu.video.pk}/follow/", {"time_s": 0.1, "x": 0.5, "y": 0.5})
    analyse(imu)
    assert (imu.get()["state"], imu.alignment()) == ("queued", None)
    imu.work()
    assert imu.alignment()["offset_s"] == OFFSET_S + 0.01

    imu.client.patch(f"/api/videos/{imu.video.pk}/", {"capture_fps": 60})
    analyse(imu)
    imu.work()
    alignment = imu.alignment()
    assert (alignment["verdict"], alignment["by_hand"], alignment["slow_factor"]) == ("matched", False, 2)
    assert len(readings) == 1


def test_killed_worker_is_replaced_and_finished_steps_are_not_done_again(imu, readings, monkeypatch):
    imu.upload("knee.csv", angle_table())
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(run, "align", lambda *_: exit())
        imu.work()
    imu.work()
    assert imu.get()["state"] == "running"
    Comparison.objects.update(heartbeat_at=timezone.now() - jobs.DEAD_AFTER - timedelta(seconds=1))
    tasks.sweep("another", busy=False)
    imu.work()
    assert (imu.alignment()["verdict"], len(readings)) == ("matched", 1)


def test_unexpected_failure_can_be_retried(imu, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(run, "align", lambda *_: 1 / 0)
        imu.add("knee.csv", angle_table())
    assert imu.get()["state"] == "failed" and "zero" not in imu.get()["error"]
    assert imu.client.post(f"{imu.url}retry/").json()["state"] == "queued"
    imu.work()
    assert imu.alignment()["verdict"] == "matched"


def test_nudge_during_a_run_is_kept(imu, monkeypatch):
    imu.add("left.csv", angle_table())
    align = run.align
    monkeypatch.setattr(run, "align", lambda *both: services.set_offset(imu.video, 5.02) or align(*both))
    imu.add("right.csv", angle_table("RT"))
    assert imu.alignment()["offset_s"] == 5.02


@pytest.mark.django_db(transaction=True)
def test_removing_everything_during_a_run_leaves_nothing(imu, monkeypatch):
    read = run.read_recording
    monkeypatch.setattr(run, "read_recording", lambda files: (read(files), imu.client.delete(imu.url))[0])
    imu.add("knee.csv", angle_table())
    assert (imu.get()["sensors"], imu.kinds_on_disk()) == ([], [])


@pytest.mark.django_db(transaction=True)
def test_last_file_takes_the_comparison_with_it_and_the_video_takes_everything(imu):
    imu.remove(imu.add("knee.csv", angle_table()))
    assert (imu.get()["notes"], imu.kinds_on_disk()) == ({}, [])
    imu.add("knee.csv", angle_table())
    imu.client.delete(f"/api/videos/{imu.video.pk}/")
    assert not imu.video.folder.exists() and not Comparison.objects.exists()
