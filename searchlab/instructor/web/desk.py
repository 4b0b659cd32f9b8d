"""What the markers share: the folder as it now is, and the one way to change its record."""

import time
from collections import defaultdict, deque
from pathlib import Path
from typing import NamedTuple

from searchlab.course import Course
from searchlab.errors import Refused
from searchlab.instructor.classroom import listing, record, roster, rubrics
from searchlab.instructor.classroom.pages.piles import Answer
from searchlab.instructor.classroom.record import IN_BROWSER, Decision, Entry, Subject
from searchlab.instructor.classroom.rubrics import Changes
from searchlab.instructor.classroom.term import NOTICES, Term
from searchlab.instructor.web.publisher import stamp

MOST_UNDOS = 200
PRESENCE_SECONDS = 180


class Stale(Refused):
    """Somebody has changed this since the page showed it."""

    def __init__(self, why: str, token: str) -> None:
        super().__init__(why)
        self.token = token


class Step(NamedTuple):
    page: str
    before: Changes
    after: Changes


class Desk:
    """Its user holds a lock around each request."""

    def __init__(self, out: Path, course: Course) -> None:
        self.out, self.course = out, course
        self._steps: defaultdict[str, deque[Step]] = defaultdict(lambda: deque(maxlen=MOST_UNDOS))
        self._reading: dict[str, tuple[str, float]] = {}  # by marker: which answers, since when
        self._load()

    def refresh(self) -> None:
        """Take in what grade-class, a merge or another server has done."""
        if self._stamp != self._graded():
            self._load()
        else:
            self._follow(self.record.catch_up(self.out))

    def require_current(self, subject: Subject, token: str, what: Decision) -> None:
        """The same change twice is no conflict: the first reply may have been lost."""
        if token != self.record.token(subject) and self.record.decisions(subject) != [what]:
            said = (f"{entry.who} has {entry.what}" for entry in self.record.standing(subject))
            why = f"This changed while you were looking: {'; '.join(said) or 'it is blank now'}"
            raise Stale(why, self.record.token(subject))

    def decide(self, marker: str, page: str, changes: Changes, why: str = IN_BROWSER) -> None:
        """Make these changes, as one step that can be undone. It raises unless they are stored."""
        was = {s: self.record.decisions(s) or [Decision()] for s in changes}
        after = {subject: what for subject, what in changes.items() if was[subject] != [what]}
        self.store(marker, after, why)
        if after and all(len(was[subject]) == 1 for subject in after):
            self._steps[marker].append(Step(page, {s: was[s][0] for s in after}, after))
        elif after:  # a conflict cannot be brought back, and undo must not skip to an older step
            self._steps[marker].clear()

    def undo(self, marker: str) -> tuple[str, str]:
        """The page of the marker's last step, and what to tell them."""
        if not self._steps[marker]:
            raise Refused("There is nothing to undo.")
        page, before, after = self._steps[marker][-1]
        still = {s: what for s, what in before.items() if self.record.decisions(s) == [after[s]]}
        changes_rubric = any(subject.kind == "rubric item" for subject in after)
        if changes_rubric and not any(subject.kind == "rubric item" for subject in still):
            still = {}
        self.store(marker, still, rubrics.REMARKED if changes_rubric else "undone in the browser")
        self._steps[marker].pop()
        for pile in self.site.piles.values():
            if any(pile.id in subject[1:3] for subject in still):
                items = rubrics.rubric(self.record, pile.id, pile.out_of)
                self.store(marker, rubrics.remarked(self.record, pile.id, items), rubrics.REMARKED)
        if still == before:
            return page, "Undone."
        return page, f"{'Partly' if still else 'Not'} undone: it has been changed since."

    def store(self, marker: str, changes: Changes, why: str) -> None:
        if changes:
            entries = [self.record.replacing(s, what, why, marker) for s, what in changes.items()]
            record.store(self.out, entries)
            self._follow(self.record.catch_up(self.out))
            if any(entry.id not in self.record.entries for entry in entries):
                self._load()  # the file has been replaced

    def opens(self, marker: str, answer: Answer) -> None:
        self._reading[marker] = answer.likeness + answer.subject.about, time.monotonic()

    def others_at(self, marker: str, answer: Answer) -> list[str]:
        place, now = answer.likeness + answer.subject.about, time.monotonic()
        return [
            other
            for other, (at, since) in self._reading.items()
            if at == place and other != marker and now - since < PRESENCE_SECONDS
        ]

    def _load(self) -> None:
        graded = self._graded()
        self.term = Term.existing(self.out, self.course)
        self.record = self.term.record
        self.site = self.term.site([g for g in self.term.grades() if not g.person.dropped])
        self._members: defaultdict[str, set[str]] = defaultdict(set)
        for grade in self.site.grades:
            for id in (grade.person.id, grade.work.owner):
                self._members[id].add(grade.person.id)
        self._stamp = graded

    def _graded(self) -> object:
        return stamp(self.out / NOTICES, self.out / roster.FILE, self.out / listing.FOLDER)

    def _follow(self, entries: list[Entry]) -> None:
        students = {id for entry in entries for id in self._members.get(entry.subject.student, ())}
        if any(entry.subject.kind == "rubric item" for entry in entries):
            students = set(self.site.by_student)  # a conflict may have come or gone
        for id in students:
            self.site.update(id, self.term.grades([self.term.people.people[id]]))
