"""Each kind of decision that the record holds.

A decision's first fields are its *subject*: they say what it is about. The rest say what was
decided. One that has only its subject is *blank*. A blank is how a subject is looked up, and
storing one withdraws what stood before:

    Flag("student01", "dogcat/D1", "Is this right?")  # raises a flag
    Flag("student01", "dogcat/D1")                    # its blank, which clears the flag

To add a kind, subclass `Decision` and list it at the end of this file. A `field(name=...)` gives
the name under which a field is stored.
"""

from datetime import datetime
from typing import ClassVar, Self

from msgspec import Struct, field

from searchlab.instructor.facts.rules import Rules

Subject = tuple[str, ...]  # a decision's kind, and the fields that say what it is about


ALONE = "alone"  # in place of a batch: the marker chose to mark only this answer


class Decision(Struct, frozen=True, omit_defaults=True, gc=False):
    """Something that a person decided, or that a run observed."""

    kind: ClassVar[str]  # its name in the record
    subject_length: ClassVar[int] = 2  # how many of its fields say what it is about

    @property
    def subject(self) -> Subject:
        """Its kind and what it is about, such as ("flag", "student01", "dogcat/D1")."""
        names = self.__struct_fields__[: self.subject_length]
        return self.kind, *[getattr(self, name) for name in names]

    @property
    def row_subject(self) -> Subject:
        """The subject of its row in a sheet. A mark's row stays the same if the answer changes."""
        return self.subject[:3]

    def blank(self) -> Self:
        """The decision on the same subject that decides nothing."""
        return type(self)(*self.subject[1:])

    def agrees_with(self, other: Self) -> bool:
        """Whether both can stand without a conflict."""
        return self == other

    @property
    def is_blank(self) -> bool:
        return self == self.blank()


class Item(Struct, frozen=True, array_like=True, gc=False):
    """One line of a rubric, as a mark was given it."""

    id: str
    points: float
    says: str  # to the student


def answer_key(digest: str, out_of: int) -> str:
    """What a mark is `of`. If the answer or its points change, it has to be marked again."""
    return f"{digest}x{out_of}"


class Mark(Decision, frozen=True):
    """The points and the comment for one written answer."""

    kind = "mark"
    subject_length = 3

    student: str  # or group
    question: str
    of: str  # see answer_key
    points: float | None = None
    comment: str = ""
    items: tuple[Item, ...] = ()  # the lines of the rubric that were ticked
    typed: bool = False  # the points were entered as a number, so they do not follow the rubric
    batch: str = ""  # the same in marks given to identical answers at once, or ALONE

    def agrees_with(self, other: Self) -> bool:
        """Whether both tell the student the same, however each marker entered it."""
        return (self.points, self.comment, self.items) == (other.points, other.comment, other.items)

    @property
    def answer(self) -> str:
        """The digest of the answer that was marked."""
        digest, _, _ = self.of.rpartition("x")
        return digest

    @property
    def out_of(self) -> int:
        """The question's points when the answer was marked."""
        _, _, points = self.of.rpartition("x")
        return int(points) if points else 0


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
    """One line of a question's rubric."""

    kind = "rubric item"

    question: str
    item: str
    points: float | None = None
    says: str = field(default="", name="comment")


class Override(Decision, frozen=True):
    """Points that a person gives for one check, in place of the grader's."""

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
    replaces_work: bool = False  # False if no work had been handed in when it was given

    @property
    def is_set(self) -> bool:
        return self.excused or self.points is not None


class ExtraCredit(Decision, frozen=True):
    """Points on top of what one check or question earned."""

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
        """Their share of the quiz's points, or None if they have not sat it."""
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
    """A deadline for everyone in one section of the class."""

    kind = "section deadline"

    section: str
    about: str  # as in an Extension
    comment: str = ""
    due: datetime | None = None


class LmsDeadline(Decision, frozen=True):
    """A student's due date in the LMS, where that is not the one in course.toml."""

    kind = "LMS deadline"

    student: str
    deliverable: str
    due: datetime | None = None
    is_own: bool = False  # the date is theirs and not the class's; None then means no deadline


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
    clock: str = ""  # how the time is known, if not from the commit's date
    doubt: str = ""  # why the time may be wrong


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
    scores: tuple[int, ...] = ()  # that version's, in the order of the rules' checks
    slip_days: int = 0
    in_the_lms: LmsDeadline | None = None


class RulesUsed(Decision, frozen=True):
    """The settings that some total was returned under."""

    kind = "rules"
    subject_length = 1

    fingerprint: str
    rules: Rules | None = None


class Collection(Decision, frozen=True):
    """A run's look at the students' repositories, whether or not it found anything new."""

    kind = "collection"
    subject_length = 0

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
    lacks_pushes: bool = False  # GitHub was asked when they were pushed, and did not say


class Push(Decision, frozen=True):
    """When GitHub says that some commits reached it."""

    kind = "pushed"
    subject_length = 1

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
NOT_ABOUT_A_STUDENT = (
    RubricItem,
    SectionDeadline,
    RulesUsed,
    Collection,
    Sighting,
    Push,
    SentToLms,
    SheetMigrated,
)
KINDS: dict[str, type[Decision]] = {
    kind.kind: kind for kind in (*ABOUT_A_STUDENT, *NOT_ABOUT_A_STUDENT)
}
