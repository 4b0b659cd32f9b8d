"""The file that Moodle's gradebook imports."""

from searchlab.instructor.exports.lms import Totals
from searchlab.instructor.exports.tables import Table
from searchlab.instructor.facts.people import Person
from searchlab.instructor.totals.grade import Grade


def cell(grade: Grade) -> float | None:
    """A word would abort the whole import, so an excusal cannot be sent."""
    return grade.total


def table(totals: Totals) -> Table:
    return [
        ["username", "email", "idnumber", *(column.title for column in totals.columns)],
        *([*_identity(person), *cells] for person, cells in totals.rows),
    ]


def _identity(person: Person) -> list[str]:
    is_from_moodle = "id_number" in person.details or "participant" in person.details
    username = person.detail("sis_login_id", "username", "github_username")
    return [
        username or ("" if is_from_moodle else person.id),
        person.detail("email"),
        person.detail("id_number", "sis_user_id", "identifier"),
    ]
