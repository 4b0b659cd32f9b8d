"""nbgrader's gradebook.db, as a view of the record that can be edited.

A table of our own in it says what each row was showing, as the tokens in the sheets do. It is read
and written as plain SQLite, since nbgrader takes seconds to import and minutes on a large class.
"""

import os
import sqlite3
import sysconfig
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from searchlab.instructor.classroom.grades import Grade
from searchlab.instructor.classroom.record import Record, Subject
from searchlab.instructor.classroom.roster import Person

FILE = "gradebook.db"
SHOWN = """CREATE TABLE IF NOT EXISTS searchlab_shown (
    grade_id TEXT PRIMARY KEY, student TEXT, score REAL, extra REAL, comment TEXT,
    token TEXT, extra_token TEXT)"""
CELLS = """
SELECT g.id, sa.student_id, n.name || '/' || b.name, gc.cell_type = 'markdown',
    g.auto_score, g.manual_score, g.extra_credit, c.auto_comment, c.manual_comment, s.*
FROM grade g JOIN base_cell b ON b.id = g.cell_id JOIN grade_cells gc ON gc.id = b.id
JOIN notebook n ON n.id = b.notebook_id JOIN submitted_notebook sn ON sn.id = g.notebook_id
JOIN submitted_assignment sa ON sa.id = sn.assignment_id
LEFT JOIN base_cell sb ON (sb.name, sb.notebook_id, sb.type) = (b.name, n.id, 'SolutionCell')
LEFT JOIN comment c ON (c.cell_id, c.notebook_id) = (sb.id, sn.id)
LEFT JOIN searchlab_shown s ON s.grade_id = g.id
WHERE coalesce(g.manual_score, g.extra_credit, c.manual_comment, s.grade_id) IS NOT NULL"""


class Shown(NamedTuple):
    grade_id: str | None
    student: str | None
    score: float | None
    extra: float | None
    comment: str | None
    token: str | None
    extra_token: str | None


@contextmanager
def opened(out: Path, notes: list[str]) -> Iterator["Gradebook"]:
    """One transaction from reading to writing, so that no edit falls between the two."""
    path = out / FILE
    try:
        if path.exists() and not _is_sound(path):
            os.replace(path, path.with_suffix(".damaged"))
            notes.append(f"{path} was damaged. It is rebuilt from the record.")
        if not path.exists():
            _create(path)
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            database.execute("BEGIN IMMEDIATE")
            database.execute(SHOWN)
            yield Gradebook(database)
    except sqlite3.OperationalError as error:
        raise OSError(0, str(error), str(path)) from None


