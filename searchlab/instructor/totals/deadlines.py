"""A student's own deadline: the course's, moved by their section's, the LMS's and any extension."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from searchlab.instructor.facts.decisions import Extension, LmsDeadline, SectionDeadline
from searchlab.instructor.facts.record import Record
from searchlab.instructor.facts.rules import Rules

EARLIEST, LATEST = datetime(2000, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
WITHIN_A_TERM = timedelta(days=180)  # a date further than this from a deadline has the wrong year


class Deadline(Struct, frozen=True):
    """When one student's work on one deliverable is due, and what else an extension says."""

    due: datetime | None = None
    extended: bool = False
    submitted: datetime | None = None  # a time that the instructor vouches for
    vouched_at: datetime | None = None
    commit: str = ""
    group: str = ""
    troubles: tuple[str, ...] = ()
    in_the_lms: LmsDeadline | None = None


def is_possible(moment: datetime) -> bool:
    return EARLIEST < moment < LATEST


def scopes(rules: Rules) -> list[str]:
    """What a row must be about to apply to this deliverable, the most general first."""
    return list(dict.fromkeys(["", rules.assignment, rules.key]))


def for_section(rules: Rules, section: str, record: Record) -> Deadline:
    """A row for several deliverables brings none of them forward."""
    deadline = Deadline(rules.due)
    if not record.history(SectionDeadline, section):
        return deadline
    for about in scopes(rules):
        blank = SectionDeadline(section, about)
        if len(record.rivals(blank)) > 1:
            deadline = _with_trouble(deadline, "Two edits to their section's deadline conflict.")
        due = record.current(blank).due
        if due and (about == rules.key or (rules.due and due > rules.due)):
            deadline = replace(deadline, due=rules.localize(due))
    return deadline


def for_student(
    rules: Rules,
    section: str,
    names: Sequence[str],
    record: Record,
    in_the_lms: LmsDeadline | None = None,
) -> Deadline:
    """`names` are their group's and then their own. The more specific extension wins."""
    in_the_lms = in_the_lms or record.current(LmsDeadline(names[-1], rules.key))
    if in_the_lms.due or in_the_lms.is_own:
        deadline = _with_the_lmss_date(rules, section, record, in_the_lms)
    else:
        deadline = for_section(rules, section, record)
    usual = deadline.due
    names = [name for name in dict.fromkeys(names) if record.history(Extension, name)]
    for about in scopes(rules):
        for name in names:
            blank = Extension(name, about)
            if len(record.rivals(blank)) > 1:
                deadline = _with_trouble(deadline, "Two edits to an extension conflict.")
            else:
                for entry in record.standing(blank)[:1]:
                    deadline = _extended(deadline, entry.what, entry.made, rules, usual)
    return deadline


def _with_the_lmss_date(rules: Rules, section: str, record: Record, lms: LmsDeadline) -> Deadline:
    """It stands in for the course's. A section's row may put off their own date, but no more."""
    due = rules.localize(lms.due) if lms.due else None
    usual = due if lms.is_own else rules.due or due
    deadline = for_section(replace(rules, due=usual), section, record)
    if lms.is_own and not (due and deadline.due and deadline.due > due):
        deadline = replace(deadline, due=due, extended=bool(due and rules.due and due > rules.due))
    return replace(deadline, in_the_lms=lms)


def _extended(
    deadline: Deadline, said: Extension, made: datetime, rules: Rules, usual: datetime | None
) -> Deadline:
    """An extension never brings a deadline forward, not even when the class's has since moved."""
    is_specific = said.about == rules.key
    for moment in filter(None, [said.due, said.submitted]):
        is_a_slip = is_specific and usual and moment < usual - WITHIN_A_TERM
        if is_a_slip or not is_possible(moment):
            why = f"An extension has the date {moment.date()}, which cannot be meant. Correct it."
            return _with_trouble(deadline, why)
    if said.due and (said.due > usual if usual else is_specific):
        deadline = replace(deadline, due=rules.localize(said.due), extended=True)
    if said.submitted:
        deadline = replace(deadline, submitted=said.submitted, vouched_at=made)
    return replace(
        deadline, commit=said.commit or deadline.commit, group=said.group or deadline.group
    )


def _with_trouble(deadline: Deadline, why: str) -> Deadline:
    return replace(deadline, troubles=(*deadline.troubles, why))
