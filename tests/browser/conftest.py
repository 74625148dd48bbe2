import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import Visitor
from tests.support.client import Coach
from tests.support.server import running_server

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
ROOT = Path(__file__).parents[2]

# Only ends a test that would hang.
expect.set_options(timeout=30_000)


# Not for the whole session: Playwright runs an event loop in this thread, beside which Django refuses queries.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """Its analysis is a stand-in that lasts until the file `gate` exists. Modules on real footage override this."""
    variables = {"PYTHONPATH": f"{ROOT / 'tests/support/gated'}:{ROOT}"}
    with running_server(tmp_path_factory.mktemp("server"), variables) as server:
        (server.data / "gate").touch()
        yield server


@pytest.fixture(scope="module")
def coach(server):
    with Coach(server) as coach:
        yield coach


@pytest.fixture
def visit(browser):
    """Opens pages as `visit(server, coach, **screen)`, and fails the test on a console error or an outside request."""
    visitors = []

    def open_page(server, coach=None, **screen):
        visitors.append(Visitor(browser, server, coach, **screen))
        return visitors[-1]

    yield open_page
    for visitor in visitors:
        visitor.page.context.close()
    assert [problem for visitor in visitors for problem in visitor.problems] == []


@pytest.fixture
def visitor(visit, server, coach):
    """The coach, signed in, with a session of their own for this test."""
    coach.session = coach.create("sessions", date="2026-01-05")["id"]
    return visit(server, coach)
