"""`searchlab release`: what is in it, and what stops it."""

import re
import shutil
import textwrap

import pytest

from searchlab.course import ROOT
from searchlab.errors import UsageError
from searchlab.files import read_tree
from searchlab.instructor.release import markers

from .helpers import edit, graded, quick_course, refusal, searchlab

MODEL = (ROOT / "dc.py").read_text(encoding="utf-8")
BEGIN, END = "        ### BEGIN SOLUTION\n", "        ### END SOLUTION\n"
FIRST_LINE = MODEL.count("\n", 0, MODEL.index(BEGIN)) + 1


@pytest.fixture
def release(master, tmp_path):
    """Releases the quick DOGCAT course from the master copy into tmp_path/out."""
    quick_course(master / "course.toml", year=2099)
    return lambda: searchlab("release", tmp_path / "out", "--assignment", "dogcat", cwd=master)


@pytest.mark.parametrize(
    "marker",
    [
        "### BEGIN SOLUTON",
        "### begin solution",
        "###BEGIN  SOLUTION",
        "### BEGIN_SOLUTION",
        '"see BEGIN SOLUTION"',
    ],
)
def test_a_mistyped_marker_is_named_with_its_line(marker):
    with pytest.raises(UsageError, match=f"dc.py, line {FIRST_LINE}: .* looks like a marker"):
        markers.strip("dc.py", MODEL.replace(BEGIN, f"        {marker}\n", 1))


@pytest.mark.parametrize(
    ("removed", "message"),
    [
        ([BEGIN], r"line \d+: END SOLUTION has no BEGIN"),
        ([END], f"line {FIRST_LINE}: BEGIN SOLUTION has no END"),
        ([BEGIN, END], r"line \d+: __init__ has no solution markers"),
    ],
)
def test_a_missing_marker_is_named_with_its_line(removed, message):
    text = MODEL
    for marker in removed:
        text = text.replace(marker, "", 1)
    with pytest.raises(UsageError, match=f"dc.py, {message}"):
        markers.require_in_functions("dc.py", text, given=[])


def test_a_wholly_hidden_body_is_refused():
    with pytest.raises(UsageError, match=r"t.py \(once stripped\), line 1"):
        markers.strip(
            "t.py", "def f():\n    ### BEGIN HIDDEN TESTS\n    g()\n    ### END HIDDEN TESTS\n"
        )


def test_a_model_answer_outside_its_markers_is_refused():
    with pytest.raises(UsageError, match="line 2: D1 has an answer outside"):
        markers.require_around_answers("# Questions\n## D1. Why\n> Why?\n\nBecause.\n")


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("dc.py", "state == self.goal", "True", "do not get full marks"),
        (
            "tests/dogcat/test_problem.py",
            'and the cost"""',
            'and the cost"""\n    return',
            "stubs already pass dogcat/repr",
        ),
        (
            "docs/dogcat.md",
            "## Hand in",
            "h is the number of positions at which the word differs from the goal.",
            "gives away a line of questions.md",
        ),
        ("tests/dogcat/test_problem.py", "def test_repr", "def test_new_ladders", "hidden check"),
        ("utils.py", "import heapq", "import (", r"utils.py, line \d+"),
    ],
)
def test_a_release_that_fails_its_audit_writes_nothing(
    file, old, new, message, master, release, tmp_path
):
    edit(master / file, old, new)
    done = release()
    assert done.returncode == 2 and re.search(message, done.stderr), done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_changes_are_released_again_but_never_over_other_work(master, release, tmp_path):
    out = tmp_path / "out"
    (master / "dc.py").write_text(MODEL, encoding="utf-8-sig", newline="\r\n")
    assert release().returncode == 0
    assert b"\r" not in (out / "dc.py").read_bytes()

    check = '''
        def test_shout(student):
            """repr is not all in capitals"""
            assert not student.call(probe.label, ("dog", "cat", "steps")).isupper()
            ### BEGIN HIDDEN TESTS
            assert student.call(probe.label, ("kit", "zap", "steps")) != "psst"
            ### END HIDDEN TESTS
    '''
    with (master / "tests" / "dogcat" / "test_problem.py").open("a") as file:
        file.write(textwrap.dedent(check))
    edit(master / "course.toml", "repr = 2", "repr = 5\nshout = 1 # private remark")
    edit(master / "course.toml", '"goal-test", "repr"', '"goal-test", "repr", "shout"')
    edit(master / "course.toml", "due = 2099-03-04T23:59:00", "due = 2100-04-01")
    assert "model solutions 12/12" in release().stdout
    assert "Thursday 01 April 2100, 23:59" in (out / "docs" / "dogcat.md").read_text(
        encoding="utf-8"
    )
    everything = b"".join(read_tree(out, ".").values())
    assert b"psst" not in everything and b"private remark" not in everything

    edit(out / "dc.py", "# YOUR CODE HERE", "# my work")
    assert "other work, such as dc.py" in refusal(release())
    assert "my work" in (out / "dc.py").read_text()
    assert "holds other work" in refusal(searchlab("release", master))


@pytest.mark.slow
def test_part_1_is_released_and_graded_alone(tmp_path):
    out = tmp_path / "out"
    assert searchlab("release", out, "--assignment", "boggle", "--part", "1").returncode == 0
    assert not {"dc.py", "questions.md", "tests/dogcat/probe.py"} & read_tree(out, ".").keys()
    shutil.copy(ROOT / "boggle.py", out)
    edit(out / "boggle.py", "    printBoard(board)\n", "    raise NotImplementedError\n")
    done, result = graded(out, cwd=out)
    assert (done.returncode, result["max_score"], result["written"]) == (0, 18, [])
