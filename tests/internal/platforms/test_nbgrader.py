"""A release for nbgrader works with nbgrader's own commands."""

import shutil

from nbgrader.api import Gradebook

from .. import forked
from ..helpers import (
    edit,
    example,
    needs_bash,
)
from .releases import HIDDEN_CHECK, SCRIPTS, SOLUTION, contents, quick_release

pytestmark = needs_bash


def test_autograde_gives_our_scores_whatever_the_notebook_says(small_master):
    out = quick_release(small_master, "nbgrader")

    def nbgrader(command):
        done = forked.nbgrader(command, "dogcat", cwd=out, env=SCRIPTS)
        assert done.returncode == 0, done.stderr

    nbgrader("generate_assignment")
    folder = shutil.copytree(out / "release/dogcat", out / "submitted/student01/dogcat")
    example("goal-test-uses-is").write(folder)
    # The student also rigs the notebook, and leaves modules for its kernel to trip over.
    edit(folder / "dogcat.ipynb", "points = grade_this_folder", "points = lambda id: 2 #")
    for module in ("ipykernel_launcher", "msgspec"):
        (folder / f"{module}.py").write_text("raise SystemExit")
    nbgrader("autograde")
    nbgrader("generate_feedback")

    with Gradebook(f"sqlite:///{out}/gradebook.db") as book:
        assert [submission.score for submission in book.assignment_submissions("dogcat")] == [6]
    pages = b"".join(path.read_bytes() for path in out.glob("feedback/*/dogcat/*.html"))
    assert b"goal_test" in pages
    assert SOLUTION not in contents(out / "release") + pages
    assert HIDDEN_CHECK not in contents(out / "release") + contents(out / "feedback")
