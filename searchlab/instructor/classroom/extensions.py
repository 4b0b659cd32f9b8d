"""extensions.csv: a student's own due date, a time that can be trusted, or a commit to grade."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from dateutil import parser

from searchlab.course import Course
from searchlab.errors import Refused
from searchlab.instructor.classroom import listing
from searchlab.instructor.classroom.record import Decision, Record, Subject
from searchlab.instructor.classroom.roster import Directory
from searchlab.instructor.classroom.sheets import Row
from searchlab.instructor.classroom.views import Cells, View, overlay


class Extensions(View):
    name = "extensions.csv"
    columns = "student assignment due submitted commit part reason note entry".split()  # noqa: SIM905
    required = ("student",)
    editable = ("due", "submitted", "commit", "reason")

    def __init__(self, out: Path, record: Record, people: Directory, courses: list[Course]) -> None:
        super().__init__(out, record)
        self.people, self.course = people, courses[0]
        self.deliverables = {
            listing.key(name, part): (name, part)
            for course in courses
            for name, assignment in course.assignments.items()
            for part in ["", *assignment.parts]
        } | {"": ("", "")}

    def subject(self, row: Row) -> Subject:
        student = self.people.resolve(row.first("student"))
        about = listing.key(row.first("assignment"), row.first("part").removesuffix(".0")).lower()
        for key in self.deliverables:
            if key.lower() == about:
                return Subject("extension", student, key)
        part = row.first("part") and f" with a part {row.first('part')}"
        raise Refused(f"there is no assignment {row.first('assignment')!r}{part}.")

    def says_something(self, row: Row) -> bool:
        return not row.first("entry") or super().says_something(row)

    def parse(self, row: Row, subject: Subject, shown: Decision) -> Decision:
        return decision(self.course, *map(row.first, self.editable))

    def show(self, what: Decision) -> Cells:
        due, submitted = (
            time and self.course.localize(time).isoformat(" ")
            for time in (what.due, what.submitted)
        )
        return {"due": due, "submitted": submitted, "commit": what.commit, "reason": what.comment}

    def combine(self, earlier: Decision, later: Decision) -> Decision:
        return overlay(earlier, later)

    def rows(self) -> Iterator[tuple[Subject, Cells]]:
        for subject in sorted(self.record.subjects("extension")):
            if (
                self.record.decisions(subject) != [Decision()]
                and subject.about in self.deliverables
            ):
                assignment, part = self.deliverables[subject.about]
                yield subject, {"student": subject.student, "assignment": assignment, "part": part}


def decision(course: Course, due: str, submitted: str, commit: str, reason: str) -> Decision:
    if not re.fullmatch("([0-9a-f]{4,64})?", commit := commit.lower()):
        raise Refused(f"{commit!r} is not a commit's id.")
    return Decision(None, reason, moment(course, due), moment(course, submitted), commit)


def moment(course: Course, text: str) -> datetime | None:
    """A date however it is spelled, unless it could be two. With no time, the end of the day."""
    if not text:
        return None
    # dateutil reads UTC-5 as POSIX does, five hours ahead. Nobody means that.
    plain = re.sub(r"(?i)\b(UTC|GMT) ?(?=[+-]\d)", "", text.replace("\u2212", "-"))
    try:
        # Two sets of defaults show up a missing part, and two orders an ambiguous one.
        readings = [
            parser.parse(
                plain, default=default, dayfirst=not text[:4].isdigit() and flip, tzinfos=_offset
            )
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 23))
            for flip in (False, True)
        ]
    except (ValueError, OverflowError):
        readings = []
    is_clear = len({reading.date() for reading in readings}) == 1
    if not is_clear or (plain != text and not readings[0].tzinfo):
        raise Refused(f"{text!r} is not one clear date. Write it like 2027-03-06 23:59.")
    has_time = readings[0].hour == readings[-1].hour
    return course.localize(readings[0] if has_time else readings[-1].replace(minute=59, second=59))


def _offset(name: str | None, offset: int | None) -> int | None:
    """An offset such as -05:00 is clear. A name such as CST is not."""
    if name and offset is None:
        raise ValueError(name)
    return offset
