"""The roster, from Canvas's students, sections and groups."""

from searchlab.errors import Refused
from searchlab.instructor.canvas.api import Canvas
from searchlab.instructor.canvas.matching import Match
from searchlab.instructor.facts.decisions import SectionDeadline
from searchlab.instructor.facts.people import Person, folded
from searchlab.instructor.intake import roster
from searchlab.instructor.store.term import Term
from searchlab.instructor.term.report import Report
from searchlab.instructor.term.sources import enrol
from searchlab.instructor.wording import some_of

SHARED_COLUMNS = ("sis_user_id", "sis_login_id", "email", "id")  # the surest first
NOT_FROM_CANVAS = ("username", "github_username", "group")


def take_people(term: Term, canvas: Canvas, matches: list[Match]) -> Report:
    """A roster file, if the term has one too, adds only what Canvas does not know."""
    report = Report()
    group_sets = {match.assignment.group_category_id for match in matches}
    one_set = next(iter(group_sets)) if len(group_sets) == 1 else None
    if len(group_sets) > 1 and (term.settings.source or term.settings.sources):
        report.notes.append(
            "The assignments have different groups in Canvas, and a term has only one set, so "
            "none was taken. For a group's repository, give a roster with a `group` column."
        )
    groups, sections = canvas.groups(one_set) if one_set else {}, canvas.sections()
    rows = roster.read_roster(term.folder.last_roster) if term.settings.roster else []
    listed, unlisted = dict[str, Person](), []
    for student in {one.id: one for one in canvas.students()}.values():
        own = sorted(sections.get(one.course_section_id, "") for one in student.enrollments)
        details = {
            "name": student.name,
            "id": str(student.id),
            "sis_user_id": student.sis_user_id or "",
            "sis_login_id": student.login_id or "",
            "email": student.email or "",
            "section": " and ".join(dict.fromkeys(own)),
            "group": groups.get(student.id, ""),
        }
        row = next((row for row in rows if _is_about(row, details)), None)
        if row:
            details |= {name: details.get(name) or row.detail(name) for name in NOT_FROM_CANVAS}
        person = roster.student_in(Person("", details=details), "Canvas")
        if person and listed.setdefault(person.id, person) is not person:
            raise Refused(f"{listed[person.id].name} and {person.name} are both {person.id!r}.")
        if person and rows and not row:
            unlisted.append(person.id)
    if not listed:
        raise Refused(f"{canvas.url} has no students, so the class is as it was.")
    if unlisted:
        said = report.problems if term.settings.url else report.notes  # their repository is a guess
        said.append(f"In Canvas, but not in the roster file: {some_of(unlisted, 40)}")
    return report + enrol(term, list(listed.values())) + Report([], lost_sections(term))


def lost_sections(term: Term) -> list[str]:
    """A sentence on each section that has a deadline here, but no student in Canvas."""
    known = {person.section for person in term.people.sorted() if person.enrolled}
    lost = {blank.section for blank in term.record.in_force(SectionDeadline)} - known
    return [
        f"extensions.csv has a deadline for section {name}, but nobody in Canvas is in it. "
        f"Clear that row's cells, and add it again for one of: {', '.join(sorted(known))}."
        for name in sorted(lost)
    ]


def _is_about(row: Person, details: dict[str, str]) -> bool:
    """The first column that both have decides. With none, their username may be their login."""
    for column in SHARED_COLUMNS:
        if row.detail(column) and details[column]:
            return folded(row.detail(column)) == folded(details[column])
    return folded(details["sis_login_id"]) in set(map(folded, row.listed_names()))
