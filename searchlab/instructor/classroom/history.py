"""`searchlab history`: a student's totals line by line, and every decision behind them."""

from collections.abc import Iterator
from pathlib import Path

from searchlab.course import Course
from searchlab.errors import Refused, UsageError
from searchlab.feedback import printable
from searchlab.instructor.classroom.grades import Grade
from searchlab.instructor.classroom.marks import old_mark
from searchlab.instructor.classroom.record import Entry, Record
from searchlab.instructor.classroom.sheets import as_written
from searchlab.instructor.classroom.term import Term


def history(course: Course, out: Path, student: str) -> str:
    term = Term.existing(out, course)
    try:
        id = term.people.resolve(student)
    except Refused as why:
        raise UsageError(f"In {out}, {why}") from None
    grades = [grade for grade in term.grades() if id in (grade.person.id, grade.work.owner)]
    lines = [line for grade in grades for line in [*_explain(grade, term.record), ""]]
    entries = term.record.about(id, *(grade.work.owner for grade in grades))
    lines += ["Decisions, oldest first:" if entries else "Nothing has been decided by hand."]
    lines += [f"  {_describe(entry, term.record)}" for entry in entries]
    return "\n".join(map(printable, lines))


def _explain(grade: Grade, record: Record) -> Iterator[str]:
    late, version = grade.lateness, grade.version
    status = "dropped" if grade.person.dropped else grade.status
    yield f"{grade.person}, {grade.listing.title}: {status}"
    if version and version.commit:
        yield f"  Commit {version.commit}, of {len(grade.work.versions)} considered"
    if late.due:
        yield f"  Due {late.due:%Y-%m-%d %H:%M %Z}" + " (extended)" * late.extended
    if late.submitted:
        yield f"  Submitted {late.submitted:%Y-%m-%d %H:%M %Z}, by {late.clock}"
    for id, line in grade.lines.items():
        if line.out_of or line.points or line.extra:
            remarks = [
                f"overridden from {line.automatic}." * (line.automatic not in (None, line.points)),
                f"{line.extra:+g} extra credit." * bool(line.extra),
                *(item.says for item in line.items),
                line.comment or old_mark(record, line.subject),
            ]
            yield _row(line.points, line.out_of, " ".join(filter(None, [id, *remarks])))
    if late.days:
        slipped = f", less {late.slip_days} slip days" * bool(late.slip_days)
        yield _row(
            -(grade.penalty or 0) + 0,
            None,
            f"days late: {late.days}{slipped}, which costs {late.percent:g}%",
        )
    yield _row(grade.total, grade.out_of, "total")
    if (counted := sum(grade.counted.values())) != grade.out_of:
        yield _row(
            grade.term_total, counted, "toward the term, since an earlier part paid for the rest"
        )
    yield from (f"  Attention: {why}" for why in grade.attention)


def _row(points: float | None, out_of: int | None, label: str) -> str:
    share = "" if out_of is None else f"/{out_of}"
    return f"  {as_written(points) or '-':>6}{share:4}  {label}"


def _describe(entry: Entry, record: Record) -> str:
    state = "" if entry in record.standing(entry.subject) else " [replaced]"
    subject = f"{entry.subject.kind} {entry.subject.about}".strip()
    return f"{entry.made}, {entry.who}, {entry.why}: {subject}: {entry.what}{state}"
