import errno
import os
import shutil
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from edgewise.analyses import jobs
from edgewise.training import uploads
from edgewise.training.models import Upload, Video
from tests.support.club import client_for

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def details(club):
    ids = {"session": club.session.pk, "athlete": club.athlete_one.pk}
    return {**ids, "filename": "../run 1.mov", "size": 10, "fingerprint": "abc"}


@pytest.fixture
def upload(coach, details):
    return Upload.objects.get(pk=coach.post("/api/uploads/", details).json()["id"])


@pytest.fixture
def send(coach, upload):
    def send(offset, chunk):
        headers = {"Upload-Offset": str(offset)}
        return coach.generic("PATCH", f"/api/uploads/{upload.pk}/", chunk, "application/octet-stream", headers=headers)

    return send


def test_last_chunk_makes_the_video_and_wakes_a_worker(send, woken):
    assert send(0, b"01234").json()["video"] is None
    video = Video.objects.get(pk=send(5, b"56789").json()["video"])
    assert video.original_path.read_bytes() == b"0123456789"
    assert video.filename == "../run 1.mov"
    assert woken == [str(video.job.pk)]


def test_same_file_resumes_where_it_stopped(coach, details, upload, send):
    send(0, b"0123")
    again = coach.post("/api/uploads/", details).json()
    assert (again["id"], again["offset"]) == (str(upload.pk), 4)
    assert coach.get("/api/uploads/", {"session": details["session"]}).json()["results"] == [again]


def test_resumed_upload_goes_to_the_athlete_and_rate_chosen_last(club, coach, details, send):
    send(0, b"0123")
    coach.post("/api/uploads/", details | {"athlete": club.athlete_two.pk, "capture_fps": 120})
    video = Video.objects.get(pk=send(4, b"456789").json()["video"])
    assert (video.athlete, video.capture_fps) == (club.athlete_two, 120)
    assert video.original_path.read_bytes() == b"0123456789"


def test_finished_upload_is_neither_listed_nor_resumed_nor_deleted(coach, details, upload, send):
    send(0, b"0123456789")
    assert coach.get("/api/uploads/").json()["count"] == 0
    assert coach.post("/api/uploads/", details).json()["id"] != str(upload.pk)
    assert coach.delete(f"/api/uploads/{upload.pk}/").status_code == 409


@pytest.mark.parametrize("offset", [0, 7])
def test_chunk_at_the_wrong_place_is_told_the_true_offset(send, upload, offset):
    send(0, b"0123")
    answer = send(offset, b"xx")
    assert (answer.status_code, answer.json()["offset"]) == (409, 4)
    assert upload.original_path.read_bytes() == b"0123"


def test_repeating_the_last_chunk_changes_nothing(send, upload, woken):
    assert send(0, b"0123456789").json() == send(0, b"xxxxxxxxxx").json()
    assert upload.original_path.read_bytes() == b"0123456789"
    assert len(woken) == 1


@pytest.mark.parametrize(
    ("offset", "chunk"), [(0, b"x" * 11), (0, b""), (-1, b"x"), ("", b"x"), ("1.5", b"x"), ("9" * 5000, b"x")]
)
def test_bad_chunk_is_refused(send, offset, chunk):
    assert send(offset, chunk).status_code == 400


def test_crash_before_the_video_is_recorded_loses_nothing(send, upload, monkeypatch):
    send(0, b"01234")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(jobs, "create", lambda video: 1 / 0)
        send(5, b"5678x")
    assert (Upload.objects.get().offset, Video.objects.count()) == (5, 0)
    assert send(5, b"56789").json()["video"]
    assert upload.original_path.read_bytes() == b"0123456789"


def test_chunk_that_cannot_be_flushed_is_not_acknowledged(send, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert send(0, b"01234").status_code == 507
    assert Upload.objects.get().offset == 0


def test_upload_whose_bytes_have_vanished_goes_back_to_what_is_there(send, upload):
    send(0, b"01234")
    upload.original_path.write_bytes(b"01")
    assert send(5, b"56789").json()["offset"] == 2
    assert send(2, b"23456789").json()["video"]


def test_file_past_the_limit_is_refused_at_the_start(coach, details, monkeypatch):
    monkeypatch.setenv("EDGEWISE_MAX_VIDEO_BYTES", "9")
    answer = coach.post("/api/uploads/", details)
    assert answer.status_code == 400
    assert "limit of 9 bytes" in answer.json()["size"][0]


def test_file_that_the_disk_cannot_hold_is_refused_at_the_start(coach, details, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=9))
    assert coach.post("/api/uploads/", details).status_code == 507


def test_discarding_an_upload_removes_its_bytes(coach, upload, send):
    send(0, b"01234")
    coach.delete(f"/api/uploads/{upload.pk}/")
    assert not upload.folder.exists()


def test_only_old_unfinished_uploads_are_discarded(club):
    abandoned, video = club.start_upload(10), club.upload()
    Upload.objects.update(updated_at=timezone.now() - uploads.ABANDONED_AFTER - timedelta(seconds=1))
    recent = club.start_upload(10)
    uploads.discard_abandoned_uploads()
    assert set(Upload.objects.values_list("pk", flat=True)) == {recent.pk, video.pk}
    assert video.original_path.exists() and not abandoned.folder.exists()


def test_athlete_uploads_for_themselves_into_their_own_session_of_the_day(club, details):
    athlete = client_for(club.athlete)
    first, second = (athlete.post("/api/sessions/", {"date": "2026-01-06"}).json()["id"] for _ in range(2))
    assert first == second
    assert athlete.post("/api/uploads/", details | {"session": first}).status_code == 201
    for_teammate = athlete.post("/api/uploads/", details | {"session": first, "athlete": club.athlete_two.pk})
    assert list(for_teammate.json()) == ["athlete"]
    assert list(athlete.post("/api/uploads/", details).json()) == ["session"]
