"""`searchlab explore` shows a student's own search, in a browser."""

import itertools
import shutil

import pytest

from searchlab.course import ROOT
from searchlab.files import write_tree

from ..browser import PHONE, assert_usable
from ..examples.priced import ACTIONS, H, boggle, dogcat, first_in, only_if
from ..helpers import course_with, example, refusal, searchlab, slow


@pytest.fixture
def explore(tmp_path, open_page):
    def opened(*arguments):
        course, out = course_with(tmp_path / "course.toml", call_seconds=3), tmp_path / "page.html"
        done = searchlab("explore", *arguments, "--dir", tmp_path, "--out", out, "--course", course)
        assert done.returncode == 0, done.stderr
        return open_page(out.as_uri())

    return opened


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def test_a_search_is_stepped_and_played_by_keyboard(explore, tmp_path):
    example("h-charges-the-current-word").write(tmp_path)
    page = explore("dogcat", "BEAR", "duck", "frequency")
    assert texts(page, ".tally") == ["0 expanded, 1 on the frontier, 0 reopened"] * 2
    page.keyboard.press("End")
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
    page.clock.pause_at("2099-01-01")  # or a busy machine could miss the moment
    page.keyboard.press("Space")
    page.clock.fast_forward(1100)
    assert [text.startswith("3 expanded") for text in texts(page, ".tally")] == [True, True]
    page.keyboard.press("End")
    assert page.inner_text("#play") == "Play"
    assert texts(page, ".verdict")[1].endswith("That costs 38.24, which is the least.")


@pytest.mark.parametrize(
    ("swap", "puzzle", "verdict"),
    [
        (
            {" and self.result(state, (i, letter)) in dictionary": ""},
            "dog cat",
            "It found dog → cog → cag → cat. The step cog → cag is not allowed.",
        ),
        slow(
            {"c + points[action[1]]": "c + 2 * points[action[1]]"},
            "dog cat scrabble",
            "On the step dog → dot, which costs 1, path_cost takes the total from 0 to 2. "
            "By the rules it costs 5 in all, which is the least.",
        ),
        slow(
            {"c + 1 + dictionary[state2]": "c + 25.7 / 3", "dictionary[self.goal]": "0"},
            "dog cat frequency",
            "which is not the least.",
        ),
        slow(
            {"state == self.goal": "state[0] == self.goal[0]"}, "dog cat", "which is not the goal."
        ),
        ({"moves.append((i, letter))": "pass"}, "dog cat", "no ladder. But there is one."),
    ],
)
def test_a_ladder_is_judged_by_the_rules(swap, puzzle, verdict, explore, tmp_path):
    dogcat("wrong", swap=swap).write(tmp_path)
    page = explore("dogcat", *puzzle.split())
    assert texts(page, ".verdict")[0].endswith(verdict)


def test_with_no_ladder_the_page_says_nothing_good_of_h(explore, tmp_path):
    dogcat("wrong", swap=first_in(H, "return 500 * (node.state != self.goal)")).write(tmp_path)
    page = explore("dogcat", "oozy", "aqua")
    assert "says nothing about h" in page.inner_text("#verdict")
    assert not page.is_visible("#estimates canvas")


NOTE_LABELS = """() => {
  const fillText = CanvasRenderingContext2D.prototype.fillText;
  window.labels = [];
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    if (this.canvas === document.querySelector("canvas"))
      labels.push([x, y, this.measureText(text).width]);
    fillText.call(this, text, x, y);
  };
}"""


def test_the_labels_on_a_long_ladder_do_not_overlap(explore, tmp_path):
    dogcat("right").write(tmp_path)
    page = explore("dogcat", "ivy", "ulu", "frequency")
    page.set_viewport_size(PHONE)
    page.keyboard.press("End")
    page.wait_for_timeout(200)  # for the redrawing that a new size brings
    page.evaluate(NOTE_LABELS)
    page.keyboard.press("End")
    labels = page.evaluate("labels")
    assert len(labels) > 5
    for (x, y, wide), (x2, y2, wide2) in itertools.combinations(labels, 2):
        assert abs(y - y2) >= 13 or x + wide <= x2 or x2 + wide2 <= x


@pytest.mark.parametrize(
    ("swap", "why", "finished"),
    [
        slow(
            first_in(H, "while node.state == 'cot': pass"), "still going after 1.5 s", [False, True]
        ),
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
    assert [text.startswith("It found") for text in texts(page, ".verdict")] == finished
    page.keyboard.press("End")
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


@pytest.mark.slow
def test_a_word_that_could_be_a_label_counts_only_if_it_was_found(explore, tmp_path):
    boggle("wrong", swap=only_if("letters != 'ARE'")).write(tmp_path)
    page = explore("boggle", "ARE/ONS/TIL")
    missed, found = (text.split() for text in texts(page, ".words"))
    assert missed == ["ARE"] and {"ON", "IN", "ONE"} <= set(found)

    page.set_viewport_size(PHONE)
    page.locator(".words button").last.click()
    page.mouse.wheel(0, 150)
    page.wait_for_function("scrollY > 100")
    assert page.locator("canvas").bounding_box()["y"] >= 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("dogcat qqq cat", "'qqq' is not a word"),
        ("dogcat dog cat miles", "steps or scrabble"),
        ("boggle AB/C", "is not a board"),
        ("boggle absent.txt", "absent.txt: No such file"),
        ("boggle EN/JO twl", "twl: No such file"),
        ("chess", "No assignment"),
    ],
)
def test_bad_arguments_get_one_line(arguments, cause, tmp_path):
    shutil.copy(ROOT / "dc.py", tmp_path)
    out = tmp_path / "page.html"
    done = searchlab("explore", *arguments.split(), "--dir", tmp_path, "--out", out)
    assert cause in refusal(done) and not out.exists()
