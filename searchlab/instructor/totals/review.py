"""What a person should see about a grade, and what they must settle before it is final."""

from collections.abc import Iterator

from searchlab.instructor.facts.decisions import ExtraCredit, Flag, Override, RubricItem, Total
from searchlab.instructor.facts.everything import Facts
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.totals.attempts import Attempt, Case
from searchlab.instructor.totals.candidates import VOUCHED, Dated
from searchlab.instructor.totals.deadlines import scopes
from searchlab.instructor.wording import when


def unsettled_decisions(case: Case, section: str, facts: Facts) -> Iterator[str]:
    """Flags, conflicts and refused rows. These hold even a total that was set by hand."""
    record, rules = case.record, case.rules
    names = dict.fromkeys([case.owner, case.student])
    yield from case.deadline.troubles
    for name in names:
        for flag in record.in_force(Flag, name):
            if flag.question in rules.questions:
                yield f"{flag.question} is flagged for a second opinion."
        if len(record.rivals(Total(name, rules.key))) > 1:
            yield "Two edits to the total conflict."
    for whom in [("", section), *((name, "") for name in names)]:
        for row in facts.refused_by_whom.get(whom, ()):
            if row.about in [*scopes(rules), *rules.checks, *rules.questions]:
                yield f"A row of {row.sheet} was refused."


def unsettled_points(case: Case, attempt: Attempt) -> Iterator[str]:
    """Marks, overrides and extra credit that cannot be counted as they stand."""
    record, rules = case.record, case.rules
    for id, answer in attempt.answers.items():
        mark = answer.mark
        if mark.points is None and len(record.rivals(mark)) > 1:
            yield f"Two edits to {id} conflict."
        if any(len(record.rivals(RubricItem(id, item.id))) > 1 for item in mark.items):
            yield f"Two edits to the rubric of {id} conflict."
        yield from _out_of_range(id, mark.points, rules.questions[id])
    for name in dict.fromkeys([case.owner, case.student]):
        for override in record.in_force(Override, name):
            if override.check in rules.checks and len(record.rivals(override)) > 1:
                yield f"Two edits to {override.check} conflict."
    for id, override in case.overrides.items():
        yield from _out_of_range(id, override.points, rules.checks[id])
    if rules.quiz and len(record.rivals(case.quiz)) > 1:
        yield "Two outcomes of the quiz conflict."
    for id in case.extra_credit:
        if len(record.rivals(ExtraCredit(case.student, id))) > 1:
            yield f"Two edits to {id} conflict."


def doubts_about_the_work(case: Case, dated: list[Dated], attempt: Attempt | None) -> Iterator[str]:
    """Reasons to think that the wrong work, or the wrong time, is being counted."""
    newest = [] if case.deadline.commit else [version for version, _ in dated[-1:]]
    for version in [*newest, attempt.version] if attempt else newest:
        if version.trouble and case.rules.questions:
            yield f"Their answers cannot be read: {version.trouble}"
    if not case.deadline.commit and not (attempt and attempt.automatic):
        yield from case.share.doubts
    if not _time_matters(case.rules) or not case.deadline.due:
        return
    hand_ins = [] if case.deadline.commit else [one for _, one in [*dated[:1], *dated[-1:]]]
    suspects = [(one.doubt, one.time) for one in hand_ins]
    if attempt:
        suspects.append((attempt.doubt, attempt.time))
    for doubt, time in suspects:
        if doubt and (not time or case.rules.days_late(case.deadline.due, time)):
            yield f"{doubt} Enter the time as `submitted` in extensions.csv."


def remarks(case: Case, dated: list[Dated], attempt: Attempt | None) -> Iterator[str]:
    """What is worth a look, but holds nothing."""
    rules, due = case.rules, case.deadline.due
    yield from case.share.remarks
    yield from case.share.doubts
    if dated and not case.deadline.commit:
        version, newest = dated[-1]
        days = rules.days_late(due, newest.time)
        is_shut_out = rules.late.is_too_late(days) or (days and rules.late.choose == "deadline")
        if newest.time and is_shut_out and not (attempt and rules.has_later_part):
            which = filter(None, [version.commit[:7], when(rules.localize(newest.time))])
            yield f"Later work was not graded: {', '.join(which)}."
    if arrived_late(case, dated, attempt) and not (attempt and attempt.version is dated[-1][0]):
        version, newest = dated[-1]
        yield (
            f"Commit {version.commit[:7]} is dated on time, but late by {newest.clock}, "
            "so it does not count."
        )
    if not attempt:
        return
    version = attempt.version
    if attempt.quiz is None:
        yield "The quiz has no outcome yet."
    if rules.questions:
        yield from version.remarks
    if attempt.days_late and version.commit and not rules.days_late(due, version.time):
        yield f"Its last commit is dated on time, but late by {attempt.clock}."
    if due and not attempt.time and not attempt.doubt:
        yield "The time is unknown, so it is taken as on time."
    for id, answer in attempt.answers.items():
        if answer.own and answer.own.points is None:
            yield f"{id} has changed since they were marked apart. Enter their own mark again."
    if version.uncommitted:
        yield "It has uncommitted changes, whose time is unknown."
    for id, override in case.overrides.items():
        if attempt.scores and override.points != attempt.scores.points[id]:
            yield f"{id} is overridden: {override.points:g}, not {attempt.scores.points[id]}."


def arrived_late(case: Case, dated: list[Dated], attempt: Attempt | None) -> bool:
    """Whether the newest commit is dated on time, but reached the repository late."""
    if not dated or case.deadline.commit:
        return False
    version, newest = dated[-1]
    is_complete = attempt and not attempt.days_late and attempt.earned >= case.rules.out_of
    if is_complete and case.rules.has_later_part:  # so this is work on the next part
        return False
    claimed, found = (case.rules.days_late(case.deadline.due, one.time) for one in dated[-1])
    return bool(version.commit and newest.clock != VOUCHED and found and not claimed)


def _time_matters(rules: Rules) -> bool:
    late = rules.late
    return bool(late.percent_per_day) or late.last_day is not None or late.choose == "deadline"


def _out_of_range(id: str, points: float | None, out_of: int) -> Iterator[str]:
    """Its points may have been cut since, and format 2 let such a mark into the record."""
    if points is not None and not 0 <= points <= out_of:
        yield f"{id} has {points:g} out of {out_of}. Correct it."
