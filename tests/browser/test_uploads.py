"""Uploading and the list of videos, against a real server whose analysis is a stand-in."""

import random

import pytest
from playwright.sync_api import expect

from tests.support.client import PASSWORD
from tests.support.footage import write_clip
from tests.support.waiting import wait_until

CHUNK_BYTES = 4 * 2**20
FILE_IS_KEPT = "import('/static/edgewise/js/upload/queue.js').then(({ queue }) => queue.transfers[0].kept)"
NO_STORAGE = "indexedDB.open = () => { throw new DOMException('Refused', 'SecurityError'); };"


@pytest.fixture
def page(visitor, coach):
    visitor.page.goto(f"/sessions/{coach.session}/")
    visitor.page.get_by_label("Athlete", exact=True).select_option(coach.athlete)
    return visitor.page


@pytest.fixture
def clip(tmp_path):
    return write_clip(tmp_path / "clip.mp4")


@pytest.fixture
def long_clip(clip):
    """Three chunks: the video, then a box of padding that players skip."""
    padding = random.Random(0).randbytes(2 * CHUNK_BYTES)
    clip.write_bytes(clip.read_bytes() + (len(padding) + 8).to_bytes(4) + b"free" + padding)
    return clip


class Line:
    """Stands between the page and the server. Lets only the first chunk through until it is mended."""

    def __init__(self, visitor):
        visitor.expects_failed_requests = True
        self.broken = True
        self.offsets = []
        visitor.page.route("**/api/uploads/*/", self.carry)

    def carry(self, route):
        offset = route.request.headers.get("upload-offset")
        if self.broken and offset not in (None, "0"):
            route.abort()
            return
        self.offsets += [int(offset)] if offset else []
        route.continue_()


def break_after_first_chunk(visitor, file):
    line = Line(visitor)
    visitor.choose_videos(file)
    expect(visitor.page.get_by_text("No connection. The upload goes on by itself")).to_be_visible()
    return line


def stored_bytes(visitor, server, coach):
    expect(visitor.page.get_by_text("Nobody found")).to_be_visible()
    [video] = coach.read("videos", session=coach.session)["results"]
    return (server.data / "media/videos" / video["id"] / "original").read_bytes()


def test_an_upload_goes_on_by_itself_after_a_dropped_connection(visitor, page, server, coach, long_clip):
    line = break_after_first_chunk(visitor, long_clip)
    line.broken = False
    assert stored_bytes(visitor, server, coach) == long_clip.read_bytes()
    assert line.offsets == [0, CHUNK_BYTES, 2 * CHUNK_BYTES]


def test_an_upload_goes_on_by_itself_after_a_reload(visitor, page, server, coach, long_clip):
    line = break_after_first_chunk(visitor, long_clip)
    visitor.until(FILE_IS_KEPT)
    page.reload()
    line.broken = False
    assert stored_bytes(visitor, server, coach) == long_clip.read_bytes()
    assert line.offsets == [0, CHUNK_BYTES, 2 * CHUNK_BYTES]


