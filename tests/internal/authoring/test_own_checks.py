"""An instructor can add a check, and a broken one is never a student's score."""

import sys

import pytest

from searchlab.files import write_tree

from ..helpers import (
    edit,
    example,
    graded,
    python,
    short_word_lists,
)


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("tests/boggle/truth/oracle.py", "    tile = ", "    1 / 0\n    tile = ", "ZeroDivision"),
        ("tests/boggle/test_part1.py", "import itertools", "import (", "does not load"),
        (
            "tests/boggle/probe.py",
            "    moves = code",
            "    None + 1\n    moves = code",
            "TypeError",
        ),
        ("course.toml", "\nlegal-moves = 3", "\nlegal-moves = 3\nghost = 1", "no such check ran"),
    ],
)
def test_a_fault_of_the_graders_own_is_no_score(file, old, new, cause, master):
    edit(master / file, old, new)
    if "ghost" in new:
        edit(master / file, '"loads", "imports"', '"ghost", "loads", "imports"')
    done, result = graded(master, "--assignment", "boggle", "--part", "1", cwd=master)
    assert done.returncode == 2
    assert "NOT GRADED" in done.stdout and "Automatic score" not in done.stdout
    assert cause in "".join(result["errors"])


@pytest.mark.skipif(sys.platform == "win32", reason="has no watchdog")
def test_a_check_that_never_ends_is_no_score(master):
    edit(master / "searchlab/judge/watchdog.py", "max(600, 20 * limits.seconds)", "1")
    (master / "tests/dogcat/test_own.py").write_text("import time\ndef test_own(): time.sleep(99)")
    edit(master / "course.toml", "\nloads =", "\nown = 1\nloads =")
    done, result = graded(master, "--check", "dogcat/own", cwd=master)
    assert done.returncode == 2 and "NOT GRADED" in done.stdout
    (error,) = result["errors"]
    assert "test_own.py" in error and "still running after 1 s" in error


OWN_CHECKS = '''
import pytest
from searchlab.errors import Failure
from searchlab.judge.checks import once, shared, trying
from searchlab.judge.plugin import Options
from searchlab.kits.search.checks import expect_new_instances

from . import probe

KEEP_LOADED = True


@shared
def label_of(arguments):
    return f"dc({','.join(arguments)})"


@pytest.mark.needs("repr")
def test_own(student, options, rng, remark):
    """As an instructor writes checks"""
    assert isinstance(options, Options) and "arguments" in student.passed
    expect_new_instances(student, rng, "steps", remark)
    with trying(student.command("import dc"), "At first:"):
        arguments = "dog", "cat", "steps"
        if student.call(probe.label, arguments) == label_of(arguments):
            raise Failure("Wrong.", "Very wrong.", hint="look.")
'''


def test_an_instructors_own_check_and_program_work(master, tmp_path):
    write_tree(master, short_word_lists())
    (master / "tests/dogcat/test_own.py").write_text(OWN_CHECKS)
    settings = (master / "course.toml").read_text()
    (master / "course.toml").write_text(
        settings.replace("\nindependent =", "\nown = 1\nindependent =")
    )
    work = example("own-neighbor").write(tmp_path / "work")
    program = f"""
from pathlib import Path
from searchlab.course import load_course
from searchlab.deliverable import Deliverable
from searchlab.judge.grade import grade
from searchlab.work.snapshot import Folder
dogcat, work = Deliverable(load_course(), "dogcat"), Folder(Path({str(work)!r}))
print(grade(dogcat, work, seed=0, only=("dogcat/own",)).checks[0].message)
"""
    assert python("-c", program, cwd=master).stdout.startswith(
        "At first:\nWrong.\nVery wrong.\nHint: look.\nTry it: python"
    )
