"""The one way in to grading. Every command and platform calls `grade`."""

import functools
import gc
import math
import operator
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from searchlab.deliverable import Deliverable
from searchlab.errors import Fault, UsageError
from searchlab.judge import generating
from searchlab.judge.plugin import Judge
from searchlab.judge.scoring import score
from searchlab.options import Options
from searchlab.result import Result
from searchlab.work.snapshot import Folder, Snapshot
from searchlab.work.submission import collect
from searchlab.worker.student import Student

UNWANTED_PLUGINS = [
    "cacheprovider",
    "faulthandler",
    "terminal",
    "unraisableexception",
    # These are only slow to load.
    "debugging",
    "doctest",
    "junitxml",
    "pastebin",
    "setuponly",
    "setupplan",
]


def grade(
    deliverable: Deliverable,
    snapshot: Snapshot,
    seed: int,
    *,
    exhaustive: bool = False,
    only: tuple[str, ...] = (),
    cores: int | None = None,
    evidence: bool = False,
    is_our_own: bool = False,
    hash_seed: int = 0,
    at_a_glance: bool = False,
) -> Result:
    """The result of the deliverable's checks on the snapshot. `Options` explains the keywords."""
    if exhaustive:
        deliverable = deliverable.with_limits(seconds=math.inf)
    submission = collect(snapshot, deliverable.assignment, deliverable.limits)
    options = Options(
        seed=seed,
        exhaustive=exhaustive,
        only=only,
        cores=cores,
        evidence=evidence,
        is_our_own=is_our_own,
        hash_seed=hash_seed,
        at_a_glance=at_a_glance,
    )
    student = Student(deliverable, submission, options)
    judge = Judge(student)
    with closing(student), student.at_the_end:
        student.launch()
        _run_checks(judge, deliverable)
        tables = _tables_for_markers(student) if evidence and deliverable.written else {}
    result = score(student, snapshot, judge.outcomes, judge.errors)
    return replace(result, evidence=tables)


def grade_folder(deliverables: Sequence[Deliverable], folder: Path, options: Options) -> Result:
    """One result for all of these deliverables, on the work in a folder."""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder.")
    snapshot = Folder(folder)
    results = [grade(deliverable, snapshot, **vars(options)) for deliverable in deliverables]
    return functools.reduce(operator.add, results)


def _tables_for_markers(student: Student) -> dict[str, list[list[str]]]:
    """The tables in the assignment's evidence.py. Nothing that happens here changes a score."""
    module = student.deliverable.module("evidence")
    if not module:
        return {}
    tables = {}
    for caption, measure in module.TABLES.items():
        table = []
        try:
            for row in measure(student):
                table.append([str(cell) for cell in row])
        except Fault as fault:
            table.append([f"Not measured: {fault.feedback().what}"])
        except Exception as error:
            table.append([f"Not measured: {error!r}"])
        tables[caption] = table
    return tables


def _run_checks(judge: Judge, deliverable: Deliverable) -> None:
    """Run pytest on the deliverable's checks. The judge records how each one ends."""
    deliverable.module("__init__")  # imports its package, with the right settings
    gc.set_threshold(100_000)  # answers are many small lists, and none is garbage in a cycle
    generating.turn_off_caches()
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
            patch.delenv(variable, raising=False)
        status = pytest.main(_pytest_arguments(deliverable), plugins=[judge])
    if status == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt


def _pytest_arguments(deliverable: Deliverable) -> list[str]:
    """Arguments with which only the course's own configuration counts, wherever this is run."""
    root = deliverable.root
    tests = root / "tests"
    arguments: list[str | Path] = ["-c", root / "pyproject.toml", "--rootdir", root]
    arguments += ["--confcutdir", tests, "-o", "pythonpath=", "--capture=no"]
    arguments += ["--disable-plugin-autoload", "--continue-on-collection-errors"]
    arguments += [f"-pno:{plugin}" for plugin in UNWANTED_PLUGINS]
    for folder in (tests / deliverable.name, tests / "hidden" / deliverable.name):
        if folder.is_dir():
            arguments.append(folder)
    return [str(argument) for argument in arguments]
