"""The report on a generated clip. The server is real; the result and the pose are made to match the picture."""

import itertools

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from tests.browser import drawn_clip
from tests.browser.drawn_clip import SHOWN_FRAME, TIMES_S, square_centre
from tests.browser.visitor import PHONE
from tests.support.footage import write_clip
from tests.support.skating import FIGURES, jump, spin

HALF_A_STEP = 2 / drawn_clip.WIDTH


@pytest.fixture(scope="module")
def video_id(coach, tmp_path_factory):
    video_id = coach.upload(drawn_clip.write_drawn_clip(tmp_path_factory.mktemp("clips") / "drawn.mp4"))
    coach.wait_for(video_id, "done")
    return video_id


@pytest.fixture
def report(visit, server, coach, video_id):
    def open_report(result=None, pose=drawn_clip.pose, **screen):
        visitor = visit(server, coach, **screen)
        visitor.page.route("**/result/?*", lambda route: route.fulfill(json=result or drawn_clip.result([jump(1.2)])))
        visitor.page.route("**/pose/?*", lambda route: route.fulfill(json=pose(route.request.url)))
        visitor.open_report(video_id)
        return visitor

    return open_report


def press(visitor, key, times=1):
    for _ in range(times):
        visitor.page.keyboard.press(key)
    visitor.wait_for_picture()


def expect_frame(visitor, frame):
    """The picture, the counter and the skeleton all agree."""
    expect(visitor.part("frame")).to_have_text(f"Frame {frame + 1}")
    visitor.wait_for_picture()
    assert visitor.page.evaluate(SHOWN_FRAME) == frame
    assert visitor.skeleton_centre() == pytest.approx(square_centre(frame), abs=HALF_A_STEP)


def test_each_step_shows_the_next_frame_at_a_variable_rate(report):
    visitor = report()
    press(visitor, "ArrowRight", times=7)
    for frame in range(8, 15):
        press(visitor, "ArrowRight")
        expect_frame(visitor, frame)
    visitor.button("One frame back").click()
    expect_frame(visitor, 13)
    press(visitor, "ArrowRight", times=20)
    expect_frame(visitor, 33)
    press(visitor, "End")
    expect_frame(visitor, drawn_clip.FRAMES - 1)
    press(visitor, "Home")
    press(visitor, "ArrowLeft")
    expect_frame(visitor, 0)


def test_slow_playback_has_sound_and_stepping_goes_on_from_where_it_stopped(report):
    visitor = report()
    press(visitor, "Shift+ArrowRight")
    press(visitor, "-", times=2)
    expect(visitor.video).to_have_js_property("playbackRate", 0.25)
    press(visitor, " ")
    visitor.until("document.querySelector('video').currentTime > 1.1 && !document.querySelector('video').pause()")
    visitor.wait_for_picture()
    assert visitor.video.evaluate("v => !v.muted && v.webkitAudioDecodedByteCount > 0")
    frame = visitor.page.evaluate(SHOWN_FRAME)
    expect_frame(visitor, frame)
    press(visitor, "ArrowLeft")
    expect_frame(visitor, frame - 1)


def expect_canvas_on_the_picture(visitor, pixel_ratio):
    visitor.wait_for_picture()
    video, canvas = visitor.video.bounding_box(), visitor.part("canvas").bounding_box()
    scale = min(video["width"] / drawn_clip.WIDTH, video["height"] / drawn_clip.HEIGHT)
    width, height = scale * drawn_clip.WIDTH, scale * drawn_clip.HEIGHT
    x, y = video["x"] + (video["width"] - width) / 2, video["y"] + (video["height"] - height) / 2
    assert max(video["width"] - width, video["height"] - height) > 10
    assert canvas == pytest.approx({"x": x, "y": y, "width": width, "height": height}, abs=1)
    assert visitor.part("canvas").evaluate("c => c.width") == pytest.approx(width * pixel_ratio, abs=pixel_ratio)
    expect_frame(visitor, 0)


