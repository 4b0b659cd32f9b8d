"""What a person must settle before a total is final (holds), and what they should see (remarks).

Each is a sentence for the instructor. `history` is the student's versions, oldest first, and
`attempt` is the one that counts.
"""

from collections.abc import Iterator

from searchlab.instructor.facts.decisions import ExtraCredit, Flag, Override, RubricItem, Total
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.facts.sightings import Sightings
from searchlab.instructor.totals.attempts import Attempt, Case
from searchlab.instructor.totals.candidates import VOUCHED, DatedVersion
from searchlab.instructor.totals.deadlines import scopes
from searchlab.instructor.wording import when


def unsettled_decisions(case: Case) -> Iterator[str]:
    """The holds for flags, conflicts and refused rows. They hold even a total set by hand."""
    rules = case.rules
    yield from case.deadline.troubles
    refused = list(case.facts.refused_about(section=case.section))
    for name in case.names:
        for flag in case.record.in_force(Flag, name):
            if flag.question in rules.questions:
                yield f"{flag.question} is flagged for a second opinion."
        if case.record.has_conflict(Total(name, rules.key)):
            yield _conflict("the total")
        refused += case.facts.refused_about(student=name)
    for row in refused:
        if row.about in scopes(rules) or rules.pays_for(row.about):
            yield f"A row of {row.sheet} was refused. Correct it or delete it."


def unsettled_points(case: Case, attempt: Attempt) -> Iterator[str]:
    """The holds for marks, overrides and extra credit that cannot be counted as they stand."""
    record = case.record
    rules = case.rules
    for question, answer in attempt.answers.items():
        mark = answer.mark
        if mark.points is None and record.has_conflict(mark):
            yield _conflict(question)
        if any(record.has_conflict(RubricItem(question, item.id)) for item in mark.items):
            yield _conflict(f"the rubric of {question}")
        yield from _out_of_range(question, mark.points, rules.questions[question])
    for name in case.names:
        for override in record.in_force(Override, name):
            if override.check in rules.checks and record.has_conflict(override):
                yield _conflict(override.check)
    for check, override in case.overrides.items():
        yield from _out_of_range(check, override.points, rules.checks[check])
    if rules.quiz and record.has_conflict(case.quiz):
        yield "Two outcomes of the quiz conflict. Enter the right one."
    for line in case.extra_credit:
        if record.has_conflict(ExtraCredit(case.person.id, line)):
            yield _conflict(line)


def doubts_about_the_work(
    case: Case, history: list[DatedVersion], attempt: Attempt | None
) -> Iterator[str]:
    """The holds for reasons to think that the wrong work is being counted."""
    is_pinned = bool(case.deadline.commit)
    versions = []
    if history and not is_pinned:
        versions.append(history[-1].version)
    if attempt:
        versions.append(attempt.version)
    for version in versions:
        if version.trouble and case.rules.questions:
            yield f"Their answers cannot be read: {version.trouble}"
    has_points = attempt and attempt.automatic
    if not is_pinned and not has_points:
        yield from case.share.doubts


def doubts_about_the_time(
    case: Case, history: list[DatedVersion], attempt: Attempt | None
) -> Iterator[str]:
    """The holds for doubtful times, where the true one could change the total."""
    if not case.deadline.due or not _lateness_costs(case.rules):
        return
    times = []
    if history and not case.deadline.commit:
        for hand_in in (history[0].hand_in, history[-1].hand_in):
            times.append((hand_in.time, hand_in.doubt))
    if attempt:
        times.append((attempt.time, attempt.doubt))
    for time, doubt in times:
        if doubt and (not time or case.days_late(time)):
            yield f"{doubt} Enter the time as `submitted` in extensions.csv."
    if attempt and _may_have_been_pushed_later(case, attempt):
        yield (
            "GitHub has not said when this was pushed, and it may have been late. "
            "Sync again, or enter the time as `submitted` in extensions.csv."
        )


