"""An assignment, or one part of it: what is graded in one go."""

import gzip
import importlib
import importlib.util
import re
import sys
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import msgspec
from msgspec import structs

from searchlab.course import ROOT, Assignment, Course, Limits, Part, convert, load_course
from searchlab.errors import GraderError, UsageError
from searchlab.files import Tree, read_tree
from searchlab.result import make_id

T = TypeVar("T")
KIT = "searchlab.kits.search"
KIT_PROBE = f"{KIT}.probe"
# The kit has these for an assignment that lacks its own.
KIT_FILES = ("make_table", "explore", "analysis", "evidence", "quiz")
TABLE = "table.msgpack.gz"
SOLUTION_MARKER = re.compile(rb"BEGIN\sSOLUTION")

_packed_tables: dict[object, bytes] = {}  # by everything that a table is worked out from
_settings_in_use: dict[str, dict[str, Any]] = {}  # by assignment: what its rules.py is given


@dataclass(frozen=True)
class Deliverable:
    """An assignment, or one part of it, with its own checks, questions and due date."""

    course: Course
    name: str  # the assignment's key in course.toml
    part: str = ""  # empty for the whole assignment
    root: Path = ROOT  # the copy of the course whose checks and provided files are used

    @property
    def assignment(self) -> Assignment:
        return self.course.assignments[self.name]

    @property
    def limits(self) -> Limits:
        return self.course.limits

    @property
    def title(self) -> str:
        title = self.assignment.title
        return f"{title}, Part {self.part}" if self.part else title

    @property
    def due(self) -> datetime | None:
        due = self._part.due or self.assignment.due
        return self.course.localize(due) if due else None

    @property
    def boards(self) -> list[str]:
        """The files that its packet shows runs on."""
        return self._part.boards

    @property
    def visible(self) -> dict[str, int]:
        """The points of the checks that students can run, by name."""
        return _chosen_rows(self._part.checks, self.assignment.checks)

    @property
    def hidden(self) -> dict[str, int]:
        """The points of the hidden checks, by name."""
        return _chosen_rows(self._part.checks, self.assignment.hidden)

    @property
    def written(self) -> dict[str, int]:
        """The points of the written questions, by id."""
        return _chosen_rows(self._part.written, self.assignment.written)

    @property
    def held_back(self) -> dict[str, int]:
        """The hidden checks, if this copy of the course does not have them."""
        has_them = (self.root / "tests" / "hidden").is_dir()
        return {} if has_them else self.hidden

    @property
    def checks(self) -> dict[str, int]:
        """The points of every check that this copy has, in the order they run."""
        return self.visible if self.held_back else self.visible | self.hidden

    @property
    def check_ids(self) -> list[str]:
        """Its checks as `--check` and the result name them, such as dogcat/actions."""
        return [make_id(self.name, check) for check in self.checks]

    @property
    def _part(self) -> Part:
        return self.assignment.parts[self.part] if self.part else Part()

    def with_limits(self, **limits: float) -> "Deliverable":
        """The same deliverable, with other values for these limits."""
        changed = structs.replace(self.limits, **limits)
        return replace(self, course=structs.replace(self.course, limits=changed))

    @property
    def folder(self) -> Path:
        """Where its checks are."""
        return self.root / "tests" / self.name

    @property
    def model(self) -> Tree:
        """The model solution, or nothing if this copy has a stub or a student's file there."""
        files = read_tree(self.root, self.assignment.module)
        is_solution = any(SOLUTION_MARKER.search(content) for content in files.values())
        return files if is_solution else {}

    @property
    def is_on_the_kit(self) -> bool:
        """Whether its checks come from the search kit."""
        return (self.folder / "kit.py").exists()

    @property
    def has_table_from_model(self) -> bool:
        """Whether the kit works out its table from the model solution."""
        return self.is_on_the_kit and not (self.folder / "make_table.py").exists()

    @property
    def table(self) -> Any:
        """The answers that make_table.py works out. A release has them in place of that file."""
        stored = self.folder / TABLE
        packed = gzip.decompress(stored.read_bytes()) if stored.exists() else self.make_table()
        if not packed:
            raise GraderError(f"tests/{self.name} has neither make_table.py nor {TABLE}.")
        settings, table = msgspec.msgpack.decode(packed)
        if settings != self._settings_as_text:
            raise GraderError(
                f"{self.title}'s settings in course.toml are not those that it was released with."
            )
        return table

    @property
    def _settings_as_text(self) -> bytes:
        return msgspec.json.encode(self.assignment.settings, order="sorted")

    def make_table(self) -> bytes:
        """The table with the settings that it is true for, packed. Empty if there is none."""
        maker = self.module("make_table")
        if not maker:
            return b""
        settings = self._settings_as_text
        key = (maker, self.root, self.name, settings, *self.model.values())
        if key not in _packed_tables:
            _packed_tables[key] = msgspec.msgpack.encode([settings, maker.make_table(self)])
        return _packed_tables[key]

    def has_module(self, name: str) -> bool:
        """Whether `module` would find one of this name. Nothing is imported."""
        return (self.folder / f"{name}.py").exists() or (self.is_on_the_kit and name in KIT_FILES)

    def module(self, name: str) -> ModuleType | None:
        """One of the files beside its checks, such as `analysis`, or else the kit's, or None."""
        if not self.has_module(name):
            return None
        if not (self.folder / f"{name}.py").exists():
            return importlib.import_module(f"{KIT}.{name}")
        _register_tests_package(self.root)
        self._use_settings()
        if (self.folder / "rules.py").exists():
            self._import("rules")  # first, so that a mistake there is named
        return self._import(name)

    def _use_settings(self) -> None:
        """Make `settings` give this course's. Modules that were given others are forgotten."""
        wanted = self.assignment.settings
        if _settings_in_use.get(self.name, wanted) != wanted:
            packages = (f"tests.{self.name}.", f"tests.hidden.{self.name}.")
            for module in list(sys.modules):
                if f"{module}.".startswith(packages):
                    del sys.modules[module]
        _settings_in_use[self.name] = wanted

    def _import(self, name: str) -> ModuleType:
        """One of its files, imported. An error in it is reported as its author's mistake."""
        try:
            return importlib.import_module(f"tests.{self.name}.{name}")
        except (UsageError, GraderError, ModuleNotFoundError):
            raise  # these explain themselves, and the last may be an extra that is not installed
        except Exception as error:
            place = self._place_of(error) or f"tests/{self.name}/{name}.py"
            raise GraderError(
                f"There is a mistake in the assignment's {place}: {type(error).__name__}: {error}"
            ) from error

    def _place_of(self, error: Exception) -> str:
        """The last of the assignment's own lines that ran before an error, or '' if none did."""
        frames = traceback.extract_tb(error.__traceback__)
        places = [(frame.filename, frame.lineno) for frame in frames]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno))
        for file, line in reversed(places):
            if Path(file).is_relative_to(self.folder):
                return f"{Path(file).relative_to(self.root).as_posix()}, line {line}"
        return ""


