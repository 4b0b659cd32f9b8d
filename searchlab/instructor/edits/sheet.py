"""A sheet as a view of the record that can be edited.

Each row carries a token for the entries that it shows. A row that differs from those is an edit,
and one that does not is nothing, however old. One with no token is an edit where it has a value.
One that cannot be right is refused, and stays in the sheet as it was typed.
"""

import difflib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from searchlab.errors import Refused, UsageError
from searchlab.files import digest, write_whole
from searchlab.instructor import sheets
from searchlab.instructor.edits import tokens
from searchlab.instructor.edits.gate import Gate
from searchlab.instructor.facts.decisions import Decision, SheetMigrated, Subject
from searchlab.instructor.facts.everything import RefusedRow
from searchlab.instructor.facts.record import IN_BROWSER, Edit
from searchlab.instructor.sheets import Row

Cells = dict[str, object]
Typed = dict[str, str]  # the editable cells of a row


class Refusal(NamedTuple):
    row: Row
    why: str
    subject: Subject  # the start of one; empty if even that is unclear


class Sheet(ABC):
    columns: tuple[str, ...]
    required: tuple[str, ...]
    editable: tuple[str, ...]
    merges_rows = False  # whether two rows with no token add up, or have to agree

    def __init__(self, path: Path, gate: Gate) -> None:
        self.path, self.gate, self.record = path, gate, gate.record
        self.people = gate.grades.people
        self.unreadable = ""  # why none of it could be read
        self.warnings: list[str] = []
        self.refusals: list[Refusal] = []
        self._table: sheets.Sheet | None = None
        self._rows: dict[Subject, Row] = {}  # for what is in columns that a person added
        self._content = self._bytes()
        self.as_migrated = SheetMigrated(path.name, digest(self._content))

    @abstractmethod
    def subject(self, row: Row) -> Decision:
        """The blank decision that a row is about."""

    @abstractmethod
    def parse(self, typed: Typed, shown: Decision) -> Decision:
        """What these cells say, in a row that was showing that."""

    @abstractmethod
    def show(self, what: Decision) -> Cells:
        """The editable cells."""

    @abstractmethod
    def whom_it_holds(self, row: Row) -> RefusedRow:
        """As much as can be made out of whom and what a refused row is about."""

    def says_something(self, row: Row) -> bool:
        """Whether it matters that the row cannot be read."""
        return any(row.first(column) for column in self.editable)

    @property
    def delimiter(self) -> str:
        return self._table.delimiter if self._table else ","

    def read(self) -> list[Edit]:
        """The edits that pass the gate. A sheet that cannot be parsed has none."""
        try:
            self._table = table = self._open()
        except UsageError as error:
            self.unreadable = f"{error} It was left as it is, and none of it was read."
            return []
        if not table:
            return []
        was_migrated = bool(self.record.standing(self.as_migrated))
        edits: list[Edit] = []
        loose: dict[Decision, list[Decision]] = {}
        for row in table.rows:
            subject: Subject = ()
            try:
                blank = self.subject(row)
                subject = blank.subject[:3]
                self._rows[subject] = row
                if table.overflows(row):
                    raise Refused(
                        "it has more cells than the header. Is a comma or a quote astray?"
                    )
                seen = tokens.seen(self.record, blank, row.first("entry"))
                if seen:
                    edits += self._edit(row, seen, table)
                elif not (was_migrated or self._is_cut_off(row, blank, table)):
                    self._add_loose(row, blank, loose.setdefault(blank, []))
            except Refused as why:
                if self.says_something(row) or table.overflows(row):
                    self.refusals.append(Refusal(row, str(why), subject))
        return edits + list(self._loose_edits(loose))

    def write(self, rows: Iterable[tuple[Decision, Cells]]) -> list[str]:
        """Show the record as it now is. Returns a sentence on each row that needs a person."""
        if self.unreadable:
            return [self.unreadable]
        old, problems = self._table, []
        theirs = dict(zip(old.columns, old.header.raw)) if old else {}
        added = [column for column in theirs if column and column not in self.columns]
        columns = [*self.columns[:-1], *added, self.columns[-1]]
        table: list[list[object]] = [[theirs[c] if c in added else c for c in columns]]
        for row, why, subject in self.refusals:
            extra = row.raw[len(old.columns) :] if old else ()
            table.append([*(row.first(column) for column in columns), *extra])
            whose = f" ({', '.join(filter(None, subject[1:]))})" if subject else ""
            moved = "" if row.number == len(table) else f" It was row {row.number}."
            problems.append(f"{self.path}, row {len(table)}: {why}{whose}{moved}")
        refused = {refusal.subject for refusal in self.refusals}
        for blank, cells in rows:
            if blank.subject[:3] in refused:
                continue
            typed = self._rows.get(blank.subject[:3])
            cells |= {column: typed.first(column) for column in added if typed}
            rivals = self.record.rivals(blank)
            cells |= self.show(rivals[0] if len(rivals) == 1 else blank)
            cells["entry"] = tokens.token(self.record, blank)
            if len(rivals) > 1:
                cells["note"] = note = self._conflict(rivals)
                problems.append(f"{self.path}, row {len(table) + 1}: {blank.subject[1]}: {note}")
            table.append([cells.get(column) for column in columns])
        # Excel reads accents rightly only after a byte-order mark.
        return problems + self._replace("\ufeff".encode() + sheets.encode(table, self.delimiter))

    def _edit(self, row: Row, seen: tokens.Seen, table: sheets.Sheet) -> list[Edit]:
        was = self._as_cells(seen.what)
        typed = {c: row.first(c) if c in table.columns else was[c] for c in self.editable}
        if typed == was:
            return []
        what = self.parse(typed, seen.what)
        if self._as_cells(what) == was:
            return []
        return [Edit(self.gate.admit(what), seen.ids, f"edited in {self.path.name}")]

    def _add_loose(self, row: Row, blank: Decision, said: list[Decision]) -> None:
        """Where a row with no token is blank, what stood before stands."""
        typed = {column: row.first(column) for column in self.editable if row.first(column)}
        if not typed:
            raise Refused(f"it has nothing under {', '.join(self.editable)}.")
        before = said[-1] if said and self.merges_rows else self.record.current(blank)
        what = self.parse(self._as_cells(before) | typed, before)
        is_new = self._as_cells(what) != self._as_cells(before)
        what = self.gate.admit(what) if is_new else before
        said[:] = [what] if self.merges_rows else [*said, what]

    def _loose_edits(self, loose: dict[Decision, list[Decision]]) -> Iterator[Edit]:
        for blank, said in loose.items():
            if set(said) <= {self.record.current(blank)}:
                continue
            yield from (self.record.replacing(what, f"edited in {self.path.name}") for what in said)
            self.warnings += [
                f"{self.path}: a row with no entry replaces {blank.subject[1]}'s "
                f"{blank.subject[2]}, which {entry.who} {entry.why}."
                for entry in self.record.standing(blank)
                if entry.why == IN_BROWSER
            ]

    def _is_cut_off(self, row: Row, blank: Decision, table: sheets.Sheet) -> bool:
        """A save that stopped halfway leaves a last row with no token, and perhaps half a value."""
        is_short = row is table.rows[-1] and len(row.raw) < len(table.columns)
        is_ours = blank.kind == "mark" or self.record.standing(blank)
        if not (table.ends_mid_line and is_short and is_ours and "entry" in table.columns):
            return False
        self.warnings.append(
            f"{self.path}, row {row.number}, stops halfway, so it was not read: "
            f"{table.delimiter.join(row.raw)}"
        )
        return True

    def _as_cells(self, what: Decision) -> Typed:
        """What its editable cells read as, once a spreadsheet has saved them."""
        return {c: sheets.as_read(sheets.as_written(v)) for c, v in self.show(what).items()}

    def _conflict(self, rivals: list[Decision]) -> str:
        said = (" ".join(filter(None, self._as_cells(what).values())) for what in rivals)
        return f"Conflict: {' or '.join(text or 'blank' for text in said)}. Enter one."

    def _open(self) -> sheets.Sheet | None:
        if not self._content.strip(b"\xef\xbb\xbf\0 \r\n"):
            return None
        table = sheets.read(self.path, self.columns, 2, " and ".join(self.required))
        where = f"{self.path}, line {table.header.number}"
        absent = [column for column in self.columns if column not in table.columns]
        unknown = {
            column: text
            for column, text in zip(table.columns, table.header.raw)
            if column and column not in self.columns
        }
        for column, text in unknown.items():
            for close in difflib.get_close_matches(column, absent, 1, 0.75):
                raise UsageError(f"{where}: the column {text!r} is unknown. Is it {close!r}?")
        listed = ", ".join(map(repr, unknown.values()))
        for column in self.missing_columns(table.columns):
            besides = f" These are unknown: {listed}." if unknown else ""
            raise UsageError(f"{where}: there is no {column!r} column.{besides}")
        if unknown:
            self.warnings.append(f"{where}: unknown columns are kept, but not read: {listed}.")
        return table

    def missing_columns(self, present: list[str]) -> list[str]:
        return [column for column in self.required if column not in present]

    def _replace(self, content: bytes) -> list[str]:
        if self._bytes() != self._content:
            return [f"{self.path} was saved just now. Run this again to read it."]
        try:
            write_whole(self.path, content)
        except PermissionError:
            return [f"{self.path} cannot be updated. Close it, and run this again."]
        return []

    def _bytes(self) -> bytes:
        if not self.path.exists():
            return b""
        with self.path.open("rb") as file:
            return file.read(sheets.LARGEST_MB * 2**20 + 1)
