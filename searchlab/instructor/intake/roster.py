"""Reads a roster, and tells which of its students are known already."""

import re
import unicodedata
from pathlib import Path

from searchlab.errors import UsageError
from searchlab.instructor import sheets
from searchlab.instructor.facts.people import KEYS, ROUNDED, ROUNDED_ADVICE, People, Person, folded

OTHERS = ("email", "name", "student", "first_name", "last_name", "group", "role", "section")
FROM_MOODLE = ("status", "last_modified_submission")  # of its grading worksheet
ALIASES = {
    "email_address": "email",
    "full_name": "name",
    "firstname": "first_name",
    "lastname": "last_name",
    "surname": "last_name",
    "idnumber": "id_number",
}
NOT_STUDENTS = {"points possible", "student, test", "test student", "total"}
STAFF_ROLES = {"teacher", "instructor", "ta", "hta"}


def read_roster(path: Path) -> list[Person]:
    known = [*KEYS, *OTHERS, *FROM_MOODLE, *ALIASES]
    sheet = sheets.read(path, known, 1, "username, identifier, ID or email")
    if not {*KEYS, "email", "email_address", "idnumber"}.intersection(sheet.columns):
        raise UsageError(f"{path} has no header row with username, identifier, ID or email.")
    listed: dict[str, Person] = {}
    for row in sheet.rows:
        where = f"{path}, row {row.number}"
        if sheet.overflows(row):
            raise UsageError(f"{where}: more cells than the header has. Is a quote missing?")
        person = student_in(Person("", details=_details(row, known)), where)
        if not person:
            continue
        if listed.setdefault(person.id, person).details != person.details:
            both = f"{listed[person.id].name!r} and {person.name!r}"
            raise UsageError(f"{where}: {person.id!r} is on the roster twice, as {both}.")
    if not listed:
        raise UsageError(f"{path} lists no students.")
    return list(listed.values())


def with_roster(people: People, listed: list[Person]) -> People:
    """Those who are known already keep their ids. Those who have left keep their place."""
    ids, claimed = {person.id for person in listed}, set()
    for person in listed:
        same = [
            old
            for name in sorted(person.all_names(), key=lambda name: name != person.id)
            for old in people.named(name)
            if old.id not in claimed and _is_same(old, person, name, ids)
        ]
        if same:
            person.id, person.aliases = same[0].id, same[0].aliases
            _restore_leading_zeros(person, same[0])
            claimed.add(person.id)
    others = [old for old in people.by_id.values() if old.id not in claimed]
    for old in others:
        old.enrolled, old.dropped = False, bool(old.details)
    return People([*listed, *others], people.groups)


def slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", name).lower()).strip("-")


def _details(row: sheets.Row, known: list[str]) -> dict[str, str]:
    details = {  # a spreadsheet may save the id 12 as 12.0
        ALIASES.get(column, column): re.sub(r"^(\d+)\.0+$", r"\1", " ".join(cell.split()))
        for column, cell in row.cells.items()
        if column in known
    }
    number = re.fullmatch(r"(?i)participant (\d+)", details.get("identifier", ""))
    if number:  # Moodle's, which differs from one assignment to the next
        details |= {"identifier": "", "participant": number[1]}
    return details


def student_in(row: Person, where: str) -> Person | None:
    """The student in a row, with a name and an id. None if it is nobody, or one of the staff."""
    first_and_last = f"{row.detail('first_name')} {row.detail('last_name')}".strip()
    name = row.detail("name", "student") or first_and_last
    if (name or row.detail(*KEYS)).lower() in NOT_STUDENTS:
        return None
    if row.detail("role").lower() in STAFF_ROLES:
        return None
    for number in filter(ROUNDED.fullmatch, map(row.detail, KEYS)):
        raise UsageError(f"{where}: {number!r} is no id: {ROUNDED_ADVICE}")
    id = row.detail(*KEYS, "email").lower().removeprefix("@")
    if not id and row.detail("participant"):
        id = slug(name)
    if not id and name:
        raise UsageError(f"{where}: {name!r} has no username or id.")
    return Person(id, name, row.details) if id else None


def _is_same(old: Person, new: Person, name: str, ids_on_roster: set[str]) -> bool:
    """Sharing a name is enough, unless it is a number that two rosters use for different things."""
    if old.id != new.id and old.id in ids_on_roster:
        return False
    in_one_column = any(
        folded(old.detail(c)) == folded(name) == folded(new.detail(c)) for c in KEYS
    )
    return old.id == new.id or in_one_column or not (old.details and name.isdecimal())


def _restore_leading_zeros(new: Person, old: Person) -> None:
    """A spreadsheet drops them, and the LMS would not know the number without."""
    for column in KEYS:
        if new.detail(column).isdecimal() and old.detail(column).lstrip("0") == new.detail(column):
            new.details[column] = old.detail(column)
