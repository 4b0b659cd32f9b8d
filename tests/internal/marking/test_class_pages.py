"""The marking app and the class's read-only pages work in a real browser."""

import sys
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from searchlab.course import ROOT
from searchlab.feedback import Feedback
from searchlab.instructor.web.pages import overview
from searchlab.result import Check

from .. import forked
from ..browser import assert_usable
from ..school import DAY_LATE, WRONG, work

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
    with forked.started("mark", graded.out, "--port", "0", "--no-browser") as app:
        app.link = app.first_printed(r"http\S+")
        yield app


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

    server.process.kill()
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
    server.process.terminate()
    assert server.finished().returncode == 0
    assert graded.column("automatic") == ["80", "1", "80"]


def saved(page):
    expect(page.locator("#state")).to_contain_text("Saved")


def open_answer(page, student):
    page.goto(urljoin(page.url, f"/students/{student}.html"))
    with page.expect_navigation():
        page.click("a:has-text('D1. ')")


def d1(graded):
    graded.grade()
    return [row["mark"] for row in graded.rows("marks.csv") if row["question"] == "dogcat/D1"]


@pytest.mark.slow
def test_no_key_changes_a_mark_that_was_not_meant(graded, server, open_page):
    graded.hand_in("student04", work(who="three"))
    graded.put({"roster.csv": "username\nstudent01\nstudent02\nstudent03\nstudent04\n"})
    graded.grade()
    page = open_page(server.link)
    open_answer(page, "student03")
    page.keyboard.press("1")
    saved(page)
    page.keyboard.press("o")  # too late, and before showing the name
    expect(page.locator("#state")).to_contain_text("identical answers are as they were")
    press(page, "w")
    expect(page.locator("[name=alone]")).to_be_checked()
    open_answer(page, "student04")
    for key, total in zip("123", "124"):
        page.keyboard.press(key)
        expect(page.locator("[data-shows=total]")).to_have_text(total)
    page.keyboard.type("m1")
    page.wait_for_timeout(800)
    page.keyboard.type("5")
    page.keyboard.press("Enter")
    expect(page.locator(".trouble")).to_contain_text("not a number from 0 to 4")
    assert d1(graded) == ["", "", "1", "4"]

    with page.expect_navigation():
        page.click("text=Discard my change")
    open_answer(page, "student02")
    page.keyboard.press("z")
    expect(page.locator(".top .trouble")).to_contain_text("from 4 to 2")
    assert_usable(page)
    with page.expect_navigation():
        page.click("text=Cancel")
    graded.commit("student02", {"questions.md": "## D1\nA second thought."}, DAY_LATE)
    graded.grade()
    page.keyboard.press("1")
    expect(page.locator(".trouble")).to_contain_text("student has changed this answer")
    page.click("text=Open the new one")
    expect(page.locator(".answer")).to_contain_text("A second thought.")
    assert d1(graded) == ["", "", "1", "4"]


@pytest.mark.slow
def test_saving_one_form_keeps_what_is_typed_in_the_others(graded, server, open_page):
    page = open_page(server.link)
    open_answer(page, "student02")
    page.keyboard.press("e")
    first, second = (page.locator("form.item").nth(n) for n in (0, 1))
    second.locator("textarea").fill("Half written")
    first.locator("textarea").fill("Reworded.")
    with page.expect_navigation():
        first.locator("button:text-is('Save')").click()
    expect(second.locator("textarea")).to_have_value("Half written")
    with page.expect_navigation():
        second.locator("button:text-is('Save')").click()
    expect(page.locator(".choice").nth(1)).to_contain_text("Half written")

    page.goto(urljoin(page.url, "/students/student02.html"))
    cards = [page.locator("article.card").nth(n) for n in (0, 1)]
    for card in cards:
        card.locator("summary:text-is('Override')").click()
        card.locator("[name=points]").fill("1")
        card.locator("[name=reason]").fill("Agreed")
    press(page, "Enter")
    expect(cards[0].locator("[name=reason]")).to_be_visible()
    expect(cards[0].locator("[name=reason]")).to_have_value("Agreed")
    expect(page.locator("#history + ol li")).to_have_count(1)


def test_counts_lead_to_as_many_rows_and_the_term_has_its_lowest_first(graded, open_page):
    graded.mark()
    page = open_page((graded.out / "report.html").as_uri())
    shown = page.locator(".students tbody tr:visible th a")
    page.click(".rows a:text-is('1 held')")
    expect(shown).to_have_text(["student03"])
    page.click(".states a:text-is('2')")
    expect(shown).to_have_text(["student01", "student02"])
    expect(page.locator(".term tbody tr").first).to_contain_text(
        "student02 18/100 18/100 18%", use_inner_text=True
    )
    expect(page.locator("a[download]:has-text('moodle.csv')")).to_contain_text("leaves out 1")


def test_the_read_only_pages(graded, open_page):
    page = open_page((graded.out / "report.html").as_uri())
    assert MARKUP in page.inner_text(".students") and not page.locator("img").count()
    assert "time unknown" in page.inner_text(".students tr:has-text('student03')")
    shown = page.locator(".students tbody tr:visible th a")
    page.click(".students th:has-text('Automatic') button")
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


def test_the_typical_failure_is_of_the_commonest_kind_though_no_two_are_the_same():
    said = {"It hung.": "a loop?", "h is 3.": "too high.", "h is 4.": "too high."}
    failures = [
        Check("dogcat/h", "h", "failed", 0, 1, feedback=Feedback(what=what, hint=hint))
        for what, hint in said.items()
    ]
    assert overview.typical(failures) is failures[1]
