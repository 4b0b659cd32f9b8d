"""Who is in the class, and which of them a folder or a row of a sheet means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from searchlab.errors import Refused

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
NO_GROUP = re.compile(r"\W*(n/?a|nan|none|null|tb[ad]|(no|default)-group)?\W*|#.*!")
ROUNDED = re.compile(r"\d([.,]\d+)?[eE]\+\d+")
ROUNDED_ADVICE = "a spreadsheet has rounded it. Format that column as text, and enter it again."


class Person(Struct):
    id: str
    name: str = ""
    details: dict[str, str] = {}  # their row of the roster
    enrolled: bool = True  # False if there is a roster and they are not on it
    dropped: bool = False  # they were on an earlier one
    aliases: list[str] = []  # the names of their folders

    def listed_names(self) -> set[str]:
        """The usernames, numbers and address that the roster has for them, in lower case."""
        names = map(self.details.get, [*KEYS, "email"])
        return {name.lower().removeprefix("@") for name in names if name}

    def all_names(self) -> set[str]:
        return {self.id, *self.aliases, *self.listed_names()}

    def detail(self, *columns: str) -> str:
        """The first of these columns of the roster that has anything for them."""
        return next(filter(None, map(self.details.get, columns)), "")

    @property
    def group(self) -> str:
        return group_label(self.details.get("group", ""))

    @property
    def section(self) -> str:
        return folded(self.details.get("section", ""))

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


class People:
    """Everyone whom a term has known. An id, once given, stays for the term."""

    def __init__(self, people: Iterable[Person] = (), groups: Iterable[str] = ()) -> None:
        self.by_id: dict[str, Person] = {}
        self.groups = set(groups)  # past ones too
        self._by_name: defaultdict[str, set[str]] = defaultdict(set)
        for person in people:
            self.add(person)

    def sorted(self) -> list[Person]:
        return [self.by_id[id] for id in sorted(self.by_id)]

    @property
    def has_roster(self) -> bool:
        return any(person.details for person in self.by_id.values())

    def members_by_group(self) -> dict[str, tuple[str, ...]]:
        """The groups as the roster now has them."""
        members = defaultdict(list)
        for person in self.sorted():
            if person.enrolled and person.group:
                members[person.group].append(person.id)
        return {group: tuple(ids) for group, ids in members.items()}

    def add(self, person: Person) -> Person:
        self.by_id[person.id] = person
        if person.group:
            self.groups.add(person.group)
        for name in person.all_names():
            self._by_name[folded(name)].add(person.id)
        return person

    def remove(self, person: Person) -> None:
        for name in person.all_names():
            self._by_name[folded(name)].discard(person.id)
        del self.by_id[person.id]

    def rename(self, person: Person, id: str) -> None:
        self.remove(person)
        person.id = id
        self.add(person)

    def named(self, name: str) -> list[Person]:
        """Those who go by this username, number or address. An exact spelling wins."""
        alike = [self.by_id[id] for id in sorted(self._by_name.get(folded(name), ()))]
        if len(alike) > 1:
            return [person for person in alike if name.lower() in person.all_names()] or alike
        return alike

    def resolve(self, text: str) -> str:
        """The id of a student or a group. An id wins over someone else's other name."""
        if text.lower() in self.by_id or text.lower() in self.groups:
            return text.lower()
        if ROUNDED.fullmatch(text):
            raise Refused(f"{text!r} is no id: {ROUNDED_ADVICE}")
        found = self.named(text)
        if len(found) > 1:
            raise Refused(f"{text!r} could be {' or '.join(map(str, found))}.")
        if not found:
            raise Refused(f"there is no student {text!r}.")
        return found[0].id


def folded(name: str) -> str:
    """A name less what typing or a spreadsheet may change: case, accents, leading zeros, '.0'."""
    name = name.strip().casefold().removeprefix("@")
    if not name.isascii():
        letters = unicodedata.normalize("NFKD", name)
        name = "".join(letter for letter in letters if not unicodedata.combining(letter))
    number = re.fullmatch(r"0*(\d+)(\.0+)?", name)
    return number[1] if number else name


def group_label(text: str) -> str:
    """A group's id from its name on the roster, or '' for a placeholder such as n/a."""
    label = re.sub(r"\s+", "-", text.lower())
    if NO_GROUP.fullmatch(label):
        return ""
    return f"group-{label}" if label.isdecimal() else label
