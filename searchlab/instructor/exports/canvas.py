"""The file that Canvas's gradebook imports."""

import re

from searchlab.instructor.exports.lms import Totals
from searchlab.instructor.exports.tables import Table
from searchlab.instructor.facts.people import Person
from searchlab.instructor.totals.grade import Grade

EXCUSED = "EX"


def cell(grade: Grade) -> float | str | None:
    """None if there is nothing to send yet."""
    return EXCUSED if grade.state == "excused" else grade.total


def table(totals: Totals) -> Table:
    titles = [_column_title(column.title) for column in totals.columns]
    return [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles],
        ["Points Possible", "", "", "", "", *(column.out_of for column in totals.columns)],
        *([*_identity(person), *cells] for person, cells in totals.rows),
    ]


def _identity(person: Person) -> list[str]:
    return [
        person.name or person.id,
        person.detail("id"),
        person.detail("sis_user_id"),
        person.detail("sis_login_id", "identifier", "email") or person.id,
        person.detail("section"),
    ]


def _column_title(title: str) -> str:
    """Canvas passes over a column with such words in its name."""
    return re.sub(r"(?i)\b(current|final) (score|points|grade)", r"\1-\2", title)
