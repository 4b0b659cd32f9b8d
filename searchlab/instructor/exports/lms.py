"""What the files for every LMS share: a column for each deliverable, and no blank in it."""

from collections.abc import Callable
from typing import NamedTuple

from searchlab.instructor.exports.tables import Student
from searchlab.instructor.facts.people import Person
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.totals.grade import Grade


class Column(NamedTuple):
    key: str
    title: str
    out_of: int


class Totals(NamedTuple):
    columns: list[Column]
    rows: list[tuple[Person, list[object]]]
    left_out: list[str]


def totals(
    students: list[Student], deliverables: list[Rules], cell: Callable[[Grade], object]
) -> Totals:
    """An empty cell would erase the grade that the LMS has, so a row with one is left out."""
    found = Totals([_column(rules, students) for rules in deliverables], [], [])
    for person, grades in students:
        own = [(grades[column.key], column) for column in found.columns]
        cells = [cell(grade) if grade.out_of == column.out_of else None for grade, column in own]
        if None in cells:
            found.left_out.append(person.id)
        elif cells:
            found.rows.append((person, cells))
    return found


def _column(rules: Rules, students: list[Student]) -> Column:
    """Until a change of points is accepted, the column is out of what was returned."""
    returned = (grades[rules.key] for _, grades in students if grades[rules.key].returned)
    return Column(rules.key, rules.title, next((g.out_of for g in returned), rules.out_of))
