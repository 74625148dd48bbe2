"""The life of a job, with real probing and playback copies and a stand-in for the networks."""

import gzip
import json
import threading
from datetime import timedelta

import pytest
from channels.layers import get_channel_layer
from django.db import connection
from django.utils import timezone

from edgewise.analyses import base_run, corrections, jobs, run, tasks
from edgewise.analyses.models import Job, Result
from edgewise.analyses.progress import DisownedError, Progress, heartbeat
from edgewise.analyses.serializers import NOT_READY
from edgewise.analyses.signals import result_stored
from edgewise.config.celery import app
from edgewise.training.models import Video
from edgewise.training.services import delete_video
from edgewise_analysis import pipeline
from edgewise_analysis.errors import ModelsMissingError, NobodyThereError
from tests.support.club import client_for
from tests.support.footage import empty_measurement, empty_track

pytestmark = pytest.mark.django_db(transaction=True)

LONG_AGO = timezone.now() - timedelta(hours=1)


class Tracker:
    """Records the x of each call's hints. A last hint at x = 0 hits nobody."""

    def __init__(self):
        self.calls = []
        self.meanwhile = lambda: None

    def __call__(self, video, *, sport, hints, on_progress):
        self.calls.append([hint.x for hint in hints])
        on_progress("Following the athlete", 0.5)
        self.meanwhile()
        if hints and hints[-1].x == 0:
            raise NobodyThereError("Nobody is there.")
        return empty_track()


@pytest.fixture(autouse=True)
def tracker(monkeypatch):
    monkeypatch.setattr(pipeline, "track_athlete", Tracker())
    monkeypatch.setattr(pipeline, "measure", empty_measurement)
    return pipeline.track_athlete


@pytest.fixture
def video(club, clip):
    return club.upload(clip.read_bytes())


@pytest.fixture
def old_codec_video(club, old_codec_clip):
    return club.upload(old_codec_clip.read_bytes())


def fresh(video):
    return Video.objects.get(pk=video.pk)


def work(video):
    run.run_job(str(video.job.pk), "worker")
    return fresh(video)


def raising(error):
    def call(*args, **kwargs):
        raise error

    return call


def click(video, x):
    corrections.follow(fresh(video), time_s=0.1, x=x, y=0.5)


def test_job_stores_the_result_and_leaves_no_drafts(video):
    video = work(video)
    assert (video.job.state, video.job.progress, video.width, video.playable) == ("done", 1.0, 160, True)
    stored = {video.original_path, video.playback_path, video.result.track_path}
    stored |= {video.result.path, video.result.angles_path, video.result.body_path}
    assert {path for path in video.folder.iterdir() if path.suffix != ".lock"} == stored


def test_stored_result_is_announced_after_its_commit_and_again_by_a_resumed_job(video):
    heard = []

    def listen(video_id, **kwargs):
        heard.append((connection.in_atomic_block, Result.objects.get(video=video_id).body_path.exists()))

    result_stored.connect(listen)
    work(video)
    jobs.rerun(video.job)
    work(video)
    result_stored.disconnect(listen)
    assert heard == [(False, True)] * 2


def test_task_delivered_twice_runs_once(video, tracker):
    tracker.meanwhile = lambda: work(video)
    assert work(video).result == work(video).result
    assert len(tracker.calls) == 1


def test_quick_copy_plays_during_the_analysis(video, tracker):
    seen = []
    tracker.meanwhile = lambda: seen.append((fresh(video).playable, fresh(video).job.stage))
    work(video)
    assert seen == [(True, "Following the athlete")]


def test_slow_copy_does_not_hold_up_the_result(old_codec_video, monkeypatch):
    results, write = [], run.write_playback_copy
    monkeypatch.setattr(
        run, "write_playback_copy", lambda *args: (results.append(Result.objects.count()), write(*args))
    )
    assert work(old_codec_video).playable
    assert results == [1]


