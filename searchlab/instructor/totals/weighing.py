"""Turns one student's case on one deliverable into a grade."""

from collections.abc import Iterator
from datetime import datetime

from searchlab.instructor.facts.decisions import HandIn, Total
from searchlab.instructor.facts.everything import Facts
from searchlab.instructor.facts.people import Person
from searchlab.instructor.facts.sightings import Sightings
from searchlab.instructor.totals import candidates, ownership, review
from searchlab.instructor.totals.attempts import Attempt, Case
from searchlab.instructor.totals.grade import Grade, State


class Weighing:
    """The versions that could count, ready to be graded with any number of slip days."""

    def __init__(self, person: Person, section: str, case: Case, facts: Facts) -> None:
        self.person, self.section, self.case, self.facts = person, section, case, facts
        self.dated = candidates.handed_in(case)
        self.by_hand = self._total_by_hand()
        if case.deadline.commit:
            self.attempts = self._pinned(case.deadline.commit)
        else:
            self.attempts = candidates.candidates(case, self.dated)

    def prospects(self) -> list[float]:
        """The best possible total with no slip days, with one, and so on while any could help."""
        rules = self.case.rules
        if self.by_hand or not self.attempts:
            return [0]
        most = min(rules.late.slip_days, max(attempt.days_late for attempt in self.attempts))
        return [
            max(candidates.prospect(attempt, rules, days) for attempt in self.attempts)
            for days in range(most + 1)
        ]

    def grade(self, slip_days: int, now: datetime, is_as_returned: bool = False) -> Grade:
        """A total as it was returned rests on what was known then, so it waits for no new work."""
        case = self.case
        attempt = candidates.best(self.attempts, case.rules, slip_days) if self.attempts else None
        to_grade = tuple(one.version for one in self.attempts if not one.scores)
        is_open = not self._is_past_deadline(now)
        holds = list(review.unsettled_decisions(case, self.section, self.facts))
        if self.by_hand:
            holds += self._doubts_about_the_total(self.by_hand)
        else:
            holds += self._doubts(attempt, is_open or is_as_returned)
        is_unseen = not (is_open or is_as_returned) and self._is_unseen_since_deadline()
        remarks = dict.fromkeys(review.remarks(case, self.dated, attempt))
        return Grade(
            person=self.person,
            rules=case.rules,
            section=self.section,
            share=case.share,
            deadline=case.deadline,
            state=self._state(attempt, bool(to_grade) or is_unseen, bool(holds), is_open),
            attempt=attempt,
            rivals=tuple(self.attempts),
            slip_days=min(slip_days, attempt.days_late) if attempt and not self.by_hand else 0,
            overrides=case.overrides,
            extra_credit=case.extra_credit,
            quiz=case.quiz if case.rules.quiz and attempt else None,
            by_hand=self.by_hand,
            holds=tuple(dict.fromkeys(holds)),
            remarks=tuple(remark for remark in remarks if remark not in holds),
            arrived_late=not self.by_hand and review.arrived_late(case, self.dated, attempt),
            errors=() if self.by_hand else tuple(self._errors()),
            to_grade=to_grade,
        )

    def _state(
        self, attempt: Attempt | None, is_stale: bool, is_held: bool, is_open: bool
    ) -> State:
        if is_stale and not self.by_hand:
            return "stale"
        if is_held:
            return "held"
        if self.by_hand and self.by_hand.excused:
            return "excused"
        if is_open:
            return "open"
        if self.by_hand:
            return "final"
        if not attempt:
            return "missing"
        return "unmarked" if attempt.unmarked or attempt.quiz is None else "final"

    def _total_by_hand(self) -> Total | None:
        """Their own, or else their group's."""
        record, key = self.case.record, self.case.rules.key
        for name in filter(None, [self.person.id, self.case.share.group]):
            if record.history(Total, name, key) and record.current(Total(name, key)).is_set:
                return record.current(Total(name, key))
        return None

    def _pinned(self, prefix: str) -> list[Attempt]:
        """The version in the commit that the instructor named, on whatever branch."""
        work, deadline = self.case.share.work, self.case.deadline
        ids = {id for commit, id in work.commits.items() if commit.startswith(prefix)}
        found = [v for v in work.versions if v.id in ids and v.is_for(self.case.rules.key)]
        if len(found) != 1:
            return []
        version = found[0]
        if deadline.submitted:
            hand_in = HandIn(version.id, deadline.submitted, candidates.VOUCHED)
        else:
            hand_in = ownership.hand_in(
                version, Sightings(self.case.record, work.owner), self.facts
            )
        return [self.case.attempt(version, hand_in)]

    def _doubts(self, attempt: Attempt | None, can_wait: bool) -> Iterator[str]:
        case = self.case
        if case.deadline.commit and not attempt:
            yield f"The pinned commit {case.deadline.commit} was not found, or holds no work."
        if case.deadline.group and case.deadline.group != case.owner:
            yield f"{case.deadline.group}, which an extension names, has handed in nothing."
        if attempt:
            yield from review.unsettled_points(case, attempt)
        if can_wait:
            return
        yield from review.doubts_about_the_work(case, self.dated, attempt)
        for place in () if case.deadline.commit else case.share.work.places.values():
            last_look = self.facts.collections.last_look(place.url)
            if place.has_module and last_look and not self._is_past_deadline(last_look):
                yield "Their repository has not been collected since the deadline."
            if place.trouble:
                yield place.trouble

    def _doubts_about_the_total(self, total: Total) -> Iterator[str]:
        if total.excused:
            return
        if self.attempts and not total.replaces_work:
            yield (
                f"A total of {total.points:g} was given before this work came in. "
                "Withdraw it, or give a reason for it."
            )
        if (total.points or 0) > self.case.rules.out_of:
            yield f"The total is {total.points:g} out of {self.case.rules.out_of}. Correct it."

    def _is_past_deadline(self, moment: datetime) -> bool:
        due = self.case.deadline.due
        return not due or moment > self.case.rules.late.end_of_grace(due)

    def _is_unseen_since_deadline(self) -> bool:
        """Whether work may have come in time, after we last looked for any."""
        submissions = self.facts.submissions.get(self.case.rules.assignment)
        if not (submissions and submissions.looked):
            return False
        return not self._is_past_deadline(submissions.looked)

    def _errors(self) -> Iterator[str]:
        for attempt in self.attempts:
            if not attempt.scores:
                failed = self.facts.scores.get((self.case.rules.grader, attempt.version.program))
                yield from failed.errors if failed else ()
