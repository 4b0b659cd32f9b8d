"""The record: every human decision, in one SQLite table that is only ever added to."""

import getpass
import hashlib
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from searchlab.errors import UsageError

FILE = "record.db"
PATIENCE = 20  # seconds to wait for another process that is writing
IN_BROWSER = "entered in the browser"
OF = re.compile(r"([0-9a-f]+x[0-9]{1,9})?")
SCHEMA = """
CREATE TABLE IF NOT EXISTS entry (
    id TEXT PRIMARY KEY, made TEXT, who TEXT, why TEXT,
    kind TEXT, student TEXT, about TEXT, of TEXT, what TEXT, replaces TEXT);
CREATE TRIGGER IF NOT EXISTS no_update BEFORE UPDATE ON entry
    BEGIN SELECT RAISE(ABORT, 'the record is only ever added to'); END;
CREATE TRIGGER IF NOT EXISTS no_delete BEFORE DELETE ON entry
    BEGIN SELECT RAISE(ABORT, 'the record is only ever added to'); END;
"""
Kind = Literal[
    "mark", "flag", "rubric item", "override", "extra credit", "extension", "migration",
    "collection", "seen", "pushed",
]  # fmt: skip


class Subject(NamedTuple):
    """What a decision is about."""

    kind: Kind
    student: str  # or group
    about: str  # a question's, a check's, a deliverable's or a rubric item's id
    of: str = ""  # for a mark: the digest of the answer, and its out_of

    @property
    def seal(self) -> str:
        return _hash(self[:3], 4)


class Item(Struct, frozen=True, array_like=True):
    """One line of a rubric."""

    id: str
    points: float
    says: str  # to the student


class Decision(Struct, frozen=True, omit_defaults=True):
    """One with nothing in it withdraws what it replaces."""

    points: float | None = None
    comment: str = ""
    due: datetime | None = None
    submitted: datetime | None = None  # a time that the instructor vouches for
    commit: str = ""
    items: tuple[Item, ...] = ()  # for a mark: those of the rubric that it was given
    commits: tuple[str, ...] = ()  # those that were first seen, or pushed, at `submitted`
    after: datetime | None = None  # when a collection last looked and did not find them

    def __str__(self) -> str:
        points = None if self.points is None else f"{self.points:g}"
        items = " ".join(item.says for item in self.items)
        commits = " ".join(commit[:7] for commit in self.commits)
        shown = {"points": points, "items": items, "commits": commits}
        fields = msgspec.structs.asdict(self) | shown
        return ", ".join(f"{name} {said}" for name, said in fields.items() if said) or "withdrawn"


class Entry(NamedTuple):
    id: str
    made: str
    who: str
    why: str
    subject: Subject
    what: Decision
    replaces: tuple[str, ...]  # the entries that its author was looking at


class Seen(NamedTuple):
    """What a row of a sheet was showing when it was written."""

    of: str
    ids: tuple[str, ...]


