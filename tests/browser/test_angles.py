"""Joint angles in the report, on a generated clip. All is real but the analysis, whose body has known angles."""

import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from edgewise_analysis.body.angles import ANGLES, joint_angles_deg
from edgewise_analysis.body.skeleton import Joint
from tests.browser import drawn_clip
from tests.browser.drawn_clip import TIMES_S
from tests.browser.visitor import PHONE
from tests.support.footage import empty_track
from tests.support.poses import bending_body, bending_knees_m
from tests.support.skating import jump
from tests.support.waiting import wait_until

BODY = bending_body(TIMES_S, inferred=slice(20, 25), unknown=slice(30, 35))
SKATING = drawn_clip.result([jump(1.2)]) | BODY.summary()
GENERAL = {key: SKATING[key] for key in SKATING.keys() - {"spins", "elements", "curves"}}
GENERAL |= {"sport": "general", "jumps": [], "segments": []}
LINES = "plot => Object.fromEntries(plot.data.map(({name, y, line}) => [name, {y, ...line}]))"


def from_the_side(points_m):
    return points_m[..., [0, 2]] * (200, -200) + (160, 420)


@pytest.fixture(scope="module")
def analyse_as(server):
    points_px = from_the_side(BODY.points_m)
    seen = {"points_px": points_px, "visibility": np.ones(points_px.shape[:2]), "size_px": np.array([320.0, 480.0])}
    replace(empty_track(len(TIMES_S)), times_s=BODY.times_s, **seen).save(server.data / "track.npz")
    BODY.save(server.data / "body.npz")
    return lambda result: (server.data / "report.json").write_text(json.dumps(result))


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return drawn_clip.write_drawn_clip(tmp_path_factory.mktemp("clips") / "drawn.mp4")


@pytest.fixture(scope="module")
def video_id(coach, clip, analyse_as):
    analyse_as(SKATING)
    return coach.wait_for(coach.upload(clip), "done")["id"]


def go_to(visitor, frame):
    """By a tap on the angle's curve."""
    lane = visitor.part("angleLane").bounding_box()
    x = 14 + (TIMES_S[frame] + 0.01) / SKATING["video"]["duration_s"] * (lane["width"] - 28)
    visitor.page.mouse.click(lane["x"] + x, lane["y"] + 40)
    expect(visitor.part("frame")).to_have_text(f"Frame {frame + 1}")
    visitor.wait_for_picture()


def line(visitor, name):
    return wait_until(lambda: visitor.part("plot").evaluate(LINES).get(name), name)


def picture(visitor, part):
    return visitor.part(part).evaluate("canvas => canvas.toDataURL()")


def test_curves_values_and_arcs_follow_the_playhead_and_mark_what_was_not_seen(visitor, video_id):
    asked = []
    visitor.page.on("request", lambda request: asked.append(request.url))
    visitor.open_report(video_id)
    assert [url.split("/")[-1] for url in asked if "/result/" in url] == ["?angles=false"]
    left, right, inferred = (
        line(visitor, name) for name in ("left_knee seen", "right_knee seen", "left_knee inferred")
    )
    assert (left["y"][19:21], inferred["y"][22], left["y"][32], inferred["y"][32]) == ([19, None], 22, None, None)
    assert left["width"] > right["width"] and left["dash"] == "solid" != inferred["dash"]

    for frame, left_text in (22, "~ 22°"), (32, "unknown"), (58, "58°"):
        go_to(visitor, frame)
        expect(visitor.part("angleLane")).to_have_text(f"Knee Left {left_text} Right {frame // 2}°")
        expect(visitor.angle_now("left_knee")).to_have_text(left_text)
    knee_y = from_the_side(BODY.points_m)[0, Joint.LEFT_KNEE, 1] / drawn_clip.HEIGHT
    assert visitor.inked_box("arcs")[1::2] == pytest.approx([knee_y, knee_y], abs=0.15)
    visitor.button("Keep elbow on the video").click()
    assert visitor.inked_box("arcs")[1] < knee_y - 0.2
    visitor.page.keyboard.press("g")
    assert visitor.inked_box("arcs") is None

    visitor.part("joints").get_by_text("Speed").click()
    expect(visitor.part("angleLane")).to_have_text("Knee speed Left 30°/s Right 15°/s")
    visitor.page.keyboard.press("Shift+J")
    expect(visitor.part("angleLane")).to_have_text("Trunk lean speed 0°/s")
    assert set(line(visitor, "trunk_lean seen")["y"]) == {0}


