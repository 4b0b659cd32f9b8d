"""marks.csv: a row for each answer to mark, and for each override."""

import re
from collections.abc import Iterator
from pathlib import Path

from searchlab.errors import Refused
from searchlab.instructor.classroom import sheets
from searchlab.instructor.classroom.grades import Grade
from searchlab.instructor.classroom.record import Decision, Record, Subject
from searchlab.instructor.classroom.roster import Directory
from searchlab.instructor.classroom.sheets import Row
from searchlab.instructor.classroom.views import Cells, View

NUMBER = re.compile(r"\d*[.,]?\d+([eE][+-]?\d\d?)?")


class Marks(View):
    name = "marks.csv"
    columns = "student name question out_of mark comment note entry".split()  # noqa: SIM905
    required = ("student", "question", "mark")
    editable = ("mark", "comment")

    def __init__(self, out: Path, record: Record, people: Directory, grades: list[Grade]) -> None:
        """A row with no token is taken to be about the answer that `grades` has first."""
        super().__init__(out, record)
        self.people = people
        self.marked: dict[tuple[str, str], Subject] = {}  # by student or group, and question
        self.points: dict[str, tuple[str, int]] = {}  # by id in lower case
        self.questions: set[str] = set()
        for grade in grades:
            for id, line in grade.marks.items():
                for student in (grade.person.id, grade.work.owner):
                    self.marked.setdefault((student, id), line.subject)
        for grade in {grade.listing.key: grade for grade in grades}.values():
            listing = grade.listing
            self.questions |= listing.questions.keys()
            rows = listing.checks | listing.questions | {listing.key: grade.out_of}
            self.points |= {row.lower(): (row, points) for row, points in rows.items()}

    def subject(self, row: Row) -> Subject:
        student, asked = self.people.resolve(row.first("student")), row.first("question").lower()
        alike = [id for id in self.points if id.endswith(f"/{asked}")] if "/" not in asked else []
        if not (found := self.points.get(alike[0] if len(alike) == 1 else asked)):
            raise Refused(f"no question or check {row.first('question')!r} has been graded here.")
        if (id := found[0]) not in self.questions:
            return Subject("override", student, id)
        if (student, id) in self.marked:
            return self.marked[student, id]
        if self.record.seen(subject := Subject("mark", student, id), row.first("entry")):
            return subject
        raise Refused(f"{student} has handed in nothing for {id}.")

    def parse(self, row: Row, subject: Subject, shown: Decision) -> Decision:
        text, comment = row.first("mark"), row.first("comment")
        most = int(subject.of.rpartition("x")[2] or 0) or self.points[subject.about.lower()][1]
        points = float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None
        if text and (points is None or (points > most and points != shown.points)):
            raise Refused(f"the mark {text!r} is not a number from 0 to {most}.")
        assert self._sheet
        if text.isdecimal() and re.fullmatch(r"\d\d?", comment) and self._sheet.delimiter == ",":
            raise Refused(f"is the mark {text}.{comment}? A comma has made it two cells.")
        unchanged = comment == sheets.as_read(sheets.as_written(shown.comment))
        return Decision(points, shown.comment if unchanged else comment, items=shown.items)

    def show(self, what: Decision) -> Cells:
        return {"mark": what.points, "comment": what.comment}

    def rows(self, grades: list[Grade]) -> Iterator[tuple[Subject, Cells]]:
        """The answers in the order of their pages, and then the overrides."""
        lines = {line.subject: (g, line) for g in grades for line in g.marks.values()}
        for subject, (grade, line) in sorted(lines.items(), key=lambda item: item[0].about):
            name = grade.person.name if subject.student == grade.person.id else ""
            yield (
                subject,
                _cells(subject, name, line.out_of) | {"note": old_mark(self.record, subject)},
            )
        names = {
            s: g.person.name * (s == g.person.id)
            for g in grades
            for s in (g.work.owner, g.person.id)
        }
        for subject in sorted(self.record.subjects("override")):
            is_in_force = self.record.decisions(subject) != [Decision()]
            if is_in_force and subject.student in names and subject.about.lower() in self.points:
                yield (
                    subject,
                    _cells(subject, names[subject.student], self.points[subject.about.lower()][1]),
                )


def old_mark(record: Record, subject: Subject) -> str:
    """What an answer had, if it needs marking again because its text or its out_of changed."""
    if record.decision(subject).points is None:
        for entry in reversed(record.history(subject)):
            (text, _, out_of), what = entry.subject.of.rpartition("x"), entry.what
            if entry.subject != subject and what.points is not None:
                changed = "out_of" if subject.of.startswith(text) else "the answer"
                return (
                    f"Was {what.points:g}/{out_of} before {changed} changed. {what.comment}".strip()
                )
    return ""


def _cells(subject: Subject, name: str, out_of: int) -> Cells:
    return {"student": subject.student, "name": name, "question": subject.about, "out_of": out_of}
