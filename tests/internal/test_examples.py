"""Every example submission gets exactly the verdict that it is owed."""

import fnmatch
import re

import psutil
import pytest

from searchlab.worker.sandbox import MARK

from .examples import breaking, right, wrong
from .helpers import course_with, graded, lost

MAX_SCORE = {"dogcat": 80, "boggle": 50, "boggle1": 18}
FEW_GOALS = 10  # the first of the usual 200, so a fault that these catch is caught by all
EXAMPLES = [
    pytest.param(
        example, id=f"{kind.__name__.rpartition('.')[2]}-{example.assignment}-{example.name}"
    )
    for kind in (right, breaking, wrong)
    for example in kind.EXAMPLES
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_verdict(example, tmp_path, shared_oracle):
    folder, scratch = example.write(tmp_path / "work"), tmp_path / "scratch"
    scratch.mkdir()
    course = course_with(tmp_path / "course.toml", **example.limits)
    env = shared_oracle | {"TMPDIR": str(scratch)}
    done, result = graded(
        folder,
        "--assignment",
        example.assignment,
        "--course",
        course,
        "--part",
        example.part,
        goals=None if example.every_goal else FEW_GOALS,
        env=env,
    )
    (tmp_path / "feedback.txt").write_text(done.stdout, encoding="utf-8")

    names = [check["id"].partition("/")[2] for check in result["checks"] if check["max_score"]]
    patterns = example.loses.split()
    owed = {name for p in patterns if p[0] != "?" for name in fnmatch.filter(names, p)}
    allowed = {name for p in patterns for name in fnmatch.filter(names, p.lstrip("?"))}
    assert not result["errors"]
    assert owed <= lost(result) <= allowed, done.stdout
    assert re.search(example.says, done.stdout, re.DOTALL), done.stdout
    assert result["max_score"] == MAX_SCORE[example.assignment + example.part]
    assert done.returncode == (1 if owed else 0)
    assert len(done.stdout) < 20_000 and not done.stderr

    marks = [(p.info["environ"] or {}).get(MARK, "") for p in psutil.process_iter(["environ"])]
    assert not [mark for mark in marks if mark.startswith(str(scratch.resolve()))]
    assert not list(scratch.iterdir())
