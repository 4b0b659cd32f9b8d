"""A student's totals line by line, and every decision behind them."""

from collections.abc import Iterator
from typing import Any

from searchlab.course import in_zone
from searchlab.feedback import printable
from searchlab.instructor.edits.marks import earlier_mark
from searchlab.instructor.exports.explanation import in_words, lateness
from searchlab.instructor.facts.decisions import SectionDeadline
from searchlab.instructor.facts.record import Entry, Record
from searchlab.instructor.sheets import as_written
from searchlab.instructor.totals.grade import Grade
from searchlab.instructor.wording import when


def history(grades: list[Grade], record: Record, timezone: str) -> str:
    lines = [line for grade in grades for line in [*_explain(grade, record), ""]]
    entries = entries_behind(grades, record)
    lines.append("Decisions, oldest first:" if entries else "Nothing has been decided by hand.")
    for entry in entries:
        state = "" if record.stands(entry) else " [replaced]"
        deed = f"{entry.who} {in_words(entry.what, timezone)}"
        lines.append(f"  {when(in_zone(entry.made, timezone))}: {deed} ({entry.why}){state}")
    return "\n".join(map(printable, lines))


def entries_behind(grades: list[Grade], record: Record) -> list[Entry[Any]]:
    """The decisions about these students, their groups and their sections, oldest first."""
    entries = record.about(*(name for grade in grades for name in (grade.person.id, grade.owner)))
    for section in {grade.section for grade in grades}:
        entries += record.history(SectionDeadline, section)
    return sorted(entries, key=lambda entry: entry.made)


def _explain(grade: Grade, record: Record) -> Iterator[str]:
    status = "returned" if grade.state == "returned" else grade.status
    yield f"{grade.person}, {grade.rules.title}: {'dropped' if grade.person.dropped else status}"
    if grade.version and grade.version.commit:
        yield f"  Commit {grade.version.commit}, of {len(grade.share.hand_ins)} considered"
    if grade.due:
        yield f"  Due {when(grade.due)}{' (extended)' if grade.deadline.extended else ''}"
    if grade.submitted:
        yield f"  Submitted {when(grade.submitted)}, going by {grade.clock}"
    for line in grade.check_lines():
        override = f"overridden from {line.automatic}." if line.id in grade.overrides else ""
        if line.out_of:
            yield _row(line.points, line.out_of, line.id, override, line.comment)
    for id, answer in grade.answers.items():
        mark = answer.mark
        said = [*(item.says for item in mark.items), mark.comment or earlier_mark(record, mark)]
        yield _row(mark.points, mark.out_of, id, *said)
    if grade.quiz:
        yield _row(grade.quiz_points, grade.rules.quiz, "quiz", grade.quiz.comment)
    for id, extra in grade.extra_credit.items():
        yield _row(extra, None, f"extra credit on {id}")
    if grade.days_late and not grade.by_hand:
        yield _row(0 - (grade.penalty or 0), None, lateness(grade).lower())
    if grade.by_hand:
        what = "excused." if grade.by_hand.excused else "set by hand."
        yield _row(grade.so_far, grade.out_of, what, grade.by_hand.comment)
    yield _row(grade.total, grade.out_of, "total")
    yield from (f"  Attention: {why}" for why in grade.attention)


def _row(points: float | None, out_of: int | None, *labels: str) -> str:
    share = "" if out_of is None else f"/{out_of}"
    return f"  {as_written(points) or '-':>6}{share:4}  {' '.join(filter(None, labels))}"
