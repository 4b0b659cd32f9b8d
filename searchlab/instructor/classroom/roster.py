"""Matches the folders that were handed in with the people on the roster."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from searchlab.errors import UsageError
from searchlab.instructor.classroom import sheets

# The columns that a folder may be named for, in Classroom 50, GitHub Classroom and Canvas.
KEYS = ("username", "github_username", "sis_login_id", "identifier", "sis_user_id", "id")
NOT_STUDENTS = {"points possible", "student, test", "test student", "total"}
STAFF_ROLES = {"teacher", "instructor", "ta", "hta"}


@dataclass
class Person:
    id: str
    folder: Path | None = None
    name: str = ""
    details: dict[str, str] = field(default_factory=dict)  # their row of the roster
    enrolled: bool = True  # False if there is a roster and they are not on it

    def keys(self) -> list[str]:
        """Every name that they go by, in lower case."""
        names = [self.id, self.folder.name if self.folder else "", *map(self.details.get, KEYS)]
        return [name.lower() for name in names if name]


def people(folder: Path, roster: Path | None, out: Path) -> list[Person]:
    """Everyone on the roster and everyone with a folder, sorted by id."""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder.")
    clones = [
        path
        for path in sorted(folder.iterdir())
        if path.is_dir()
        and not path.name.startswith((".", "__"))
        and path.resolve() != out.resolve()
    ]
    if not clones:
        raise UsageError(f"{folder} has no subfolders. It should have one for each student.")
    listed = read_roster(roster) if roster else []
    known = index(listed)
    prefix = _prefix(folder.resolve().name, [clone.name.lower() for clone in clones], set(known))
    for clone in clones:
        name = clone.name.lower().removeprefix(prefix)
        person = known.get(name) or known.get(clone.name.lower())
        if person and not person.folder:
            person.id, person.folder = name, clone  # so that adding a roster later changes no id
        else:
            listed.append(
                Person(clone.name.lower() if person else name, clone, enrolled=not roster)
            )
    for id, count in Counter(person.id for person in listed).items():
        if count > 1:
            raise UsageError(f"Two folders in {folder} belong to {id}. Remove or rename one.")
    return sorted(listed, key=lambda person: person.id)


def index(listed: list[Person]) -> dict[str, Person]:
    """People by each of their names. An id wins over someone else's other name."""
    others = {key: person for person in listed for key in person.keys()}  # noqa: SIM118
    return others | {person.id: person for person in listed}


def read_roster(path: Path) -> list[Person]:
    sheet = sheets.read(
        path, lambda columns: bool(columns & set(KEYS)), "username, identifier or ID"
    )
    listed: dict[str, Person] = {}
    for row in sheet.rows:
        for column, cell in row.cells.items():  # a spreadsheet may save the id 12 as 12.0
            row.cells[column] = re.sub(r"^(\d+)\.0+$", r"\1", " ".join(cell.split()))
        name = (
            row.first("name", "student")
            or f"{row.first('first_name')} {row.first('last_name')}".strip()
        )
        if (name or row.first(*KEYS)).lower() in NOT_STUDENTS or row.first(
            "role"
        ).lower() in STAFF_ROLES:
            continue
        id = row.first(*KEYS, "email").lower().removeprefix("@")
        if not id and name:
            raise UsageError(f"{path}, row {row.number}: {name!r} has no username or id.")
        if id in listed and listed[id].details != row.cells:
            raise UsageError(f"{path}, row {row.number}: {id!r} is on the roster twice.")
        if id:
            listed[id] = Person(id, name=name, details=row.cells)
    if not listed:
        raise UsageError(f"{path} lists no students.")
    return list(listed.values())


def _prefix(parent: str, names: list[str], known: set[str]) -> str:
    """What comes before each username, going by the download's name or else by the roster."""
    match = re.fullmatch(r"(.+)(-submissions|_submissions_.*)", parent.lower())
    if match and any(name.startswith(f"{match[1]}-") for name in names):
        return f"{match[1]}-"
    cuts = ((name, cut.end()) for name in names for cut in re.finditer("^|-", name))
    votes = Counter(name[:cut] for name, cut in cuts if name[cut:] in known)
    return votes.most_common(1)[0][0] if votes else ""
