"""grades.csv, and the files that Canvas and Moodle import. No grade is a blank, never a 0."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from searchlab.course import Course
from searchlab.instructor.classroom import sheets
from searchlab.instructor.classroom.grades import Grade
from searchlab.instructor.classroom.roster import Person

COLUMNS: dict[str, Callable[[Grade], object]] = {
    "student": lambda g: g.person.id,
    "name": lambda g: g.person.name,
    "assignment": lambda g: g.assignment,
    "status": lambda g: g.status,
    "automatic": lambda g: g.automatic,
    "written": lambda g: g.written,
    "late_penalty": lambda g: g.penalty,
    "total": lambda g: g.total,
    "out_of": lambda g: g.out_of,
    "unmarked": lambda g: len(g.unmarked) if g.handed_in else None,
    "days_late": lambda g: g.lateness.days if g.lateness.submitted else None,
    "due": lambda g: _stamp(g.lateness.due),
    "submitted": lambda g: _stamp(g.lateness.submitted),
    "clock": lambda g: g.lateness.clock,
    "commit": lambda g: g.history.commit + (" and uncommitted changes" * g.history.uncommitted),
}


def write(out: Path, course: Course, grades: list[Grade]) -> None:
    table = [[value(grade) for value in COLUMNS.values()] for grade in grades]
    sheets.write(out / "grades.csv", [list(COLUMNS), *table], for_excel=False)

    # One person whom the LMS does not know would abort Moodle's whole import.
    enrolled = {grade.person.id: grade.person for grade in grades if grade.person.enrolled}
    totals = {id: [grade.total for grade in grades if grade.person.id == id] for id in enrolled}
    out_of = {grade.assignment: grade.out_of for grade in grades}
    titles = [_column_title(course.heading(name)) for name in out_of]
    canvas: list[Sequence[object]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles],
        ["Points Possible", "", "", "", "", *out_of.values()],
        *([*_canvas_identity(person), *totals[id]] for id, person in enrolled.items()),
    ]
    moodle: list[Sequence[object]] = [
        ["username", "email", "idnumber", *titles],
        *([*_moodle_identity(person), *totals[id]] for id, person in enrolled.items()),
    ]
    sheets.write(out / "canvas.csv", canvas, for_excel=False)
    sheets.write(out / "moodle.csv", moodle, for_excel=False)


def _canvas_identity(person: Person) -> list[str]:
    row = sheets.Row(0, person.details)
    login = row.first("sis_login_id", "identifier", "email") or person.id
    return [
        person.name or person.id,
        row.first("id"),
        row.first("sis_user_id"),
        login,
        row.first("section"),
    ]


def _moodle_identity(person: Person) -> list[str]:
    row = sheets.Row(0, person.details)
    return [
        row.first("sis_login_id") or person.id,
        row.first("email"),
        row.first("sis_user_id", "identifier"),
    ]


def _column_title(title: str) -> str:
    """Canvas passes over a column with such words in its name."""
    return re.sub(r"(?i)\b(current|final) (score|points|grade)", r"\1-\2", title)


def _stamp(moment: datetime | None) -> str:
    return moment.isoformat(" ", "seconds") if moment else ""
