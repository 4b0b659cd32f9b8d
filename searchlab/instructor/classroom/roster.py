"""Who is in the class, and which of them a folder or a row of a sheet means."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from searchlab.errors import Refused, UsageError
from searchlab.files import write_whole
from searchlab.instructor.classroom import sheets
from searchlab.instructor.classroom.listing import Work

FILE = "people.json"
# The columns that a folder may be named for, in Classroom 50, GitHub Classroom, Canvas and Moodle.
KEYS = (
    "username",
    "github_username",
    "sis_login_id",
    "identifier",
    "sis_user_id",
    "id",
    "id_number",
)
OTHERS = ("email", "name", "student", "first_name", "last_name", "group", "role", "section")
ALIASES = {
    "email_address": "email",
    "full_name": "name",
    "firstname": "first_name",
    "lastname": "last_name",
    "surname": "last_name",
    "idnumber": "id_number",
}
NOT_STUDENTS = {"points possible", "student, test", "test student", "total"}
NO_GROUP = re.compile(r"\W*(n/?a|nan|none|null|tb[ad]|(no|default)-group)?\W*|#.*!")
STAFF_ROLES = {"teacher", "instructor", "ta", "hta"}


class Person(Struct):
    id: str
    name: str = ""
    details: dict[str, str] = {}  # their row of the roster
    enrolled: bool = True  # False if there is a roster and they are not on it
    dropped: bool = False  # they were on an earlier one
    aliases: list[str] = []  # the names of their folders

    def listed_keys(self) -> set[str]:
        """The names that the roster has for them, in lower case."""
        names = map(self.details.get, [*KEYS, "email"])
        return {name.lower().removeprefix("@") for name in names if name}

    def keys(self) -> set[str]:
        return {self.id, *self.aliases, *self.listed_keys()}

    @property
    def group(self) -> str:
        label = re.sub(r"\s+", "-", self.details.get("group", "").lower())
        if NO_GROUP.fullmatch(label):
            return ""
        return f"group-{label}" if label.isdecimal() else label

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


class Directory:
    """Everyone whom an output folder has known. An id, once given, stays for the term."""

    def __init__(self, people: Iterable[Person] = (), groups: Iterable[str] = ()) -> None:
        self.people: dict[str, Person] = {}
        self.groups = set(groups)
        self._by_key: defaultdict[str, set[str]] = defaultdict(set)
        for person in people:
            self.add(person)

    @classmethod
    def load(cls, out: Path) -> "Directory":
        with suppress(OSError, msgspec.DecodeError):  # the roster and the folders rebuild it
            return cls(msgspec.json.decode((out / FILE).read_bytes(), type=list[Person]))
        return cls()

    def save(self, out: Path) -> None:
        write_whole(out / FILE, msgspec.json.format(msgspec.json.encode(self.sorted())))

    def sorted(self) -> list[Person]:
        return [self.people[id] for id in sorted(self.people)]

    @property
    def has_roster(self) -> bool:
        return any(person.details for person in self.people.values())

    def add(self, person: Person) -> Person:
        self.people[person.id] = person
        self.groups |= {person.group} - {""}
        for key in person.keys():  # noqa: SIM118
            self._by_key[key].add(person.id)
        return person

    def add_any_missing(self, works: Iterable[Work]) -> None:
        """In case our own file was lost: nobody with a grade may vanish with it."""
        for work in works:
            self.groups |= {work.owner} - set(work.members)
            for id in set(work.members) - self.people.keys():
                self.add(Person(id))

    def rename(self, person: Person, id: str) -> None:
        for key in person.keys():  # noqa: SIM118
            self._by_key[key].discard(person.id)
        del self.people[person.id]
        person.id = id
        self.add(person)

    def named(self, key: str) -> list[Person]:
        key = re.sub(r"^(\d+)\.0+$", r"\1", key.lower().removeprefix("@"))
        return [self.people[id] for id in sorted(self._by_key.get(key, ()))]

    def resolve(self, text: str) -> str:
        """The id of a student or a group. An id wins over someone else's other name."""
        if text.lower() in self.people or text.lower() in self.groups:
            return text.lower()
        if len(found := self.named(text)) > 1:
            raise Refused(f"{text!r} could be {' or '.join(map(str, found))}.")
        if not found:
            raise Refused(f"there is no student {text!r}.")
        return found[0].id

    def with_roster(self, listed: list[Person]) -> "Directory":
        """Those who are known already keep their ids. Those who have left keep their place."""
        ids, claimed = {person.id for person in listed}, set()
        for person in listed:
            same = [
                old
                for key in sorted(person.keys(), key=lambda key: key != person.id)
                for old in self.named(key)
                if old.id not in claimed and _is_same(old, person, key, ids)
            ]
            if same:
                person.id, person.aliases = same[0].id, same[0].aliases
                claimed.add(person.id)
        others = [old for old in self.people.values() if old.id not in claimed]
        for old in others:
            old.enrolled, old.dropped = False, bool(old.details)
        return Directory([*listed, *others], self.groups)


def _is_same(old: Person, new: Person, key: str, ids_on_roster: set[str]) -> bool:
    """Sharing a key is enough, unless it is a number that two rosters use for different things."""
    if old.id != new.id and old.id in ids_on_roster:
        return False
    in_one_column = any(
        old.details.get(c, "").lower() == key == new.details.get(c, "").lower() for c in KEYS
    )
    return old.id == new.id or in_one_column or not (old.details and key.isdecimal())


def read_roster(path: Path) -> list[Person]:
    known = [*KEYS, *OTHERS, *ALIASES]
    sheet = sheets.read(path, known, 1, "username, identifier, ID or email")
    if not {*KEYS, "email", "email_address", "idnumber"}.intersection(sheet.columns):
        raise UsageError(f"{path} has no header row with username, identifier, ID or email.")
    listed: dict[str, Person] = {}
    for row in sheet.rows:
        where = f"{path}, row {row.number}"
        if sheet.overflows(row):
            raise UsageError(f"{where}: more cells than the header has. Is a quote missing?")
        cells = {  # a spreadsheet may save the id 12 as 12.0
            ALIASES.get(column, column): re.sub(r"^(\d+)\.0+$", r"\1", " ".join(cell.split()))
            for column, cell in row.cells.items()
            if column in known
        }
        if number := re.fullmatch(r"(?i)participant (\d+)", cells.get("identifier", "")):
            cells |= {"identifier": "", "participant": number[1]}  # it differs by assignment
        row = row._replace(cells=cells)
        name = (
            row.first("name", "student")
            or f"{row.first('first_name')} {row.first('last_name')}".strip()
        )
        if (name or row.first(*KEYS)).lower() in NOT_STUDENTS or row.first(
            "role"
        ).lower() in STAFF_ROLES:
            continue
        id = row.first(*KEYS, "email").lower().removeprefix("@") or (slug(name) if number else "")
        if not id and name:
            raise UsageError(f"{where}: {name!r} has no username or id.")
        if id in listed and listed[id].details != cells:
            both = f"{listed[id].name!r} and {name!r}"
            raise UsageError(f"{where}: {id!r} is on the roster twice, as {both}.")
        if id:
            listed[id] = Person(id, name, cells)
    if not listed:
        raise UsageError(f"{path} lists no students.")
    return list(listed.values())


def slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")
