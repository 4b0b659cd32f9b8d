"""The roster, from Canvas's students, sections and groups."""

from searchlab.errors import Refused
from searchlab.instructor.canvas.api import Canvas, Student
from searchlab.instructor.canvas.matching import Match
from searchlab.instructor.facts.decisions import SectionDeadline
from searchlab.instructor.facts.people import Person, folded
from searchlab.instructor.intake import roster
from searchlab.instructor.store.term import Term
from searchlab.instructor.term.report import Report
from searchlab.instructor.term.roster_changes import WhichGroups
from searchlab.instructor.term.sources import enrol
from searchlab.instructor.wording import some_of

SHARED_COLUMNS = ("sis_user_id", "sis_login_id", "email", "id")  # the surest first
NOT_FROM_CANVAS = ("username", "github_username", "group")


def take_people(term: Term, canvas: Canvas, matches: list[Match], which: WhichGroups) -> Report:
    """Make Canvas's students the class. A roster file adds only what Canvas does not know."""
    report = Report()
    group_sets = {match.assignment.group_category_id for match in matches}
    groups = {}
    if len(group_sets) == 1:
        group_set = group_sets.pop()
        if group_set:
            groups = canvas.groups(group_set)
    elif len(group_sets) > 1 and (term.settings.source or term.settings.sources):
        report.notes.append(
            "The assignments have different groups in Canvas, and a term has only one set, so "
            "none was taken. For a group's repository, give a roster with a `group` column."
        )

    sections = canvas.sections()
    file_rows = roster.read_roster(term.folder.last_roster) if term.settings.roster else []
    students = {student.id: student for student in canvas.students()}  # one may be listed twice
    listed: dict[str, Person] = {}
    not_in_file = []
    for student in students.values():
        details = _details(student, sections, groups)
        file_row = _row_about(details, file_rows)
        if file_row:
            for column in NOT_FROM_CANVAS:
                details[column] = details.get(column) or file_row.detail(column)
        person = roster.student_from(details, where="Canvas")
        if not person:
            continue
        if person.id in listed:
            raise Refused(
                f"{listed[person.id].name} and {person.name} are both {person.id!r}. "
                "Give each a username of their own in the roster."
            )
        listed[person.id] = person
        if file_rows and not file_row:
            not_in_file.append(person.id)
    if not listed:
        raise Refused(f"{canvas.url} has no students, so the class is as it was.")

    if not_in_file:
        message = f"In Canvas, but not in the roster file: {some_of(not_in_file, 40)}"
        if term.settings.url:  # the address of their repository is only a guess
            report.problems.append(f"{message}. Add them, with their usernames.")
        else:
            report.notes.append(message)
    report += enrol(term, list(listed.values()), which)
    report.problems += lost_sections(term)
    return report


def lost_sections(term: Term) -> list[str]:
    """A sentence on each section that has a deadline here, but no student in Canvas."""
    known = {person.section for person in term.people.sorted() if person.enrolled}
    lost = {blank.section for blank in term.record.in_force(SectionDeadline)} - known
    return [
        f"extensions.csv has a deadline for section {name}, but nobody in Canvas is in it. "
        f"Clear that row's cells, and add it again for one of: {', '.join(sorted(known))}."
        for name in sorted(lost)
    ]


def _details(student: Student, sections: dict[int, str], groups: dict[int, str]) -> dict[str, str]:
    """A student as a row of a roster."""
    their_sections = {
        sections.get(enrollment.course_section_id, "") for enrollment in student.enrollments
    }
    return {
        "name": student.name,
        "id": str(student.id),
        "sis_user_id": student.sis_user_id or "",
        "sis_login_id": student.login_id or "",
        "email": student.email or "",
        "section": " and ".join(sorted(their_sections)),
        "group": groups.get(student.id, ""),
    }


def _row_about(details: dict[str, str], rows: list[Person]) -> Person | None:
    return next((row for row in rows if _is_about(row, details)), None)


def _is_about(row: Person, details: dict[str, str]) -> bool:
    """Whether a row of the roster file is about the student with these details in Canvas.

    The first column that both have decides. With none, their username may be their login.
    """
    for column in SHARED_COLUMNS:
        if row.detail(column) and details[column]:
            return folded(row.detail(column)) == folded(details[column])
    return folded(details["sis_login_id"]) in {folded(name) for name in row.listed_names()}
