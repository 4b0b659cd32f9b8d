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
from searchlab.instructor.intake.downloads import UPLOADED_AGAIN, Delivery
from searchlab.instructor.intake.uploads import Timing
from searchlab.instructor.store.term import Term
from searchlab.instructor.term.report import Report
from searchlab.instructor.term.roster_changes import GroupsInDoubt, WhichGroups

CLOCK = "Canvas's time of submission"


def checked_link(url: str) -> str:
    """The course's address as a term keeps it, once the token has been seen to work there."""
    canvas = Canvas(url)
    try:
        canvas.assignments()
    except Refused as why:
        raise UsageError(str(why)) from None
    return canvas.url


def take(
    term: Term, wanted: list[Rules], scratch: Path, now: datetime, groups: WhichGroups
) -> Report:
    """Take in the class, its due dates and its work. If Canvas cannot be read, nothing changes."""
    try:
        canvas = Canvas(term.settings.canvas)
        matches = match_all(term, canvas.assignments())
        wanted_matches = [matches[rules.key] for rules in wanted if rules.key in matches]
        listings = [canvas.submissions(match.assignment) for match in wanted_matches]
        report = take_people(term, canvas, list(matches.values()), groups)
    except GroupsInDoubt:  # which has to stop the run, or the repositories would still be read
        raise
    except (Refused, UsageError) as why:
        return Report(problems=[f"Nothing was taken from Canvas. {why}"])
    report.notes += [not_in_canvas(rules) for rules in wanted if rules.key not in matches]

    our_ids = {person.detail("id"): person.id for person in term.people.sorted() if person.enrolled}
    for match, listing in zip(wanted_matches, listings):
        by_student = {our_ids[number]: listing[number] for number in listing if number in our_ids}
        report += _take_deadlines(term, match, by_student, now)
        if is_handed_in_on_canvas(term, match.rules):
            intake = Intake(term, [match.rules], scratch, now)
            for student, submission in by_student.items():
                _take_attempts(intake, canvas, match, student, submission)
            intake.finish()
            report.problems += intake.problems
    return report


def is_handed_in_on_canvas(term: Term, rules: Rules) -> bool:
    """Whether a deliverable's work is uploaded to Canvas, as opposed to pushed to repositories."""
    return not term.settings.source_of(rules.assignment, rules.key).url


def place_name_of(match: Match, submission: Submission, attempt: Attempt) -> str:
    """The name under which a student's work keeps what it found in one attempt."""
    return f"canvas/{match.assignment.id}/{submission.user_id}/{attempt.attempt}"


def _take_deadlines(
    term: Term, match: Match, by_student: dict[str, Submission], now: datetime
) -> Report:
    """Record each student's due date in Canvas, where it has changed."""
    edits = []
    for student, submission in by_student.items():
        deadline = match.deadline(student, submission)
        recorded = term.record.rivals(deadline) or [deadline.blank()]
        if recorded != [deadline]:
            edits.append(term.record.replacing(deadline, "searchlab sync"))
    term.add(edits, now, who="Canvas")
    try:
        match.require_the_same_date()
    except Refused as why:
        return Report(problems=[str(why)])
    return Report()


def _take_attempts(
    intake: Intake, canvas: Canvas, match: Match, student: str, submission: Submission
) -> None:
    """Take in each of a student's attempts, with the earlier files that it does not replace."""
    module = intake.term.course.assignments[match.rules.assignment].module
    files: list[Attachment] = []
    for attempt in submission.uploads:
        replaced = {_original_name(file) for file in attempt.attachments}
        files = [file for file in files if _original_name(file) not in replaced]
        files += [file for file in attempt.attachments if not file.is_too_large]
        label = f"{student}'s attempt {attempt.attempt} at {match.rules.title}"
        place_name = place_name_of(match, submission, attempt)
        try:
            paths = [_local_copy(intake.term, canvas, file) for file in files]
        except (Refused, UsageError) as why:
            intake.hold(student, place_name, f"{label}: {why}")
            intake.problems.append(f"{label}: {why}")
            continue

        # If the last attempt were passed over, an earlier one's file would be graded in silence.
        flaw = _why_unusable(attempt, module)
        if flaw and attempt == submission.uploads[-1]:
            intake.hold(student, place_name, f"{label} {flaw}. Have it sent again, or set a total.")
            continue

        order = max(file.id for file in attempt.attachments)
        delivery = Delivery(label, paths, lms="canvas", order=order)
        if attempt.submitted_at:
            timing = Timing(time=attempt.submitted_at, clock=CLOCK)
        else:
            timing = Timing(doubt="Canvas gives no time for it.")
        intake.take_one(student, delivery, place_name, timing)


def _why_unusable(attempt: Attempt, module: str) -> str:
    """The end of a sentence on why an attempt's work cannot be read, or "" if it can."""
    for file in attempt.attachments:
        if file.is_too_large and file.display_name.lower().endswith((".zip", ".py", ".md")):
            return f"has {file.display_name}, which is over {LARGEST_MB} MB"
    names = [_original_name(file) for file in attempt.attachments]
    if module in names or any(name.lower().endswith(".zip") for name in names):
        return ""
    stem = re.escape(module.removesuffix(".py"))
    for name in names:
        if re.match(rf"(?i){stem}\b.*py", name):  # such as "dc (1).py"
            return f"has {name}, but no {module}"
    return ""


def _local_copy(term: Term, canvas: Canvas, file: Attachment) -> Path:
    """The term's copy of an upload, fetched only once, and named as in Canvas's own download."""
    safe_name = re.sub(r"[^\w .()+-]", "_", file.display_name)[-60:]
    path = term.folder.uploads / f"canvas_0_{file.id}_{safe_name}"
    if not path.exists():
        write_whole(path, canvas.download(file))
    return path


def _original_name(file: Attachment) -> str:
    """What the student called a file, before Canvas numbered it."""
    return re.sub(rf"{UPLOADED_AGAIN}(?=\.(py|md|zip)$)", "", file.display_name)
