"""Correcting jumps on a generated clip. All is real but the model, whose answer each test sets."""

import json
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.analysis.tracks import swaying_track
from tests.browser import drawn_clip
from tests.browser.drawn_clip import TIMES_S
from tests.browser.visitor import PHONE
from tests.support.client import PASSWORD
from tests.support.skating import jump, of_an_earlier_version


@pytest.fixture(scope="module")
def clip(server, tmp_path_factory):
    replace(swaying_track(duration_s=2), times_s=np.array(TIMES_S)).save(server.data / "track.npz")
    return drawn_clip.write_drawn_clip(tmp_path_factory.mktemp("clips") / "drawn.mp4")


@pytest.fixture
def model_finds(server):
    return lambda result: (server.data / "report.json").write_text(json.dumps(result))


@pytest.fixture
def report(visit, server, coach, clip, model_finds):
    def open_report(result=None, **screen):
        model_finds(result or drawn_clip.result([jump(1.2, unsure=True)]))
        visitor = visit(server, coach, **screen)
        visitor.video_id = coach.wait_for(coach.upload(clip), "done")["id"]
        visitor.stored = lambda: coach.read(f"videos/{visitor.video_id}/result")["jumps"]
        visitor.open_report(visitor.video_id)
        return visitor

    return open_report


def expect_air_time(visitor, text):
    expect(visitor.part("editFigures")).to_contain_text(f"Air time {text}")


def test_a_jump_is_renamed_deleted_and_added_for_all_open_pages_and_through_a_rerun(
    report, visit, server, coach, model_finds
):
    visitor, other = report(), visit(server, coach)
    other.open_report(visitor.video_id)
    expect(visitor.part("code")).to_have_text("2F ?")
    visitor.button("2Lz 5%").click()
    expect(other.part("code")).to_have_text("2Lz")
    expect(other.part("elements")).to_contain_text("Name set by the coach. The model read 2F.")
    expect(other.part("elements")).not_to_contain_text("%")

    visitor.button("Edit").click()
    for name in "Salchow", "Triple", "Fall", "Delete jump":
        visitor.button(name).click()
    expect(other.part("noJumps")).to_be_visible()
    visitor.page.get_by_text("1 deleted jump").click()
    visitor.button("Restore").click()
    expect(other.part("jumpCount")).to_have_text("1 jump · 1 fall")

    visitor.page.keyboard.press("Home")
    for key in "ArrowRight", "ArrowRight", "ArrowRight", "a":
        visitor.page.keyboard.press(key)
    expect_air_time(visitor, "0.50 s")
    visitor.button("Axel").click()
    visitor.button("Done").click()
    expect(other.part("code")).to_have_text(["A+3S"])

    model_finds(drawn_clip.result([jump(0.35), jump(1.25), jump(2.2, type="loop")]))
    coach.create(f"videos/{visitor.video_id}/measure")
    expect(visitor.part("code")).to_have_text(["A+3S", "2Lo"])
    visitor.button("Edit").nth(1).click()
    visitor.button("Undo corrections").click()
    expect(other.part("code")).to_have_text(["A+2F+2Lo"])


def test_ends_are_set_by_mouse_keys_and_buttons_and_a_refused_one_goes_back(report):
    visitor = report()
    visitor.expects_failed_requests = True
    visitor.button("Edit").click()
    keyboard, mouse, landing = visitor.page.keyboard, visitor.page.mouse, visitor.handle("Landing")

    def drag(by_s):
        x, y = visitor.centre_of(landing)
        mouse.move(x, y)
        mouse.down()
        mouse.move(x + by_s * px_per_s, y, steps=4)
        mouse.up()

    px_per_s = visitor.flight_px() / 0.3
    drag(0.2)
    expect_air_time(visitor, "0.50 s")
    visitor.wait_for_picture()
    assert visitor.page.evaluate(drawn_clip.SHOWN_FRAME) == TIMES_S.index(1.7)
    drag(-0.6)
    expect(visitor.part("editProblem")).to_contain_text("landing must come after")
    expect(landing).to_have_attribute("aria-valuenow", "1.7")

    for _ in range(3):
        landing.press("ArrowLeft")
    expect_air_time(visitor, "0.40 s")
    visitor.button("Take-off one frame earlier").click()
    expect_air_time(visitor, "0.43 s")
    for key in "ArrowLeft", "ArrowLeft", "t":
        keyboard.press(key)
    expect_air_time(visitor, "0.50 s")
    keyboard.press("Shift+ArrowRight")
    for _ in range(9):
        keyboard.press("ArrowLeft")
    visitor.button("Set to this frame: landing").click()
    expect_air_time(visitor, "0.70 s")
    assert [(each["takeoff_s"], each["landing_s"]) for each in visitor.stored()] == [(1.1, 1.8)]


def test_an_end_is_dragged_by_finger_with_the_picture_in_sight(report):
    visitor = report(**PHONE)
    visitor.button("Edit").tap()
    for part in visitor.video, visitor.handle("Take-off"), visitor.button("Set to this frame: landing"):
        expect(part).to_be_in_viewport(ratio=0.99)
    (x, y), reach_px = visitor.centre_of(visitor.handle("Take-off")), visitor.flight_px() / 3
    touch = visitor.page.context.new_cdp_session(visitor.page)
    for kind, places in ("Start", [x]), ("Move", [x - reach_px / 2]), ("Move", [x - reach_px]), ("End", []):
        points = [{"x": place, "y": y} for place in places]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect_air_time(visitor, "0.40 s")
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_report_of_an_earlier_version_opens_whole_and_is_updated_on_request(report, model_finds):
    result = drawn_clip.result([jump(1.2)])
    visitor = report(of_an_earlier_version(result))
    expect(visitor.part("elements")).to_contain_text("Air time 0.30 s ± 0.04 s Height 11 cm ± 2 cm")
    expect(visitor.page.locator(".key-frame img[src]")).to_have_count(5)
    expect(visitor.button("Edit").or_(visitor.button("Add a jump"))).to_have_count(0)
    model_finds(result)
    visitor.button("Update the report").click()
    expect(visitor.part("code")).to_have_text("2F")
    expect(visitor.button("Update the report")).to_be_hidden()
    expect(visitor.button("Edit")).to_be_visible()


def test_an_athlete_reads_the_coachs_video_and_is_offered_no_correction(report, visit, server, coach):
    video_id, athlete = report().video_id, visit(server)
    athlete.page.goto(coach.create("invitations", roles=["athlete"], athlete=coach.athlete)["link"])
    for label, text in {"Your name": "Athlete One", "Email": "athlete@example.org", "Password": PASSWORD}.items():
        athlete.page.get_by_label(label).fill(text)
    with athlete.page.expect_navigation():
        athlete.page.keyboard.press("Enter")
    athlete.open_report(video_id)
    expect(athlete.button("2Lz 5%")).to_be_disabled()
    for key in "a", "c":
        athlete.page.keyboard.press(key)
    expect(athlete.button("Edit").or_(athlete.button("Add a jump")).or_(athlete.button("Done"))).to_have_count(0)
