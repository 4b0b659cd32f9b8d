"""A release for Classroom 50 works the way that Classroom 50 runs it."""

import json

from ..helpers import (
    edit,
    example,
    needs_bash,
    python,
)
from .releases import HIDDEN_CHECK, SOLUTION, contents, quick_release

pytestmark = needs_bash


def test_the_autograder_writes_its_result_or_none_if_it_is_broken(small_master):
    out = quick_release(small_master, "classroom50")
    assert SOLUTION not in contents(out) and HIDDEN_CHECK not in contents(out)
    assert len(contents(out / "autograder")) < 10 * 2**20
    assert not (out / "template" / ".github").exists()  # or each push would be graded twice
    checkout = example("own-pytest-files-and-edited-support").write(out / "template")
    (checkout / "result.json").write_text('{"score": 8}')
    env = dict.fromkeys(["CLASSROOM", "ASSIGNMENT", "COMMIT_URL", "RELEASE_URL", "REVIEW_URL"], "x")
    env |= {"SUBMISSION_TAG": "submit/1", "PIP_NO_INDEX": "1"}  # all is installed already
    done = python(out / "autograder" / "autograder.py", cwd=checkout, env=env)
    assert done.returncode == 0, done.stderr
    result = json.loads((checkout / "result.json").read_text())
    keys = "schema classroom assignment submission commit release review owner assignment_type"
    assert list(result) == [*keys.split(), "datetime", "score", "max-score", "tests"]
    assert (result["score"], result["max-score"], result["submission"]) == (7, 8, "submit/1")
    assert [(t["passed"], t["score"]) for t in result["tests"]] == [
        (False, 3),
        (True, 2),
        (True, 2),
    ]
    assert "was accepted" in (checkout / "release-body.md").read_text(encoding="utf-8")

    edit(out / "autograder/grader/tests/dogcat/words.py", "import gzip", "import (")
    assert python(out / "autograder" / "autograder.py", cwd=checkout, env=env).returncode == 2
    assert not (checkout / "result.json").exists()