def test_the_table_is_of_the_whole_or_of_what_is_in_view_and_the_angles_can_be_saved(visitor, video_id):
    visitor.open_report(video_id)
    knee = visitor.page.locator("tbody.chosen")
    expect(knee).to_contain_text("Left seen 83% 0° 59° 0 to 59° 30°/s ± 3°")
    expect(knee.locator(".clear")).to_contain_text(re.compile("Left range 30° larger.* where both are seen"))
    for _ in range(2):
        visitor.button("Zoom the timeline in").click()
    visitor.part("inView").click()
    expect(knee).to_contain_text("Ranges 5° apart, within the error")
    expect(knee.locator(".clear")).to_have_count(0)
    with visitor.page.expect_download() as saved:
        visitor.page.get_by_role("link", name="CSV").click()
    assert saved.value.suggested_filename == "drawn.csv"
    assert len(saved.value.path().read_text().splitlines()) == 1 + len(TIMES_S)


def test_a_skating_report_s_curves_fit_a_laptop_s_window_with_an_upright_or_a_wide_picture(visitor, video_id):
    visitor.open_report(video_id)
    for upright in True, False:
        visitor.part("stage").evaluate("(stage, upright) => stage.classList.toggle('upright', upright)", upright)
        track, player = (visitor.part(part).bounding_box() for part in ("track", "theatre"))
        assert max(track["y"] + track["height"], player["height"]) <= visitor.page.viewport_size["height"]


def test_the_3d_skeleton_turns_by_button_mouse_keys_and_finger(visit, server, coach, video_id):
    visitor = visit(server, coach, **PHONE)
    visitor.open_report(video_id)
    expect(visitor.angle_now("left_knee")).to_have_text("0°")
    model, pictures = visitor.part("modelCanvas"), []
    x, y = visitor.centre_of(model)
    touch, mouse = visitor.page.context.new_cdp_session(visitor.page), visitor.page.mouse

    def swipe():
        for kind, places in ("Start", [x]), ("Move", [x + 30]), ("Move", [x + 60]), ("End", []):
            points = [{"x": place, "y": y} for place in places]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def drag():
        mouse.move(x, y), mouse.down(), mouse.move(x + 40, y + 20), mouse.up()

    buttons = [visitor.button(f"{name} view").click for name in ("Side", "Front", "Top")]
    for turn in swipe, drag, lambda: model.press("ArrowRight"), *buttons:
        turn()
        pictures.append(wait_until(lambda: (now := picture(visitor, "modelCanvas")) not in pictures and now, "a turn"))
    visitor.button("Camera view").click()
    assert picture(visitor, "modelCanvas") == pictures[3], "The camera stands at this body's side."
    expect(visitor.part("frame")).to_have_text("Frame 1")
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_sport_is_chosen_at_upload_remembered_and_changed_in_place(visitor, coach, clip, analyse_as):
    page = visitor.page
    analyse_as(GENERAL)
    page.goto(f"/sessions/{coach.session}/")
    page.get_by_label("Sport").select_option("general")
    visitor.choose_videos(clip)
    expect(visitor.part("findings")).to_have_text("Joint angles")
    page.reload()
    expect(page.get_by_label("Sport")).to_have_value("general")
    page.get_by_role("link", name="Open report").click()
    visitor.wait_for_report()
    visitor.button("Keys").click()
    assert re.findall("jump|spin|landing", page.locator("body").inner_text().lower()) == []
    visitor.button("Close").click()

    analyse_as(SKATING)
    visitor.button("Options for this video").click()
    page.get_by_label("Analyse as").select_option("skating")
    visitor.button("Change").click()
    expect(visitor.part("jumpCount")).to_have_text("1 jump")
    expect(visitor.button("Edit")).to_be_visible()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=10)
@given(bend_deg=st.floats(0, 150), lean_m=st.floats(-0.4, 0.4), flip=st.sampled_from([1, -1]))
def test_from_the_side_each_arc_is_as_wide_as_its_angle(visitor, bend_deg, lean_m, flip):
    [points_m] = bending_knees_m([bend_deg], [bend_deg / 3])
    points_m[[Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER], 0] += lean_m
    picture_px, joints = (from_the_side(points_m) * (flip, 1)).tolist(), [joint.name.lower() for joint in Joint]
    for angle, angle_deg in zip(ANGLES, joint_angles_deg(points_m), strict=True):
        arc = visitor.call("report/arcs.js", "arcOf", angle, picture_px, joints)
        assert math.degrees(abs(arc["sweep"])) == pytest.approx(abs(angle_deg), abs=0.01), angle
