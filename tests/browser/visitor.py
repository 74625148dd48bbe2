"""One person's browser, and what the tests do with it."""

from playwright.sync_api import expect

from tests.support.waiting import wait_until

PHONE = {"viewport": {"width": 390, "height": 780}, "device_scale_factor": 3, "has_touch": True, "is_mobile": True}
# The box around what is drawn on a canvas, as fractions of the canvas; null when it is blank.
INKED_BOX = """(canvas) => {
    const {data, width, height} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [left, top, right, bottom] = [width, height, -1, -1];
    for (let i = 0; i < width * height; i++) {
        if (!data[4 * i + 3]) continue;
        const [x, y] = [i % width, Math.floor(i / width)];
        [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
    }
    return right < 0 ? null : [left / width, top / height, (right + 1) / width, (bottom + 1) / height];
}"""
RECORD_SEEKS = """
    window.seeks = [];
    document.addEventListener("seeking", (event) => seeks.push(event.target.currentTime), true);
"""


class Visitor:
    def __init__(self, browser, server, coach=None, **screen):
        context = browser.new_context(base_url=server.url, **{"viewport": {"width": 1280, "height": 800}, **screen})
        if coach:
            context.add_cookies([{"name": n, "value": v, "url": server.url} for n, v in coach.cookies.items()])
        context.add_init_script(RECORD_SEEKS)
        self.page = context.new_page()
        self.video = self.page.locator("video")
        self.problems = []
        # Set by a test that breaks requests on purpose, each of which Chromium reports on its console.
        self.expects_failed_requests = False
        self.page.on("console", self._on_console)
        self.page.on("pageerror", lambda error: self.problems.append(error.stack))
        self.page.on("websocket", lambda socket: self._check_address(socket.url.replace("ws", "http", 1), server))
        context.on("request", lambda request: self._check_address(request.url, server))

    def _on_console(self, message):
        failed_request = "Failed to load resource" in message.text or "WebSocket connection" in message.text
        if message.type == "error" and not (failed_request and self.expects_failed_requests):
            self.problems.append(f"{message.text} at {message.location['url']}")

    def _check_address(self, url, server):
        if not url.startswith((f"{server.url}/", "data:")):
            self.problems.append(f"A request left the app: {url}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def part(self, name):
        return self.page.locator(f"[data-part={name}]")

    def angle_now(self, angle):
        return self.page.locator(f"[data-angle={angle}] [data-part=now]")

    def choose_videos(self, *files):
        self.page.get_by_label("Choose videos").set_input_files(files)

    def open_report(self, video_id):
        self.page.goto(f"/videos/{video_id}/")
        self.wait_for_report()

    def wait_for_report(self):
        expect(self.page.locator(".js-plotly-plot")).to_be_visible()
        self.wait_for_picture()
        self.page.evaluate("seeks.length = 0")

    def wait_for_picture(self):
        """Until the frame that was asked for is on screen, and the page has heard of it."""
        self.until("(({seeking, readyState}) => !seeking && readyState === 4)(document.querySelector('video'))")
        self.page.evaluate("async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }")

    def until(self, script):
        """Playwright's own wait_for_function needs eval, which the pages' content policy forbids."""
        return wait_until(lambda: self.page.evaluate(script), script)

    def call(self, module, function, *arguments):
        """Calls a function of one of the pages' scripts."""
        if self.page.url == "about:blank":
            self.page.goto("/")
        script = "async ([path, name, values]) => (await import(path))[name](...values)"
        return self.page.evaluate(script, [f"/static/edgewise/js/{module}", function, list(arguments)])

    def seeks_s(self, at_least=1):
        return self.until(f"seeks.length >= {at_least} && seeks")

    def skeleton_box(self):
        return self.inked_box("canvas")

    def inked_box(self, part):
        return self.part(part).evaluate(INKED_BOX)

    def skeleton_centre(self):
        left, top, right, bottom = wait_until(self.skeleton_box, "a skeleton")
        return (left + right) / 2, (top + bottom) / 2

    def centre_of(self, locator):
        locator.scroll_into_view_if_needed()
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def handle(self, name):
        return self.page.get_by_role("slider", name=name)

    def flight_px(self):
        """From one handle's line to the other's."""
        takeoff, landing = (self.handle(name).bounding_box() for name in ("Take-off", "Landing"))
        return landing["x"] - takeoff["x"] - takeoff["width"]

    def jump_bar(self, index=0):
        """Where the timeline draws a jump, on the page."""
        return self.centre_of(self.page.locator(".barlayer .point path[style*='255, 176, 32']").nth(index))
