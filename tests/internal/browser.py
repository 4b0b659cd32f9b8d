"""Chromium, and what every page is held to."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

DESKTOP, PHONE = {"width": 1280, "height": 860}, {"width": 360, "height": 740}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture
def open_page():
    """Opens an address as a new user. Any script error, or request to another host, fails."""
    if not (program := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    faults, ours = [], ("http://127.0.0.1:", "file:", "data:")

    def opened(address):
        page = chromium.new_page(viewport=DESKTOP)
        page.set_default_timeout(20_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda asked: asked.url.startswith(ours) or faults.append(asked.url))
        page.goto(address)
        return page

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield opened
    assert not faults


def assert_usable(page):
    """Light on a desktop and dark on a phone, it passes axe and fits the width."""
    for size, scheme in ((PHONE, "dark"), (DESKTOP, "light")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
        assert not found.violations_count, found.generate_report()
