"""marks.csv, where a person marks the written answers. It is only ever added to."""

import re
from pathlib import Path
from typing import NamedTuple

from searchlab.course import Course
from searchlab.files import write_whole
from searchlab.instructor.classroom import sheets
from searchlab.instructor.classroom.roster import Person, index

FILE = "marks.csv"
COLUMNS = ["student", "name", "question", "out_of", "mark", "comment"]
Key = tuple[str, str]  # a student's id, and a question's such as dogcat/D1


class Mark(NamedTuple):
    points: float | None = None  # None is unmarked, which is not 0
    comment: str = ""


def read_marks(
    out: Path, course: Course, listed: list[Person], problems: list[str]
) -> dict[Key, Mark]:
    """A row that cannot be right is refused, and its answer stays unmarked."""
    path, known = out / FILE, index(listed)
    questions = {
        f"{name}/{key}".lower(): (f"{name}/{key}", points)
        for name, assignment in course.assignments.items()
        for key, points in assignment.written.items()
    }
    marks: dict[Key, Mark] = {}
    for row in _sheet(path).rows:
        student, text = row.first("student"), row.first("mark")
        person, question = known.get(student.lower()), questions.get(row.first("question").lower())
        where = f"{path}, row {row.number}"
        if not (person and question):
            if text:
                unknown = (
                    f"question {row.first('question')!r}" if person else f"student {student!r}"
                )
                problems.append(f"{where}: there is no {unknown}.")
            continue
        key, most = (person.id, question[0]), question[1]
        points = float(text.replace(",", ".")) if re.fullmatch(r"\d*[.,]?\d+", text) else None
        earlier = marks.get(key, Mark())
        if text and (points is None or points > most):
            problems.append(f"{where}: the mark {text!r} is not a number from 0 to {most}.")
            marks[key] = Mark(None, row.first("comment"))
        elif text and earlier.points not in (None, points):
            problems.append(f"{where}: an earlier row gives {student} another mark for {key[1]}.")
            marks[key] = Mark(None, row.first("comment"))
        elif text or earlier == Mark():
            marks[key] = Mark(points, row.first("comment"))
    return marks


def add_rows(out: Path, rows: list[tuple[Person, str, int]]) -> None:
    """Append rows in the sheet's own separator and column order, leaving every byte in it."""
    path = out / FILE
    sheet = _sheet(path)
    values = (dict(zip(COLUMNS, (p.id, p.name, question, most))) for p, question, most in rows)
    added = sheets.encode(
        ([row.get(c, "") for c in sheet.columns] for row in values), sheet.delimiter
    )
    if added:
        before = path.read_bytes()
        write_whole(path, before + (b"" if before.endswith((b"\n", b"\r")) else b"\r\n") + added)


def _sheet(path: Path) -> sheets.Sheet:
    if not path.exists():
        sheets.write(path, [COLUMNS])
    needed = {"student", "question", "mark"}
    return sheets.read(path, needed.issubset, "student, question and mark")
