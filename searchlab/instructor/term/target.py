"""What the flags that every command has say: which term, and which of its deliverables."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # which every command's start would otherwise pay for
    from searchlab.instructor.facts.rules import Rules
    from searchlab.instructor.store.term import Term


class Target(NamedTuple):
    out: Path | None = None
    course_file: Path | None = None
    assignments: list[str] | None = None
    part: str | None = None

    def wanted(self, term: "Term") -> list["Rules"]:
        chosen = term.course.choose(self.assignments, self.part).assignments
        return [
            rules
            for rules in term.rules
            if rules.assignment in chosen and chosen[rules.assignment].part in (None, rules.part)
        ]
