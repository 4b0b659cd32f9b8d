"""`searchlab return --canvas`: puts totals, excusals and feedback in Canvas, once each."""

import hashlib
import time
from typing import Any, NamedTuple

from searchlab.errors import Refused, UsageError
from searchlab.instructor import clock
from searchlab.instructor.canvas import connection
from searchlab.instructor.canvas.api import Canvas, Submission
from searchlab.instructor.canvas.matching import Match, match_all, not_in_canvas
from searchlab.instructor.canvas.people import lost_sections
from searchlab.instructor.canvas.taking import is_handed_in_there, place_of
from searchlab.instructor.exports import feedback
from searchlab.instructor.facts.decisions import SentToLms
from searchlab.instructor.term.returning import Handback
from searchlab.instructor.totals.grade import Grade

EXCUSED = "excused"
HEADING = "searchlab feedback"  # a comment of ours begins with this, and a digest of the rest
LONGEST_LETTER = 15_000  # characters. Canvas takes 64 KB.
MOST_TRIES = 3


class Wanted(NamedTuple):
    """What Canvas should show for one student."""

    grade: str
    heading: str
    letter: str

    def changes(self, theirs: Submission) -> dict[str, dict[str, Any]]:
        """What is still to be sent."""
        changes: dict[str, dict[str, Any]] = {}
        if self.grade == EXCUSED:
            if not theirs.excused:
                changes["submission"] = {"excuse": True}
        elif (shown(theirs), theirs.late_policy_status) != (self.grade, "none"):
            # The total has had its penalty, so Canvas must not take its own.
            changes["submission"] = {"posted_grade": self.grade, "late_policy_status": "none"}
        if not _our_last_comment(theirs).startswith(self.heading):
            changes["comment"] = {"text_comment": f"{self.heading}\n\n{self.letter}"}
        return changes


def send(handing: Handback, push: bool, overwrite: bool) -> None:
    term = handing.term
    if not term.settings.canvas:
        raise UsageError("This term has no Canvas course. Link one with `searchlab init --canvas`.")
    if not any(person.detail("id") for person in term.people.sorted()):
        raise UsageError("The class has not been taken from Canvas yet. Run `searchlab sync`.")
    if lost := lost_sections(term):
        raise UsageError("\n".join(lost))
    canvas = Canvas(term.settings.canvas)
    try:
        matches = match_all(term, canvas.assignments())
    except Refused as why:
        raise UsageError(str(why)) from None
    ready = [g for g in handing.grades if g.person.enrolled and (g.is_final or g.state == EXCUSED)]
    for rules in term.rules:
        grades = [grade for grade in ready if grade.rules.key == rules.key]
        try:
            if grades and rules.key not in matches:
                raise Refused(not_in_canvas(rules))
            if grades:
                Sender(handing, canvas, matches[rules.key], push, overwrite).send_all(grades)
        except Refused as why:
            handing.everyone.failures[rules.title] = f"Nothing was sent. {why}"
    for grade in handing.grades:
        sent = term.record.current(SentToLms(grade.person.id, grade.rules.key)).grade
        if sent and not (grade.is_final or grade.state == EXCUSED):
            stale = f"Canvas still has {sent}, which no longer stands ({grade.status}). Settle it."
            handing.everyone.failures[f"{grade.person.id}, {grade.rules.title}"] = stale
    if not push:
        handing.notes.append("Nothing is sent without --push.")


