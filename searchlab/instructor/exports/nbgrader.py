"""Writes the grades into nbgrader's gradebook."""

import sqlite3
import uuid
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from searchlab.instructor.edits import tokens
from searchlab.instructor.facts.decisions import Decision, ExtraCredit, MembersMark, Override
from searchlab.instructor.facts.people import Person
from searchlab.instructor.facts.record import Record
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.store.gradebook_file import Shown
from searchlab.instructor.totals.grade import Grade

CONFIG = b'c.ExportPlugin.to = "nbgrader.csv"  # not over grades.csv\n'


class Notebook(NamedTuple):
    """The ids of one deliverable's rows."""

    assignment: str
    notebook: str
    grade_cells: dict[str, str]  # by check or question
    comment_cells: dict[str, str]


class Gradebook:
    def __init__(self, database: sqlite3.Connection, record: Record) -> None:
        self.database, self.record = database, record

    def write(
        self,
        deliverables: list[Rules],
        grades: Mapping[str, list[Grade]],
        inputs: Mapping[str, str],
        edited: set[str],
    ) -> None:
        """A student's rows are written again only if they were edited, or their `inputs` differ."""
        notebooks = {rules.key: self._notebook(rules) for rules in deliverables}
        written = dict(self.database.execute("SELECT * FROM searchlab_written"))
        for student, own in grades.items():
            if written.get(student) == inputs[student] and student not in edited:
                continue
            self._student(own[0].person)
            graded = [grade for grade in own if grade.is_graded]
            submissions = [self._submission(grade, notebooks[grade.rules.key]) for grade in graded]
            self._remove_submissions(student, but=submissions)
            self.database.execute(
                "REPLACE INTO searchlab_written VALUES (?, ?)", [student, inputs[student]]
            )
        for student in written.keys() - grades.keys():
            self._remove_submissions(student, but=[])
            self.database.execute("DELETE FROM student WHERE id = ?", [student])
            self.database.execute("DELETE FROM searchlab_written WHERE student = ?", [student])

    def _student(self, person: Person) -> None:
        last, comma, first = person.name.partition(",")  # as Canvas writes names
        if not comma:
            first, _, last = person.name.rpartition(" ")
        given = {"first_name": first, "last_name": last} | person.details
        names = {c: _plain(given.get(c, "")) for c in ("first_name", "last_name", "email")}
        self._put("student", {"id": person.id}, **{c: text for c, text in names.items() if text})

    def _notebook(self, rules: Rules) -> Notebook:
        assignment = self._put(
            "assignment", {"name": rules.key}, duedate=_utc(rules.due), course_id="default_course"
        )
        notebook = self._put("notebook", {"name": rules.assignment, "assignment_id": assignment})
        found = Notebook(assignment, notebook, {}, {})
        for id, points in (rules.checks | rules.questions).items():
            cell = {"name": id.partition("/")[2], "notebook_id": notebook}
            found.grade_cells[id] = self._put("base_cell", cell | {"type": "GradeCell"})
            kind = "code" if id in rules.checks else "markdown"
            self._put(
                "grade_cells", {"id": found.grade_cells[id]}, max_score=points, cell_type=kind
            )
            if id in rules.questions:
                found.comment_cells[id] = self._put("base_cell", cell | {"type": "SolutionCell"})
                self._put("solution_cells", {"id": found.comment_cells[id]})
        query = """SELECT id FROM base_cell JOIN grade_cells USING (id)
            WHERE notebook_id = ? AND max_score > 0"""
        for (cell_id,) in self.database.execute(query, [notebook]).fetchall():
            if cell_id not in found.grade_cells.values():  # it has left the rubric
                self.database.execute(
                    "UPDATE grade_cells SET max_score = 0 WHERE id = ?", [cell_id]
                )
                self.database.execute("DELETE FROM grade WHERE cell_id = ?", [cell_id])
        return found

    def _submission(self, grade: Grade, notebook: Notebook) -> str:
        assert grade.attempt
        usual, due, extension = grade.rules.due, grade.due, None
        if due and usual and due != usual:  # nbgrader stores that as a moment after the epoch
            extension = _utc(datetime(1970, 1, 1, tzinfo=UTC) + (due.astimezone(UTC) - usual))
        submission = self._put(
            "submitted_assignment",
            {"assignment_id": notebook.assignment, "student_id": grade.person.id},
            timestamp=_utc(grade.submitted),
            extension=extension,
        )
        # nbgrader has no other way to make its total agree with a quiz, or one set by hand.
        in_its_cells = grade.attempt.earned - (grade.attempt.quiz or 0)
        penalty = round(in_its_cells - (grade.so_far or 0), 2)
        sheet = self._put(
            "submitted_notebook",
            {"notebook_id": notebook.notebook, "assignment_id": submission},
            late_submission_penalty=penalty,
            flagged=bool(grade.holds),
        )
        self.database.execute(
            "REPLACE INTO searchlab_lateness VALUES (?, ?, ?)", [submission, extension, penalty]
        )
        self._checks(grade, notebook, sheet)
        self._marks(grade, notebook, sheet)
        return submission

    def _checks(self, grade: Grade, notebook: Notebook, sheet: str) -> None:
        for line in grade.check_lines():
            if line.id not in notebook.grade_cells:  # it was returned under other settings
                continue
            override = grade.overrides.get(line.id, Override(grade.person.id, line.id))
            where = {"cell_id": notebook.grade_cells[line.id], "notebook_id": sheet}
            row = self._put(
                "grade",
                where,
                auto_score=line.automatic,
                manual_score=override.points,
                extra_credit=grade.extra_credit.get(line.id),
                needs_manual_grade=False,
            )
            was_overridden = bool(self.record.history(Override, override.student, line.id))
            if was_overridden or self.record.history(ExtraCredit, grade.person.id, line.id):
                self._remember(row, grade, override, override.points, None)

    def _marks(self, grade: Grade, notebook: Notebook, sheet: str) -> None:
        for id, answer in grade.answers.items():
            if id not in notebook.comment_cells:
                continue
            mark, comment = answer.mark, answer.mark.comment or None
            row = self._put(
                "grade",
                {"cell_id": notebook.grade_cells[id], "notebook_id": sheet},
                auto_score=mark.points,
                manual_score=mark.points,
                extra_credit=grade.extra_credit.get(id),
                needs_manual_grade=mark.points is None,
            )
            where = {"cell_id": notebook.comment_cells[id], "notebook_id": sheet}
            self._put("comment", where, auto_comment=comment, manual_comment=comment)
            is_shared = len(grade.share.members) > 1  # then an edit here is for this member alone
            about = MembersMark(grade.person.id, id, mark.of) if is_shared else mark
            self._remember(row, grade, about, mark.points, comment)

    def _remember(
        self, row: str, grade: Grade, about: Decision, score: float | None, comment: str | None
    ) -> None:
        student, line = about.subject[1:3]
        credit = ExtraCredit(grade.person.id, line)
        both = tokens.token(self.record, about), tokens.token(self.record, credit)
        shown = Shown(row, student, score, grade.extra_credit.get(line), comment, *both)
        self.database.execute("REPLACE INTO searchlab_shown VALUES (?, ?, ?, ?, ?, ?, ?)", shown)

    def _put(self, table: str, key: dict[str, str], **values: object) -> str:
        """Update or add the row with this key, and return its id."""
        row = {"id": uuid.uuid4().hex, **key, **values}
        changes = ", ".join(f"{column} = excluded.{column}" for column in values or key)
        query = (
            f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) "
            f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {changes} RETURNING id"
        )
        return str(self.database.execute(query, list(row.values())).fetchall()[0][0])

    def _remove_submissions(self, student: str, but: list[str]) -> None:
        """In nbgrader too, work that is not graded is no submission rather than a score."""
        query = """SELECT sa.id FROM assignment a CROSS JOIN submitted_assignment sa
            WHERE sa.assignment_id = a.id AND sa.student_id = ?"""
        for (submission,) in self.database.execute(query, [student]).fetchall():
            if submission not in but:
                self.database.execute("DELETE FROM submitted_assignment WHERE id = ?", [submission])
                query = "DELETE FROM submitted_notebook WHERE assignment_id = ? RETURNING id"
                for sheet in self.database.execute(query, [submission]).fetchall():
                    for table in ("grade", "comment"):
                        self.database.execute(f"DELETE FROM {table} WHERE notebook_id = ?", sheet)


def _plain(text: str) -> str:
    """`nbgrader export` quotes nothing, so a comma shifts its columns and = starts a formula."""
    return " ".join(text.replace(",", " ").replace('"', "'").split()).lstrip("=+-@ ")


def _utc(moment: datetime | None) -> str | None:
    if not moment:
        return None
    return moment.astimezone(UTC).replace(tzinfo=None).isoformat(" ", "microseconds")
