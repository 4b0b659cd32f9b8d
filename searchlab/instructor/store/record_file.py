"""record.db: one SQLite table that is only ever added to."""

import getpass
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from datetime import UTC, datetime
from typing import Any

import msgspec

from searchlab.errors import UsageError
from searchlab.instructor.facts.decisions import KINDS, Decision, Override, Total
from searchlab.instructor.facts.record import Entry
from searchlab.instructor.store import backups
from searchlab.instructor.store.folder import TermFolder

PATIENCE = 20  # seconds to wait for another process that is writing
# The columns student, about and `of` hold a decision's first fields, and `what` the rest.
SCHEMA = """
CREATE TABLE IF NOT EXISTS entry (
    id TEXT PRIMARY KEY, made TEXT, who TEXT, why TEXT,
    kind TEXT, student TEXT, about TEXT, of TEXT, what TEXT, replaces TEXT);
CREATE TRIGGER IF NOT EXISTS no_update BEFORE UPDATE ON entry
    BEGIN SELECT RAISE(ABORT, 'the record is only ever added to'); END;
CREATE TRIGGER IF NOT EXISTS no_delete BEFORE DELETE ON entry
    BEGIN SELECT RAISE(ABORT, 'the record is only ever added to'); END;
"""


class RecordFile:
    def __init__(self, folder: TermFolder) -> None:
        self.folder, self.path = folder, folder.record
        self._last_row = 0

    def create(self) -> None:
        with closing(sqlite3.connect(self.path, timeout=PATIENCE)) as database:
            database.executescript(SCHEMA)

    def read_new(self) -> list[Entry[Decision]]:
        """What has been stored since the last look."""
        query = "SELECT rowid, * FROM entry WHERE rowid > ? ORDER BY rowid"
        try:
            with closing(self._connect()) as database:
                rows = database.execute(query, [self._last_row]).fetchall()
            entries = [_entry(*row[1:]) for row in rows]
        except (sqlite3.DatabaseError, ValueError, KeyError, TypeError) as error:
            if "locked" in str(error):
                raise UsageError(f"{self.path} cannot be read just now ({error}).") from None
            raise self._lost(f"is damaged ({error})") from None
        self._last_row = rows[-1][0] if rows else self._last_row
        return entries

    def add(self, entries: Iterable[Entry[Decision]]) -> None:
        """All of them or none, and on the disk by the time that this returns."""
        rows = list(map(_row, entries))
        try:
            with closing(self._connect()) as database, database:
                database.executemany(f"INSERT OR IGNORE INTO entry VALUES ({'?,' * 9}?)", rows)
        except sqlite3.DatabaseError as error:
            raise UsageError(f"{self.path} cannot be written ({error}).") from None

    def _connect(self) -> sqlite3.Connection:
        if not self.path.exists():
            raise self._lost("is missing")
        if not self.path.stat().st_size:
            raise self._lost("is empty")
        return sqlite3.connect(self.path, timeout=PATIENCE)

    def _lost(self, how: str) -> UsageError:
        copies = backups.copies_of_the_record(self.folder)
        if copies:
            way_back = (
                f"Copy {copies[-1]} over it, and run this again. "
                "Later marks come back from the sheets, if they are there."
            )
        else:
            way_back = (
                "Restore it from your own backup. If you have none, move it away and run "
                f"`searchlab init {self.folder}`, which starts a new one from the sheets."
            )
        return UsageError(f"The record, {self.path}, {how}. {way_back}")


def user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def _row(entry: Entry[Decision]) -> Sequence[str]:
    what = entry.what
    fields: dict[str, Any] = msgspec.to_builtins(what)
    for name in what.__struct_encode_fields__[: what.naming]:
        del fields[name]
    subject = (*what.subject, "", "", "")[:4]
    made, rest = entry.made.astimezone(UTC).isoformat(" "), msgspec.json.encode(fields).decode()
    return entry.id, made, entry.who, entry.why, *subject, rest, " ".join(entry.replaces)


def _entry(id: str, made: str, who: str, why: str, name: str, *columns: str) -> Entry[Decision]:
    *about, rest, replaces = columns
    kind = KINDS[name]
    if kind is Override and "/" not in about[1]:  # as format 2 stored a total
        kind = Total
    fields = msgspec.json.decode(rest)
    fields.update(zip(kind.__struct_encode_fields__[: kind.naming], about))
    what = msgspec.convert(fields, kind)
    return Entry(id, datetime.fromisoformat(made), who, why, what, tuple(replaces.split()))