class Sender:
    """Sends the grades for one deliverable."""

    def __init__(
        self, handing: Handback, canvas: Canvas, match: Match, push: bool, overwrite: bool
    ) -> None:
        self.handing, self.term, self.canvas, self.match = handing, handing.term, canvas, match
        self.push, self.overwrite = push, overwrite

    def send_all(self, grades: list[Grade]) -> None:
        self.match.require_fit_for_grades()
        listing = {str(n): one for n, one in self.canvas.submissions(self.match.assignment).items()}
        for grade in grades:
            try:
                self._send_one(grade, listing.get(grade.person.detail("id")))
            except Refused as why:
                self.handing.everyone.failures[f"{grade.person.id}, {grade.rules.title}"] = str(why)
        if self.match.assignment.post_manually:
            title = self.match.rules.title
            self.handing.notes.append(f"Canvas hides the grades for {title} until you post them.")

    def _send_one(self, grade: Grade, theirs: Submission | None) -> None:
        if not theirs:
            raise Refused("Canvas does not know this student, or has not given them this work.")
        wanted = self._wanted(grade)
        changes = self._allowed_changes(grade, wanted, theirs)
        if self.push:
            if changes:
                self._write(grade, wanted, theirs.user_id)
            self._remember(grade, wanted.grade)
            self.handing.sent.append(grade)
        if not changes:
            outcome = f"Already in Canvas ({grade.rules.key})"
            self.handing.everyone.outcomes[outcome].append(grade.person.id)
            return
        comment = ", with feedback" if "comment" in changes else ""
        self.handing.notes.append(
            f"{'Sent' if self.push else 'Would send'} {grade.person.id}, {grade.rules.title}: "
            f"{shown(theirs) or 'no grade'} -> {wanted.grade}{comment}"
        )

    def _wanted(self, grade: Grade) -> Wanted:
        letter = feedback.letter(self.term, [grade])
        if len(letter) > LONGEST_LETTER:
            letter = f"{letter[:LONGEST_LETTER]}\n\n(Ask your instructor for the rest.)"
        digest = hashlib.sha256(letter.encode("utf-8", "replace")).hexdigest()[:8]
        total = EXCUSED if grade.state == EXCUSED else _number(grade.total)
        return Wanted(total, f"{HEADING} {digest}", letter)

    def _write(self, grade: Grade, wanted: Wanted, number: int) -> None:
        """Each try looks first, since one that seemed to fail may have gone through."""
        assignment = self.match.assignment
        for tries in range(1, MOST_TRIES + 1):
            theirs = self.canvas.submission(assignment, number)
            changes = self._allowed_changes(grade, wanted, theirs)
            if not changes:
                return
            self._remember(grade, wanted.grade, shown(theirs))
            try:
                self.canvas.change(assignment, number, **changes)
                break
            except connection.PassingError:
                if tries == MOST_TRIES:
                    raise
                time.sleep(connection.PAUSE * 2**tries)
        theirs = self.canvas.submission(assignment, number)
        if shown(theirs) != wanted.grade:
            self._remember(grade, wanted.grade, shown(theirs))
            raise Refused(f"We sent {wanted.grade}, but Canvas shows {shown(theirs) or 'nothing'}.")
        if "comment" in wanted.changes(theirs):
            raise Refused("Canvas has the grade, but does not show the feedback that we sent.")

    def _allowed_changes(
        self, grade: Grade, wanted: Wanted, theirs: Submission
    ) -> dict[str, dict[str, Any]]:
        changes = wanted.changes(theirs)
        if changes and self._has_news(grade, theirs):
            raise Refused("Canvas has a newer attempt or due date. Run `searchlab sync` first.")
        if self.overwrite:
            return changes
        last = self.term.record.current(SentToLms(grade.person.id, grade.rules.key))
        ours = {last.grade, wanted.grade} | ({last.over} if last.over is not None else set())
        # Canvas's late policy lowers our grade by itself after an import, or a new attempt.
        entered = _number(theirs.entered_score)
        if "submission" in changes and theirs.late_policy_status in ("late", "extended"):
            deed = f"marked this as {theirs.late_policy_status}"
        elif shown(theirs) in ours or (entered and entered in ours):
            return changes
        else:
            deed = f"entered {shown(theirs)}" if shown(theirs) else "cleared the grade"
        raise Refused(
            f"Somebody else has {deed} in Canvas, so it was left alone. Ours is {wanted.grade}. "
            "Make the two agree, or add --overwrite."
        )

    def _has_news(self, grade: Grade, theirs: Submission) -> bool:
        deadline = self.match.deadline(grade.person.id, theirs)
        if deadline != self.term.record.current(deadline.blank()):
            return True
        work = self.term.works(grade.rules.assignment).get(grade.person.id)
        places = {place_of(self.match, theirs, attempt) for attempt in theirs.uploads}
        is_unread = bool(places.difference(work.places if work else ()))
        return is_unread and is_handed_in_there(self.term, grade.rules)

    def _remember(self, grade: Grade, sent: str, over: str | None = None) -> None:
        """Before a write too, so that a run which is killed leaves nothing that looks foreign."""
        record, what = self.term.record, SentToLms(grade.person.id, grade.rules.key, sent, over)
        if record.rivals(what) != [what]:
            self.term.add([record.replacing(what, "searchlab return")], clock.now())


def shown(theirs: Submission) -> str:
    """The grade in Canvas's gradebook, or '' if there is none."""
    return EXCUSED if theirs.excused else _number(theirs.score)


def _number(points: float | None) -> str:
    return "" if points is None else f"{round(points, 2):g}"


def _our_last_comment(theirs: Submission) -> str:
    comments = sorted(theirs.submission_comments, key=lambda one: one.id)
    texts = [one.comment.strip() for one in comments if one.author_id != theirs.user_id]
    return next((text for text in reversed(texts) if text.startswith(HEADING)), "")
