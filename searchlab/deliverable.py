"""An assignment, or one part of it: what is graded in one go."""

import importlib
import importlib.util
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from msgspec import structs

from searchlab.course import ROOT, Assignment, Course, Limits, convert, load_course
from searchlab.errors import UsageError

T = TypeVar("T")
_in_force: dict[str, dict[str, Any]] = {}  # by assignment: the settings of its imported checks


@dataclass(frozen=True)
class Deliverable:
    course: Course
    name: str
    root: Path = ROOT  # the copy of the course whose checks and provided files are used

    @property
    def assignment(self) -> Assignment:
        return self.course.assignments[self.name]

    @property
    def limits(self) -> Limits:
        return self.course.limits

    @property
    def title(self) -> str:
        return self.course.heading(self.name)

    @property
    def held_back(self) -> dict[str, int]:
        """The hidden checks, if this copy of the course does not have them."""
        has_them = (self.root / "tests" / "hidden").is_dir()
        return {} if has_them else self.course.points(self.name, "hidden")

    @property
    def checks(self) -> dict[str, int]:
        """The points of every check that this copy has, in the order they run."""
        hidden = {} if self.held_back else self.course.points(self.name, "hidden")
        return self.course.points(self.name, "checks") | hidden

    @property
    def written(self) -> dict[str, int]:
        return self.course.points(self.name, "written")

    def with_limits(self, **limits: float) -> "Deliverable":
        changed = structs.replace(self.limits, **limits)
        return replace(self, course=structs.replace(self.course, limits=changed))

    def module(self, name: str) -> ModuleType | None:
        """One of the files beside its checks, such as `analysis`, if it has that one."""
        tests = self.root / "tests"
        if not (tests / self.name / f"{name}.py").exists():
            return None
        if "tests" not in sys.modules:  # found by its place, never on a path that a student has
            spec = importlib.util.spec_from_file_location("tests", tests / "__init__.py")
            assert spec
            sys.modules["tests"] = importlib.util.module_from_spec(spec)
        if _in_force.get(self.name, self.assignment.settings) != self.assignment.settings:
            own = (f"tests.{self.name}.", f"tests.hidden.{self.name}.")
            for stale in [module for module in sys.modules if f"{module}.".startswith(own)]:
                del sys.modules[stale]  # its tables were worked out from other settings
        _in_force[self.name] = self.assignment.settings
        if (tests / self.name / "rules.py").exists():  # first, so that a mistake there is named
            importlib.import_module(f"tests.{self.name}.rules")
        return importlib.import_module(f"tests.{self.name}.{name}")


def settings(assignment: str, kind: type[T]) -> T:
    """For an assignment's rules.py: its `settings` table, from the course that is being graded."""
    if assignment not in _in_force:
        own = load_course().assignments.get(assignment)
        _in_force[assignment] = own.settings if own else {}
    try:
        return convert(_in_force[assignment], kind, f"assignments.{assignment}.settings")
    except ValueError as error:
        raise UsageError(f"course.toml: {error}") from None


def deliverables(course: Course, root: Path = ROOT) -> list[Deliverable]:
    return [Deliverable(course, name, root) for name in course.assignments]
