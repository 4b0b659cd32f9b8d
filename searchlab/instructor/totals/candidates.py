"""Which versions of a student's work could count, under the course's `choose`."""

from msgspec.structs import replace

from searchlab.instructor.facts.decisions import HandIn
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.facts.submissions import Version
from searchlab.instructor.totals.attempts import Attempt, Case, after_penalty, percent_lost

VOUCHED = "extensions.csv"
MOST_LATE_DAYS = 30  # with work in them
MOST_DRAFTS = 10  # versions that a later one of the same day replaced

Dated = tuple[Version, HandIn]


def handed_in(case: Case) -> list[Dated]:
    """The versions with their times, oldest first, less uploads that a later one replaced."""
    versions = {version.id: version for version in case.share.work.versions}
    dated = [(versions[one.version], one) for one in case.share.hand_ins if one.version in versions]
    dated = _with_vouched_time(dated, case)
    loose = [version for version, one in dated if version.uncommitted or not one.time]
    replaced = {version.id for version in loose[:-1]}
    found: list[Dated] = []
    for version, one in dated:
        if version.id in replaced:
            continue
        if found and _is_repeat(found[-1], version, one):
            continue
        found.append((version, one))
    return found


def candidates(case: Case, dated: list[Dated]) -> list[Attempt]:
    """Those that could count, the likeliest first. Any that is not yet graded has to be."""
    rules, due = case.rules, case.deadline.due
    by_day: dict[int, list[Dated]] = {}
    for version, one in dated:
        days = rules.days_late(due, one.time)
        if not rules.late.is_too_late(days):
            by_day.setdefault(days, []).append((version, one))
    days_with_work = sorted(by_day)
    last_each_day = [by_day[days][-1] for days in days_with_work[: MOST_LATE_DAYS + 1]]
    if not by_day:
        return []
    if rules.late.choose == "deadline":
        return [case.attempt(*last) for last in by_day.get(0, [])[-1:]]
    if rules.late.choose == "latest":
        newest = case.attempt(*by_day[days_with_work[-1]][-1])
        if not rules.has_later_part:
            return [newest]
        return _first_with_the_same_score(newest, [case.attempt(*one) for one in last_each_day])
    drafts = [draft for days in days_with_work for draft in reversed(by_day[days][:-1])]
    return _not_outdone(case, last_each_day, drafts)


def best(attempts: list[Attempt], rules: Rules, slip_days: int) -> Attempt:
    """The one that could earn most. A tie goes to the least late, and then to the newest."""
    graded = [attempt for attempt in attempts if attempt.scores] or attempts[:1]
    if len(graded) == 1:
        return graded[0]
    return max(graded, key=lambda one: (prospect(one, rules, slip_days), -one.days_late))


def prospect(attempt: Attempt, rules: Rules, slip_days: int) -> float:
    """Its total if each unmarked answer got full marks, and each blank one 0."""
    return after_penalty(attempt.best_possible, percent_lost(attempt, rules, slip_days))


def _with_vouched_time(dated: list[Dated], case: Case) -> list[Dated]:
    """The time is for the newest work that there was when it was given, not for what came after."""
    submitted, given = case.deadline.submitted, case.deadline.vouched_at
    if not (submitted and given and dated):
        return dated
    known = [n for n, (version, one) in enumerate(dated) if (one.time or version.found) <= given]
    last = known[-1] if known else len(dated) - 1
    version, one = dated[last]
    # If an LMS calls this upload late and not the one before, then that one was on time.
    earlier = [
        (old, replace(then, doubt=""))
        for old, then in dated[:last]
        if then.time or (one.doubt and not then.doubt)
    ]
    return [*earlier, (version, HandIn(one.version, submitted, VOUCHED)), *dated[last + 1 :]]


def _is_repeat(before: Dated, version: Version, one: HandIn) -> bool:
    """Whether it is the same work again, as when a commit is amended or a file sent twice."""
    earlier, then = before
    if not (then.time and one.time) or one.clock == VOUCHED:
        return False
    return earlier.content == version.content and then.time <= one.time


def _first_with_the_same_score(newest: Attempt, attempts: list[Attempt]) -> list[Attempt]:
    """A push that changes nothing for this part is work on the next, and makes nobody late."""
    if not newest.scores:
        return [newest]
    for attempt in attempts:
        if attempt.has_same_answers(newest) and (
            not attempt.scores or attempt.automatic == newest.automatic
        ):
            return [attempt]
    return [newest]


def _not_outdone(case: Case, last_each_day: list[Dated], drafts: list[Dated]) -> list[Attempt]:
    """What is left out could not win whatever the marks, so marking calls for no more grading."""
    kept: list[Attempt] = []
    for last in last_each_day:
        attempt = case.attempt(*last)
        if not any(_outdoes(other, attempt, case.rules, is_draft=False) for other in kept):
            kept.append(attempt)
    programs = {version.program for version, _ in last_each_day}
    most_programs = len(programs) + MOST_DRAFTS
    for version, one in drafts:
        if version.program in programs or len(programs) < most_programs:
            programs.add(version.program)
            attempt = case.attempt(version, one)
            if not any(_outdoes(other, attempt, case.rules, is_draft=True) for other in kept):
                kept.append(attempt)
    return kept


def _outdoes(one: Attempt, other: Attempt, rules: Rules, is_draft: bool) -> bool:
    """Whether the one is sure to earn as much as the other, however slip days are spent.

    Answers that were rewritten on the same day, before anybody marked them, are not weighed.
    """
    if not one.scores or one.days_late > other.days_late:
        return False
    if percent_lost(other, rules, rules.late.slip_days) >= 100:
        return True
    was_rewritten = is_draft and other.unmarked and one.days_late == other.days_late
    if not (was_rewritten or one.has_same_answers(other)):
        return False
    return all(
        one.automatic * (100 - percent_lost(one, rules, slip_days))
        >= other.automatic * (100 - percent_lost(other, rules, slip_days))
        for slip_days in range(min(rules.late.slip_days, other.days_late) + 1)
    )