def test_video_whose_analysis_fails_still_plays_and_shows_the_cause(old_codec_video, tracker):
    tracker.meanwhile = raising(ModelsMissingError("Put the files there."))
    video = work(old_codec_video)
    assert (video.job.state, video.job.error, video.playable) == ("failed", "Put the files there.", True)


def test_only_the_coach_is_told_where_the_pose_files_go(club, video, tracker, coach):
    def errors(client):
        job, shown = client.get(f"/api/jobs/{video.job.pk}/").json(), client.get(f"/api/videos/{video.pk}/").json()
        return {job["error"], shown["job"]["error"]}

    tracker.meanwhile = raising(ModelsMissingError("Put the files there."))
    work(video)
    assert (errors(coach), errors(client_for(club.athlete))) == ({"Put the files there."}, {NOT_READY})
    jobs.retry(video.job)
    assert errors(client_for(club.athlete)) == {""}


def test_unexpected_error_is_logged_and_not_shown(video, tracker, caplog):
    tracker.meanwhile = raising(KeyError("inner workings"))
    assert work(video).job.error == base_run.UNEXPECTED
    assert "inner workings" in caplog.text


def test_file_that_is_no_video_fails_with_the_cause_and_is_kept(club):
    video = work(club.upload(b"a shopping list"))
    assert video.job.state == "failed" and "not a video" in video.job.error
    assert video.original_path.exists()


def test_cancelled_run_writes_no_result_and_can_be_retried(video, tracker, coach):
    address = f"/api/jobs/{video.job.pk}"
    tracker.meanwhile = lambda: coach.post(f"{address}/cancel/")
    assert work(video).job.state == "cancelled"
    assert not Result.objects.exists()
    tracker.meanwhile = lambda: None
    assert coach.post(f"{address}/retry/").json()["state"] == "queued"
    assert work(video).job.state == "done"
    assert [coach.post(f"{address}/{verb}/").status_code for verb in ("cancel", "retry")] == [409, 409]


def test_job_cancelled_in_the_queue_never_starts(video, tracker):
    jobs.cancel(video.job)
    assert (work(video).job.state, tracker.calls) == ("cancelled", [])


def test_run_superseded_at_its_last_step_cannot_overwrite_the_newer_result(video, monkeypatch):
    store = run.Run._store

    def overtaken(*args):
        monkeypatch.setattr(run.Run, "_store", store)
        corrections.set_capture_fps(fresh(video), 240)
        work(video)
        store(*args)

    monkeypatch.setattr(run.Run, "_store", overtaken)
    video = work(video)
    assert (video.job.state, video.result.capture_fps, video.result.path.exists()) == ("done", 240, True)


def test_run_superseded_while_measuring_leaves_the_job_queued(video, monkeypatch):
    def measure(*args, **kwargs):
        jobs.rerun(video.job)
        return empty_measurement(*args, **kwargs)

    monkeypatch.setattr(pipeline, "measure", measure)
    assert work(video).job.state == "queued"
    assert not Result.objects.exists()


def test_video_deleted_in_mid_job_leaves_nothing(video, tracker, caplog):
    tracker.meanwhile = lambda: delete_video(fresh(video))
    run.run_job(str(video.job.pk), "worker")
    assert not (Job.objects.exists() or video.folder.exists() or caplog.text)


def test_capture_rate_is_measured_from_the_stored_track(video, tracker, coach):
    earlier = work(video).result
    assert coach.patch(f"/api/videos/{video.pk}/", {"capture_fps": 240}).json()["job"]["state"] == "queued"
    result = work(video).result
    assert json.loads(gzip.decompress(result.path.read_bytes()))["video"]["capture_fps"] == 240
    assert (len(tracker.calls), result.track_path.exists(), earlier.path.exists()) == (1, True, False)
    assert set(video.folder.glob("result-*")) == {result.path, result.angles_path, result.body_path}


def test_clicks_add_up_survive_reruns_and_can_be_forgotten(video, tracker, coach):
    work(video)
    for x in 0.2, 0.8:
        click(video, x)
        work(video)
    corrections.set_capture_fps(fresh(video), 240)
    assert work(video).clicks.count() == 2
    coach.delete(f"/api/videos/{video.pk}/follow/")
    assert work(video).result.capture_fps == 240
    assert tracker.calls == [[], [0.2], [0.2, 0.8], []]
    assert len(list(video.folder.glob("track-*"))) == 1


