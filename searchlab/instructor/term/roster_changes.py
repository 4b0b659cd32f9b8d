"""Changes to the roster that a person has to confirm."""

import shlex
from copy import deepcopy
from datetime import datetime
from pathlib import Path
from typing import Literal

from searchlab.errors import UsageError
from searchlab.instructor.facts.people import Person
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.intake.roster import with_roster
from searchlab.instructor.store.term import Term
from searchlab.instructor.wording import some_of

MOST_LEAVERS = 3  # at once, without a question
# What --groups says: which groups did the work that was due, or None if nobody has said.
WhichGroups = Literal["old", "new"] | None


class GroupsInDoubt(UsageError):
    """No work may be read until a person says whose it is."""


def refuse_if_many_leave(term: Term, listed: list[Person], path: Path) -> None:
    """Raise UsageError if so many are missing that the file may have been cut off."""
    after = _as_they_would_be(term, listed)
    leavers = [old.id for old in term.people.sorted() if old.enrolled and after[old.id].dropped]
    if len(leavers) > MOST_LEAVERS:
        raise UsageError(
            f"{path} has lost {len(leavers)} students, so it may be cut off: {some_of(leavers)}. "
            f"If they have left, run `searchlab init --roster {shlex.quote(path.as_posix())}`."
        )


def keeps_the_old_groups(
    term: Term, listed: list[Person], groups: WhichGroups, now: datetime
) -> bool:
    """Whether the work that is due has to be read before this roster is taken.

    A roster has no dates. So if both a change of groups and a deadline have come since the last
    look, only a person knows which came first. Until one says, this raises GroupsInDoubt.
    """
    unseen = [rules.title for rules in term.rules if _is_due_and_unseen(term, rules, now)]
    movers = _movers(term, listed) if unseen else []
    if not movers:
        return False
    if groups:
        return groups == "old"
    raise GroupsInDoubt(
        f"The groups have changed for {some_of(movers)}, and there has been no sync since "
        f"the deadline of {' or '.join(unseen)}. So no work was read.\n"
        "Say which groups did that work: run `searchlab sync --groups old`, or `--groups new`."
    )


def _movers(term: Term, listed: list[Person]) -> list[str]:
    """Those whom this roster takes out of their group."""
    in_a_group = [person for person in term.people.sorted() if person.enrolled and person.group]
    if not in_a_group:
        return []
    after = _as_they_would_be(term, listed)
    return [person.id for person in in_a_group if after[person.id].group != person.group]


def _is_due_and_unseen(term: Term, rules: Rules, now: datetime) -> bool:
    """Whether its deadline has passed, and no run has looked for any work since."""
    if not rules.due or rules.due > now:
        return False
    looks = [handed_in.looked for handed_in in term.submissions.values() if handed_in.looked]
    return not looks or max(looks) < rules.due


def _as_they_would_be(term: Term, listed: list[Person]) -> dict[str, Person]:
    """Everyone by id, if this roster were taken. The term's own people are not changed."""
    return with_roster(deepcopy(term.people), deepcopy(listed)).by_id
