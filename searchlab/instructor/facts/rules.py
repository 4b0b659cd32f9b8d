"""What each deliverable is worth, when it is due, and how late work is treated."""

import hashlib
import math
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cached_property

import msgspec
from msgspec import Struct

from searchlab.course import Course, LatePolicy, in_zone


class Rules(Struct, frozen=True, dict=True):
    """The settings of one deliverable: an assignment that has no parts, or one part."""

    assignment: str
    part: str
    title: str
    checks: dict[str, int]  # the points of those that it pays for, by id
    questions: dict[str, int]
    hidden: tuple[str, ...] = ()
    due: datetime | None = None
    timezone: str = "UTC"
    late: LatePolicy = LatePolicy()
    grader: str = ""  # a fingerprint of all that a result depends on, but for the student's code
    has_later_part: bool = False
    later_part_due: datetime | None = None
    quiz: int = 0  # its points, which an assignment's last part pays

    @cached_property
    def key(self) -> str:
        return key_of(self.assignment, self.part)

    @cached_property
    def out_of(self) -> int:
        return sum(self.checks.values()) + sum(self.questions.values()) + self.quiz

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:12]

    def localize(self, moment: datetime) -> datetime:
        return in_zone(moment, self.timezone)

    def days_late(self, due: datetime | None, time: datetime | None) -> int:
        """0 if there is no deadline, or the time is not known."""
        return self.late.days(self.localize(due), time) if due and time else 0


def key_of(assignment: str, part: str | None) -> str:
    """A deliverable's id, such as dogcat or boggle-part1."""
    return f"{assignment}-part{part}" if part else assignment


def rules_of(course: Course, grader_of: Callable[[str, str], str]) -> list[Rules]:
    """Every deliverable of the course, the first due first."""
    everything = [one for name in course.assignments for one in _parts(course, name, grader_of)]
    return sorted(everything, key=lambda one: one.due.timestamp() if one.due else math.inf)


def parts_in_order(course: Course, name: str) -> list[str]:
    """An assignment's parts, by due date if all have one. Without parts, it has one named ''."""
    parts = list(course.assignments[name].parts) or [""]
    dates = {part: due for part in parts if (due := course.choose([name], part).due(name))}
    return sorted(parts, key=dates.__getitem__) if len(dates) == len(parts) else parts


def _parts(course: Course, name: str, grader_of: Callable[[str, str], str]) -> Iterator[Rules]:
    """A check or a question is paid for in the first part that has it."""
    parts = parts_in_order(course, name)
    paid: set[str] = set()

    def unpaid(rows: dict[str, int]) -> dict[str, int]:
        return {f"{name}/{row}": n for row, n in rows.items() if f"{name}/{row}" not in paid}

    for part, later in zip(parts, [*parts[1:], None]):
        own = course.choose([name], part)
        checks = unpaid(own.points(name, "checks") | own.points(name, "hidden"))
        questions = unpaid(own.points(name, "written"))
        paid.update(checks, questions)
        yield Rules(
            assignment=name,
            part=part,
            title=own.heading(name),
            checks=checks,
            questions=questions,
            hidden=tuple(f"{name}/{row}" for row in own.points(name, "hidden")),
            due=own.due(name),
            timezone=course.timezone,
            late=course.late,
            grader=grader_of(name, part),
            has_later_part=later is not None,
            later_part_due=course.choose([name], later).due(name) if later else None,
            quiz=0 if later else course.assignments[name].quiz,
        )
