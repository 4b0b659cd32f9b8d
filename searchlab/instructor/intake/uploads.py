"""Adds to somebody's work a version that is in no commit: an upload, or a plain folder."""

from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from searchlab.errors import Refused
from searchlab.instructor.dates import read_date
from searchlab.instructor.facts.people import Person
from searchlab.instructor.facts.submissions import Version, Work
from searchlab.instructor.intake.downloads import Delivery

MOODLES_CLOCK = "Moodle's grading worksheet"
AMONG_CLONES = "It has no git history, though other work here has, so its time is unknown."
UNREADABLE = "Its git history cannot be read, so its time is unknown."


class Timing(NamedTuple):
    time: datetime | None = None
    clock: str = ""
    doubt: str = ""


def timing_of(delivery: Delivery, person: Person | None, timezone: str) -> Timing:
    """What the LMS says of when this was handed in."""
    if delivery.is_marked_late:
        return Timing(doubt="Canvas marks it as late, but its download has no times.")
    if not (delivery.lms == "moodle" and person):
        return Timing()
    try:
        time = read_date(person.detail("last_modified_submission").strip("- "), timezone)
    except Refused:
        return Timing(doubt="The time in Moodle's worksheet cannot be read.")
    if time:
        return Timing(time, MOODLES_CLOCK)
    if "late" in person.detail("status").split():
        return Timing(doubt="Moodle marks it as late, but its worksheet has no time.")
    return Timing()


def add_upload(work: Work, new: Version, timing: Timing) -> None:
    """Add it for those of its deliverables for which its place did not already have it."""
    if any(version.is_commit and version.content == new.content for version in _real(work)):
        return  # a copy of work whose time is known
    if not (timing.time or timing.doubt) and any(version.is_commit for version in _real(work)):
        timing = Timing(doubt=AMONG_CLONES)
    loose = [version for version in _real(work) if not version.commit]
    for twin in (one for one in loose if _is_twin(one, new)):  # the one with a time stands for both
        if twin.time and not timing.time:
            return
        if timing.time and not twin.time:
            twin.counts = False
    from_here = [version for version in loose if version.place == new.place]
    fresh = []
    for key in new.only_for:
        last = next((version for version in reversed(from_here) if version.is_for(key)), None)
        if not last or last.content != new.content:
            fresh.append(key)
            continue
        last.program, last.files, last.answers = new.program, new.files, new.answers
        if not last.time:
            last.time, last.clock, last.time_doubt = timing
    if fresh:
        id = f"upload-{len(work.versions) + 1}"
        new = replace(new, id=id, only_for=tuple(fresh))
        new.time, new.clock, new.time_doubt = timing
        later = (n for n, version in enumerate(work.versions) if 0 < new.order < version.order)
        work.versions.insert(next(later, len(work.versions)), new)


def _is_twin(one: Version, other: Version) -> bool:
    """Whether it is the same upload by another way, as from Canvas's download and its API."""
    is_same = (one.content, one.only_for) == (other.content, other.only_for)
    return is_same and one.place != other.place and 0 < one.order == other.order


def _real(work: Work) -> list[Version]:
    return [version for version in work.versions if version.counts and not version.is_migrated]