def test_a_kept_upload_is_not_offered_to_the_next_member_on_that_browser(visitor, page, coach, long_clip):
    break_after_first_chunk(visitor, long_clip)
    visitor.until(FILE_IS_KEPT)
    link = coach.create("invitations", roles=["coach"])["link"]
    page.context.clear_cookies()
    page.goto(link)
    page.get_by_label("Your name").fill("Coach Two")
    page.get_by_label("Email").fill("second@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    with page.expect_navigation():
        page.get_by_label("Password").press("Enter")
    expect(page.get_by_role("link", name="Athletes")).to_be_visible()
    assert visitor.call("upload/kept-files.js", "keptFiles") == []


def test_an_upload_goes_on_from_another_page(visitor, page, coach, long_clip):
    line = break_after_first_chunk(visitor, long_clip)
    visitor.until(FILE_IS_KEPT)
    page.get_by_role("link", name="Athletes").click()
    expect(page.get_by_role("link", name="Uploading 1 video")).to_be_visible()
    line.broken = False
    expect(page.locator("#upload-indicator")).to_be_hidden()
    assert coach.read("videos", session=coach.session)["count"] == 1


def test_a_file_the_browser_could_not_keep_is_asked_for_and_no_other_accepted(visitor, page, server, coach, long_clip):
    page.add_init_script(NO_STORAGE)
    page.on("dialog", lambda leaving: leaving.accept())
    page.reload()
    line = break_after_first_chunk(visitor, long_clip)
    page.reload()
    line.broken = False
    expect(page.get_by_text("Choose the same file again")).to_be_visible()
    content = long_clip.read_bytes()

    def offer(name, buffer):
        with page.expect_file_chooser() as chooser:
            visitor.button("Choose the file").click()
        chooser.value.set_files({"name": name, "mimeType": "video/mp4", "buffer": buffer})

    offer("clip.mp4", content[:-1] + b"!")
    expect(page.get_by_text("clip.mp4 is not the file that was being uploaded")).to_be_visible()
    offer("renamed by the phone.mp4", content)
    assert stored_bytes(visitor, server, coach) == content
    assert line.offsets == [0, CHUNK_BYTES, 2 * CHUNK_BYTES]


def test_an_upload_and_the_live_list_outlast_a_server_restart(visitor, page, server, coach, long_clip):
    line = break_after_first_chunk(visitor, long_clip)
    server.stop()
    line.broken = False
    expect(page.get_by_text("Reconnecting to Edgewise")).to_be_visible()
    server.start()
    assert stored_bytes(visitor, server, coach) == long_clip.read_bytes()
    expect(page.get_by_text("Reconnecting to Edgewise")).to_be_hidden()


def test_files_chosen_before_the_script_arrives_are_uploaded(visitor, page, coach, clip):
    delayed = []
    page.route("**/upload/form.js", lambda route: delayed.append(route))
    page.reload(wait_until="commit")
    page.get_by_label("Athlete", exact=True).select_option(coach.athlete)
    visitor.choose_videos(clip)
    delayed[0].continue_()
    expect(page.get_by_role("link", name="Open report")).to_be_visible()


def test_a_file_chosen_again_during_its_upload_is_not_ignored_in_silence(visitor, page, long_clip):
    break_after_first_chunk(visitor, long_clip)
    visitor.choose_videos(long_clip)
    expect(page.get_by_text("clip.mp4 is already being uploaded")).to_be_visible()


def test_a_cancelled_upload_leaves_nothing_behind(visitor, page, coach, long_clip):
    break_after_first_chunk(visitor, long_clip)
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        visitor.button("Cancel").click()
    assert coach.read("uploads", session=coach.session)["count"] == 0
    page.reload()
    expect(page.get_by_text("No videos in this session yet")).to_be_visible()


def test_a_job_is_cancelled_and_tried_again(visitor, page, server, clip):
    (server.data / "gate").unlink()
    visitor.choose_videos(clip)
    expect(page.get_by_text("Waiting at the gate")).to_be_visible()
    visitor.button("Cancel").click()
    expect(page.get_by_text("Analysis cancelled")).to_be_visible()
    (server.data / "gate").touch()
    visitor.button("Analyse again").click()
    expect(page.get_by_role("link", name="Open report")).to_be_visible()


def test_bad_files_name_their_cause_and_do_not_stop_a_good_one(visitor, page, clip, tmp_path):
    visitor.expects_failed_requests = True
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "<img src=x>.mp4").write_text("Tuesday: double Axel")
    visitor.choose_videos(tmp_path / "empty.mp4", tmp_path / "<img src=x>.mp4", clip)
    expect(page.locator(".row", has_text="empty.mp4")).to_contain_text("The file is empty")
    expect(page.locator("#videos .row", has_text="<img src=x>.mp4").get_by_role("alert")).to_contain_text("not a video")
    expect(page.get_by_role("link", name="Open report")).to_be_visible()


def test_dropped_files_wait_for_their_athlete_and_can_then_be_moved_and_deleted(visitor, page, coach, clip):
    other = coach.create("athletes", name="<b>Athlete Two</b>")["id"]
    page.reload()
    page.get_by_label("Athlete", exact=True).select_option("")
    page.get_by_text("Filmed in slow motion?").click()
    page.get_by_label("Capture rate").fill("120")
    files = page.evaluate_handle(
        "bytes => { const d = new DataTransfer(); d.items.add(new File([new Uint8Array(bytes)], 'a.mp4')); return d; }",
        list(clip.read_bytes()),
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": files})
    expect(page.get_by_text("this starts: a.mp4")).to_be_visible()
    page.get_by_label("Athlete", exact=True).select_option(coach.athlete)

    visitor.button("Options for a.mp4").click()
    page.get_by_label("Move to").select_option(other)
    visitor.button("Move").click()
    expect(page.get_by_role("link", name="<b>Athlete Two</b>")).to_be_visible()
    [video] = coach.read("videos", session=coach.session)["results"]
    assert (video["athlete"], video["capture_fps"]) == (other, 120)
    expect(page.get_by_text("set to 120 frames a second")).to_be_visible()

    visitor.button("Options for a.mp4").click()
    visitor.button("Delete video").click()
    visitor.button("Delete").click()
    expect(page.get_by_text("No videos in this session yet")).to_be_visible()
    wait_until(lambda: not coach.read("videos", session=coach.session)["count"], "the video to go")


def test_a_video_moved_to_another_athlete_leaves_the_page_of_the_first(visitor, coach, clip):
    athlete = coach.create("athletes", name="Athlete Three")["id"]
    video_id = coach.upload(clip)
    coach.patch(f"/api/videos/{video_id}/", json={"athlete": athlete})
    coach.wait_for(video_id, "done")
    visitor.page.goto(f"/athletes/{athlete}/")
    visitor.button("Options for clip.mp4").click()
    visitor.page.get_by_label("Move to").select_option(coach.athlete)
    visitor.button("Move").click()
    expect(visitor.page.get_by_text("No videos yet")).to_be_visible()
