"""One student's grade on one deliverable, with all that explains it."""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct

from searchlab.instructor.facts.decisions import Override, QuizOutcome, Returned, Total
from searchlab.instructor.facts.people import Person
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.facts.submissions import Version
from searchlab.instructor.totals import attempts
from searchlab.instructor.totals.attempts import Answer, Attempt
from searchlab.instructor.totals.deadlines import Deadline
from searchlab.instructor.totals.ownership import Share

State = Literal["missing", "open", "stale", "unmarked", "held", "final", "returned", "excused"]
STATUSES: dict[State, str] = {  # as grades.csv and the pages put them
    "missing": "no submission",
    "open": "open",
    "stale": "not graded yet",
    "unmarked": "needs marking",
    "held": "on hold",
    "final": "graded",
    "returned": "graded",
    "excused": "excused",
}
COMMIT_CLOCK = "commit date (set by the student's machine)"


class CheckLine(NamedTuple):
    id: str
    points: float
    out_of: int
    automatic: int  # before any override
    comment: str = ""


class Grade(Struct, frozen=True, kw_only=True, dict=True):
    person: Person
    rules: Rules
    section: str
    share: Share
    deadline: Deadline
    state: State
    attempt: Attempt | None  # the version that counts
    rivals: tuple[Attempt, ...] = ()  # all that could count, that one included
    slip_days: int = 0
    overrides: dict[str, Override] = {}
    extra_credit: dict[str, float] = {}
    quiz: QuizOutcome | None = None  # if it has points. It is blank until it has been sat.
    by_hand: Total | None = None
    holds: tuple[str, ...] = ()  # what a person has to settle
    remarks: tuple[str, ...] = ()
    arrived_late: bool = False  # though the newest commit is dated on time
    errors: tuple[str, ...] = ()  # the grader's own
    to_grade: tuple[Version, ...] = ()  # the likeliest to count first
    returned: Returned | None = None
    change: str = ""  # what newer work or settings would do to the returned total, if accepted

    @property
    def owner(self) -> str:
        return self.share.work.owner

    @property
    def version(self) -> Version | None:
        return self.attempt.version if self.attempt else None

    @property
    def answers(self) -> dict[str, Answer]:
        return self.attempt.answers if self.attempt else {}

    @property
    def is_graded(self) -> bool:
        return bool(self.attempt and self.attempt.scores)

    @property
    def is_final(self) -> bool:
        return self.state in ("final", "returned")

    @property
    def total(self) -> float | None:
        """None unless it is final."""
        return self.so_far if self.is_final else None

    @cached_property
    def so_far(self) -> float | None:
        """The total if nothing more changed."""
        if self.by_hand:
            return self.by_hand.points
        if not (self.attempt and self.attempt.scores):
            return None
        return attempts.after_penalty(self.attempt.earned, self.percent_lost)

    @property
    def out_of(self) -> int:
        return self.rules.out_of

    @cached_property
    def automatic(self) -> float | None:
        if not (self.attempt and self.attempt.scores):
            return None
        return round(self.attempt.automatic + self._extra_on(self.rules.checks), 6)

    @property
    def written(self) -> float | None:
        if not self.attempt or self.attempt.unmarked:
            return None
        return round(self.attempt.written + self._extra_on(self.rules.questions), 6)

    @property
    def quiz_points(self) -> float | None:
        return self.quiz.points(self.rules.quiz) if self.quiz else None

    @property
    def days_late(self) -> int:
        return self.attempt.days_late if self.attempt else 0

    @property
    def percent_lost(self) -> float:
        return self.rules.late.percent(self.days_late - self.slip_days)

    @property
    def penalty(self) -> float | None:
        """What lateness takes from the points earned so far."""
        if not (self.attempt and self.attempt.scores):
            return None
        return attempts.penalty(self.attempt.earned, self.percent_lost)

    @property
    def due(self) -> datetime | None:
        return self.rules.localize(self.deadline.due) if self.deadline.due else None

    @property
    def submitted(self) -> datetime | None:
        time = self.attempt.time if self.attempt else None
        return self.rules.localize(time) if time else None

    @property
    def clock(self) -> str:
        """How the time of handing in is known."""
        if not self.attempt:
            return ""
        if not self.attempt.time:
            return "unknown" if self.attempt.doubt else "unknown, so taken as on time"
        return self.attempt.clock or COMMIT_CLOCK

    @property
    def attention(self) -> list[str]:
        change = [f"Since it was returned: {self.change}"] if self.change else []
        return [*self.holds, *change, *self.remarks]

    @property
    def status(self) -> str:
        status = "grader error" if self.errors else STATUSES[self.state]
        return status if self.person.enrolled else f"not on roster; {status}"

    def check_lines(self) -> Iterator[CheckLine]:
        if self.attempt and self.attempt.scores:
            for id, out_of in self.rules.checks.items():
                score, override = self.attempt.scores.points[id], self.overrides.get(id)
                if override:
                    yield CheckLine(id, override.points or 0, out_of, score, override.comment)
                else:
                    yield CheckLine(id, score, out_of, score)

    def _extra_on(self, lines: dict[str, int]) -> float:
        return sum(points for id, points in self.extra_credit.items() if id in lines)
