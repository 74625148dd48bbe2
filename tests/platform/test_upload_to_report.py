"""The whole product through a real server, worker, broker and WebSocket, in each mode."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from tests.support.client import CHUNK_BYTES, ENDED, Coach, watch
from tests.support.server import running_server


@pytest.fixture(scope="module")
def server(mode, tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("server"), mode) as server:
        yield server
    assert "Traceback" not in server.log and "Warning" not in server.log


@pytest.fixture(scope="module")
def coach(server):
    with Coach(server) as coach:
        yield coach


def until_ended(socket, *ids):
    return watch(socket, until=lambda latest: all(pk in latest and latest[pk]["job"]["state"] in ENDED for pk in ids))


def test_bad_files_fail_with_their_cause_while_good_ones_get_their_report(coach, clip, old_codec_clip, tmp_path):
    (text := tmp_path / "notes.mp4").write_text("a shopping list")
    (cut := tmp_path / "cut.mp4").write_bytes(clip.read_bytes()[:-400])
    with coach.socket(f"sessions/{coach.session}") as socket:
        ids = [coach.upload(path) for path in (text, clip, cut, old_codec_clip)]
        latest = {video["id"]: video for video in until_ended(socket, *ids)}
    text, quick, cut, transcoded = (latest[pk] for pk in ids)
    assert "not a video" in text["job"]["error"]
    assert "cut short" in cut["job"]["error"]
    for video in quick, transcoded:
        assert (video["job"]["error"], video["athlete_found"]) == ("", False)
        assert len(coach.read(f"videos/{video['id']}/result")["times_s"]) == 12
        assert coach.get(video["playback_url"], headers={"Range": "bytes=4-7"}).content == b"ftyp"


def test_single_axel_is_found_measured_again_at_another_rate_and_kept_after_a_stray_click(coach, single_axel):
    pk = coach.upload(single_axel)
    with coach.socket(f"videos/{pk}") as socket:
        jobs = [video["job"] for video in until_ended(socket, pk)]
        assert (jobs[-1]["state"], jobs[-1]["error"]) == ("done", "")
        assert any(job["state"] == "running" and job["stage"] and 0 < job["progress"] < 1 for job in jobs)
    (jump,) = coach.read(f"videos/{pk}/result")["jumps"]
    assert (jump["takeoff_s"], jump["landing_s"]) == pytest.approx((2.17, 2.67), abs=0.12)
    assert all(coach.read(f"videos/{pk}/pose", start_s=2, end_s=3)["points"])

    coach.patch(f"/api/videos/{pk}/", json={"capture_fps": 60}).raise_for_status()
    coach.wait_for(pk, "done")
    assert coach.read(f"videos/{pk}/result")["video"]["slow_factor"] == pytest.approx(2, rel=0.01)

    report = coach.read(f"videos/{pk}")["result_id"]
    coach.create(f"videos/{pk}/follow", time_s=2.4, x=0.02, y=0.98)
    video = coach.wait_for(pk, *ENDED)
    assert "click was dropped" in video["job"]["error"]
    assert (video["result_id"], video["click_count"]) == (report, 0)


def test_rival_corrections_of_one_place_add_one_jump(coach, clip):
    pk = coach.wait_for(coach.upload(clip), "done")["id"]
    ends = {"takeoff_s": 0.1, "landing_s": 0.3}
    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(lambda _: coach.post(f"/api/videos/{pk}/jumps/", json=ends).status_code, range(6)))
    assert sorted(statuses) == [200] + [400] * 5
    assert coach.read(f"videos/{pk}")["jump_count"] == len(coach.read(f"videos/{pk}/result")["jumps"]) == 1


def test_rival_chunks_for_one_place_are_written_once(coach, server):
    size = 2**20
    pk = coach.start_upload("rivals.mp4", 2 * size)
    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(lambda n: coach.send_chunk(pk, 0, bytes([n]) * size).status_code, range(6)))
    assert sorted(statuses) == [200] + [409] * 5
    assert (server.data / "media/videos" / pk / "original").read_bytes() == bytes([statuses.index(200)]) * size


def test_oversized_bodies_are_refused_with_or_without_a_stated_length(coach):
    pk = coach.start_upload("large.mp4", 2 * CHUNK_BYTES)
    assert coach.send_chunk(pk, 0, bytes(CHUNK_BYTES + 1)).status_code == 413
    assert coach.post("/api/athletes/", content=iter([bytes(2**20)] * 2)).status_code == 413
    assert coach.send_chunk(pk, 0, bytes(CHUNK_BYTES)).json()["offset"] == CHUNK_BYTES


@pytest.mark.skipif(not hasattr(psutil.Process, "memory_maps"), reason="needs a list of the loaded libraries")
def test_web_process_loads_no_network_library(coach, server):
    assert coach.get("/static/vendor/plotly.min.js").is_success
    folders = {part for area in psutil.Process(server.process.pid).memory_maps() for part in Path(area.path).parts}
    assert "numpy" in folders and not folders & {"torch", "openvino", "scipy"}