class Gradebook:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def read(self, record: Record, marked: dict[tuple[str, str], Subject]) -> list[str]:
        """Add to the record what was changed with nbgrader, and list it."""
        changes = []
        for row in self.database.execute(CELLS).fetchall():
            id, student, about, is_question, auto, score, extra, auto_comment, comment = row[:9]
            was = Shown(*row[9:])
            if not was.grade_id:  # the first release kept what it wrote as the automatic score
                was = was._replace(score=auto if is_question else None, comment=auto_comment)
                score = was.score if score is None else score
                comment = was.comment if comment is None else comment
            subject = Subject("mark" if is_question else "override", was.student or student, about)
            if is_question and not was.token:
                subject = marked.get((student, about), subject)
            edits: dict[str, Any] = {"points": score} if score != was.score else {}
            edits |= {"comment": comment or ""} if (comment or "") != (was.comment or "") else {}
            credit = {"points": extra} if (extra or 0) != (was.extra or 0) else {}
            taken = _edit(record, subject, was.token, edits)
            if taken | _edit(
                record, Subject("extra credit", student, about), was.extra_token, credit
            ):
                changes.append(f"{student}'s {about} is as entered in {FILE}.")
                self._remember(Shown(id, was.student, score, extra, comment, None, None))
        return changes

    def write(self, grades: list[Grade], dropped: list[Person], record: Record) -> None:
        for person in {grade.person.id: grade.person for grade in grades}.values():
            last, comma, first = person.name.partition(",")  # as Canvas writes names
            if not comma:
                first, _, last = person.name.rpartition(" ")
            given = {"first_name": first, "last_name": last} | person.details
            names = {c: _plain(given.get(c, "")) for c in ("first_name", "last_name", "email")}
            self._put(
                "student", {"id": person.id}, **{c: text for c, text in names.items() if text}
            )
        notebooks: dict[str, tuple[str, str, dict[str, str], dict[str, str]]] = {}
        for grade in grades:
            if (key := grade.listing.key) not in notebooks:
                notebooks[key] = self._notebook(grade)
            if grade.result:
                self._submission(grade, record, *notebooks[key])
            else:  # in nbgrader too, this is no submission rather than a score
                self._remove(
                    "student_id = ? AND assignment_id = ?", grade.person.id, notebooks[key][0]
                )
        for person in dropped:
            self._remove("student_id = ?", person.id)
            self.database.execute("DELETE FROM student WHERE id = ?", [person.id])

    def _notebook(self, grade: Grade) -> tuple[str, str, dict[str, str], dict[str, str]]:
        """The ids of the assignment and the notebook, and of its cells for grades and comments."""
        listing, due = grade.listing, _utc(grade.listing.course.due(grade.listing.name))
        assignment = self._put(
            "assignment", {"name": listing.key}, duedate=_text(due), course_id="default_course"
        )
        notebook = self._put("notebook", {"name": listing.name, "assignment_id": assignment})
        # A cell that has left the rubric stays, at no points.
        own = "IN (SELECT id FROM base_cell WHERE notebook_id = ?)"
        self.database.execute(f"UPDATE grade_cells SET max_score = 0 WHERE id {own}", [notebook])
        cells, comment_cells = {}, {}
        for id, points in (listing.checks | listing.questions).items():
            cell = {"name": id.partition("/")[2], "notebook_id": notebook}
            cells[id] = self._put("base_cell", cell | {"type": "GradeCell"})
            kind = "code" if id in listing.checks else "markdown"
            self._put("grade_cells", {"id": cells[id]}, max_score=points, cell_type=kind)
            if id in listing.questions:
                comment_cells[id] = self._put("base_cell", cell | {"type": "SolutionCell"})
                self._put("solution_cells", {"id": comment_cells[id]})
        gone = f"cell_id {own} AND cell_id NOT IN ({', '.join('?' * len(cells))})"
        self.database.execute(f"DELETE FROM grade WHERE {gone}", [notebook, *cells.values()])
        return assignment, notebook, cells, comment_cells

    def _submission(
        self,
        grade: Grade,
        record: Record,
        assignment: str,
        notebook: str,
        cells: dict[str, str],
        comment_cells: dict[str, str],
    ) -> None:
        usual, due = _utc(grade.listing.course.due(grade.listing.name)), _utc(grade.lateness.due)
        submission = self._put(
            "submitted_assignment",
            {"assignment_id": assignment, "student_id": grade.person.id},
            timestamp=_text(_utc(grade.lateness.submitted)),
            extension=_text(datetime(1970, 1, 1) + (due - usual))
            if due and usual and due != usual
            else None,
        )
        sheet = self._put(
            "submitted_notebook",
            {"notebook_id": notebook, "assignment_id": submission},
            late_submission_penalty=grade.penalty,
            flagged=grade.on_hold,
        )
        for id, line in grade.lines.items():
            said, comment = record.decision(line.subject).points, None
            row = self._put(
                "grade",
                {"cell_id": cells[id], "notebook_id": sheet},
                auto_score=said if line.automatic is None else line.automatic,
                manual_score=said,
                extra_credit=line.extra or None,
                needs_manual_grade=line.points is None,
            )
            if id in comment_cells:
                comment = line.comment or None
                where = {"cell_id": comment_cells[id], "notebook_id": sheet}
                self._put("comment", where, auto_comment=comment, manual_comment=comment)
            credit = Subject("extra credit", grade.person.id, id)
            if id in comment_cells or record.history(line.subject) or record.history(credit):
                tokens = record.token(line.subject), record.token(credit)
                self._remember(Shown(row, line.subject.student, said, line.extra, comment, *tokens))

    def _remember(self, shown: Shown) -> None:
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

    def _remove(self, condition: str, *values: str) -> None:
        query = f"DELETE FROM submitted_assignment WHERE {condition} RETURNING id"
        for submission in self.database.execute(query, values).fetchall():
            query = "DELETE FROM submitted_notebook WHERE assignment_id = ? RETURNING id"
            for sheet in self.database.execute(query, submission).fetchall():
                for table in ("grade", "comment"):
                    self.database.execute(f"DELETE FROM {table} WHERE notebook_id = ?", sheet)


def _edit(record: Record, subject: Subject, token: str | None, changes: dict[str, Any]) -> bool:
    if changes:
        seen = record.seen(subject, token or "")
        subject = subject._replace(of=seen.of) if seen else subject
        ids = seen.ids if seen else [entry.id for entry in record.standing(subject)]
        if (what := replace(record.shown(ids), **changes)) != record.shown(ids):
            record.add(subject, what, ids, f"edited in {FILE}")
    return bool(changes)


def _is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database:
            tables = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'grade'").fetchall()
            return bool(tables) and database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except sqlite3.OperationalError:  # locked or out of room, which is not damage
        raise
    except sqlite3.DatabaseError:
        return False


def _create(path: Path) -> None:
    """Whole or not at all. nbgrader runs alembic from PATH, where it may not be."""
    from nbgrader.api import Gradebook as Original

    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", "")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
        Original(f"sqlite:///{Path(folder).resolve()}/{FILE}").close()
        os.replace(Path(folder, FILE), path)


def _plain(text: str) -> str:
    """`nbgrader export` quotes nothing, so a comma shifts its columns and = starts a formula."""
    return " ".join(text.replace(",", " ").replace('"', "'").split()).lstrip("=+-@ ")


def _utc(moment: datetime | None) -> datetime | None:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment else None


def _text(moment: datetime | None) -> str | None:
    return moment.isoformat(" ", "microseconds") if moment else None
