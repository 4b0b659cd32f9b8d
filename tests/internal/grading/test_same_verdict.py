"""The same work gets the same verdict, whatever the seed or the way of asking."""

import re

import pytest

from searchlab.files import write_tree

from ..helpers import (
    edit,
    example,
    graded,
    in_a_new_python,
    lost,
    owed,
    python,
    quick_course,
    short_word_lists,
    slow,
    verdict,
)
from .faults import COMMON_FAULTS


@pytest.mark.slow
def test_the_same_files_and_seed_give_the_same_result(tmp_path):
    folder = example("answers-only-the-fixed-boards").write(tmp_path)
    course = quick_course(tmp_path / "course.toml")
    edit(course, '"loads", "imports", ', '"generated-boards", "new-boards", ')
    only = ["--assignment", "boggle", "--part", "1", "--course", course]
    first, other = (graded(folder, *only, "--seed", seed)[1] for seed in (5, 6))
    _, again = graded(folder, *only, "--seed", 5, command=in_a_new_python)
    assert first == again
    assert first["checks"] != other["checks"]


def test_generated_cases_do_not_depend_on_what_is_imported():
    cases = """
import random, types, hypothesis.strategies
from searchlab.judge.checks import for_all
student = types.SimpleNamespace(budget=types.SimpleNamespace(used=0, allowance=lambda share: 1))
for_all(student, random.Random(0), hypothesis.strategies.integers(0, 4000), print, examples=200)
"""
    few, more = (python("-c", start + cases).stdout for start in ("", "import searchlab.cli"))
    assert few == more and len(few.split()) == 200


@pytest.mark.slow
@pytest.mark.parametrize("fault", COMMON_FAULTS, ids=lambda fault: fault.name)
def test_the_score_is_the_same_under_every_seed(fault, tmp_path):
    """test_verdict has seed 0. Each example gets another of its own here."""
    _, result = verdict(fault, tmp_path, "--seed", 1 + COMMON_FAULTS.index(fault))
    assert lost(result) == owed(fault, result) and fault.score in (None, result["score"])


@pytest.mark.parametrize(
    ("name", "checks"),
    [
        slow("size-fixed-at-4", ["moves-without-cleverness"]),
        ("mixed-tabs-and-spaces", ["actions"]),
        slow("result-is-a-list", None),
        slow("one-letter-too-cheap", None),
        slow("size-fixed-at-4", None),
        slow("loses-dead-ends", None),
    ],
)
def test_a_check_alone_has_its_verdict_from_the_full_run(name, checks, tmp_path):
    for check in verdict(example(name), tmp_path)[1]["checks"]:
        if not checks or check["id"].partition("/")[2] in checks:
            assert verdict(example(name), tmp_path, "--check", check["id"])[1]["checks"] == [check]


@pytest.mark.slow
def test_plain_pytest_on_one_file_has_the_verdicts_of_the_full_run(students_copy, tmp_path):
    write_tree(tmp_path, students_copy | short_word_lists())
    _, result = graded(example("size-fixed-at-4").write(tmp_path), "boggle", cwd=tmp_path)
    done = python("-m", "pytest", "-v", "tests/boggle/test_solver.py", cwd=tmp_path)
    statuses = {check["id"]: check["status"] for check in result["checks"]}
    found = re.findall(r"::test_(\w+) (PASSED|FAILED|SKIPPED)", done.stdout)
    assert {word for _, word in found} == {"PASSED", "FAILED", "SKIPPED"}
    assert all(statuses[f"boggle/{name.replace('_', '-')}"] == word.lower() for name, word in found)
