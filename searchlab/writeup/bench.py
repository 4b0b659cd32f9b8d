"""Runs a student's code outside grading, for an assignment's own analysis.py or printout.py."""

import importlib
import importlib.util
import math
import sys
from contextlib import closing
from pathlib import Path
from types import ModuleType

from msgspec.structs import replace

from searchlab.course import ROOT, Course
from searchlab.errors import UsageError
from searchlab.submission import collect
from searchlab.worker.student import Student


def open_student(course: Course, name: str, folder: Path, seconds: float) -> closing[Student]:
    """The work in the folder, with a limit on each call and none on the whole."""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder.")
    limits = replace(course.limits, seconds=math.inf, call_seconds=seconds)
    submission = collect(folder, course.assignments[name], limits)
    student = Student(replace(course, limits=limits), name, submission)
    student.budget.longest_allowance = seconds / 6
    return closing(student)


def assignment_module(name: str, module: str) -> ModuleType | None:
    """tests/NAME/MODULE.py, from beside the grader, if the assignment has one."""
    if not (ROOT / "tests" / name / f"{module}.py").exists():
        return None
    if "tests" not in sys.modules:
        spec = importlib.util.spec_from_file_location("tests", ROOT / "tests" / "__init__.py")
        assert spec
        sys.modules["tests"] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"tests.{name}.{module}")
