"""How a total came about, and what each decision says, in words."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from searchlab.course import in_zone
from searchlab.instructor.facts import decisions
from searchlab.instructor.facts.decisions import Decision
from searchlab.instructor.totals.deadlines import is_possible
from searchlab.instructor.totals.grade import Grade
from searchlab.instructor.wording import counted, when


class Step(NamedTuple):
    """One line of a sum."""

    label: str
    points: float | None
    out_of: int | None = None  # None for a change to what came before


def arithmetic(grade: Grade) -> Iterator[Step]:
    lines = list(grade.check_lines())
    if lines:
        yield Step(
            "Checks", sum(line.automatic for line in lines), sum(grade.rules.checks.values())
        )
    for line in lines:
        if line.points != line.automatic:
            yield Step(f"Override of {line.id.partition('/')[2]}", line.points - line.automatic)
    for id, answer in grade.answers.items():
        yield Step(id.partition("/")[2], answer.mark.points, answer.mark.out_of)
    if grade.quiz:
        yield Step("Quiz", grade.quiz_points, grade.rules.quiz)
    if any(grade.extra_credit.values()):
        yield Step("Extra credit", sum(grade.extra_credit.values()))
    if grade.days_late and grade.is_graded and not grade.by_hand:
        yield Step(lateness(grade), 0 - (grade.penalty or 0))
    if grade.by_hand:
        yield Step(
            "Excused" if grade.by_hand.excused else "Set by hand", grade.so_far, grade.out_of
        )
    yield Step("Total", grade.total, grade.out_of)


def lateness(grade: Grade) -> str:
    slipped = f", less {counted(grade.slip_days, 'slip day')}" if grade.slip_days else ""
    return f"Days late: {grade.days_late}{slipped}, which costs {grade.percent_lost:g}%"


def in_words(what: Decision, timezone: str) -> str:
    """What somebody did, as it follows their name in a sentence: 'gave dogcat/D1 3/4.'"""
    reasons = [getattr(what, "comment", ""), getattr(what, "says", "")]
    if isinstance(what, decisions.Mark):
        reasons[:0] = [item.says for item in what.items]
    reason = " ".join(filter(None, reasons))
    deed = _deed(what, timezone)
    return f"{deed}: \u201c{reason}\u201d" if reason else f"{deed}."


def _deed(what: Decision, timezone: str) -> str:
    match what:
        case decisions.Mark():
            whose = f"{what.student}'s own " if isinstance(what, decisions.MembersMark) else ""
            if what.points is None:
                return f"left {whose}{what.question} unmarked"
            return f"marked {whose}{what.question} {what.points:g}/{what.out_of}"
        case decisions.LmsDeadline(due=None):
            date = "no due date" if what.is_own else "the class's due date"
            return f"gave them {date} for {what.deliverable}"
        case decisions.LmsDeadline(due=datetime() as due):
            return f"made {what.deliverable} due {when(in_zone(due, timezone))} for them"
        case decisions.Flag():
            return f"{'flagged' if what.comment else 'cleared the flag on'} {what.question}"
        case decisions.Override(points=None):
            return f"withdrew the override of {what.check}"
        case decisions.Override():
            return f"overrode {what.check} with {what.points:g}"
        case decisions.Total(excused=True):
            return f"excused {what.student} from {what.deliverable}"
        case decisions.Total(points=None):
            return f"withdrew the total set for {what.deliverable}"
        case decisions.Total():
            return f"set the total for {what.deliverable} to {what.points:g}"
        case decisions.QuizOutcome(asked=0):
            return f"withdrew the outcome of the {what.assignment} quiz"
        case decisions.QuizOutcome():
            return f"ticked {len(what.right)} of {what.asked} in the {what.assignment} quiz"
        case decisions.ExtraCredit():
            return f"gave {what.points or 0:g} extra credit on {what.line}"
        case decisions.Extension() | decisions.SectionDeadline():
            return _extension(what, timezone)
        case decisions.Returned(total=None):
            return f"accepted the changes since {what.deliverable} was returned"
        case decisions.Returned():
            return f"returned {what.deliverable} with a total of {what.total:g}"
        case decisions.RubricItem(points=None):
            return f"removed an item from the rubric of {what.question}"
        case decisions.RubricItem():
            return f"gave an item in the rubric of {what.question} {what.points:+g}"
    return f"recorded a {what.kind}"


def _extension(what: decisions.Extension | decisions.SectionDeadline, timezone: str) -> str:
    def spelled(moment: datetime) -> str:
        return when(in_zone(moment, timezone)) if is_possible(moment) else str(moment.date())

    said = [f"moved the deadline to {spelled(what.due)}"] if what.due else []
    if isinstance(what, decisions.Extension):
        if what.submitted:
            said.append(f"gave the time of handing in as {spelled(what.submitted)}")
        if what.commit:
            said.append(f"pinned commit {what.commit}")
        if what.group:
            said.append(f"counted the work of {what.group}")
    return f"{' and '.join(said) or 'withdrew the extension'} for {what.about or 'everything'}"
