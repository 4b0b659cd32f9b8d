"""marks.csv: a row for each answer to mark, and for each override and total set by hand."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from searchlab.errors import Refused
from searchlab.instructor import sheets
from searchlab.instructor.edits import rubrics, tokens
from searchlab.instructor.edits.sheet import Cells, Sheet, Typed
from searchlab.instructor.facts.decisions import Decision, Mark, MembersMark, Override, Total
from searchlab.instructor.facts.everything import RefusedRow
from searchlab.instructor.facts.record import Record
from searchlab.instructor.sheets import Row
from searchlab.instructor.totals.grade import Grade

NUMBER = re.compile(r"-?\d*[.,]?\d+([eE][+-]?\d\d?)?")
EXCUSED = ("ex", "excused")


class Marks(Sheet):
    columns = ("student", "name", "question", "out_of", "mark", "comment", "note", "entry")
    required = ("student", "question", "mark")
    editable = ("mark", "comment")

    def subject(self, row: Row) -> Decision:
        student, id = self.people.resolve(row.first("student")), self._id(row)
        if "/" not in id:
            return Total(student, id)
        if id in self.gate.paying_for(id).checks:
            return Override(student, id)
        for kind in (Mark, MembersMark):
            seen = tokens.seen(self.record, kind(student, id, ""), row.first("entry"))
            if seen:
                return seen.what.blank()
        return self._answer_meant(student, id)

    def parse(self, typed: Typed, shown: Decision) -> Decision:
        assert isinstance(shown, Mark | Override | Total)
        text, comment = typed["mark"], typed["comment"]
        if comment == sheets.as_read(sheets.as_written(shown.comment)):
            comment = shown.comment
        if isinstance(shown, Total) and text.lower() in EXCUSED:
            return replace(shown.blank(), excused=True, comment=comment)
        if text and not NUMBER.fullmatch(text):
            raise Refused(f"the mark {text!r} is not a number.")
        if text.isdecimal() and re.fullmatch(r"\d\d?", comment) and self.delimiter == ",":
            raise Refused(f"is the mark {text}.{comment}? A comma has made it two cells.")
        points = float(text.replace(",", ".")) if text else None
        if isinstance(shown, Mark):
            return rubrics.as_entered(shown, points, comment)
        if points is None and shown.is_blank and comment:
            raise Refused("it has a comment, but no mark.")
        return (
            shown.blank()
            if points is None
            else replace(shown.blank(), points=points, comment=comment)
        )

    def show(self, what: Decision) -> Cells:
        assert isinstance(what, Mark | Override | Total)
        is_excused = isinstance(what, Total) and what.excused
        return {"mark": "excused" if is_excused else what.points, "comment": what.comment}

    def whom_it_holds(self, row: Row) -> RefusedRow:
        student = about = ""
        with suppress(Refused):
            student = self.people.resolve(row.first("student"))
            about = self._id(row)
        return RefusedRow(self.path.name, student, about=about)

    def rows(self, grades: list[Grade]) -> Iterator[tuple[Decision, Cells]]:
        """The answers in the order of their pages, and then the overrides and totals."""
        marks: dict[Mark, str] = {}  # with the name to show
        for grade in grades:
            is_shared = len(grade.share.members) > 1
            name = f"for {', '.join(grade.share.members)}" if is_shared else grade.person.name
            for answer in grade.answers.values():
                marks[answer.shared.blank()] = name
                if answer.own:
                    marks[answer.own.blank()] = grade.person.name
        for mark in sorted(marks, key=lambda mark: mark.question):
            cells = _cells(mark.student, marks[mark], mark.question, mark.out_of)
            yield mark, cells | {"note": earlier_mark(self.record, mark)}
        for blank in sorted(
            [*self.record.in_force(Override), *self.record.in_force(Total)], key=_by_subject
        ):
            _, student, id = blank.subject
            person = self.people.by_id.get(student)
            if id.lower() in self._points and not (person and person.dropped):
                name = person.name if person else ""
                yield blank, _cells(student, name, id, self._points[id.lower()][1])

    @cached_property
    def _points(self) -> dict[str, tuple[str, int]]:
        """Each check, question and deliverable, with what it is out of, by its id in lower case."""
        return {
            id.lower(): (id, points)
            for rules in self.gate.rules
            for id, points in (rules.checks | rules.questions | {rules.key: rules.out_of}).items()
        }

    def _id(self, row: Row) -> str:
        asked = row.first("question").lower()
        alike = [asked] if asked in self._points else []
        alike = alike or [id for id in self._points if id.endswith(f"/{asked}")]
        if len(alike) != 1:
            keys = ", ".join(rules.key for rules in self.gate.rules)
            raise Refused(
                f"{row.first('question')!r} is not one question, check or deliverable. "
                f"The deliverables are {keys}."
            )
        return self._points[alike[0]][0]

    def _answer_meant(self, name: str, question: str) -> Mark:
        """A row with no token is about the answer that was last shown, if there was one."""
        key = self.gate.paying_for(question).key
        for grades in (self.gate.shown, self.gate.grades):
            about = self.gate.grades_about(name, key, grades)
            for grade in sorted(about, key=lambda grade: grade.person.id != name):
                if question in grade.answers:
                    shared = grade.answers[question].shared
                    if name == grade.person.id and len(grade.share.members) > 1:
                        return MembersMark(name, question, shared.of)
                    return shared.blank()
        raise Refused(f"{name} has handed in nothing for {question}.")


def earlier_mark(record: Record, mark: Mark) -> str:
    """What an answer had, if it needs marking again because it or its out_of changed."""
    history = record.history(type(mark), mark.student, mark.question)
    earlier = [e.what for e in history if e.what.of != mark.of and e.what.points is not None]
    if not earlier or record.current(mark.blank()).points is not None:
        return ""
    was = earlier[-1]
    changed = "out_of" if was.answer == mark.answer else "the answer"
    return f"Was {was.points:g}/{was.out_of} before {changed} changed. {was.comment}".strip()


def _by_subject(what: Decision) -> tuple[str, ...]:
    return what.subject[1:]


def _cells(student: str, name: str, question: str, out_of: int) -> Cells:
    return {"student": student, "name": name, "question": question, "out_of": out_of}
