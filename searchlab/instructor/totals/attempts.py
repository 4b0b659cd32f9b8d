"""One version of a student's work, with its points: what their grade would be if it counted."""

from collections.abc import Callable
from datetime import datetime

from msgspec import Struct

from searchlab.instructor.facts.decisions import (
    ExtraCredit,
    HandIn,
    Mark,
    MembersMark,
    Override,
    QuizOutcome,
)
from searchlab.instructor.facts.record import Record
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.facts.submissions import BLANK, Scores, Version
from searchlab.instructor.totals.deadlines import Deadline
from searchlab.instructor.totals.ownership import Share


class Answer(Struct, frozen=True, gc=False):
    """A student's answer to one question, and its mark."""

    shared: Mark  # the work's, which is blank if it is unmarked
    own: MembersMark | None = None  # if this member of a group is marked apart

    @property
    def mark(self) -> Mark:
        return self.own or self.shared

    @property
    def is_blank(self) -> bool:
        return self.shared.answer == BLANK

    @property
    def hope(self) -> float:
        """Its mark or, until it has one, the most that it could get."""
        if self.mark.points is not None:
            return self.mark.points
        return 0 if self.is_blank else self.mark.out_of


class Attempt(Struct, frozen=True):
    version: Version
    time: datetime | None
    clock: str
    doubt: str
    days_late: int
    scores: Scores | None  # None until it has been graded
    automatic: float  # with any overrides; until it has been graded, the most that it could be
    answers: dict[str, Answer]
    extra_credit: float
    quiz: float | None = 0  # None while a quiz that has points has no outcome

    @property
    def unmarked(self) -> list[str]:
        return [id for id, answer in self.answers.items() if answer.mark.points is None]

    @property
    def written(self) -> float:
        return sum(answer.mark.points or 0 for answer in self.answers.values())

    @property
    def earned(self) -> float:
        """What it has so far, before any penalty."""
        return round(self.automatic + self.written + self.extra_credit + (self.quiz or 0), 6)

    @property
    def best_possible(self) -> float:
        hoped = sum(answer.hope for answer in self.answers.values())
        return round(self.automatic + hoped + self.extra_credit + (self.quiz or 0), 6)

    def has_same_answers(self, other: "Attempt") -> bool:
        return all(own.shared.of == other.answers[id].shared.of for id, own in self.answers.items())


class Case:
    """One student's work on one deliverable, and all that has been decided about it."""

    def __init__(
        self,
        student: str,
        rules: Rules,
        share: Share,
        deadline: Deadline,
        record: Record,
        scores_of: Callable[[Version], Scores | None],
    ) -> None:
        self.student, self.rules, self.share, self.deadline = student, rules, share, deadline
        self.record, self.scores_of = record, scores_of
        self.owner = share.work.owner
        self.overrides = {
            blank.check: record.current(blank)
            for name in dict.fromkeys([self.owner, student])  # their own wins
            for blank in record.in_force(Override, name)
            if blank.check in rules.checks and record.current(blank).points is not None
        }
        self.quiz = record.current(QuizOutcome(student, rules.assignment))
        self.extra_credit = {
            blank.line: record.current(blank).points or 0
            for blank in record.in_force(ExtraCredit, student)
            if blank.line in rules.checks or blank.line in rules.questions
        }

    def attempt(self, version: Version, hand_in: HandIn) -> Attempt:
        scores = self.scores_of(version)
        points = scores.points if scores else self.rules.checks
        automatic: float = sum(map(points.__getitem__, self.rules.checks))
        automatic += sum((own.points or 0) - points[id] for id, own in self.overrides.items())
        return Attempt(
            version=version,
            time=hand_in.time,
            clock=hand_in.clock,
            doubt=hand_in.doubt,
            days_late=self.rules.days_late(self.deadline.due, hand_in.time),
            scores=scores,
            automatic=round(automatic, 6),
            answers={id: self._answer(version, id) for id in self.rules.questions},
            extra_credit=sum(self.extra_credit.values()),
            quiz=self.quiz.points(self.rules.quiz) if self.rules.quiz else 0,
        )

    def _answer(self, version: Version, question: str) -> Answer:
        digest = version.answers.get(question, BLANK)
        digest = self.share.work.marked_as.get(digest, digest)
        of = f"{digest}x{self.rules.questions[question]}"
        shared = self.record.current(Mark(self.owner, question, of))
        # Once marked apart, a member stays so when the answer changes, and needs marking again.
        apart = self.record.history(MembersMark, self.student, question)
        if apart and apart[-1].what.points is not None:
            return Answer(shared, self.record.current(MembersMark(self.student, question, of)))
        return Answer(shared)


def percent_lost(attempt: Attempt, rules: Rules, slip_days: int) -> float:
    return rules.late.percent(max(0, attempt.days_late - slip_days))


def after_penalty(points: float, percent: float) -> float:
    return max(0.0, round(points - penalty(points, percent), 2))


def penalty(points: float, percent: float) -> float:
    return round(points * percent / 100, 2)
