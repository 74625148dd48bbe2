"""Real clips through the whole product: browser, server, worker and networks."""

import math
import re

import pytest
from playwright.sync_api import expect

from tests.support.client import PASSWORD, Coach
from tests.support.poses import two_people_json
from tests.support.server import running_server
from tests.support.waiting import wait_until

ANALYSIS_MS = 300_000  # Only ends a test that would hang.
FRAME_S = 1 / 30


@pytest.fixture(scope="module")
def server(browser, shared_data, tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture(scope="module")
def coach(server):
    with Coach(server) as coach:
        yield coach


def test_from_the_printed_link_to_a_looping_jump(visit, single_axel, tmp_path):
    with running_server(tmp_path) as server:
        visitor = visit(server)
        page = visitor.page
        page.goto(server.link)
        page.get_by_label("Club or organisation").fill("Club One")
        page.get_by_label("Your name").fill("Coach One")
        page.get_by_label("Email").fill("coach@example.org")
        page.get_by_label("Password").fill(PASSWORD)
        visitor.button("Create account").click()
        page.get_by_label("Athlete's name").fill("Athlete One")
        visitor.button("Add athlete").click()
        page.get_by_role("link", name="New session").click()
        visitor.button("Open session").click()

        visitor.choose_videos(single_axel)
        expect(page.get_by_role("progressbar", name="Analysis")).to_be_visible()
        expect(visitor.part("remaining")).to_contain_text("%", timeout=ANALYSIS_MS)
        expect(page.get_by_text("1 jump", exact=True)).to_be_visible(timeout=ANALYSIS_MS)
        page.get_by_role("link", name="Open report").click()
        visitor.wait_for_report()

        [jump] = page.request.get(f"/api{page.url.removeprefix(server.url)}result/").json()["jumps"]
        assert (jump["takeoff_s"], jump["landing_s"]) == pytest.approx((65 * FRAME_S, 80 * FRAME_S), abs=4 * FRAME_S)
        expect(page.locator(".element")).to_contain_text(
            re.compile(r"Air time 0\.\d\d s ± 0\.\d\d s\s+Height \d+ cm ± \d+ cm")
        )
        page.mouse.click(*visitor.jump_bar())
        assert visitor.seeks_s(at_least=2)[:2] == pytest.approx([jump["entry_s"]] * 2, abs=FRAME_S)
        page.close()


def upload_and_open(visitor, coach, path):
    """Returns the video once its job has ended."""
    visitor.page.goto(f"/sessions/{coach.session}/")
    visitor.choose_videos(path)
    visitor.page.locator("#videos .row", has_text=path.name).get_by_role("link", name="Athlete One").click()
    return coach.wait_for(visitor.page.url.split("/")[-2], "done", "failed", timeout_s=ANALYSIS_MS / 1000)


def shown_jump(visitor):
    """The take-off where the player stops for it, and the air time as printed."""
    visitor.wait_for_report()
    expect(visitor.page.locator(".element")).to_have_count(1)
    visitor.button("Take-off").click()
    visitor.wait_for_picture()
    return visitor.video.evaluate("v => v.currentTime"), float(visitor.part("value").first.inner_text().split()[0])


def expect_to_play(visitor):
    visitor.wait_for_picture()
    assert visitor.video.evaluate("v => v.videoWidth / v.videoHeight") == pytest.approx(16 / 9, abs=0.01)
    start_s = visitor.video.evaluate("v => v.currentTime")
    visitor.button("Play").click()
    visitor.until(f"document.querySelector('video').currentTime > {start_s + 0.1}")


@pytest.fixture(scope="module")
def original(coach, single_axel):
    video_id = coach.upload(single_axel)
    coach.wait_for(video_id, "done")
    [jump] = coach.read(f"videos/{video_id}/result")["jumps"]
    return {**jump, "video": video_id}


# How much later than in the original the jump comes: a factor, then seconds.
PLAYABLE = {
    "same/rotation_tag.mp4": (1, 0),
    "same/variable_rate.mp4": (1, 0),
    "same/ntsc.mp4": (1, 0),
    "same/no_frame_count.mkv": (1, 0),
    "same/跳跃 3Lz+3T ø.MOV": (1, 0),
    "same/iphone_hdr.mov": (1, 0),
    "same/camcorder.mts": (1, 0),
    "shifted/trimmed.mp4": (1, -0.5),
    "shifted/slow_motion.mp4": (4, 0),
}
REFUSED = {
    "refuse/sound_only.mp4": "no picture",
    "refuse/cut_short.mp4": "cut short",
    "refuse/notes.mp4": "not a video",
}


def test_every_variant_has_a_test_here(video_variants):
    files = {path.relative_to(video_variants).as_posix() for path in video_variants.glob("*/*")}
    assert files == {*PLAYABLE, *REFUSED, "refuse/empty_rink.mp4", "refuse/zero_bytes.mp4"}


@pytest.mark.parametrize("name", PLAYABLE)
def test_a_variant_plays_upright_with_the_same_jump(visitor, coach, video_variants, original, name):
    factor, shift_s = PLAYABLE[name]
    upload_and_open(visitor, coach, video_variants / name)
    takeoff_s, air_time_s = shown_jump(visitor)
    assert (takeoff_s - shift_s) / factor == pytest.approx(original["takeoff_s"], abs=2 * FRAME_S)
    assert air_time_s == pytest.approx(original["air_time_s"], abs=2 * FRAME_S)
    expect(visitor.part("slowFactor")).to_have_text("slowed 4×" if factor == 4 else "not set")
    expect_to_play(visitor)


@pytest.mark.parametrize("name", REFUSED)
def test_a_variant_that_cannot_be_used_says_why(visitor, coach, video_variants, name):
    upload_and_open(visitor, coach, video_variants / name)
    expect(visitor.page.get_by_role("alert")).to_contain_text(REFUSED[name])


def test_a_file_of_no_bytes_says_so(visitor, coach, video_variants):
    visitor.expects_failed_requests = True
    visitor.page.goto(f"/sessions/{coach.session}/")
    visitor.choose_videos(video_variants / "refuse/zero_bytes.mp4")
    expect(visitor.page.get_by_role("alert")).to_contain_text("empty")


def test_an_empty_rink_plays_and_says_that_nobody_is_there(visitor, coach, video_variants):
    upload_and_open(visitor, coach, video_variants / "refuse/empty_rink.mp4")
    expect(visitor.page.get_by_text("Nobody was found in this video")).to_be_visible()
    expect_to_play(visitor)


def test_a_capture_rate_set_by_the_user_changes_the_report_in_place(visitor, coach, original):
    visitor.open_report(original["video"])
    visitor.page.get_by_text("Slow motion: not set").click()
    expect(visitor.page.get_by_text("The file does not say that it is slow motion")).to_be_visible()
    visitor.page.get_by_label("Capture rate").fill("60")
    visitor.button("Measure again").click()
    expect(visitor.part("slowFactor")).to_have_text("slowed 2×")
    visitor.page.get_by_label("Capture rate").fill("")
    visitor.button("Measure again").click()
    expect(visitor.part("slowFactor")).to_have_text("not set")
    assert shown_jump(visitor)[1] == pytest.approx(original["air_time_s"], abs=0.006)


def test_a_motion_capture_file_plays_as_a_figure_with_its_angles(visitor, coach, shared_data):
    video = upload_and_open(visitor, coach, shared_data / "imu/neuron/arm_exercise.bvh")
    visitor.wait_for_report()
    expect(visitor.page.get_by_text("These poses come from the file arm_exercise.bvh")).to_be_visible()
    expect(visitor.button("Wrong person?").or_(visitor.page.get_by_text("Capture rate:"))).to_be_hidden()
    elbow_deg = coach.read(f"videos/{video['id']}/result")["angles_deg"]["left_elbow"]
    visitor.page.keyboard.press("End")
    expect(visitor.angle_now("left_elbow")).to_have_text(f"{math.floor(elbow_deg[-1] + 0.5)}°")
    assert max(elbow_deg) - min(elbow_deg) > 60


def test_a_keypoint_file_asks_for_its_rate_and_plays_anew_at_another(visitor, coach, tmp_path):
    (path := tmp_path / "keypoints.json").write_bytes(two_people_json(frames=30))
    visitor.page.goto(f"/sessions/{coach.session}/")
    visitor.choose_videos(path)
    visitor.page.get_by_role("link", name="Set the capture rate").click()
    for rate, length in ("30", "0:01.00"), ("15", "0:02.00"):
        visitor.page.get_by_label("Capture rate").fill(rate)
        visitor.button("Measure again").click()
        expect(visitor.part("time")).to_contain_text(f"/ {length}")
        expect(visitor.part("job")).to_be_hidden()
        visitor.wait_for_report()
        visitor.part("play").click()
        expect(visitor.part("frame")).to_have_text("Frame 30")


def test_a_click_on_a_bystander_follows_them_until_it_is_undone(visitor, coach, shared_data):
    skater, bystander = (0.137, 0.67), (0.797, 0.66)  # In the first frame.

    def expect_skeleton_on(person):
        wait_until(lambda: visitor.skeleton_box() and math.dist(visitor.skeleton_centre(), person) < 0.05, person, 300)

    upload_and_open(visitor, coach, shared_data / "skating/rink/b04.mp4")
    expect_skeleton_on(skater)
    visitor.button("Wrong person?").click()
    box = visitor.part("picker").bounding_box()
    visitor.part("picker").click(position={"x": bystander[0] * box["width"], "y": bystander[1] * box["height"]})
    expect(visitor.page.get_by_role("progressbar", name="Analysis")).to_be_visible()
    expect_skeleton_on(bystander)
    visitor.button("Undo my choice").click()
    expect_skeleton_on(skater)
