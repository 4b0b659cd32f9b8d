"""The app and its read-only pages, in a real browser."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from searchlab.course import ROOT

from .browser import assert_usable
from .school import DAY_LATE, WRONG, work

MARKUP = "<img src=x onerror=document.title='hacked'>"
SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="30" height="30">
<script>top.document.title = "hacked"</script><circle r="9"/></svg>"""
RICH = f"""## D1
{MARKUP} $x^2$ ![a plot](plot.png) ![a drawing](art.svg) {"long" * 60}

| a | b |
|---|--:|
| 1 | 2 |
"""


@pytest.fixture
def graded(school):
    figures = {"plot.png": (ROOT / "figures/boggle-growth.png").read_bytes(), "art.svg": SVG}
    school.commit("student01", work() | figures | {"questions.md": RICH})
    school.commit("student02", work(f"def h(self):\n    return 9\n{WRONG}", "two"), DAY_LATE)
    school.hand_in("student03", work(who="three"))
    school.put({"roster.csv": f"username,name\nstudent01,{MARKUP}\nstudent02,\nstudent03,\n"})
    school.grade()
    return school


@pytest.fixture
def server(graded):
    command = [sys.executable, "-m", "searchlab", "mark", graded.out, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        process.link = next(
            found[0] for line in process.stdout if (found := re.search("http.*", line))
        )
        yield process
        process.kill()


def press(page, *keys):
    """Keys of which the last leads to another page."""
    with page.expect_navigation():
        for key in keys:
            page.keyboard.press(key)


def test_marking_by_keyboard_up_to_a_kill(graded, server, open_page):
    page = open_page(server.link)
    page.click("a:text-is('D1')")
    page.click("a:has-text('a plot')")
    expect(page.locator(".answer :is(math, table, img)")).to_have_count(4)
    for image in page.locator(".answer img").all():
        image.evaluate("image => image.decode()")
    assert MARKUP in page.inner_text(".answer") and "hacked" not in page.title()
    assert_usable(page)

    page.keyboard.type("13c")
    page.keyboard.type("Well put")
    press(page, "Escape", "n")
    expect(page.locator("#state")).to_have_text("✓ Saved")
    page.keyboard.type("m2")
    press(page, "Enter", "z")
    expect(page.locator("#state")).to_have_text("Undone.")
    page.keyboard.press("0")
    expect(page.locator("#state")).to_have_text("✓ Saved")

    server.kill()
    page.keyboard.press("2")
    expect(page.locator(".trouble")).to_contain_text("Not saved")
    page.keyboard.press("n")
    expect(page.locator("[data-key='2']")).to_be_checked()
    graded.grade()
    marks = [(r["mark"], r["comment"]) for r in graded.rows("marks.csv") if r["mark"]]
    assert sorted(marks) == [("0", ""), ("3", "Well put")]


@pytest.mark.skipif(sys.platform == "win32", reason="stops the server with a signal")
def test_a_dispute_is_settled_and_the_files_follow(graded, server, open_page):
    page = open_page(server.link)
    assert_usable(page)
    page.click("details[open] a:text-is('student02')")
    page.click("article:target summary")
    page.fill("article:target [name=points]", "1")
    page.fill("article:target [name=reason]", "The check was wrong")
    assert_usable(page)
    press(page, "Enter")
    expect(page.locator("#history + ol")).to_contain_text("The check was wrong")
    server.terminate()
    assert server.wait() == 0 and graded.column("automatic") == ["80", "1", "80"]


def test_the_read_only_pages(graded, open_page):
    page = open_page((graded.out / "report.html").as_uri())
    assert MARKUP in page.inner_text(".students") and not page.locator("img").count()
    assert "time unknown" in page.inner_text(".students tr:has-text('student03')")
    shown = page.locator(".students tbody tr:visible th a")
    page.click("th:has-text('Automatic') button")
    expect(shown).to_have_text(["student02", "student01", "student03"])
    page.select_option("[name=only]", "late")
    expect(shown).to_have_text(["student02"])
    shown.focus()
    press(page, "Enter")
    assert "students/student02.html" in page.url and not page.locator("form").count()
    press(page, "b")
    expect(shown).to_be_focused()
    page.click("a:text-is('D1')")
    page.locator("img").first.evaluate("image => image.decode()")
    assert_usable(page)
