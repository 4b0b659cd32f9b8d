"""Which CSV files there are, and whom each of the LMS's leaves out."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from searchlab.instructor.exports import canvas, lms, moodle, tables
from searchlab.instructor.exports.tables import Table
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.store import folder
from searchlab.instructor.totals.grade import Grade


class Spreadsheet(NamedTuple):
    table: Callable[[], Table]
    left_out: list[str]  # the students on the roster who have no row in it


def spreadsheets(grades: list[Grade], deliverables: list[Rules]) -> dict[str, Spreadsheet]:
    """Each by its path in the term's folder."""
    students = tables.on_the_roster(grades)
    files = {
        folder.GRADES: Spreadsheet(partial(tables.grades_table, grades), []),
        folder.TERM_TOTALS: Spreadsheet(partial(tables.term_table, students, deliverables), []),
        folder.SCORES: Spreadsheet(partial(tables.scores_table, students, deliverables), []),
    }
    finished = {grade.rules.key for _, own in students for grade in own.values() if grade.is_final}
    together = [rules for rules in deliverables if rules.key in finished] or deliverables
    for key, columns in [("", together), *((rules.key, [rules]) for rules in deliverables)]:
        for name, format in (("canvas", canvas), ("moodle", moodle)):
            totals = lms.totals(students, columns, format.cell)
            file = Spreadsheet(partial(format.table, totals), totals.left_out)
            files[folder.lms_file(name, key)] = file
    return files
