"""The one test of whether a decision can be meant, wherever it was entered."""

import re
from datetime import datetime, timedelta
from typing import TypeVar

from msgspec.structs import replace

from searchlab.errors import Refused
from searchlab.instructor.facts.decisions import (
    Decision,
    Extension,
    ExtraCredit,
    Mark,
    Override,
    RubricItem,
    SectionDeadline,
    Total,
)
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.totals import deadlines
from searchlab.instructor.totals.class_grades import ClassGrades
from searchlab.instructor.totals.grade import Grade
from searchlab.instructor.wording import when

D = TypeVar("D", bound=Decision)
SECTIONS_DIFFER_BY = timedelta(days=14)  # at most, before the course's deadline


class Gate:
    def __init__(self, grades: ClassGrades, shown: ClassGrades | None = None) -> None:
        """`shown` are the grades that the editor last saw, if this run has since found new work."""
        self.grades, self.shown = grades, shown or grades
        self.rules, self.record = grades.facts.rules, grades.facts.record

    def admit(self, what: D) -> D:
        """The decision as it is to be stored. Raises Refused, with why, if it cannot be right."""
        if what.is_blank:
            return what
        match what:
            case Mark():
                _require_points(what.points, 0, what.out_of)
            case Override():
                _require_points(what.points, 0, self.paying_for(what.check).checks[what.check])
            case ExtraCredit():
                most = self.paying_for(what.line).out_of
                _require_points(what.points, -most, most)
            case RubricItem():
                most = self.paying_for(what.question).questions[what.question]
                _require_points(what.points, -most, most)
            case Total():
                return replace(what, replaces_work=self._is_over_work(what))
            case Extension():
                self._check_extension(what)
            case SectionDeadline():
                self._check_section_deadline(what)
        return what

    def paying_for(self, line: str) -> Rules:
        """The deliverable in which a check or a question is paid."""
        for rules in self.rules:
            if line in rules.checks or line in rules.questions:
                return rules
        raise Refused(f"the course has no check or question {line!r}.")

    def grades_about(self, name: str, key: str, grades: ClassGrades) -> list[Grade]:
        """This student's grade on a deliverable or, for a group, its members'."""
        own = (grade for student in grades.sharing(name) for grade in grades.of(student))
        return [g for g in own if g.rules.key == key and name in (g.person.id, g.owner)]

    def _is_over_work(self, total: Total) -> bool:
        out_of = [rules.out_of for rules in self.rules if rules.key == total.deliverable]
        if not out_of:
            raise Refused(f"the course has no deliverable {total.deliverable!r}.")
        _require_points(total.points, 0, out_of[0])
        if total.points is None:
            return False
        now, seen = (
            any(g.attempt for g in self.grades_about(total.student, total.deliverable, grades))
            for grades in (self.grades, self.shown)
        )
        if now and not total.comment:
            raise Refused("a total that takes the place of graded work needs a reason.")
        return seen

    def _check_extension(self, said: Extension) -> None:
        if not re.fullmatch("([0-9a-f]{4,64})?", said.commit):
            raise Refused(f"{said.commit!r} is not a commit's id.")
        person = self.grades.people.by_id.get(said.student)
        section = person.section if person else ""
        usual = [
            deadline.due
            for rules in self._applying(said.about)
            if (deadline := deadlines.for_section(rules, section, self.record)).due
        ]
        _require_possible(said.due, said.submitted)
        if said.due and usual and said.due < min(usual):
            raise Refused(
                f"{self._when(said.due)} is before the deadline, {self._when(min(usual))}, "
                "so it is no extension. Is the year right?"
            )
        submitted = said.submitted
        if (
            submitted
            and usual
            and all(abs(submitted - due) > deadlines.WITHIN_A_TERM for due in usual)
        ):
            raise Refused(f"{self._when(submitted)} is far from the deadline. Is the year right?")

    def _check_section_deadline(self, said: SectionDeadline) -> None:
        if not any(person.section == said.section for person in self.grades.people.by_id.values()):
            raise Refused(f"nobody on the roster is in the section {said.section!r}.")
        _require_possible(said.due)
        applying = self._applying(said.about)
        usual = [rules.due for rules in applying if rules.due]
        is_specific = said.about in (rules.key for rules in applying)
        if not (usual or is_specific):
            raise Refused("say which assignment, and which part, the deadline is for.")
        if said.due and usual:
            earliest = min(usual) - SECTIONS_DIFFER_BY if is_specific else min(usual)
            if not earliest <= said.due <= max(usual) + deadlines.WITHIN_A_TERM:
                raise Refused(
                    f"{self._when(said.due)} is too far from the course's deadline, "
                    f"{self._when(min(usual))}. Are the date and the part right?"
                )

    def _applying(self, about: str) -> list[Rules]:
        return [rules for rules in self.rules if about in deadlines.scopes(rules)]

    def _when(self, moment: datetime) -> str:
        return when(self.rules[0].localize(moment))


def _require_points(points: float | None, least: float, most: float) -> None:
    if points is not None and not least <= points <= most:
        raise Refused(f"'{points:g}' is not a number from {least:g} to {most:g}.")


def _require_possible(*moments: datetime | None) -> None:
    for moment in moments:
        if moment and not deadlines.is_possible(moment):
            raise Refused(f"{moment.date()} is in no term. Is the year right?")
