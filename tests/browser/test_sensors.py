"""The IMU comparison in Chromium. The server and the IMU library are real; the video's angles are generated."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.visitor import PHONE
from tests.support.footage import write_clip
from tests.support.sensors import OFFSET_S, angle_table, filmed_body, knee_deg, worn_sensor
from tests.support.skating import report

TIMES_S = np.arange(300) / 30
MARKUP = "<b>one<i> & 膝"
TRACES = "document.querySelector('[data-part=both] .js-plotly-plot')?.data"
DROP = """(name) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["a shopping list"], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


@pytest.fixture(scope="module")
def video_id(server, coach, tmp_path_factory):
    filmed_body(TIMES_S, inferred=slice(100, 130)).save(server.data / "body.npz")
    (server.data / "report.json").write_text(json.dumps(report([], TIMES_S.tolist())))
    clip = write_clip(tmp_path_factory.mktemp("clips") / "gym.mp4", frames=len(TIMES_S))
    return coach.wait_for(coach.upload(clip), "done")["id"]


@pytest.fixture
def compare(visit, server, coach, video_id):
    def open_page(**screen):
        coach.delete(f"/api/videos/{video_id}/imu/").raise_for_status()
        visitor = visit(server, coach, **screen)
        visitor.page.goto(f"/videos/{video_id}/imu/")
        expect(visitor.part("welcome")).to_contain_text("Bring every file")
        return visitor

    return open_page


def choose(visitor, files):
    chosen = [{"name": name, "mimeType": "text/csv", "buffer": content} for name, content in files.items()]
    visitor.page.get_by_label("Choose IMU files").set_input_files(chosen)


def imu_curve_lies_at(visitor, offset_s):
    times_s, angles_deg = visitor.until(f"(([{{x, y}}] = [{{}}]) => x?.length && [x, y])({TRACES})")
    return angles_deg == pytest.approx(knee_deg(np.array(times_s) + offset_s), abs=0.3)


def test_from_upload_to_figures_and_a_nudge(compare):
    visitor = compare()
    page, knee = visitor.page, visitor.part("errors").locator("[data-angle=left_knee] td")
    choose(visitor, {"left.csv": angle_table(), "right.csv": angle_table("RT")})
    expect(visitor.part("verdictTitle")).to_have_text("The recordings match")
    expect(knee).to_have_text(["4.0°", "4.0°", "+4.0°", "1.00"])
    expect(visitor.part("scatter").locator(".point")).to_have_count(270)
    expect(visitor.part("removed")).to_be_hidden()
    assert imu_curve_lies_at(visitor, OFFSET_S)
    assert visitor.until(f"{TRACES}.find(({{name}}) => name.endsWith('inferred')).y.filter(Boolean).length") == 32

    visitor.button("IMU one frame later").click()
    expect(visitor.part("offset")).to_have_text("The IMU starts 4.967 s before the video")
    assert imu_curve_lies_at(visitor, OFFSET_S - 1 / 30)
    expect(visitor.part("quality")).to_contain_text("Aligned by hand")
    expect(knee.nth(1)).not_to_have_text("4.0°")

    for key in ",,":
        page.keyboard.press(key)
    visitor.part("shift").press("ArrowLeft")
    expect(visitor.part("offset")).to_contain_text("5.067 s")
    visitor.part("shift").fill("25")
    expect(visitor.part("verdictTitle")).to_have_text("The recordings do not match")
    expect(visitor.part("figures")).to_be_hidden()
    expect(visitor.part("overruled")).to_contain_text("The automatic alignment fits better")
    page.reload()
    expect(visitor.part("offset")).to_contain_text("4.167 s")
    visitor.button("Back to automatic").click()
    expect(knee.nth(1)).to_have_text("4.0°")

    page.get_by_label("Remove each angle's constant offset").check()
    expect(visitor.part("removed")).to_contain_text("left knee +4.0°, right knee +4.0°")
    expect(knee.first).to_have_text("0.0°")
    visitor.button("Right knee").click()
    expect(visitor.part("plotTitle")).to_contain_text("right knee")


def test_another_recording_on_a_phone_gets_its_own_curve_and_no_figures(compare):
    visitor = compare(**PHONE)
    choose(visitor, {"knee.csv": angle_table(seed=7)})
    expect(visitor.part("verdictTitle")).to_have_text("The recordings do not match")
    expect(visitor.part("own").locator(".js-line")).to_be_visible()
    expect(visitor.part("figures")).to_be_hidden()
    expect(visitor.part("blandAltman")).to_be_hidden()
    expect(visitor.part("advice")).to_be_visible()
    expect(visitor.part("offset")).to_contain_text("As drawn")
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    visitor.part("own").locator(".track").tap()
    visitor.button("This is the same moment").tap()
    expect(visitor.part("offset")).to_contain_text(re.compile(r"starts (9\.9|10\.0)"))


def test_figures_that_only_a_hand_offset_gives_say_so(compare, coach, video_id):
    visitor = compare()
    choose(visitor, {"knee.csv": angle_table(start_s=12, end_s=30)})
    expect(visitor.part("verdictTitle")).to_have_text("The recordings do not match")
    coach.patch(f"/api/videos/{video_id}/imu/", json={"hand_offset_s": OFFSET_S - 12}).raise_for_status()
    expect(visitor.part("figures")).to_be_visible()
    expect(visitor.part("overruled")).to_contain_text("own verdict was “The recordings do not match”")


def test_unnamed_sensors_are_placed_and_names_stay_text(compare):
    visitor = compare()
    visitor.expects_failed_requests = True
    choose(visitor, {f"{MARKUP}.csv": worn_sensor(-0.4), "left_shank.csv": worn_sensor(0.6), "clip.mp4": b"1"})
    expect(visitor.part("refused")).to_contain_text("clip.mp4: An IMU file's name ends in")
    expect(visitor.part("missing")).to_contain_text(MARKUP)
    visitor.page.get_by_label(f"Body segment of {MARKUP}").select_option("Left thigh")
    expect(visitor.part("notes")).to_contain_text(MARKUP)
    expect(visitor.part("figures")).to_be_visible()

    visitor.page.evaluate(DROP, "notes.txt")
    expect(visitor.part("unused")).to_contain_text("1 file could not be used")
    expect(visitor.part("files")).to_contain_text("notes.txt: ")
    expect(visitor.part("figures")).to_be_visible()
    visitor.button("Remove all files").click()
    visitor.button("Remove").click()
    expect(visitor.part("welcome")).to_be_visible()
    expect(visitor.part("figures")).to_be_hidden()
