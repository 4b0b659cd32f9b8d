"""`searchlab similar` ranks copies first, and discounts starter code and groups."""

import random

import pytest
from playwright.sync_api import expect

from benchmarks.copies import DISGUISES, disguised, solutions
from searchlab.course import ROOT
from searchlab.instructor.release import markers
from searchlab.instructor.release.refresh import master_text
from searchlab.instructor.similar.ranking import Program, rank
from searchlab.instructor.similar.starter_code import starter_code

from ..browser import assert_usable
from ..helpers import slow

TEXTS = solutions("dc.py")
STARTER = TEXTS.pop("starter")


def test_copies_come_first_and_the_starter_and_a_group_do_not_count(school, host, open_page):
    def copy(text):
        return disguised(text, DISGUISES, random.Random(0))

    todays_stub = markers.strip("dc.py", master_text("dc.py"))
    barely_begun = todays_stub.replace("raise NotImplementedError()", "pass", 1)
    texts = dict(sorted(TEXTS.items())[:14]) | {
        "student41": copy(TEXTS["student10"]) + "# </code><img src=x>",
        "student42": copy((ROOT / "dc.py").read_text("utf-8")),
        "student43": TEXTS["student13"],
        "student44": barely_begun,
        "student45": barely_begun,
        "student46": "def (",
    }
    school.put({"last-year/student07/dc.py": copy(texts["student02"])})
    for student, text in texts.items():
        school.hand_in(student, {"dc.py": text})
    in_a_group = ("student13", "student43")
    rows = [f"{id},red" if id in in_a_group else f"{id}," for id in texts]
    host.enrol(*rows, header="username,group")
    school.grade()
    grades = school.text("grades.csv")
    said = host.run(
        "similar", school.source, "--out", school.out, "--archive", school.home / "last-year"
    )
    pairs = {(r["first"], r["second"]): float(r["score"]) for r in school.rows("similar.csv")}
    assert set(list(pairs)[:3]) == {
        ("student10", "student41"),
        ("student42", "the model solution"),
        ("student02", "last-year/student07"),
    }
    assert in_a_group not in pairs and pairs["student44", "student45"] < 0.3
    assert "plagiar" not in (said + school.text("similar.html")).lower()
    school.grade()
    assert school.text("grades.csv") == grades

    page = open_page((school.out / "report.html").as_uri())
    page.get_by_text("Similar work").click()
    page.get_by_text("student10 and student41").click()
    assert page.locator("details[open] .here").count() > 40 and not page.locator("img").count()
    for side in page.locator("details[open] .scrolls").all():
        side.scroll_into_view_if_needed()
        expect(side.locator(".here").first).to_be_in_viewport()
    expect(page.locator("details[open] h3 a").first).to_have_attribute(
        "href", "students/student10.html"
    )
    page.evaluate("document.querySelectorAll('details:not([open])').forEach((d) => d.remove())")
    assert_usable(page)


def test_only_an_unusual_wrong_answer_raises_a_pair():
    programs = [Program(id, {"dc.py": text.encode()}, id) for id, text in TEXTS.items()]
    for number, program in enumerate(programs):
        program.wrong_answers = {("h", "odd" if number < 2 else "usual")}
    pairs = rank(programs, Program("", {"dc.py": STARTER.encode()}), 1000)
    raised = [pair.sides for pair in pairs if pair.score > pair.likeness]
    assert raised == [tuple(programs[:2])]


@pytest.mark.parametrize(
    ("copiers", "archived"),
    [slow(1, 0), (10, 5), slow(1, 5), slow(10, 0), slow(60, 0), slow(60, 5)],
)
def test_a_near_copy_of_the_model_ranks_high_however_many_share_it(copiers, archived):
    model, rng = (ROOT / "dc.py").read_text("utf-8"), random.Random(1)
    texts = TEXTS | {f"copier{n}": disguised(model, DISGUISES, rng) for n in range(copiers)}
    programs = [Program(id, {"dc.py": text.encode()}, id) for id, text in texts.items()]
    programs += [Program(f"source{n}", {"dc.py": model.encode()}) for n in range(1 + archived)]
    pairs = list(rank(programs, Program("", starter_code("dc.py")), 200))
    names = [{side.name for side in pair.sides} for pair in pairs]
    assert [own & {"source0"} for own in names[:copiers]] == [{"source0"}] * copiers
    assert pairs[copiers - 1].score > 0.8 > pairs[copiers].score


def test_an_earlier_releases_starter_code_does_not_count():
    barely_begun = STARTER.replace("raise NotImplementedError()", "pass", 1).encode()
    programs = [Program(id, {"dc.py": barely_begun}, id) for id in ("student01", "student02")]
    assert all(pair.score < 0.3 for pair in rank(programs, Program("", starter_code("dc.py")), 5))