def doubts_about_the_total(case: Case, total: Total, *, has_work: bool) -> Iterator[str]:
    """The holds on a total that was set by hand."""
    if total.excused:
        return
    if has_work and not total.replaces_work:
        yield (
            f"A total of {total.points:g} was given before this work came in. "
            "Withdraw it, or give a reason for it."
        )
    if (total.points or 0) > case.rules.out_of:
        yield f"The total is {total.points:g} out of {case.rules.out_of}. Correct it."


def arrived_late(case: Case, history: list[DatedVersion], attempt: Attempt | None) -> bool:
    """Whether the newest commit is dated on time, but reached the repository late."""
    if not history or case.deadline.commit:
        return False
    version, hand_in = history[-1]
    if not version.commit or hand_in.clock == VOUCHED:
        return False
    is_complete = attempt and not attempt.days_late and attempt.earned >= case.rules.out_of
    if is_complete and case.rules.has_later_part:  # so the newest is work on the next part
        return False
    return case.days_late(hand_in.time) > 0 and case.days_late(version.time) == 0


def remarks(
    case: Case, history: list[DatedVersion], attempt: Attempt | None, *, newest_arrived_late: bool
) -> Iterator[str]:
    """The remarks on what is worth a look, but holds nothing."""
    yield from case.share.remarks
    yield from case.share.doubts
    if history and not case.deadline.commit:
        newest = history[-1]
        yield from _work_that_came_too_late(case, newest, attempt)
        is_counted = attempt and attempt.version is newest.version
        if newest_arrived_late and not is_counted:
            yield (
                f"Commit {newest.version.commit[:7]} is dated on time, "
                f"but late by {newest.hand_in.clock}, so it does not count."
            )
    if attempt:
        yield from _remarks_on_attempt(case, attempt)


def _work_that_came_too_late(
    case: Case, newest: DatedVersion, attempt: Attempt | None
) -> Iterator[str]:
    rules = case.rules
    version, hand_in = newest
    days_late = case.days_late(hand_in.time)
    is_shut_out = rules.late.is_too_late(days_late) or (
        days_late and rules.late.choose == "deadline"
    )
    is_for_the_next_part = attempt and rules.has_later_part
    if hand_in.time and is_shut_out and not is_for_the_next_part:
        commit = f"{version.commit[:7]}, " if version.commit else ""
        yield f"Later work was not graded: {commit}{when(rules.localize(hand_in.time))}."


def _remarks_on_attempt(case: Case, attempt: Attempt) -> Iterator[str]:
    version = attempt.version
    if attempt.quiz is None:
        yield "The quiz has no outcome yet."
    if case.rules.questions:
        yield from version.remarks
    if attempt.days_late and version.commit and not case.days_late(version.time):
        yield f"Its last commit is dated on time, but late by {attempt.clock}."
    if case.deadline.due and not attempt.time and not attempt.doubt:
        yield "The time is unknown, so it is taken as on time."
    for question, answer in attempt.answers.items():
        if answer.own and answer.own.points is None:
            yield (
                f"{question} has changed since they were marked apart. Enter their own mark again."
            )
    if version.uncommitted:
        yield "It has uncommitted changes, whose time is unknown."
    if attempt.scores:
        for check, override in case.overrides.items():
            score = attempt.scores.points[check]
            if override.points != score:
                yield f"{check} is overridden: {override.points:g}, not {score}."


def _may_have_been_pushed_later(case: Case, attempt: Attempt) -> bool:
    if attempt.clock == VOUCHED:
        return False
    latest = Sightings(case.record, case.owner).latest_possible_push(attempt.version.commit)
    return case.days_late(latest) > attempt.days_late


def _lateness_costs(rules: Rules) -> bool:
    """Whether late work can earn less than the same work on time."""
    late = rules.late
    return late.percent_per_day > 0 or late.last_day is not None or late.choose == "deadline"


def _conflict(about: str) -> str:
    return f"Two edits to {about} conflict. Enter the right one."


def _out_of_range(id: str, points: float | None, out_of: int) -> Iterator[str]:
    """A hold, if the points are more than the line is worth or less than 0.

    The gate refuses those, but a line's worth may have been cut since, and format 2 let them in.
    """
    if points is not None and not 0 <= points <= out_of:
        yield f"{id} has {points:g} out of {out_of}. Correct it."