def test_the_skeleton_stays_on_a_portrait_picture_when_resized_and_in_full_screen(report):
    visitor = report(device_scale_factor=2)
    expect_canvas_on_the_picture(visitor, 2)
    visitor.page.set_viewport_size({"width": 800, "height": 700})
    expect_canvas_on_the_picture(visitor, 2)
    visitor.button("Full screen").click()
    expect(visitor.page.locator(":fullscreen [data-part=canvas]")).to_be_visible()
    expect_canvas_on_the_picture(visitor, 2)
    visitor.button("Skeleton").click()
    assert visitor.skeleton_box() is None


def test_lost_frames_have_no_skeleton_and_say_so(report):
    visitor = report(viewport={"width": 900, "height": 800})
    expect(visitor.page.locator(".barlayer").get_by_text("Lost")).to_be_visible()
    press(visitor, "ArrowRight", times=drawn_clip.LOST_FRAMES.start - 1)
    for lost in [False, *[True] * len(drawn_clip.LOST_FRAMES), False]:
        expect(visitor.page.get_by_text("Athlete lost")).to_be_visible(visible=lost)
        assert (visitor.skeleton_box() is None) == lost
        press(visitor, "ArrowRight")


def test_a_tap_on_the_timeline_loops_a_jump_on_a_phone(report):
    visitor = report(**PHONE)
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 390
    visitor.page.touchscreen.tap(*visitor.jump_bar())
    assert visitor.seeks_s(at_least=2)[:2] == pytest.approx([0.8, 0.8], abs=0.01)
    visitor.page.get_by_role("button", name="Looping 2F").tap()
    visitor.until("document.querySelector('video').currentTime > 1.9")


def test_dragging_on_the_timeline_moves_through_the_frames_without_looping(report):
    visitor = report()
    x, y = visitor.jump_bar()
    x -= 3  # The middle of the jump lies half-way between two frames.
    visitor.page.mouse.move(x - 200, y)
    visitor.page.mouse.down()
    visitor.page.mouse.move(x, y, steps=4)
    visitor.page.mouse.up()
    expect_frame(visitor, TIMES_S.index(1.33333))
    assert visitor.centre_of(visitor.part("playhead"))[0] == pytest.approx(x, abs=8)
    expect(visitor.part("looping")).to_be_hidden()


def test_jumps_show_their_figures_with_errors_or_why_they_are_unknown(report):
    unknown = dict.fromkeys([*FIGURES, "type", "landed"]) | {"unknown_because": "slowed", "looks_slowed_by": 3.7}
    visitor = report(drawn_clip.result([jump(0.5, landed=False), jump(2.0, **unknown)]))
    first, second = visitor.page.locator(".element").all()
    expect(first).to_contain_text("Double flip Fall Clockwise · 90% sure")
    expect(first).to_contain_text(
        "Air time 0.30 s ± 0.04 s Height 11 cm ± 2 cm Turns in the air 0.9 ± 0.3 "
        "Peak speed 3.0 rev/s ± 0.4 rev/s Time to tight 0.10 s ± 0.05 s"
    )
    expect(second).to_contain_text("Double jump, type unknown Landing unknown")
    expect(visitor.part("slowDoubt")).to_contain_text("Part of this video looks slowed, roughly 4×")
    expect(second).to_contain_text("Air time unknown Height unknown")
    expect(second).to_contain_text("looks like slow motion")
    expect(visitor.page.get_by_label("Capture rate")).to_be_visible()
    second.get_by_role("button", name="Take-off").click()
    expect_frame(visitor, TIMES_S.index(2.0))
    press(visitor, "p")
    expect(visitor.part("looping")).to_contain_text("2F")
    press(visitor, "Escape")
    expect(visitor.part("looping")).to_be_hidden()


def test_a_spin_and_a_combination_are_listed_in_order_and_looped_whole(report):
    visitor = report(drawn_clip.result([jump(1.4), jump(2.2, type="toe_loop")], spins=[spin(0.1, 0.9)]))
    expect(visitor.part("code")).to_have_text(["Combination spin", "2F+2T"])
    expect(visitor.page.locator(".element").first).to_contain_text("Camel 0.4 s Sit 0.4 s Revolutions 6.5 ± 0.8")
    expect(visitor.page.locator(".barlayer").get_by_text("Camel")).to_be_visible()
    visitor.page.mouse.click(*visitor.jump_bar(1))
    assert visitor.seeks_s()[0] == pytest.approx(1.0, abs=0.01)


