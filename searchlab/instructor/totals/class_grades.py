"""The whole class's grades at one moment, kept up to date a student at a time."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from searchlab.instructor.facts.decisions import (
    ABOUT_A_STUDENT,
    Decision,
    Extension,
    RulesUsed,
    Total,
)
from searchlab.instructor.facts.everything import Facts, RefusedRow
from searchlab.instructor.facts.people import People
from searchlab.instructor.facts.record import Entry
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.totals.grade import Grade
from searchlab.instructor.totals.grades import grades_of


class ClassGrades:
    def __init__(self, people: People, facts: Facts, now: datetime) -> None:
        self.people, self.facts, self.now = people, facts, now
        self._by_student: dict[str, list[Grade]] = {}
        self._shown: dict[str, list[Grade]] | None = None
        self._under_way: list[Rules] | None = None

    @cached_property
    def students(self) -> list[str]:
        """Everyone on the roster, and anyone else who has a folder. Not those who have dropped."""
        return [person.id for person in self.people.sorted() if not person.dropped]

    def of(self, student: str) -> list[Grade]:
        """Their grade on each deliverable, the first due first."""
        if student not in self._by_student:
            person = self.people.by_id[student]
            grades = grades_of(person, self.facts, self.now)
            if not (person.enrolled or person.dropped):  # nothing is owed by a stranger
                grades = [grade for grade in grades if grade.share.hand_ins or grade.share.doubts]
            self._by_student[student] = grades
        return self._by_student[student]

    def all(self) -> list[Grade]:
        return [grade for student in self.students for grade in self.of(student)]

    def known(self) -> list[Grade]:
        """Those that have been worked out so far."""
        return [grade for own in self._by_student.values() for grade in own]

    def shown(self) -> list[Grade]:
        """Those on the deliverables that are under way."""
        return [grade for own in self.shown_by_student().values() for grade in own]

    def shown_by_student(self) -> dict[str, list[Grade]]:
        if self._shown is None:
            keys = {rules.key for rules in self.under_way()}
            own = {id: [g for g in self.of(id) if g.rules.key in keys] for id in self.students}
            self._shown = {id: grades for id, grades in own.items() if grades}
        return self._shown

    def under_way(self) -> list[Rules]:
        """The deliverables that the exports show: some work is in, and its grading has begun."""
        if self._under_way is None:
            self._under_way = self._find_under_way()
        return self._under_way

    def note_refused(self, rows: list[RefusedRow]) -> None:
        if rows != self.facts.refused:
            self.facts = replace(self.facts, refused=rows)
            self.forget(self.people.by_id)

    def sharing(self, name: str) -> list[str]:
        """The students whose grades a decision about this student or group may change."""
        students = {name} & self.people.by_id.keys()
        for submissions in self.facts.submissions.values():
            if name in submissions.works:
                students.update(id for team in submissions.works[name].teams for id in team.members)
        return sorted((students | self._joined.get(name, set())) & self.people.by_id.keys())

    def follow(self, entries: Iterable[Entry[Decision]]) -> set[str]:
        """Allow for new entries in the record, and return whose grades they may have changed."""
        students: set[str] = set()
        for entry in entries:
            what = entry.what
            if isinstance(what, ABOUT_A_STUDENT):
                students.update(self.sharing(what.student))
                if isinstance(what, Extension):
                    self.__dict__.pop("_joined", None)
            elif not isinstance(what, RulesUsed):
                students.update(self.people.by_id)
        self.forget(students)
        return students

    def forget(self, students: Iterable[str]) -> None:
        """Work these students' grades out again when they are next asked for."""
        for student in students:
            self._by_student.pop(student, None)
            self._shown = self._under_way = None

    @cached_property
    def _joined(self) -> dict[str, set[str]]:
        """By owner: the students whom an extension has given a share in their work."""
        joined: dict[str, set[str]] = {}
        for entry in self.facts.record.history(Extension):
            joined.setdefault(entry.what.group, set()).add(entry.what.student)
        return joined

    def _find_under_way(self) -> list[Rules]:
        waiting = {grade.rules.key for grade in self.all() if grade.to_grade}
        waiting -= self.facts.ever_graded
        by_hand = {total.deliverable for total in self.facts.record.in_force(Total)}
        return [
            rules
            for rules in self.facts.rules
            if rules.key in by_hand or (rules.key not in waiting and self._is_handed_out(rules))
        ]

    def _is_handed_out(self, rules: Rules) -> bool:
        submissions = self.facts.submissions.get(rules.assignment)
        works = submissions.works.values() if submissions else ()
        if any(work.versions for work in works):
            return any(version.is_for(rules.key) for work in works for version in work.versions)
        places = [place for work in works for place in work.places.values()]
        # A notebook or an archive may be for any assignment, so alone it says little.
        has_nothing_else = not any(
            work.versions for own in self.facts.submissions.values() for work in own.works.values()
        )
        return any(place.has_module or (place.doubts and has_nothing_else) for place in places)