def _register_tests_package(root: Path) -> None:
    """Make `tests` the course's own package. On the import path, a student's could be found."""
    if "tests" not in sys.modules:
        spec = importlib.util.spec_from_file_location("tests", root / "tests" / "__init__.py")
        assert spec
        sys.modules["tests"] = importlib.util.module_from_spec(spec)


def settings(assignment: str, kind: type[T]) -> T:
    """An assignment's `settings` table in the course that is being graded, for its rules.py."""
    if assignment not in _settings_in_use:  # rules.py was imported directly, as by plain pytest
        configured = load_course().assignments.get(assignment)
        _settings_in_use[assignment] = configured.settings if configured else {}
    try:
        return convert(_settings_in_use[assignment], kind, f"assignments.{assignment}.settings")
    except ValueError as error:
        raise UsageError(f"course.toml: {error}") from None


def deliverables(
    course: Course, names: Sequence[str] = (), part: str = "", root: Path = ROOT
) -> list[Deliverable]:
    """The named assignments, or all of them. Given a part, that part of those that have it."""
    chosen = list(course.assignments)
    if names:
        asked = {assignment_named(course, name) for name in names}
        chosen = [name for name in chosen if name in asked]
    if not part:
        return [Deliverable(course, name, course.assignments[name].part, root) for name in chosen]
    having_it = [name for name in chosen if part in course.assignments[name].parts]
    if not having_it:
        raise UsageError(f"{' or '.join(chosen)} has no part {part}.")
    return [Deliverable(course, name, part, root) for name in having_it]


def assignment_named(course: Course, word: str) -> str:
    """The key of the assignment that a user means by this word."""
    name = course.assignment_called(word)
    if not name:
        raise UsageError(f"No assignment {word!r}: try {' or '.join(course.assignments)}.")
    return name


def _chosen_rows(names: list[str] | None, points: dict[str, int]) -> dict[str, int]:
    """The points of the rows that a part lists. A part with no list has them all."""
    return {name: points[name] for name in points if names is None or name in names}
