"""All that a grade may depend on, but for the time."""

from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct

from searchlab.instructor.facts.record import Record
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.facts.sightings import Collections
from searchlab.instructor.facts.submissions import Scores, Submissions


class RefusedRow(Struct, frozen=True):
    """A row that stays in its sheet because it cannot be right. It meant to change something."""

    sheet: str
    student: str = ""
    section: str = ""
    about: str = ""  # a check, a question, a deliverable or an assignment; '' if that is unclear


@dataclass(frozen=True)
class Facts:
    rules: list[Rules]  # the first due first
    submissions: dict[str, Submissions]  # by assignment
    scores: dict[tuple[str, str], Scores]  # by grader and program
    record: Record
    refused: list[RefusedRow] = field(default_factory=list)
    ever_graded: set[str] = field(default_factory=set)  # deliverables, for anyone

    @cached_property
    def collections(self) -> Collections:
        return Collections(self.record)

    @cached_property
    def refused_by_whom(self) -> dict[tuple[str, str], list[RefusedRow]]:
        """By student and section, one of which is blank."""
        found: dict[tuple[str, str], list[RefusedRow]] = {}
        for row in self.refused:
            if row.student or row.section:
                found.setdefault((row.student, row.section), []).append(row)
        return found
