"""What `sync` takes from Canvas: the class, each student's due dates, and every attempt."""

import re
from datetime import datetime
from pathlib import Path

from searchlab.errors import Refused, UsageError
from searchlab.files import write_whole
from searchlab.instructor.canvas.api import LARGEST_MB, Attachment, Attempt, Canvas, Submission
from searchlab.instructor.canvas.matching import Match, match_all, not_in_canvas
from searchlab.instructor.canvas.people import take_people
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.intake.deliveries import Intake
from searchlab.instructor.intake.downloads import AGAIN, Delivery
from searchlab.instructor.intake.uploads import Timing
from searchlab.instructor.store.term import Term
from searchlab.instructor.term.report import Report

CLOCK = "Canvas's time of submission"


def checked_link(url: str) -> str:
    """The course's address as a term keeps it, once the token has been seen to work there."""
    canvas = Canvas(url)
    try:
        canvas.assignments()
    except Refused as why:
        raise UsageError(str(why)) from None
    return canvas.url


def take(term: Term, wanted: list[Rules], scratch: Path, now: datetime) -> Report:
    """If Canvas cannot be read, the term stays as it was."""
    try:
        canvas = Canvas(term.settings.canvas)
        matches = match_all(term, canvas.assignments())
        found = [matches[rules.key] for rules in wanted if rules.key in matches]
        listings = [canvas.submissions(match.assignment) for match in found]
        report = take_people(term, canvas, list(matches.values()))
    except (Refused, UsageError) as why:
        return Report([], [f"Nothing was taken from Canvas. {why}"])
    report.notes += [not_in_canvas(rules) for rules in wanted if rules.key not in matches]
    students = {one.detail("id"): one.id for one in term.people.sorted() if one.enrolled}
    for match, listing in zip(found, listings):
        by_student = {students[str(n)]: one for n, one in listing.items() if str(n) in students}
        report += _take_deadlines(term, match, by_student, now)
        if is_handed_in_there(term, match.rules):
            intake = Intake(term, [match.rules], scratch, now)
            for student, theirs in by_student.items():
                _take_attempts(intake, canvas, match, student, theirs)
            intake.finish()
            report.problems += intake.problems
    return report


def is_handed_in_there(term: Term, rules: Rules) -> bool:
    return not term.settings.source_of(rules.assignment, rules.key).url


def place_of(match: Match, theirs: Submission, attempt: Attempt) -> str:
    """The name under which a student's work keeps what it found in one attempt."""
    return f"canvas/{match.assignment.id}/{theirs.user_id}/{attempt.attempt}"


def _take_deadlines(
    term: Term, match: Match, by_student: dict[str, Submission], now: datetime
) -> Report:
    deadlines = (match.deadline(student, theirs) for student, theirs in by_student.items())
    changed = [one for one in deadlines if (term.record.rivals(one) or [one.blank()]) != [one]]
    term.add([term.record.replacing(one, "searchlab sync") for one in changed], now, "Canvas")
    try:
        match.require_the_same_date()
    except Refused as why:
        return Report([], [str(why)])
    return Report()


def _take_attempts(
    intake: Intake, canvas: Canvas, match: Match, student: str, theirs: Submission
) -> None:
    """A file that a later attempt does not replace is still part of the work."""
    module = intake.term.course.assignments[match.rules.assignment].module
    files: list[Attachment] = []
    for attempt in theirs.uploads:
        again = {_plain_name(file) for file in attempt.attachments}
        files = [file for file in files if _plain_name(file) not in again]
        files += [file for file in attempt.attachments if not file.is_too_large]
        label = f"{student}'s attempt {attempt.attempt} at {match.rules.title}"
        place = place_of(match, theirs, attempt)
        try:
            paths = [_kept_copy(intake.term, canvas, file) for file in files]
        except (Refused, UsageError) as why:
            intake.hold(student, place, f"{label}: {why}")
            intake.problems.append(f"{label}: {why}")
            continue
        if attempt == theirs.uploads[-1] and (doubt := _why_unusable(attempt, module)):
            intake.hold(student, place, f"{label} {doubt}. Have it sent again, or set a total.")
            continue
        order = max(file.id for file in attempt.attachments)
        delivery = Delivery(label, paths, "canvas", order=order)
        time = attempt.submitted_at
        timing = Timing(time, CLOCK) if time else Timing(doubt="Canvas gives no time for it.")
        intake.take_one(student, delivery, place, timing)


def _why_unusable(attempt: Attempt, module: str) -> str:
    """Without this, an earlier attempt's file would be graded in silence."""
    for file in attempt.attachments:
        if file.is_too_large and file.display_name.lower().endswith((".zip", ".py", ".md")):
            return f"has {file.display_name}, which is over {LARGEST_MB} MB"
    names = [_plain_name(file) for file in attempt.attachments]
    if module in names or any(name.lower().endswith(".zip") for name in names):
        return ""
    like_it = re.compile(rf"(?i){re.escape(module.removesuffix('.py'))}\b.*py")
    return next((f"has {name}, but no {module}" for name in names if like_it.match(name)), "")


def _kept_copy(term: Term, canvas: Canvas, file: Attachment) -> Path:
    """It is named as in Canvas's own download, and fetched only once."""
    name = re.sub(r"[^\w .()+-]", "_", file.display_name)[-60:]
    path = term.folder.uploads / f"canvas_0_{file.id}_{name}"
    if not path.exists():
        write_whole(path, canvas.download(file))
    return path


def _plain_name(file: Attachment) -> str:
    return re.sub(rf"{AGAIN}(?=\.(py|md|zip)$)", "", file.display_name)
