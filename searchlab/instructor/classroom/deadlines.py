"""When a student's work is due, and what being late costs. Nothing here reads or writes a file."""

from datetime import datetime
from typing import NamedTuple

from searchlab.course import Course, LatePolicy
from searchlab.instructor.classroom.listing import Listing
from searchlab.instructor.classroom.record import Record, Subject

COMMIT_CLOCK = "commit date (set by the student's machine)"


class Terms(NamedTuple):
    """For one student and deliverable, with their extensions."""

    due: datetime | None = None
    extended: bool = False
    submitted: datetime | None = None
    commit: str = ""
    in_conflict: bool = False


class Lateness(NamedTuple):
    due: datetime | None = None
    extended: bool = False
    submitted: datetime | None = None
    clock: str = ""
    days: int = 0
    slip_days: int = 0  # how many of those were forgiven
    percent: float = 0


def terms(listing: Listing, students: list[str], record: Record) -> Terms:
    """The more specific extension wins. One for several deliverables brings none forward."""
    usual = listing.course.due(listing.name)
    found = Terms(usual)
    for about in dict.fromkeys(["", listing.name, listing.key]):
        for student in dict.fromkeys(students):  # a group, then its member
            said = record.decision(subject := Subject("extension", student, about))
            if said.due and (about == listing.key or (usual and said.due > usual)):
                found = found._replace(due=listing.course.localize(said.due), extended=True)
            found = found._replace(
                submitted=said.submitted or found.submitted,
                commit=said.commit or found.commit,
                in_conflict=found.in_conflict or len(record.decisions(subject)) > 1,
            )
    return found


def lateness(
    course: Course, terms: Terms, committed: datetime | None, slip_days: int = 0, clock: str = ""
) -> Lateness:
    if not (submitted := terms.submitted or committed):
        return Lateness(terms.due, terms.extended, clock="unknown, so taken as on time")
    days = course.late.days(terms.due, submitted) if terms.due else 0
    slipped = min(days, slip_days)
    percent = course.late.percent(days - slipped)
    clock = "extensions.csv" if terms.submitted else clock or COMMIT_CLOCK
    when = course.localize(submitted)
    return Lateness(terms.due, terms.extended, when, clock, days, slipped, percent)


days_late = LatePolicy.days