class Record:
    """All of it, in memory. What is added counts at once, and is stored by save()."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries: dict[str, Entry] = {}
        self._by_subject: defaultdict[tuple[str, ...], list[Entry]] = defaultdict(list)
        self._by_student: defaultdict[str, list[Entry]] = defaultdict(list)
        self._unsaved: list[Entry] = []
        self._last_row = 0
        for entry in entries:
            self._keep(entry)

    @classmethod
    def load(cls, out: Path) -> "Record":
        (record := cls()).catch_up(out)
        return record

    def catch_up(self, out: Path) -> list[Entry]:
        """Take in what has been stored since the last look, and return it."""
        if not (out / FILE).exists():
            return []
        try:
            with closing(sqlite3.connect(out / FILE, timeout=PATIENCE)) as database:
                query = "SELECT rowid, * FROM entry WHERE rowid > ? ORDER BY rowid"
                is_begun = database.execute("SELECT 1 FROM sqlite_master").fetchall()
                rows = database.execute(query, [self._last_row]).fetchall() if is_begun else []
        except sqlite3.OperationalError as error:  # locked, which is not damage
            raise UsageError(f"{out / FILE} cannot be read just now ({error}).") from None
        except sqlite3.DatabaseError as error:
            raise UsageError(
                f"{out / FILE} cannot be read ({error}). Restore it from a backup, or move it "
                "away: marks.csv and extensions.csv will then start a new one."
            ) from None
        self._last_row = rows[-1][0] if rows else self._last_row
        new = [
            Entry(id, made, who, why, Subject(*subject), _decode(what), tuple(replaces.split()))
            for _, id, made, who, why, *subject, what, replaces in rows
            if id not in self.entries
        ]
        for entry in new:
            self._keep(entry)
        return new

    def save(self, out: Path) -> None:
        store(out, self._unsaved)
        self._unsaved = []

    def about(self, *students: str) -> list[Entry]:
        """Everything decided about these students or groups, oldest first."""
        entries = (e for student in dict.fromkeys(students) for e in self._by_student[student])
        decided = (entry for entry in entries if entry.subject.kind not in ("seen", "pushed"))
        return sorted(decided, key=lambda entry: entry.made)

    def of_kind(self, kind: Kind, student: str) -> list[Entry]:
        return [entry for entry in self._by_student[student] if entry.subject.kind == kind]

    def history(self, subject: Subject) -> list[Entry]:
        """Oldest first, and for a mark, of any version of the answer."""
        return self._by_subject.get(subject[:3], [])

    def standing(self, subject: Subject) -> list[Entry]:
        """The entries that none has replaced."""
        entries = self.history(subject)
        replaced = {id for entry in entries for id in entry.replaces}
        return [e for e in entries if e.subject == subject and e.id not in replaced]

    def decisions(self, subject: Subject) -> list[Decision]:
        """More than one is a conflict, for a person to settle."""
        return list(dict.fromkeys(entry.what for entry in self.standing(subject)))

    def decision(self, subject: Subject) -> Decision:
        return _agreed(self.standing(subject))

    def subjects(self, kind: str) -> list[Subject]:
        return list(
            dict.fromkeys(e.subject for e in self.entries.values() if e.subject.kind == kind)
        )

    def token(self, subject: Subject) -> str:
        """For a row to carry, so that an edit to it can be told from its being out of date."""
        return ".".join(
            [f"r{subject.seal}", subject.of, *(e.id for e in self.standing(subject)), "z"]
        )

    def seen(self, subject: Subject, token: str) -> Seen | None:
        """None if the token is missing, cut short, or copied from a row about something else."""
        match token.lower().split("."):
            case [seal, of, *ids, "z"] if seal == f"r{subject.seal}" and OF.fullmatch(of):
                return Seen(of, tuple(id for id in ids if id in self.entries))
        return None

    def shown(self, ids: Iterable[str]) -> Decision:
        return _agreed([self.entries[id] for id in ids])

    def add(self, subject: Subject, what: Decision, replaces: Iterable[str], why: str) -> None:
        if (entry := new_entry(subject, what, replaces, why)).id not in self.entries:
            self._keep(entry)
            self._unsaved.append(entry)

    def replacing(self, subject: Subject, what: Decision, why: str, who: str = "") -> Entry:
        """An entry to take the place of all that now stand. It has yet to be stored."""
        return new_entry(subject, what, (entry.id for entry in self.standing(subject)), why, who)

    def _keep(self, entry: Entry) -> None:
        self.entries[entry.id] = entry
        self._by_subject[entry.subject[:3]].append(entry)
        self._by_student[entry.subject.student].append(entry)


def new_entry(
    subject: Subject, what: Decision, replaces: Iterable[str], why: str, who: str = ""
) -> Entry:
    """The id comes from the content, so reading the same edit twice adds it once."""
    replaces, made = tuple(sorted(replaces)), datetime.now(UTC).isoformat(" ", "seconds")
    id = _hash((subject, what, replaces), 12)
    return Entry(id, made, who or user(), why, subject, what, replaces)


def store(out: Path, entries: Iterable[Entry]) -> None:
    """All of them or none, and on the disk by the time that this returns."""
    rows = [
        (*e[:4], *e.subject, msgspec.json.encode(e.what).decode(), " ".join(e.replaces))
        for e in entries
    ]
    try:
        with closing(sqlite3.connect(out / FILE, timeout=PATIENCE)) as database, database:
            database.executescript(SCHEMA)
            database.executemany(f"INSERT OR IGNORE INTO entry VALUES ({'?,' * 9}?)", rows)
    except sqlite3.DatabaseError as error:
        raise UsageError(f"{out / FILE} cannot be written ({error}).") from None


_decode = msgspec.json.Decoder(Decision).decode


def _agreed(entries: list[Entry]) -> Decision:
    return entries[0].what if len({entry.what for entry in entries}) == 1 else Decision()


def _hash(value: object, length: int) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:length]


def user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
