"""The pytest plugin: it gives checks their fixtures, and records how each one ends."""

import inspect
import random
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

from searchlab.errors import Failure, Fault, GraderError
from searchlab.judge.outcome import Outcome
from searchlab.judge.watchdog import patience, watchdog
from searchlab.options import Options
from searchlab.worker.student import Student

OUTCOME = pytest.StashKey[Outcome]()


def recognize(item: pytest.Item, root: Path) -> Outcome | None:
    """The check that a test is, as an outcome that has not run. None if it is no check.

    A check is a test in tests/NAME or tests/hidden/NAME. `test_h_admissible[steps]` is named
    h-admissible-steps, and its title is the first line of its docstring.
    """
    folder = item.path.resolve().parent
    tests = root.resolve() / "tests"
    if folder.parent not in (tests, tests / "hidden") or not isinstance(item, pytest.Function):
        return None
    name = item.originalname.removeprefix("test_").replace("_", "-")
    title = (inspect.getdoc(item.function) or name).splitlines()[0]
    title = getattr(item.cls, "titles", {}).get(name, title)  # an assignment may reword the kit's
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    if parameters and item.callspec.id:
        name = f"{name}-{item.callspec.id}"
        title = f"{title} ({item.callspec.id})"
    about = item.get_closest_marker("about")
    # A needed name may hold a parameter, as in "path-cost-{cost}", and that may be empty.
    needs = [marker.args[0].format(**parameters) for marker in item.iter_markers("needs")]
    return Outcome(
        folder.name,
        name,
        title,
        hidden=folder.parent != tests,
        after_any=item.get_closest_marker("after_any") is not None,
        about=about.args[0] if about else "",
        needs=[needed.rstrip("-") for needed in needs],
    )


class Judge:
    """Runs the checks that have rows in course.toml on one student, in that order.

    A verdict can rest on earlier ones, so when only some checks are asked for, those before them
    still run. That is what makes the verdict the same as in a full run.
    """

    def __init__(self, student: Student) -> None:
        self._student = student  # `student` is the fixture
        self.deliverable = student.deliverable
        self.outcomes: dict[str, Outcome] = {}  # by name
        self.errors: list[str] = []  # those that are not the student's fault
        self._collected_all = True

    @pytest.fixture(autouse=True)
    def _under_the_watchdog(self) -> Iterator[None]:
        with watchdog(patience(self.deliverable.limits)):
            yield

    @pytest.fixture
    def student(self) -> Student:
        """The student's code."""
        return self._student

    @pytest.fixture
    def options(self) -> Options:
        """The seed, and whether to be exhaustive."""
        return self._student.options

    @pytest.fixture
    def table(self) -> Any:
        """What the assignment's make_table.py worked out."""
        return self.deliverable.table

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> random.Random:
        """This check's own seeded random numbers."""
        return self._student.options.rng(request.node.stash[OUTCOME].id)

    @pytest.fixture
    def remark(self, request: pytest.FixtureRequest) -> Callable[[str], None]:
        """Adds a line that the student sees even though the check passes."""
        outcome: Outcome = request.node.stash[OUTCOME]
        return outcome.remarks.append

    @pytest.fixture
    def figures(self, request: pytest.FixtureRequest) -> dict[str, float]:
        """Measurements put here, by name, go into the class report and the leaderboard."""
        outcome: Outcome = request.node.stash[OUTCOME]
        return outcome.figures

    def pytest_configure(self, config: pytest.Config) -> None:
        config.option.tbstyle = "no"  # slow to make, and our explanations replace them

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._collected_all = False
            self.errors.append(f"{report.nodeid} does not load.\n{report.longrepr}")

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Keep the checks that have rows in course.toml, in the order of the rows."""
        by_name = {}
        for item in items:
            outcome = recognize(item, self.deliverable.root)
            if outcome:
                item.stash[OUTCOME] = outcome
                by_name[outcome.name] = item
        items.clear()
        for name in self.deliverable.checks:
            if name in by_name:
                items.append(by_name[name])
                self.outcomes[name] = by_name[name].stash[OUTCOME]
            else:
                self._record_missing_check(name)
        self._note_checks_with_no_row(list(by_name))

    def _note_checks_with_no_row(self, names: list[str]) -> None:
        """Tell whoever grades the model solution, since a new check's row is easy to forget."""
        assignment = self.deliverable.assignment
        rows = assignment.checks | assignment.hidden
        off = [name for name in names if name not in rows]
        if off and self._student.submission.files == self.deliverable.model:
            self._student.note(
                f"These checks are off, with no row in course.toml: {', '.join(off)}."
            )

    def pytest_runtest_protocol(self) -> bool | None:
        """Skip the rest once they can change nothing that was asked for."""
        return True if self._has_seen_enough() else None  # None lets pytest run the check

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """Skip a check if one that it needs did not pass."""
        outcome = item.stash[OUTCOME]
        outcome.ran = True
        self._student.allowed_for = set()
        for name in outcome.needs:
            needed = self.outcomes.get(name)
            if needed and needed.ran and not needed.passed:
                outcome.waits_for = needed
                pytest.skip(f"needs {needed.id}")

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        """Record how a check ended. Pytest calls this after setup, call and teardown."""
        outcome = item.stash[OUTCOME]
        if outcome.waits_for:
            return
        if call.excinfo is None:
            if call.when == "call":
                self._record_pass(outcome)
            return
        del call.excinfo.traceback[:-1]  # or pytest would go through it, for a report nobody reads
        error = call.excinfo.value
        if isinstance(error, AssertionError) and call.when == "call":
            self._record_fault(outcome, Failure(str(error)))
        elif isinstance(error, Fault):
            self._record_fault(outcome, error)
        else:
            self._record_error(outcome, error)

    def _has_seen_enough(self) -> bool:
        options = self._student.options
        faults = self._student.charged.values()
        if options.at_a_glance and any(not fault.follows for fault in faults):
            return True
        everything = list(self.outcomes.values())
        asked = [outcome for outcome in everything if outcome.id in options.only]
        return bool(asked) and all(outcome.is_settled(everything) for outcome in asked)

    def _record_missing_check(self, name: str) -> None:
        outcome = Outcome(self.deliverable.name, name, title=name, ran=True)
        self.outcomes[name] = outcome
        if self._collected_all:  # otherwise the file that did not load explains it
            self.errors.append(f"course.toml gives points to {outcome.id}, but no such check ran.")

    def _record_pass(self, outcome: Outcome) -> None:
        ignored = self._student.allowed_for
        outcome.passed = True
        outcome.allows_for = [other for other in self.outcomes.values() if other.name in ignored]
        self._student.passed.add(outcome.name)

    def _record_fault(self, outcome: Outcome, fault: Fault) -> None:
        outcome.fault = fault
        has_points = self.deliverable.checks[outcome.name] > 0
        if has_points:
            self._student.charged[outcome.name] = fault

    def _record_error(self, outcome: Outcome, error: BaseException) -> None:
        """Record an error that is not the student's fault."""
        if isinstance(error, GraderError):
            is_repeat = any(earlier.endswith(f": {error}") for earlier in self.errors)
            if not is_repeat:
                self.errors.append(f"{outcome.id}: {error}")
        else:
            last_frames = "".join(traceback.format_exception(error, limit=-3))
            self.errors.append(f"{outcome.id}: {last_frames.rstrip()}")
