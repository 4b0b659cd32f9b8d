"""An edit to course.toml takes effect everywhere, and a mistake in it is named."""

import re
import shutil

import pytest

from searchlab.course import ROOT, load_course
from searchlab.errors import UsageError
from searchlab.files import read_tree, write_tree

from ..helpers import (
    course_with,
    edit,
    example,
    graded,
    lost,
    python,
    refusal,
    searchlab,
)


def test_each_assignment_totals_100():
    for assignment in load_course().assignments.values():
        assert sum((assignment.checks | assignment.hidden | assignment.written).values()) == 100


def test_a_check_with_no_row_is_off(tmp_path):
    course = course_with(tmp_path / "course.toml")
    edit(course, "\nimports = 2", "")
    edit(course, '"imports", ', "")
    work = example("imports-collections").write(tmp_path)
    done, result = graded(work, "--part", "1", "--course", course)
    assert (done.returncode, result["max_score"]) == (0, 16)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("repr = 2", "repr = 2.5", "assignments.dogcat.checks.repr: points are whole numbers"),
        ("\nseconds = 60", "\nseconds = -1", "limits.seconds: Expected `float` > 0"),
        ("memory_mb", "memory", "limits: Object contains unknown field `memory`"),
        ("New_York", "Nowhere", "timezone: 'America/Nowhere'"),
        ("# due = YYYY-MM-DDT23:59:00", 'due = "soon"', "assignments.dogcat.due"),
        ('"load-board", ', '"load-bord", ', "parts.1.checks: 'load-bord' is not defined (is it"),
        ("# due = YYYY-MM-DDT23:59:00", "due = 2/4/2027", "`due = 2/4/2027`. Write a date like"),
        ("version = 1", "version = 2", "version"),
        ("[late]", "[late", "line"),
    ],
)
def test_a_bad_course_toml_gets_the_key_and_the_cause(old, new, message, tmp_path):
    path = shutil.copyfile(ROOT / "course.toml", tmp_path / "course.toml")
    edit(path, old, new)
    with pytest.raises(UsageError, match=re.escape(message)):
        load_course(path)


def test_one_edit_changes_the_values_everywhere_and_fails_last_years_work(small_master, tmp_path):
    master, quick = small_master, small_master / "course.toml"
    write_tree(master, read_tree(ROOT, "docs/boggle.md", "docs/dogcat.md"))  # with live samples
    edit(quick, '"repr", "new-ladders-steps"', '"path-cost-scrabble"')
    edit(quick, "dg = 2, bcmp = 3", "DGC = 2, bmp = 3")
    edit(quick, "5 = 2, 6 = 3", "5 = 4, 6 = 3")
    out = tmp_path / "out"
    done = searchlab("release", out, "--assignment", "dogcat", cwd=master)
    assert "model solutions 9/9" in done.stdout, done.stderr
    handout = (out / "docs/dogcat.md").read_text("utf-8")
    assert "| D G C | B M P |" in handout and "dc(dog,cat,scrabble) cost:4.00" in handout
    assert "DOGCAT, Part q: 0/9\n" in handout and "q: 0/9\n" in (out / "README.md").read_text(
        "utf-8"
    )
    shutil.copy(ROOT / "dc.py", out)
    done, result = graded(out, cwd=out)
    assert lost(result) == {"path-cost-scrabble"}
    assert re.search(r"-> \w*c\w* should give 2, but path_cost gives 3", done.stdout)
    assert "optimal:NO, the optimum is 4.00" in python("dctest.py", cwd=out).stdout

    assert "dc.py, dctest.py, boggle.py, docs/" in searchlab("refresh", cwd=master).stdout
    assert "hat to cat costs 2." in (master / "questions.md").read_text("utf-8")
    assert "Total score: 32 points" in (master / "docs/boggle.md").read_text("utf-8")
    shutil.copy(ROOT / "boggle.py", out)
    for folder, status in ((master, 0), (out, 1)):
        done, _ = graded(folder, "--check", "boggle/report-score", "--course", quick, cwd=master)
        assert done.returncode == status
    assert "1 for 3 or 4; 4 for 5;" in done.stdout


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"letter_values": "{ abc = 1 }"}, "must have 'd' once, not 0 times"),
        ({"pars": "{ miles = [1] }"}, "dogcat.settings.pars"),
        ({"word_points": "{ three = 1 }"}, "boggle.settings.word_points"),
    ],
)
def test_a_mistake_in_the_settings_is_named(values, cause, tmp_path):
    course = course_with(tmp_path / "course.toml", **values)
    assert cause in refusal(searchlab("grade", tmp_path, "--course", course))
