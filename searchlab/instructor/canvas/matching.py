"""Which Canvas assignment each deliverable is, and whether the two agree."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from searchlab.errors import Refused, UsageError
from searchlab.instructor.canvas.api import Assignment, Submission
from searchlab.instructor.facts.decisions import LmsDeadline
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.store.term import Term
from searchlab.instructor.wording import when


class Match(NamedTuple):
    rules: Rules
    assignment: Assignment

    def deadline(self, student: str, theirs: Submission) -> LmsDeadline:
        """Their date in Canvas. It is blank if course.toml's is theirs."""
        due = theirs.cached_due_date
        if due != self.assignment.due_at:
            return LmsDeadline(student, self.rules.key, due, is_own=True)
        return LmsDeadline(student, self.rules.key, None if self.rules.due else due)

    def require_the_same_date(self) -> None:
        ours, theirs = self.rules.due, self.assignment.due_at
        if ours and theirs and not _is_the_same_minute(ours, theirs):
            raise Refused(
                f"{self.rules.title} is due {when(self.rules.localize(theirs))} in Canvas, but "
                f"{when(ours)} in course.toml. Make them agree, or take `due` out of course.toml."
            )

    def require_fit_for_grades(self) -> None:
        theirs, title = self.assignment, self.rules.title
        if theirs.points_possible != self.rules.out_of:
            raise Refused(
                f"{title} is out of {self.rules.out_of} here, but {theirs.points_possible or 0:g} "
                "in Canvas. Make them agree."
            )
        if theirs.group_category_id and not theirs.grade_group_students_individually:
            raise Refused(
                f"Canvas would give one member's grade for {title} to their whole group. "
                "In its settings there, choose to grade each student individually."
            )
        self.require_the_same_date()


def match_all(term: Term, assignments: list[Assignment]) -> dict[str, Match]:
    """By deliverable. One that Canvas does not have, or has not published, is left out."""
    ids, where = term.settings.canvas_ids, f"[canvas_ids] in {term.folder.settings}"
    keys = [rules.key for rules in term.rules]
    for name in ids.keys() - keys:
        raise UsageError(f"{where}: {name} is none of {', '.join(keys)}.")
    matches = {}
    for rules in term.rules:
        if rules.key in ids:
            found = [one for one in assignments if one.id == ids[rules.key]]
            if not found:
                raise UsageError(f"{where}: the course has no assignment {ids[rules.key]}.")
        else:
            names = {_letters(rules.title), _letters(rules.key)}
            found = [one for one in assignments if _letters(one.name) in names]
        found = [one for one in found if one.published]
        if len(found) > 1:
            numbers = " and ".join(str(one.id) for one in found)
            raise UsageError(f"Canvas has {rules.title} as {numbers}. Choose one under {where}.")
        if found:
            matches[rules.key] = Match(rules, found[0])
    if len({match.assignment.id for match in matches.values()}) < len(matches):
        raise UsageError(f"{where}: each deliverable needs a Canvas assignment of its own.")
    return matches


def not_in_canvas(rules: Rules) -> str:
    return (
        f"Canvas has no published assignment for {rules.title}. Publish it or, if it has another "
        f"name there, put `{rules.key} = ITS_NUMBER` under [canvas_ids] in term.toml."
    )


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _is_the_same_minute(one: datetime, other: datetime) -> bool:
    """Canvas stores 11:59 pm as 23:59:59."""
    return abs(one - other) < timedelta(minutes=1)