def test_the_curves_are_read_at_the_playhead(report):
    result = drawn_clip.result([jump(1.2, 0.4)])
    result["curves"]["turns_per_s"][0] = None
    visitor = report(result)
    expect(visitor.part("turning")).to_have_text("unknown")
    visitor.button("Top").click()
    expect(visitor.page.locator(".curve")).to_have_text(["Turning speed 3.0 rev/s", "Height implied by air time 11 cm"])


# Which frame each still shows. With no pose to crop by, a still is the whole picture, between two black bars.
FRAMES_OF_STILLS = f"""(images) => images.map((image) => {{
    const context = new OffscreenCanvas(360, {drawn_clip.HEIGHT}).getContext("2d");
    context.drawImage(image, 0, 0, 360, {drawn_clip.HEIGHT});
    const row = context.getImageData(20, {drawn_clip.HEIGHT // 4}, {drawn_clip.WIDTH}, 1).data;
    return Math.round((row.findIndex((value, i) => i % 4 === 0 && value > 148) / 4 - 20) / 4);
}})"""


def test_key_frames_show_their_moments_and_leave_the_player_alone(report):
    visitor = report(drawn_clip.result([jump(1.2, 0.4)]), pose=lambda url: {"times_s": [], "points": [], "bones": []})
    stills = visitor.page.locator(".key-frame img[src]")
    expect(stills).to_have_count(5)
    visitor.wait_for_picture()
    assert [TIMES_S[frame] for frame in stills.evaluate_all(FRAMES_OF_STILLS)][1:] == [1.2, 1.4, 1.6, 1.8]
    assert visitor.page.evaluate(SHOWN_FRAME) == 0


@pytest.mark.parametrize(("capture_fps", "slow_factor", "warning"), [(12, 1, "as real time"), (900, 40, "hides jumps")])
def test_a_capture_rate_that_looks_mistyped_is_pointed_out(report, coach, video_id, capture_fps, slow_factor, warning):
    result = drawn_clip.result([])
    result["video"]["slow_factor"] = slow_factor
    coach.patch(f"/api/videos/{video_id}/", json={"capture_fps": capture_fps})
    visitor = report(result)
    expect(visitor.page.get_by_text(warning)).to_be_visible()
    visitor.page.get_by_label("Capture rate").fill("")
    visitor.button("Measure again").click()
    expect(visitor.page.get_by_text(warning)).to_be_hidden()


def test_an_hour_is_plotted_and_fetched_a_piece_at_a_time_and_not_redrawn_while_playing(report):
    hour = drawn_clip.result([jump(1.2 + 20 * i) for i in range(180)], [i / 30 for i in range(108_000)])
    visitor = report(hour)
    expect(visitor.page.locator(".scatterlayer .point")).to_have_count(2)
    visitor.until("document.querySelector('.plot').data.some(({name}) => name === 'left_knee seen')")
    visitor.part("plot").evaluate("plot => { window.draws = 0; plot.on('plotly_afterplot', () => draws++); }")
    visitor.button("Play").click()
    visitor.until("document.querySelector('video').currentTime > 0.5")
    press(visitor, "k")
    assert visitor.page.evaluate("draws") == 0
    stills = visitor.page.locator(".key-frame img[src]")
    expect(stills.nth(4)).to_be_visible()
    assert stills.count() <= 15
    assert visitor.page.evaluate("performance.getEntries().filter(e => e.name.includes('/pose/')).length") <= 2 + 15
    for _ in range(7):
        visitor.button("Zoom the timeline out").click()
    expect(visitor.page.locator(".scatterlayer .point")).to_have_count(180)
    assert visitor.part("plot").evaluate("plot => plot.data.every(({x}) => x.length <= 2000)")
    expect(visitor.page.locator(".js-plotly-plot :is(a, .modebar-btn)")).to_have_count(0)


