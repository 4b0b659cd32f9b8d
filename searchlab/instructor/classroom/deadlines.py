"""Lateness, from course.toml's due dates and policy and the exceptions in extensions.csv."""

import math
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from dateutil import parser

from searchlab.course import Course, LatePolicy
from searchlab.errors import UsageError
from searchlab.instructor.classroom import sheets
from searchlab.instructor.classroom.roster import Person, index

FILE = "extensions.csv"
COLUMNS = ["student", "assignment", "due", "submitted"]
COMMIT_CLOCK = "commit date (set by the student's machine)"


class Override(NamedTuple):
    due: datetime | None = None
    submitted: datetime | None = None  # a time that the instructor vouches for


class Lateness(NamedTuple):
    due: datetime | None = None
    extended: bool = False
    submitted: datetime | None = None
    clock: str = ""
    days: int = 0
    percent: float = 0


def lateness(course: Course, name: str, override: Override, committed: datetime | None) -> Lateness:
    due, submitted = override.due or course.due(name), override.submitted or committed
    if not submitted:
        return Lateness(due, bool(override.due), clock="unknown, so taken as on time")
    days = days_late(course.late, due, submitted) if due else 0
    percent = min(days * course.late.percent_per_day, course.late.max_percent)
    clock = FILE if override.submitted else COMMIT_CLOCK
    return Lateness(due, bool(override.due), course.localize(submitted), clock, days, percent)


def days_late(policy: LatePolicy, due: datetime, submitted: datetime) -> int:
    """Each 24 hours begun counts, once the grace is over. In UTC, since clocks change."""
    late = submitted.astimezone(UTC) - due.astimezone(UTC)
    within_grace = late <= timedelta(minutes=policy.grace_minutes)
    return 0 if within_grace else math.ceil(late / timedelta(days=1))


def read_overrides(
    out: Path, course: Course, listed: list[Person], problems: list[str]
) -> dict[tuple[str, str], Override]:
    """By student and assignment. A row with no assignment is for all of them."""
    path = out / FILE
    if not path.exists():
        sheets.write(path, [COLUMNS])
    sheet = sheets.read(path, lambda columns: {"student", "due"} <= columns, "student and due")
    known = index(listed)
    overrides: dict[tuple[str, str], Override] = {}
    for row in sheet.rows:
        where, person = f"{path}, row {row.number}", known.get(row.first("student").lower())
        override = Override(*(_moment(course, row.first(key), where) for key in COLUMNS[2:]))
        assignment = row.first("assignment").lower()
        if not person:
            problems.append(f"{where}: there is no student {row.first('student')!r}.")
        elif assignment and assignment not in course.assignments:
            problems.append(f"{where}: there is no assignment {assignment!r}.")
        else:
            for name in [assignment] if assignment else course.assignments:
                earlier = overrides.get((person.id, name), Override())
                overrides[person.id, name] = Override(*(a or b for a, b in zip(override, earlier)))
    return overrides


def _moment(course: Course, text: str, where: str) -> datetime | None:
    """A date however it is spelled, unless it could be two. With no time, the end of the day."""
    if not text:
        return None
    try:
        # Two sets of defaults show up a missing part, and two orders an ambiguous one.
        readings = [
            parser.parse(
                text, default=default, dayfirst=not text[:4].isdigit() and flip, tzinfos=_offset
            )
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 23))
            for flip in (False, True)
        ]
    except (ValueError, OverflowError):
        readings = []
    if len({reading.date() for reading in readings}) != 1:
        raise UsageError(
            f"{where}: {text!r} is not one clear date. Write it like 2027-03-06 23:59."
        )
    has_time = readings[0].hour == readings[-1].hour
    return course.localize(readings[0] if has_time else readings[-1].replace(minute=59, second=59))


def _offset(name: str | None, offset: int | None) -> int | None:
    """An offset such as -05:00 is clear. A name such as CST is not."""
    if name and offset is None:
        raise ValueError(name)
    return offset
