"""Grades one folder, by running the course's checks under pytest."""

import gc
import os
from pathlib import Path

import pytest

from searchlab.course import ROOT, Course
from searchlab.errors import UsageError
from searchlab.judge.plugin import Judge, Options
from searchlab.judge.scoring import Outcome, rubric
from searchlab.result import Result


def grade(course: Course, folder: Path, options: Options) -> Result:
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder.")
    rows = rubric(course)
    for id in options.only:
        if id not in rows:
            raise UsageError(f"No check {id!r}. The ids look like {next(iter(rows))!r}.")
    tests = ROOT / "tests"
    folders = [top / name for name in course.assignments for top in (tests, tests / "hidden")]

    # Only the course's own configuration counts, whatever is in the folder or the environment.
    os.environ.pop("PYTEST_ADDOPTS", None)
    os.environ.pop("PYTEST_PLUGINS", None)
    arguments = ["-c", ROOT / "pyproject.toml", "--rootdir", ROOT, "--confcutdir", tests]
    arguments += ["-o", "pythonpath=", "--disable-plugin-autoload", "-p", "pytest_timeout"]
    arguments += [
        "-p",
        "no:cacheprovider",
        "-p",
        "no:terminal",
        "-p",
        "no:unraisableexception",
        "--capture=no",
    ]
    arguments += ["--continue-on-collection-errors", *filter(Path.is_dir, folders)]
    gc.set_threshold(100_000)  # answers are many small lists, and none is garbage in a cycle
    judge = Judge(course, folder, options)
    if pytest.main(list(map(str, arguments)), plugins=[judge]) == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt

    for id in options.only or rows:
        if id not in judge.outcomes:
            assignment, _, name = id.partition("/")
            judge.outcomes[id] = Outcome(assignment, name, name)
            if not any("does not load" in error for error in judge.errors):
                judge.errors.append(f"course.toml gives points to {id}, but no such check ran.")
    return judge.result()