def test_the_athlete_is_pointed_out_by_keyboard_or_finger_and_the_choice_undone(report):
    def click_sent(visitor, act):
        with visitor.page.expect_request("**/follow/") as sent:
            act()
        return sent.value.post_data_json

    visitor = report(**PHONE)
    press(visitor, "ArrowRight", times=3)
    visitor.page.evaluate("scrollTo(0, document.body.scrollHeight)")
    visitor.button("Wrong person?").tap()
    expect(visitor.video).to_be_in_viewport(ratio=0.99)
    box = visitor.part("canvas").bounding_box()
    spot = {"x": box["width"] / 4, "y": box["height"] * 0.6}
    sent = click_sent(visitor, lambda: visitor.part("picker").tap(position=spot))
    assert sent == pytest.approx({"time_s": 0.3, "x": 0.25, "y": 0.6}, abs=0.005)

    for key in ("w", "Shift+ArrowRight", "ArrowUp"):
        press(visitor, key)
    sent = click_sent(visitor, lambda: press(visitor, "Enter"))
    assert sent == pytest.approx({"time_s": 0.3, "x": 0.30, "y": 0.59}, abs=0.005)

    visitor.button("Undo my choice").click()
    expect(visitor.button("Undo my choice")).to_be_hidden()


def test_the_video_plays_while_it_is_analysed_and_after_that_was_cancelled(visitor, server, coach, tmp_path):
    (server.data / "gate").unlink()
    visitor.page.goto(f"/videos/{coach.upload(write_clip(tmp_path / 'clip.mp4'))}/")
    expect(visitor.page.get_by_text("Waiting at the gate")).to_be_visible()
    visitor.button("Cancel").click()
    expect(visitor.page.get_by_text("This video has not been analysed")).to_be_visible()
    (server.data / "gate").touch()
    visitor.button("Play").click()
    expect(visitor.video).to_have_js_property("ended", True)


@pytest.mark.parametrize(("can_edit", "has_result", "shown"), [(1, 1, True), (0, 1, False), (0, 0, True)])
def test_a_missed_click_troubles_nobody_who_only_reads_the_report(report, can_edit, has_result, shown):
    job = {"state": "failed", "error": "That click was dropped.", "progress": 0}
    video = {"can_edit": can_edit, "has_result": has_result, "playback_url": "playback.mp4", "job": job}
    show = """async (video) => {
        const status = document.querySelector("[data-part=job]").cloneNode(true);
        (await import("/static/edgewise/js/videos/status.js")).jobStatus(status)(video);
        return !status.hidden;
    }"""
    assert report().page.evaluate(show, video) is shown


SIZES = st.fixed_dictionaries({"width": st.integers(1, 8000), "height": st.integers(1, 8000)})


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(box=SIZES, picture=SIZES)
def test_a_picture_of_any_shape_is_placed_whole_centred_and_as_large_as_fits(visitor, box, picture):
    placed = visitor.call("report/picture.js", "contain", box, picture)
    assert placed["width"] / placed["height"] == pytest.approx(picture["width"] / picture["height"])
    assert 2 * placed["left"] + placed["width"] == pytest.approx(box["width"])
    assert 2 * placed["top"] + placed["height"] == pytest.approx(box["height"])
    assert min(placed["left"], placed["top"]) == pytest.approx(0, abs=1e-6)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(points=st.lists(st.lists(st.floats(0, 1), min_size=2, max_size=2), min_size=1), picture=SIZES)
def test_a_still_holds_the_whole_athlete_undistorted(visitor, points, picture):
    left, top, width, height = visitor.call("report/key-frames.js", "cropAround", points, picture)
    assert width / height == pytest.approx(3 / 4)
    for x, y in points:
        assert -1e-6 <= x * picture["width"] - left <= width + 1e-6
        assert -1e-6 <= y * picture["height"] - top <= height + 1e-6


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(gaps_s=st.lists(st.floats(0.001, 1), min_size=1), rounding_s=st.floats(-0.0003, 0.0003), data=st.data())
def test_a_rounded_timestamp_finds_its_frame_at_any_rate(visitor, gaps_s, rounding_s, data):
    times_s = list(itertools.accumulate(gaps_s))
    frame = data.draw(st.integers(0, len(times_s) - 1))
    for search in ("indexAt", "nearestIndex"):
        assert visitor.call("lib/numbers.js", search, times_s, times_s[frame] + rounding_s) == frame
