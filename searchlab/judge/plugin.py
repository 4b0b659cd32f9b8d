"""The pytest plugin: it gives checks their fixtures, and records how each one ends."""

import inspect
import math
import random
import tempfile
import traceback
from collections.abc import Callable, Generator
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis.configuration import set_hypothesis_home_dir
from msgspec.structs import replace

from searchlab.course import ROOT, Course, load_course
from searchlab.errors import Failure, Fault, GraderError, UsageError
from searchlab.judge.scoring import Outcome, rubric, score
from searchlab.result import Result
from searchlab.submission import collect
from searchlab.worker.student import Student
from searchlab.writers import text

OUTCOME = pytest.StashKey[Outcome]()


@dataclass(frozen=True)
class Options:
    seed: int = 0
    exhaustive: bool = False
    only: tuple[str, ...] = ()  # check ids; all of them if empty

    def rng(self, purpose: str) -> random.Random:
        """A stream of its own for each purpose, so that one check never shifts another's cases."""
        return random.Random(f"{self.seed} {purpose}")


class Judge:
    """Grades one folder, in the course of one pytest run."""

    def __init__(self, course: Course, folder: Path, options: Options) -> None:
        if options.exhaustive:
            course = replace(course, limits=replace(course.limits, seconds=math.inf))
        self.course, self.folder, self.settings = course, folder, options
        self.students = {
            name: Student(course, name, collect(folder, assignment, course.limits))
            for name, assignment in course.assignments.items()
        }
        self.outcomes: dict[str, Outcome] = {}
        self.errors: list[str] = []
        self._hypothesis_home = tempfile.TemporaryDirectory()

    def result(self) -> Result:
        outcomes = list(self.outcomes.values())
        return score(
            self.course, self.folder, self.settings.seed, outcomes, self.students, self.errors
        )

    @pytest.fixture
    def student(self, request: pytest.FixtureRequest) -> Student:
        """The student's code for this check's assignment."""
        return self.students[request.node.stash[OUTCOME].assignment]

    @pytest.fixture
    def options(self) -> Options:
        """The seed, and whether to be exhaustive."""
        return self.settings

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> random.Random:
        """This check's own seeded random numbers."""
        return self.settings.rng(request.node.stash[OUTCOME].id)

    @pytest.fixture
    def remark(self, request: pytest.FixtureRequest) -> Callable[[str], None]:
        """Adds a line that the student sees even though the check passes."""
        outcome: Outcome = request.node.stash[OUTCOME]
        return outcome.remarks.append

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.errors.append(f"{report.nodeid} does not load.\n{report.longrepr}")

    @pytest.hookimpl(wrapper=True)  # first, to see the checks that -k will take out
    def pytest_collection_modifyitems(
        self, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        checks = {outcome.id: item for item in items if (outcome := self._recognize(item))}
        rows = rubric(self.course)
        wanted = [checks[id] for id in rows if id in checks and id in (self.settings.only or rows)]
        items[:] = wanted + [item for item in items if OUTCOME not in item.stash]
        if checks:
            set_hypothesis_home_dir(self._hypothesis_home.name)
        yield

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if session.items and all(OUTCOME in item.stash for item in session.items):
            session.config.option.tbstyle = "no"  # slow to make, and our explanations replace them
            if terminal := session.config.pluginmanager.get_plugin("terminalreporter"):
                terminal.reportchars = ""

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if outcome := item.stash.get(OUTCOME, None):
            self.outcomes[outcome.id] = outcome
            for name in self.students.keys() - {outcome.assignment}:
                self.students[name].close()  # one worker at a time, to save memory
            parameters = item.callspec.params if hasattr(item, "callspec") else {}
            for marker in item.iter_markers("needs"):
                needed = f"{outcome.assignment}/{marker.args[0].format(**parameters)}"
                if needed in self.outcomes and not self.outcomes[needed].passed:
                    outcome.waits_for = self.outcomes[needed]
                    pytest.skip(f"needs {needed}")

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        outcome = item.stash.get(OUTCOME, None)
        if outcome is None or outcome.waits_for:
            return
        error = call.excinfo.value if call.excinfo else None
        if error is None:
            if call.when == "call":
                outcome.passed = True
                self.students[outcome.assignment].passed.add(outcome.name)
        elif isinstance(error, Fault):
            outcome.fault = error
        elif isinstance(error, AssertionError) and call.when == "call":
            outcome.fault = Failure(str(error))
        else:
            detail = (
                [str(error)]
                if isinstance(error, GraderError)
                else traceback.format_exception(error, limit=-3)
            )
            self.errors.append(f"{outcome.id}: {''.join(detail).rstrip()}")

    def pytest_sessionfinish(self) -> None:
        for student in self.students.values():
            student.close()
        self._hypothesis_home.cleanup()

    def _recognize(self, item: pytest.Item) -> Outcome | None:
        """A check is a test in tests/NAME or tests/hidden/NAME. Its id comes from its name."""
        folder = item.path.resolve().parent
        is_check = folder.parent in (ROOT / "tests", ROOT / "tests" / "hidden")
        if not (is_check and folder.name in self.course.assignments):
            return None
        assert isinstance(item, pytest.Function)
        name = item.originalname.removeprefix("test_").replace("_", "-")
        title = (inspect.getdoc(item.function) or name).splitlines()[0]
        if hasattr(item, "callspec"):
            name, title = f"{name}-{item.callspec.id}", f"{title} ({item.callspec.id})"
        assignment = self.course.assignments[folder.name]
        table = "hidden" if folder.parent.name == "hidden" else "checks"
        if name not in getattr(assignment, table):
            row = f"`{name} = POINTS` under [assignments.{folder.name}.{table}]"
            self.errors.append(f"{item.nodeid} has no points. In course.toml, add {row}.")
        if math.isfinite(self.course.limits.seconds):  # a net under the grader's own bugs
            item.add_marker(pytest.mark.timeout(max(600, 20 * self.course.limits.seconds)))
        after_any = item.get_closest_marker("after_any") is not None
        about = next((marker.args[0] for marker in item.iter_markers("about")), "")
        item.stash[OUTCOME] = Outcome(folder.name, name, title, after_any, about)
        return item.stash[OUTCOME]


class PlainPytest(Judge):
    """For `pytest` on its own: grades the course's own folder, and ends with the score table."""

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:  # type: ignore[override]
        super().pytest_sessionfinish()
        if self.outcomes and self.errors:
            session.exitstatus = pytest.ExitCode.INTERRUPTED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self.outcomes:
            result = self.result()
            terminalreporter.write_line(f"\n{text.details(result)}\n\n{text.table(result)}\n")


def attach(config: pytest.Config) -> None:
    """Called by tests/conftest.py. `searchlab grade` brings its own Judge."""
    if not any(isinstance(plugin, Judge) for plugin in config.pluginmanager.get_plugins()):
        try:
            config.pluginmanager.register(PlainPytest(load_course(), ROOT, Options()))
        except UsageError as error:
            raise pytest.UsageError(str(error)) from None