def test_click_on_nobody_is_dropped_says_so_and_keeps_the_report(video):
    earlier = work(video).result
    click(video, 0)
    video = work(video)
    assert (video.job.state, video.job.error) == ("failed", "Nobody is there. That click was dropped.")
    assert (video.clicks.count(), video.result, earlier.path.exists()) == (0, earlier, True)


def test_good_click_just_before_one_on_nobody_still_counts(video, tracker):
    work(video)
    click(video, 0.2)
    click(video, 0)
    assert len(work(video).result.click_ids) == 1
    assert tracker.calls[-1] == [0.2]


def test_broken_channel_layer_does_not_fail_the_job(video, monkeypatch):
    async def broken(group, message):
        raise ConnectionError

    monkeypatch.setattr(get_channel_layer(), "group_send", broken)
    assert work(video).job.state == "done"


def test_job_accepted_while_the_broker_was_down_is_sent_again_by_an_idle_worker(club, woken, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(app, "send_task", raising(ConnectionError()))
        job = club.upload().job
    tasks.sweep("worker", busy=True)
    assert woken == []
    tasks.sweep("worker", busy=False)
    assert woken == [str(job.pk)]


def test_job_of_a_dead_worker_is_requeued_until_its_attempts_run_out(video):
    states = []
    for _ in range(jobs.MAX_ATTEMPTS):
        lost = jobs.claim(video.job.pk, "dead", Job)
        Job.objects.update(heartbeat_at=LONG_AGO)
        tasks.sweep("worker", busy=True)
        states.append(fresh(video).job.state)
        assert not jobs.beat(lost)
    assert (states, fresh(video).job.error) == (["queued", "queued", "failed"], jobs.GAVE_UP)


def test_job_of_a_living_worker_is_left_alone(video):
    job = jobs.claim(video.job.pk, "worker", Job)
    tasks.sweep("another", busy=False)
    Job.objects.update(heartbeat_at=LONG_AGO)
    tasks.sweep("worker", busy=True)
    assert jobs.beat(job)


def test_last_attempt_makes_the_video_playable_before_it_risks_the_analysis(old_codec_video, tracker):
    Job.objects.update(attempts=jobs.MAX_ATTEMPTS - 1)
    tracker.meanwhile = raising(SystemExit())
    with pytest.raises(SystemExit):
        work(old_codec_video)
    assert fresh(old_codec_video).playable


def test_stopping_on_purpose_never_uses_up_the_attempts(video):
    for _ in range(jobs.MAX_ATTEMPTS + 1):
        assert jobs.claim(video.job.pk, "worker", Job)
        jobs.release("worker", crashed=False)
    assert work(video).job.state == "done"


def test_heart_beats_while_the_job_reports_nothing(video, monkeypatch):
    beats = threading.Semaphore(0)
    monkeypatch.setattr(jobs, "HEARTBEAT_S", 0.001)
    monkeypatch.setattr(jobs, "beat", lambda job: beats.release())
    with heartbeat(video.job):
        assert beats.acquire(timeout=60) and beats.acquire(timeout=60)


def test_progress_is_throttled_and_time_left_ignores_a_standstill(video):
    job, now_s, shown = jobs.claim(video.job.pk, "worker", Job), [0.0], []
    report = Progress(job, clock=lambda: now_s[0]).step(until=1.0)
    for now_s[0], fraction in (0.0, 0.0), (20.0, 0.0), (20.1, 0.01), (22.0, 0.2):
        report("Following the athlete", fraction)
        shown.append(Job.objects.values_list("progress", "time_left_s").get())
    assert shown == [(0.0, None), (0.0, None), (0.0, None), (0.2, 8.0)]
    jobs.cancel(job)
    now_s[0] += 1
    with pytest.raises(DisownedError):
        report("Following the athlete", 0.3)
