"""Keeps nbgrader's gradebook.db up to date, without undoing what a person did in it.

A mark from marks.csv is stored as both the automatic and the manual score. So if the two differ,
someone has changed it with nbgrader, and their score is the one that counts.
"""

import os
import sysconfig
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nbgrader import api
from sqlalchemy.orm import selectinload

from searchlab.course import Course
from searchlab.instructor.classroom.grades import Grade
from searchlab.instructor.classroom.marks import Mark

FILE = "gradebook.db"


def update(out: Path, course: Course, grades: list[Grade]) -> list[str]:
    """Write the grades, take into them the changes made with nbgrader, and list those."""
    path, changes = out.resolve() / FILE, []
    if not path.exists():
        _create(path)
    with api.Gradebook(f"sqlite:///{path}") as book:
        for person in {grade.person.id: grade.person for grade in grades}.values():
            student = book.db.get(api.Student, person.id) or api.Student(id=person.id)
            last, comma, first = person.name.partition(",")  # as Canvas writes names
            if not comma:
                first, _, last = person.name.rpartition(" ")
            student.first_name = (
                _plain(person.details.get("first_name") or first) or student.first_name
            )
            student.last_name = _plain(person.details.get("last_name") or last) or student.last_name
            student.email = _plain(person.details.get("email", "")) or student.email
            book.db.add(student)
        for name in course.assignments:
            own = [grade for grade in grades if grade.assignment == name]
            changes += _assignment(book, course, name, own)
        book.db.commit()
    return changes


def _create(path: Path) -> None:
    """Whole or not at all. nbgrader runs alembic from PATH, where it may not be."""
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", "")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
        api.Gradebook(f"sqlite:///{folder}/{FILE}").close()
        os.replace(Path(folder, FILE), path)


def _assignment(book: Any, course: Course, name: str, grades: list[Grade]) -> list[str]:
    part = course.assignments[name].part
    title = f"{name}-part{part}" if part else name
    assignment = book.update_or_create_assignment(title)
    assignment.duedate = _utc(course.due(name))
    notebook = book.update_or_create_notebook(name, title)
    cells, comment_cells = _cells(book, notebook, grades[0])
    notebooks = selectinload(api.SubmittedAssignment.notebooks)
    query = book.db.query(api.SubmittedAssignment).filter_by(assignment_id=assignment.id)
    query = query.options(
        notebooks.selectinload(api.SubmittedNotebook.grades),
        notebooks.selectinload(api.SubmittedNotebook.comments),
    )
    existing, changes = {submission.student_id: submission for submission in query}, []
    for grade in grades:
        submission = existing.get(grade.person.id)
        if not (submission or grade.result):
            continue  # in nbgrader too, this is no submission rather than a score
        if not submission:
            submission = api.SubmittedAssignment(
                assignment_id=assignment.id, student_id=grade.person.id
            )
            submission.notebooks = [api.SubmittedNotebook(notebook_id=notebook.id)]
            book.db.add(submission)
        sheet = submission.notebooks[0]
        sheet.flagged = sheet.flagged or not grade.result
        if grade.result:
            changes += _scores(sheet, cells, grade)
            _comments(sheet, comment_cells, grade)
            due, own_due = _utc(course.due(name)), _utc(grade.lateness.due)
            submission.timestamp = _utc(grade.lateness.submitted)
            submission.extension = own_due - due if due and own_due and own_due != due else None
            sheet.late_submission_penalty = grade.penalty
    return changes


def _cells(book: Any, notebook: Any, grade: Grade) -> tuple[dict[str, str], dict[str, str]]:
    """The database ids of the grade cells and the comment cells, by check or question id."""
    where, points = (notebook.name, notebook.assignment.name), grade.checks | grade.questions
    cells, comment_cells = {}, {}
    for id, most in points.items():
        name, kind = id.partition("/")[2], "markdown" if id in grade.questions else "code"
        cells[id] = book.update_or_create_grade_cell(
            name, *where, max_score=most, cell_type=kind
        ).id
        if id in grade.questions:
            comment_cells[id] = book.update_or_create_solution_cell(name, *where).id
    for cell in notebook.grade_cells:
        if cell.id not in cells.values():  # it has left the rubric: keep it, at no points
            cell.max_score = 0
            for row in cell.grades:
                row.manual_score = None if row.manual_score == row.auto_score else row.manual_score
                row.auto_score, row.needs_manual_grade = 0, False
    return cells, comment_cells


def _scores(sheet: Any, cells: dict[str, str], grade: Grade) -> list[str]:
    assert grade.result
    rows, changes = {row.cell_id: row for row in sheet.grades}, []
    ours: dict[str, float | None] = {check.id: check.score for check in grade.result.checks}
    ours |= {id: mark.points for id, mark in grade.marks.items()}
    for id, score in ours.items():
        if not (row := rows.get(cells[id])):
            sheet.grades.append(row := api.Grade(cell_id=cells[id]))
        theirs = row.manual_score
        by_hand = theirs is not None and (id in grade.checks or theirs != row.auto_score)
        if id in grade.questions and not by_hand:
            row.manual_score = score
        if id in grade.checks or not by_hand:
            row.auto_score = score
        final = theirs if by_hand else score
        row.needs_manual_grade = final is None
        if final is not None and (final := final + (row.extra_credit or 0)) != score:
            changes.append(f"{grade.person.id} has {final:g} for {id}, as entered in {FILE}.")
            if id in grade.questions:
                grade.marks[id] = Mark(final, grade.marks[id].comment)
            else:
                grade.adjustment += final - (score or 0)
    return changes


def _comments(sheet: Any, cells: dict[str, str], grade: Grade) -> None:
    rows = {row.cell_id: row for row in sheet.comments}
    for id, cell in cells.items():
        if not (row := rows.get(cell)):
            sheet.comments.append(row := api.Comment(cell_id=cell))
        if row.manual_comment in (None, row.auto_comment):
            row.auto_comment = row.manual_comment = grade.marks[id].comment or None
        else:
            grade.marks[id] = grade.marks[id]._replace(comment=row.manual_comment)


def _plain(text: str) -> str:
    """`nbgrader export` quotes nothing, so a comma shifts its columns and = starts a formula."""
    return " ".join(text.replace(",", " ").replace('"', "'").split()).lstrip("=+-@ ")


def _utc(moment: datetime | None) -> datetime | None:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment else None
