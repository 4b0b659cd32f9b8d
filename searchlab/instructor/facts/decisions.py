"""Each kind of thing that the record holds.

A decision's first fields say what it is about, and the rest what was decided. One with only the
first fields is blank: it names a subject to look up, and storing it withdraws what stood before.
"""

from datetime import datetime
from typing import ClassVar, Self

from msgspec import Struct, field

from searchlab.instructor.facts.rules import Rules

Subject = tuple[str, ...]  # a decision's kind, and the fields that say what it is about


ALONE = "alone"  # in place of a batch: the marker chose to mark only this answer


class Decision(Struct, frozen=True, omit_defaults=True, gc=False):
    kind: ClassVar[str]
    naming: ClassVar[int] = 2  # how many of its fields say what it is about

    @property
    def subject(self) -> Subject:
        names = self.__struct_fields__[: self.naming]
        return self.kind, *[getattr(self, name) for name in names]

    def blank(self) -> Self:
        return type(self)(*self.subject[1:])

    def agrees_with(self, other: Self) -> bool:
        return self == other

    @property
    def is_blank(self) -> bool:
        return self == self.blank()


class Item(Struct, frozen=True, array_like=True, gc=False):
    """One line of a rubric, as a mark was given it."""

    id: str
    points: float
    says: str  # to the student


class Mark(Decision, frozen=True):
    kind = "mark"
    naming = 3

    student: str  # or group
    question: str
    of: str  # the answer's digest, an x, and what the question is out of
    points: float | None = None
    comment: str = ""
    items: tuple[Item, ...] = ()
    typed: bool = False  # the points were entered as a number, so they do not follow the rubric
    batch: str = ""  # the same in marks given to identical answers at once, or ALONE

    def agrees_with(self, other: Self) -> bool:
        """Two markers who give the same are in no conflict, however each entered it."""
        return (self.points, self.comment, self.items) == (other.points, other.comment, other.items)

    @property
    def answer(self) -> str:
        return self.of.rpartition("x")[0]

    @property
    def out_of(self) -> int:
        return int(self.of.rpartition("x")[2] or 0)


class MembersMark(Mark, frozen=True):
    """A mark for one member of a group, in place of the group's."""

    kind = "member's mark"


class Flag(Decision, frozen=True):
    """A request for a second opinion on a question, whatever becomes of the answer."""

    kind = "flag"

    student: str
    question: str
    comment: str = ""


class RubricItem(Decision, frozen=True):
    kind = "rubric item"

    question: str
    item: str
    points: float | None = None
    says: str = field(default="", name="comment")


class Override(Decision, frozen=True):
    kind = "override"

    student: str
    check: str
    points: float | None = None
    comment: str = ""


class Total(Decision, frozen=True):
    """A total set by hand, or an excusal."""

    kind = "total"

    student: str
    deliverable: str
    points: float | None = None
    comment: str = ""
    excused: bool = False
    replaces_work: bool = False  # False if it was given for want of any

    @property
    def is_set(self) -> bool:
        return self.excused or self.points is not None


class ExtraCredit(Decision, frozen=True):
    kind = "extra credit"

    student: str
    line: str  # a check's or a question's id
    points: float | None = None


class QuizOutcome(Decision, frozen=True):
    """Which questions a student got right about their own code."""

    kind = "quiz"

    student: str
    assignment: str
    sheet: str = ""  # its id
    asked: int = 0
    right: tuple[int, ...] = ()  # the questions' numbers, from 1
    comment: str = ""

    def points(self, out_of: int) -> float | None:
        return round(out_of * len(self.right) / self.asked, 2) if self.asked else None


class Extension(Decision, frozen=True):
    """A student's own deadline, and which of their work counts."""

    kind = "extension"

    student: str
    about: str  # a deliverable, an assignment, or '' for all
    comment: str = ""
    due: datetime | None = None
    submitted: datetime | None = None  # a time that the instructor vouches for
    commit: str = ""
    group: str = ""  # whose work is theirs


class SectionDeadline(Decision, frozen=True):
    kind = "section deadline"

    section: str
    about: str
    comment: str = ""
    due: datetime | None = None


class LmsDeadline(Decision, frozen=True):
    """A student's due date in the LMS, where that is not the one in course.toml."""

    kind = "LMS deadline"

    student: str
    deliverable: str
    due: datetime | None = None
    is_own: bool = False  # and not the class's. It may then be no date at all.


class SentToLms(Decision, frozen=True):
    """The grade that we last put in the LMS. Any other there is somebody else's."""

    kind = "sent"

    student: str
    deliverable: str
    grade: str = ""
    over: str | None = None  # what was there, until ours has been seen in its place


class HandIn(Struct, frozen=True, array_like=True, gc=False):
    """When one version was handed in."""

    version: str
    time: datetime | None
    clock: str = ""  # how that is known, if not from the commit's date
    doubt: str = ""


class Returned(Decision, frozen=True):
    """A total that a student was given, with what it rested on. Blank, it accepts a change."""

    kind = "returned"

    student: str
    deliverable: str
    total: float | None = None
    rules: str = ""  # the fingerprint of a RulesUsed
    section: str = ""
    owner: str = ""
    members: tuple[str, ...] = ()
    hand_ins: tuple[HandIn, ...] = ()
    version: str = ""  # the one that counted
    scores: tuple[int, ...] = ()  # its own, in the order of the rules' checks
    slip_days: int = 0
    in_the_lms: LmsDeadline | None = None


class RulesUsed(Decision, frozen=True):
    """The settings that some total was returned under."""

    kind = "rules"
    naming = 1

    fingerprint: str
    rules: Rules | None = None


class Collection(Decision, frozen=True):
    kind = "collection"
    naming = 0

    repositories: str = field(default="", name="comment")  # the short name of each that was read
    time: datetime | None = field(default=None, name="submitted")


class Sighting(Decision, frozen=True):
    """What a collection found new in a repository."""

    kind = "seen"

    student: str
    url: str
    time: datetime | None = field(default=None, name="submitted")
    head: str = field(default="", name="commit")
    commits: tuple[str, ...] = ()
    after: datetime | None = None  # when a collection last looked and did not find them


class Push(Decision, frozen=True):
    kind = "pushed"
    naming = 1

    student: str
    time: datetime | None = field(default=None, name="submitted")
    commits: tuple[str, ...] = ()


class SheetMigrated(Decision, frozen=True):
    """A sheet of format 1 that has been read, and must undo nothing if it comes back."""

    kind = "migration"

    sheet: str
    digest: str


ABOUT_A_STUDENT = (
    Mark,
    MembersMark,
    Flag,
    Override,
    Total,
    ExtraCredit,
    Extension,
    LmsDeadline,
    Returned,
    QuizOutcome,
)
OTHERS = (
    RubricItem,
    SectionDeadline,
    RulesUsed,
    Collection,
    Sighting,
    Push,
    SentToLms,
    SheetMigrated,
)
KINDS: dict[str, type[Decision]] = {kind.kind: kind for kind in (*ABOUT_A_STUDENT, *OTHERS)}
