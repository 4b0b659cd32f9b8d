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


class Subject(NamedTuple):
    """What a decision is about."""

    kind: Literal["mark", "override", "extra credit", "extension", "migration"]
    student: str  # or group
    about: str  # a question's, a check's or a deliverable's id
    of: str = ""  # for a mark: the digest of the answer, and its out_of

    @property
    def seal(self) -> str:
        return _hash(self[:3], 4)


class Decision(Struct, frozen=True, omit_defaults=True):
    """One with nothing in it withdraws what it replaces."""

    points: float | None = None
    comment: str = ""
    due: datetime | None = None
    submitted: datetime | None = None  # a time that the instructor vouches for
    commit: str = ""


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
        for entry in entries:
            self._keep(entry)
        self._saved = len(self.entries)

    @classmethod
    def load(cls, out: Path) -> "Record":
        if not (out / FILE).exists():
            return cls()
        try:
            with closing(_connect(out)) as database:
                rows = database.execute("SELECT * FROM entry ORDER BY rowid").fetchall()
        except sqlite3.DatabaseError as error:
            raise UsageError(
                f"{out / FILE} cannot be read ({error}). Restore it from a backup, or move it "
                "away: marks.csv and extensions.csv will then start a new one."
            ) from None
        decode = msgspec.json.Decoder(Decision).decode
        return cls(
            Entry(id, made, who, why, Subject(*subject), decode(what), tuple(replaces.split()))
            for id, made, who, why, *subject, what, replaces in rows
        )

    def save(self, out: Path) -> None:
        """All that is new, or none of it."""
        rows = [
            (*e[:4], *e.subject, msgspec.json.encode(e.what).decode(), " ".join(e.replaces))
            for e in list(self.entries.values())[self._saved :]
        ]
        try:
            with closing(_connect(out)) as database, database:
                database.executemany(f"INSERT OR IGNORE INTO entry VALUES ({'?,' * 9}?)", rows)
        except sqlite3.DatabaseError as error:
            raise UsageError(f"{out / FILE} cannot be written ({error}).") from None
        self._saved = len(self.entries)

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
        """The id comes from the content, so reading the same edit twice adds it once."""
        replaces = tuple(sorted(replaces))
        id = _hash((subject, what, replaces), 12)
        if id not in self.entries:
            made = datetime.now(UTC).isoformat(" ", "seconds")
            self._keep(Entry(id, made, _user(), why, subject, what, replaces))

    def _keep(self, entry: Entry) -> None:
        self.entries[entry.id] = entry
        self._by_subject[entry.subject[:3]].append(entry)


def _agreed(entries: list[Entry]) -> Decision:
    return entries[0].what if len({entry.what for entry in entries}) == 1 else Decision()


def _connect(out: Path) -> sqlite3.Connection:
    database = sqlite3.connect(out / FILE, timeout=60)
    try:
        database.executescript(SCHEMA)
    except sqlite3.DatabaseError:
        database.close()
        raise
    return database


def _hash(value: object, length: int) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:length]


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
