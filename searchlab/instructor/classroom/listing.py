"""What was handed in for one deliverable, as the last run that graded it found it."""

import hashlib
from datetime import datetime
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct

from searchlab.course import Course
from searchlab.feedback import printable
from searchlab.files import write_whole

FOLDER = "submissions"


class Version(Struct, omit_defaults=True):
    """A student's work at one moment."""

    fingerprint: str  # of everything that its result depends on
    answers: dict[str, str]  # by question id
    stray: str = ""  # text that belongs to no question
    time: datetime | None = None  # when it came to be as it is
    clock: str = ""  # how that is known, if not from the commit's date
    commit: str = ""
    uncommitted: bool = False  # the files differ from the commit's
    code: dict[str, str] = {}  # the kept copy of each source file, by its name
    figures: dict[str, str] = {}  # and of each picture, by the link to it in an answer


class Work(Struct, omit_defaults=True):
    owner: str  # a student or a group
    members: list[str]
    versions: list[Version] = []  # oldest first; none if nothing was handed in
    pinned: dict[str, Version] = {}  # by the commit, as extensions.csv spells it
    deadlines: list[datetime] = []  # those for which the versions were picked from a history
    attention: list[str] = []
    may_be_late: str = ""  # why its time, which is not known, cannot be taken as on time


class Listing(Struct, dict=True):
    course: Course  # as it was then, so that grading another deliverable changes nothing here
    name: str
    checks: dict[str, int]  # the points of each, by id
    works: list[Work]
    version: int = 1
    uploads: dict[str, str] = {}  # by student: the name under which their LMS takes feedback back

    @property
    def part(self) -> str:
        return self.course.assignments[self.name].part or ""

    @property
    def key(self) -> str:
        return key(self.name, self.part)

    @property
    def title(self) -> str:
        return self.course.heading(self.name)

    @cached_property
    def work_of(self) -> dict[str, Work]:
        """By the id of each member. Not to be asked for until the works are all in."""
        return {member: work for work in self.works for member in work.members}

    @cached_property
    def questions(self) -> dict[str, int]:
        written = self.course.points(self.name, "written")
        return {f"{self.name}/{question}": points for question, points in written.items()}

    def save(self, out: Path) -> None:
        write_whole(out / FOLDER / f"{self.key}.json", msgspec.json.encode(self))


def key(assignment: str, part: str | None) -> str:
    """A deliverable's id."""
    return f"{assignment}-part{part}" if part else assignment


def load_all(out: Path) -> tuple[dict[str, Listing], list[str]]:
    """The listings by key, and the keys of any that are damaged."""
    listings, damaged = {}, []
    for path in sorted((out / FOLDER).glob("*.json")):
        try:
            listings[path.stem] = msgspec.json.decode(path.read_bytes(), type=Listing)
        except msgspec.DecodeError:
            damaged.append(path.stem)
    return listings, damaged


def marked_as(answer: str, out_of: int) -> str:
    """What a mark belongs to: the answer as a marker sees it, whatever its spacing, and out_of."""
    words = "".join(answer.split())
    words = words if words.isprintable() else printable(words, len(words))
    return f"{hashlib.sha256(words.encode()).hexdigest()[:10]}x{out_of}"
