"""Brings a folder of an earlier format up to today's, and says which totals that changes."""

from collections.abc import Iterator
from pathlib import Path

from searchlab.course import load_course
from searchlab.instructor import clock, sheets
from searchlab.instructor.facts.rules import key_of
from searchlab.instructor.sheets import Row
from searchlab.instructor.store import settings
from searchlab.instructor.store.folder import GRADES, TermFolder
from searchlab.instructor.store.term import Term
from searchlab.instructor.store.upgrade import convert
from searchlab.instructor.term import publishing
from searchlab.instructor.term.course_file import checked, default_course_file
from searchlab.instructor.term.report import Report
from searchlab.instructor.totals.class_grades import ClassGrades
from searchlab.instructor.totals.grade import Grade


def upgrade(folder: TermFolder, given: Path | None) -> None:
    """What it says goes to standard error, since the command's own output may be JSON."""
    course_file, now = given or checked(default_course_file()), clock.now()
    earlier = convert.read_earlier(folder, load_course(course_file))
    report = Report([f"{folder} was of format {earlier.format}, and has been upgraded."])
    if not given:
        master, course_file = (
            course_file,
            convert.course_it_was_graded_by(folder, earlier, course_file),
        )
        if course_file != master:
            report.notes.append(
                f"It was graded with other settings than those in {master}, so it now uses "
                f"{course_file}, a copy of its own. To use another, give it once with --course."
            )
    course, before = load_course(course_file), _rows(folder.path / GRADES)
    convert.convert(folder, earlier, course, now)
    settings.start_settings(folder, settings.course_setting(folder, course_file))
    report.notes.append(f"Its old files are in {convert.put_away(folder, earlier.format)}.")
    report.problems += earlier.problems
    if before:
        term = Term(folder, course)
        grades = ClassGrades(term.people, term.facts(), now)
        edits = publishing.take_in_edits(term, grades, has_no_tokens=earlier.format == 1)
        report += edits + publishing.write_exports(term, grades)
        report.notes += _changes(before, grades.all())
    report.show(all_as_errors=True)


def _rows(path: Path) -> list[Row]:
    return sheets.read(path, ["student", "status"], 2, "student").rows if path.exists() else []


def _changes(before: list[Row], grades: list[Grade]) -> Iterator[str]:
    """A sentence on each total that was final, and is no longer the same."""
    by_student: dict[str, list[Grade]] = {}
    for grade in grades:
        by_student.setdefault(grade.person.id, []).append(grade)
    for row in before:
        student, key = row.first("student"), key_of(row.first("assignment"), row.first("part"))
        own = by_student.get(student, [])
        now = [grade for grade in own if key in (grade.rules.key, grade.rules.assignment)]
        if len(now) > 1 and not row.first("part"):  # format 1 did not say which part it was
            now = [grade for grade in now if grade.attempt] or now
        was = f"{row.first('total')}/{row.first('out_of')}"
        if row.first("total") and list(map(_shown, now)) != [was]:
            shown = " + ".join(map(_shown, now)) or "no longer graded"
            yield f"Changed by the upgrade: {student} {key}: {was} is now {shown}"


def _shown(grade: Grade) -> str:
    return grade.status if grade.total is None else f"{grade.total:g}/{grade.out_of}"
