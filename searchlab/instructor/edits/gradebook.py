"""Reads what has been changed with nbgrader in gradebook.db."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from searchlab.errors import Refused
from searchlab.instructor.edits import rubrics, tokens
from searchlab.instructor.edits.gate import Gate
from searchlab.instructor.facts.decisions import (
    Decision,
    Extension,
    ExtraCredit,
    Mark,
    MembersMark,
    Override,
)
from searchlab.instructor.facts.record import Edit
from searchlab.instructor.store.folder import GRADEBOOK
from searchlab.instructor.store.gradebook_file import Shown

WHY = f"edited in {GRADEBOOK}"
CELLS = """
SELECT sa.student_id, n.name || '/' || b.name, gc.cell_type = 'markdown',
    g.auto_score, g.manual_score, g.extra_credit, c.auto_comment, c.manual_comment, s.*
FROM grade g JOIN base_cell b ON b.id = g.cell_id JOIN grade_cells gc ON gc.id = b.id
JOIN notebook n ON n.id = b.notebook_id JOIN submitted_notebook sn ON sn.id = g.notebook_id
JOIN submitted_assignment sa ON sa.id = sn.assignment_id
LEFT JOIN base_cell sb ON (sb.name, sb.notebook_id, sb.type) = (b.name, n.id, 'SolutionCell')
LEFT JOIN comment c ON (c.cell_id, c.notebook_id) = (sb.id, sn.id)
LEFT JOIN searchlab_shown s ON s.grade_id = g.id
WHERE coalesce(g.manual_score, g.extra_credit, c.manual_comment, s.grade_id) IS NOT NULL"""
LATENESS = """
SELECT sa.student_id, a.name, a.duedate, sa.extension, sn.late_submission_penalty IS NOT l.penalty
FROM submitted_assignment sa JOIN assignment a ON a.id = sa.assignment_id
JOIN submitted_notebook sn ON sn.assignment_id = sa.id
JOIN searchlab_lateness l ON l.submission_id = sa.id
WHERE sa.extension IS NOT l.extension OR sn.late_submission_penalty IS NOT l.penalty"""


class Cell(NamedTuple):
    student: str
    line: str  # a check's or a question's id
    score: Any  # SQLite holds whatever was put there
    extra: Any
    comment: str
    was: Shown


@dataclass
class Changes:
    edits: list[Edit] = field(default_factory=list)
    students: set[str] = field(default_factory=set)  # whose rows have to be written again
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def consider(self, student: str, about: str, edits: Callable[[], list[Edit]]) -> None:
        self.students.add(student)
        try:
            self.edits += edits()
            self.notes.append(f"{student}'s {about} is as entered in {GRADEBOOK}.")
        except Refused as why:
            self.problems.append(f"{GRADEBOOK}: {student}'s {about}: {why} It has been put back.")


def read_changes(database: sqlite3.Connection, gate: Gate) -> Changes:
    changes = Changes()
    for row in database.execute(CELLS).fetchall():
        cell = _cell(*row)
        if (cell.score, cell.comment) != (cell.was.score, cell.was.comment or ""):
            changes.consider(cell.student, cell.line, partial(_score, cell, gate))
        if (cell.extra or 0) != (cell.was.extra or 0):
            changes.consider(cell.student, cell.line, partial(_extra_credit, cell, gate))
    for student, key, *lateness in database.execute(LATENESS).fetchall():
        changes.consider(
            student, f"lateness on {key}", partial(_extension, gate, student, key, *lateness)
        )
    return changes


def _cell(student: str, line: str, is_question: bool, *values: Any) -> Cell:
    automatic, score, extra, automatic_comment, comment, *shown = values
    was = Shown(*shown)
    if not was.grade_id:  # format 1 kept what it wrote as the automatic score
        was = was._replace(score=automatic if is_question else None, comment=automatic_comment)
        score = was.score if score is None else score
        comment = was.comment if comment is None else comment
    return Cell(student, line, score, extra, str(comment or ""), was)


def _score(cell: Cell, gate: Gate) -> list[Edit]:
    points, name = _number(cell.score), cell.was.student or cell.student
    if cell.line in gate.paying_for(cell.line).checks:
        override = _seen(gate, cell.was.token, Override(name, cell.line))
        if points is None:
            return _edit(gate, override, override.what.blank())
        return _edit(gate, override, replace(override.what, points=points))
    mark = _seen_mark(cell, gate)
    assert isinstance(mark.what, Mark)
    return _edit(gate, mark, rubrics.as_entered(mark.what, points, cell.comment))


def _seen_mark(cell: Cell, gate: Gate) -> tokens.Seen:
    name = cell.was.student or cell.student
    for kind in (Mark, MembersMark):
        seen = tokens.seen(gate.record, kind(name, cell.line, ""), cell.was.token or "")
        if seen:
            return seen
    for grade in gate.grades_about(cell.student, gate.paying_for(cell.line).key, gate.shown):
        if cell.line in grade.answers:
            return _seen(gate, "", grade.answers[cell.line].mark.blank())
    raise Refused("nothing was handed in for it.")


def _extra_credit(cell: Cell, gate: Gate) -> list[Edit]:
    seen = _seen(gate, cell.was.extra_token, ExtraCredit(cell.student, cell.line))
    return _edit(gate, seen, replace(seen.what, points=_number(cell.extra)))


def _extension(
    gate: Gate, student: str, key: str, usual: str | None, length: str | None, has_new_penalty: bool
) -> list[Edit]:
    if has_new_penalty:
        raise Refused("the penalty follows from the deadline. Give an extension, or set the total.")
    seen = _seen(gate, "", Extension(student, key))
    try:  # nbgrader stores a length of time as a moment after the epoch
        more = datetime.fromisoformat(length or "1970-01-01") - datetime(1970, 1, 1)
        due = datetime.fromisoformat(usual or "").replace(tzinfo=UTC) + more
    except (ValueError, OverflowError, TypeError):
        raise Refused("the extension cannot be added to a deadline.") from None
    if not more and seen.what.is_blank:
        raise Refused("that deadline can be changed only in extensions.csv, or in the app.")
    return _edit(gate, seen, replace(seen.what, due=due if more else None))


def _seen(gate: Gate, token: str | None, blank: Decision) -> tokens.Seen:
    """What the row was showing or, if it has no token, what stands now."""
    standing = tuple(entry.id for entry in gate.record.standing(blank))
    now = tokens.Seen(gate.record.current(blank), standing)
    return tokens.seen(gate.record, blank, token or "") or now


def _edit(gate: Gate, seen: tokens.Seen, what: Decision) -> list[Edit]:
    return [] if what == seen.what else [Edit(gate.admit(what), seen.ids, WHY)]


def _number(value: object) -> float | None:
    if value is None or isinstance(value, int | float):
        return value if value is None else float(value)
    raise Refused(f"{value!r} is not a number.")
