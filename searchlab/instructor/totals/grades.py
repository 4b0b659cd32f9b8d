"""A student's grades for the term. This is the way in to this package."""

from datetime import datetime

from msgspec.structs import replace

from searchlab.instructor.facts.everything import Facts
from searchlab.instructor.facts.people import Person
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.facts.submissions import Scores, Version
from searchlab.instructor.totals import deadlines, ownership, returns, slip_days
from searchlab.instructor.totals.attempts import Case
from searchlab.instructor.totals.grade import Grade
from searchlab.instructor.totals.weighing import Weighing


def grades_of(person: Person, facts: Facts, now: datetime) -> list[Grade]:
    """One for each deliverable, the first due first."""
    weighings = [_weigh(person, rules, facts) for rules in facts.rules]
    allowance = max((rules.late.slip_days for rules in facts.rules), default=0)
    prospects = [weighing.prospects() if allowance else [0.0] for weighing in weighings]
    spent = slip_days.share_out(prospects, allowance)
    live = [weighing.grade(days, now) for weighing, days in zip(weighings, spent)]
    wanted = [totals.index(max(totals)) for totals in prospects]
    if sum(len(totals) - 1 for totals in prospects) > allowance:
        live = _waiting_for_each_other(live, prospects, wanted, allowance)
    grades = [returns.as_returned(grade, facts, now) for grade in live]
    if sum(grade.slip_days for grade in grades) > allowance:
        grades = _waiting_for_returned_days(grades)
    return grades


def _weigh(person: Person, rules: Rules, facts: Facts) -> Weighing:
    def scores_of(version: Version) -> Scores | None:
        scores = facts.scores.get((rules.grader, version.program))
        return None if not scores or scores.errors else scores

    record, section = facts.record, person.section
    deadline = deadlines.for_student(rules, section, [person.id], record)
    share = ownership.share_of(person, rules, deadline, facts)
    if share.work.owner != person.id:
        deadline = deadlines.for_student(rules, section, [share.work.owner, person.id], record)
    case = Case(person.id, rules, share, deadline, record, scores_of)
    return Weighing(person, section, case, facts)


def _waiting_for_each_other(
    grades: list[Grade], prospects: list[list[float]], wanted: list[int], allowance: int
) -> list[Grade]:
    """While late work that competes for slip days is unfinished, where they go is not known."""
    unfinished = [
        (grade, len(totals) - 1)
        for grade, totals in zip(grades, prospects)
        if len(totals) > 1 and not grade.is_final
    ]
    demand = sum(days for grade, days in zip(grades, wanted) if grade.is_final)
    if not unfinished or demand + sum(days for _, days in unfinished) <= allowance:
        return grades
    why = f"It waits for {unfinished[0][0].rules.title}, which may need its slip days more."
    return [
        _held(grade, why) if grade.is_final and days else grade
        for grade, days in zip(grades, wanted)
    ]


def _waiting_for_returned_days(grades: list[Grade]) -> list[Grade]:
    """Slip days move from a returned total only when a person accepts that."""
    spender = next(grade for grade in grades if grade.returned and grade.slip_days)
    why = f"It needs slip days that {spender.rules.title} was returned with. Accept that change."
    waiting = []
    for grade in grades:
        if grade.returned and grade.slip_days and not grade.change:
            grade = replace(grade, change="its slip days would go elsewhere, at no loss here.")
        elif grade.is_final and grade.slip_days and not grade.returned:
            grade = _held(grade, why)
        waiting.append(grade)
    return waiting


def _held(grade: Grade, why: str) -> Grade:
    return replace(grade, state="held", holds=(*grade.holds, why))
