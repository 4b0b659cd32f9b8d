"""Chromium, and what every page is held to."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

DESKTOP, PHONE = {"width": 1280, "height": 860}, {"width": 360, "height": 740}
FIND_VIOLATIONS = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  return violations.flatMap((rule) => rule.nodes.map((node) => `${rule.help}: ${node.html}`));
}"""
OURS = ("http://127.0.0.1:", "file:", "data:")
# The shell is Chromium without its windows and toolbars, which take longer to load than our pages.
PROGRAMS = ["chromium-headless-shell", "chromium"]
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-software-rasterizer",
]


@pytest.fixture(scope="session")
def chromium():
    """One browser for all of a worker's tests."""
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if not program:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def open_page(chromium):
    """Opens an address as a new user. Any script error, or request to another host, fails."""
    pages, faults = [], []

    def note_message(message):
        if "Security Policy" in message.text:
            faults.append(message.text)

    def note_request(request):
        if not request.url.startswith(OURS):
            faults.append(request.url)

    def opened(address):
        page = chromium.new_page(viewport=DESKTOP)
        pages.append(page)
        page.set_default_timeout(20_000)
        page.on("pageerror", faults.append)
        page.on("console", note_message)
        page.on("request", note_request)
        page.goto(address)
        return page

    yield opened
    for page in pages:
        page.close()
    assert not faults


def assert_usable(page):
    """Light on a desktop and dark on a phone, it passes axe and fits the width."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    for size, scheme in ((PHONE, "dark"), (DESKTOP, "light")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        violations = page.evaluate(FIND_VIOLATIONS)
        assert not violations, "\n".join(violations)
