"""Turns the outcomes of the checks into a result, with each fault explained once."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from searchlab import questions
from searchlab.course import ROOT, Course
from searchlab.errors import Fault
from searchlab.result import Check, Question, Result, Section, Status, printable
from searchlab.submission import changed_files
from searchlab.worker import sandbox
from searchlab.worker.student import Student

NOT_GRADED = "Not graded, through a fault of the grader's own."


@dataclass
class Outcome:
    """How one check ended. If it neither passed, nor has a fault, nor waits, the grader failed."""

    assignment: str
    name: str
    title: str
    after_any: bool = False
    about: str = ""  # the student's function that it tests, if its name does not say
    passed: bool = False
    fault: Fault | None = None
    waits_for: "Outcome | None" = None
    remarks: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        return f"{self.assignment}/{self.name}"

    def is_about(self, function: str) -> bool:
        """By default a check is named for its function, as load-board is for loadBoard."""
        dashed = re.sub("(?=[A-Z])|_", "-", function.strip("_")).lower()
        return function == self.about if self.about else f"{self.name}-".startswith(f"{dashed}-")


def rubric(course: Course) -> dict[str, int]:
    """The points of every check that this copy of the grader has, in the order they run."""
    rows: dict[str, int] = {}
    for name in course.assignments:
        hidden = course.points(name, "hidden") if _has_hidden_checks() else {}
        for check, points in (course.points(name, "checks") | hidden).items():
            rows[f"{name}/{check}"] = points
    return rows


def score(
    course: Course,
    folder: Path,
    seed: int,
    outcomes: list[Outcome],
    students: dict[str, Student],
    errors: list[str],
) -> Result:
    points, checks, sections = rubric(course), [], []
    for name, assignment in course.assignments.items():
        own = [outcome for outcome in outcomes if outcome.assignment == name]
        _explain_once(own, assignment.hidden)
        for outcome in own:
            if outcome.fault and not outcome.fault.place:
                outcome.fault.place = _definition(outcome, students[name])
        started = any(outcome.passed and not outcome.after_any for outcome in own)
        started |= all(outcome.after_any for outcome in own)  # nothing else was asked for
        scored = [_check(o, points[o.id], o.name in assignment.hidden, started) for o in own]
        held_back = 0 if _has_hidden_checks() else sum(course.points(name, "hidden").values())
        earned, possible = sum(c.score for c in scored), sum(c.max_score for c in scored)
        if scored:
            sections.append(Section(name, course.heading(name), earned, possible, held_back))
        checks += scored
    return Result(
        score=sum(check.score for check in checks),
        max_score=sum(check.max_score for check in checks),
        seed=seed,
        sandbox=sandbox.kind(),
        assignments=sections,
        checks=checks,
        written=_written(course, folder),
        notes=[printable(note) for student in students.values() for note in student.notes],
        changed_files=changed_files(folder, list(course.assignments.values())),
        errors=[printable(error) for error in dict.fromkeys(errors)],
    )


def _has_hidden_checks() -> bool:
    return (ROOT / "tests" / "hidden").is_dir()


def _explain_once(outcomes: list[Outcome], hidden: dict[str, int]) -> None:
    """Of checks that failed from one cause, make all but one wait for that one."""
    by_cause: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        if outcome.fault and outcome.fault.cause:
            by_cause.setdefault(outcome.fault.cause, []).append(outcome)
    for alike in by_cause.values():
        culprit = alike[0].fault.culprit if alike[0].fault else ""
        owner = min(alike, key=lambda o: (o.name in hidden, not o.is_about(culprit)))
        for outcome in alike:
            if outcome is not owner:
                outcome.waits_for = owner


def _definition(outcome: Outcome, student: Student) -> tuple[str, int] | None:
    """Where the function that a check is about begins, or else the top of the file."""
    module = student.assignment.module
    if module not in student.submission.files:
        return None
    lines = enumerate(student.submission.files[module].splitlines(), 1)
    functions = ((n, re.match(rb"\s*def (\w+)", line)) for n, line in lines)
    return module, max(
        (n for n, m in functions if m and outcome.is_about(m[1].decode())), default=1
    )


def _check(outcome: Outcome, points: int, hidden: bool, started: bool) -> Check:
    status: Status = "skipped"
    place = None
    if outcome.waits_for:
        first = outcome.waits_for
        while first.waits_for:
            first = first.waits_for
        message = f'Fix "{first.title}" first.'
    elif outcome.fault:
        status, message, place = "failed", str(outcome.fault), outcome.fault.place
    elif not outcome.passed:
        message = NOT_GRADED
    elif outcome.after_any and not started:
        message = "Counts once any other check passes."
    else:
        status, message = "passed", "\n".join(outcome.remarks)
    earned = points if status == "passed" else 0
    file, line = (printable(place[0], 200), place[1]) if place else (None, None)
    return Check(
        outcome.id, outcome.title, status, earned, points, printable(message), hidden, file, line
    )


def _written(course: Course, folder: Path) -> list[Question]:
    originals, entries = (
        questions.originals(course.limits),
        questions.answers(folder, course.limits),
    )
    return [
        Question(
            f"{name}/{key}",
            originals[key].title if key in originals else key,
            points,
            answered=key in entries and bool(entries[key].answer),
        )
        for name in course.assignments
        for key, points in course.points(name, "written").items()
    ]
