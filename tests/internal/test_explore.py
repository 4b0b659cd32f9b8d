"""`searchlab explore`, in a browser."""

import shutil

import pytest

from searchlab.course import ROOT
from searchlab.files import write_tree

from . import forked
from .browser import assert_usable
from .examples.priced import ACTIONS, H, dogcat, first_in
from .helpers import course_with, example, refusal


@pytest.fixture
def explore(tmp_path, open_page):
    def opened(*arguments):
        course, out = course_with(tmp_path / "course.toml", call_seconds=3), tmp_path / "page.html"
        done = forked.searchlab(
            "explore", *arguments, "--dir", tmp_path, "--out", out, "--course", course
        )
        assert done.returncode == 0, done.stderr
        return open_page(out.as_uri())

    return opened


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def test_a_search_is_stepped_and_played_by_keyboard(explore, tmp_path):
    example("h-charges-the-current-word").write(tmp_path)
    page = explore("dogcat", "BEAR", "duck", "frequency")
    assert texts(page, ".tally") == [
        "230 expanded, 724 on the frontier, 8 reopened",
        "938 expanded, 1,522 on the frontier, 0 reopened",
    ]
    assert "overestimates at 18" in page.inner_text("#verdict")
    assert texts(page, "#over td")[:3] == ["duci", "20.018", "8.229"]
    assert_usable(page)
    for key in ("Home", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    assert all(text.startswith("Expanded bear: g 0 +") for text in texts(page, ".now"))
    page.keyboard.press("Space")
    page.get_by_text("3 expanded").first.wait_for()
    page.keyboard.press("End")
    assert page.inner_text("#play") == "Play" and "is the least cost" in texts(page, ".now")[1]


@pytest.mark.parametrize(
    ("swap", "why", "finished"),
    [
        (first_in(H, "while node.state == 'cot': pass"), "still going after 1.5 s", [False, True]),
        (
            first_in(ACTIONS, "assert state != 'cog', '</script><img src=x>'"),
            "AssertionError: </script><img src=x>",
            [False, False],
        ),
    ],
)
def test_a_search_that_goes_wrong_shows_how_far_it_got(swap, why, finished, explore, tmp_path):
    dogcat("wrong", swap=swap).write(tmp_path)
    page = explore("dogcat", "dog", "cat")
    assert why in page.inner_text("#stops") and not page.locator("img").count()
    assert [text.startswith("Found") for text in texts(page, ".now")] == finished
    assert texts(page, ".tally")[0].startswith("2 expanded")


def test_the_stubs_get_pages_too(explore, students_copy, tmp_path):
    write_tree(tmp_path, {name: students_copy[name] for name in ("dc.py", "boggle.py")})
    assert "__init__ is still to write" in explore("dogcat").inner_text("#stops")
    page = explore("boggle")
    assert "runBoard is still to write" in page.inner_text("#stops")
    assert page.inner_text("#totals").count("12,029,640 moves") == 1
    assert "same words in 944" in page.inner_text("#totals")


def test_missed_and_invented_words_are_set_apart_and_traced(explore, tmp_path):
    example("q-is-qu").write(tmp_path)
    page = explore("boggle", "qat/vve/vvv", "ate,qat,quat")
    assert texts(page, ".words") == ["QAT", "QUAT", "ATE"]
    assert page.inner_text("#traced") == "QAT: (0, 0) → (0, 1) → (0, 2). Your solver missed it."
    assert_usable(page)
    page.keyboard.press("Tab")
    page.keyboard.type("teat")
    assert "after TEA, no unused T" in page.inner_text("#traced")
    for _ in range(3):
        page.keyboard.press("Tab")
    assert page.inner_text("#traced").startswith("ATE: (0, 1)")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("dogcat qqq cat", "'qqq' is not a word"),
        ("dogcat dog cat miles", "steps or scrabble"),
        ("boggle AB/C", "is not a board"),
        ("boggle absent.txt", "absent.txt: No such file"),
        ("chess", "No assignment"),
    ],
)
def test_bad_arguments_get_one_line(arguments, cause, tmp_path):
    shutil.copy(ROOT / "dc.py", tmp_path)
    out = tmp_path / "page.html"
    done = forked.searchlab("explore", *arguments.split(), "--dir", tmp_path, "--out", out)
    assert cause in refusal(done) and not out.exists()
