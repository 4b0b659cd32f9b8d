"""A sheet as a view of the record that can be edited.

Each row carries a token for the entries that it shows. A row that differs from those is an edit,
and one that does not is nothing, however old. One with no token is an edit where it has a value.
One that cannot be right is refused, and stays in the sheet as it was typed.
"""

import difflib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import asdict, replace

from searchlab.errors import Refused, UsageError
from searchlab.files import digest, write_whole
from searchlab.instructor.classroom import sheets
from searchlab.instructor.classroom.record import IN_BROWSER, Decision, Record, Subject
from searchlab.instructor.classroom.sheets import Row

Cells = dict[str, object]


class View(ABC):
    name: str
    columns: list[str]
    required: tuple[str, ...]
    editable: tuple[str, ...]

    def __init__(self, out: Path, record: Record) -> None:
        self.path, self.record = out / self.name, record
        self.problems: list[str] = []
        self.warnings: list[str] = []
        self.refused: list[tuple[Subject | None, Row, str]] = []
        self._sheet: sheets.Sheet | None = None
        self._rows: dict[tuple[str, ...], Row] = {}  # for what is in columns that a person added
        self._content = self._bytes()
        self._as_migrated = Subject("migration", self.name, digest(self._content))

    @abstractmethod
    def subject(self, row: Row) -> Subject: ...

    @abstractmethod
    def parse(self, row: Row, subject: Subject, shown: Decision) -> Decision: ...

    @abstractmethod
    def show(self, what: Decision) -> Cells:
        """The editable cells."""

    def says_something(self, row: Row) -> bool:
        """Whether it matters that the row cannot be read."""
        return any(row.first(column) for column in self.editable)

    def combine(self, earlier: Decision, later: Decision) -> Decision | None:
        """What two rows with no token say together, or None if they have to agree."""
        return None

    def read(self) -> None:
        """Add the sheet's edits to the record. One that cannot be parsed changes nothing."""
        try:
            self._sheet = self._open()
        except UsageError as error:
            self.problems.append(f"{error} It was left as it is, and none of it was read.")
        if not self._sheet:
            return
        migrated = self.record.history(self._as_migrated)
        edits: list[tuple[Subject, Decision, tuple[str, ...]]] = []
        loose: dict[Subject, list[Decision]] = {}
        for row in self._sheet.rows:
            subject = None
            try:
                subject = self.subject(row)
                self._rows[subject[:3]] = row
                if seen := self.record.seen(subject, row.first("entry")):
                    subject = subject._replace(of=seen.of)
                    if (what := self._edit(row, subject, self.record.shown(seen.ids))) is not None:
                        edits.append((subject, what, seen.ids))
                elif not migrated and (what := self._loose_edit(row, subject)) is not None:
                    said = loose.setdefault(subject, [])
                    both = self.combine(said[-1], what) if said else None
                    said[:] = [both] if both else [*said, what]
            except Refused as why:
                if self.says_something(row) or self._sheet.overflows(row):
                    self.refused.append((subject, row, str(why)))
        for subject, said in loose.items():
            standing = tuple(entry.id for entry in self.record.standing(subject))
            merged = [overlay(self.record.decision(subject), what) for what in said]
            if set(merged) != {self.record.decision(subject)}:
                edits += [(subject, what, standing) for what in merged]
                self.warnings += [
                    f"{self.path}: a row with no entry replaces {subject.student}'s "
                    f"{subject.about}, which {entry.who} {entry.why}."
                    for entry in self.record.standing(subject)
                    if entry.why == IN_BROWSER
                ]
        for subject, what, replaces in edits:
            self.record.add(subject, what, replaces, f"edited in {self.name}")

    def note_as_migrated(self) -> None:
        """So that this very sheet, which has no tokens, undoes nothing if it ever comes back."""
        if self._sheet and not self.refused:
            self.record.add(self._as_migrated, Decision(), (), "format 1")

    def write(self, rows: Iterable[tuple[Subject, Cells]]) -> None:
        """Show the record as it now is, and name the rows that need a person."""
        if self.problems:
            return
        sheet, refused = self._sheet, {subject[:3] for subject, *_ in self.refused if subject}
        theirs = dict(zip(sheet.columns, sheet.header.raw)) if sheet else {}
        added = [column for column in theirs if column and column not in self.columns]
        columns = [*self.columns[:-1], *added, self.columns[-1]]
        table: list[list[object]] = [[theirs[c] if c in added else c for c in columns]]
        for _, row, why in self.refused:
            extra = row.raw[len(sheet.columns) :] if sheet else ()
            table.append([*(row.first(column) for column in columns), *extra])
            self.problems.append(f"{self.path}, row {len(table)}: {why} (It was row {row.number}.)")
        for subject, cells in rows:
            if subject[:3] not in refused:
                if own := self._rows.get(subject[:3]):
                    cells = {column: own.first(column) for column in added} | cells
                cells |= self._standing(subject, len(table) + 1)
                table.append([cells.get(column) for column in columns])
        self._replace("\ufeff".encode() + sheets.encode(table, sheet.delimiter if sheet else ","))

    def _standing(self, subject: Subject, number: int) -> Cells:
        cells = self.show(self.record.decision(subject)) | {"entry": self.record.token(subject)}
        if len(rivals := self.record.decisions(subject)) > 1:
            said = (
                " ".join(filter(None, map(sheets.as_written, self.show(d).values())))
                for d in rivals
            )
            cells["note"] = f"Conflict: {' or '.join(text or 'blank' for text in said)}. Enter one."
            self.problems.append(f"{self.path}, row {number}: {subject.student}: {cells['note']}")
        return cells

    def _edit(self, row: Row, subject: Subject, shown: Decision) -> Decision | None:
        assert self._sheet
        if self._sheet.overflows(row):
            raise Refused("it has more cells than the header. Is a comma or a quote astray?")
        was = {
            column: sheets.as_read(sheets.as_written(v)) for column, v in self.show(shown).items()
        }
        cells = {c: row.first(c) if c in self._sheet.columns else was[c] for c in self.editable}
        if cells == was:
            return None
        what = self.parse(row._replace(cells=row.cells | cells), subject, shown)
        return None if what == shown else what

    def _loose_edit(self, row: Row, subject: Subject) -> Decision | None:
        """A save that stopped halfway leaves a last row with no token and perhaps half a value."""
        sheet = self._sheet
        assert sheet
        is_cut = sheet.ends_mid_line and row is sheet.rows[-1] and len(row.raw) < len(sheet.columns)
        is_ours = subject.kind == "mark" or self.record.history(subject)
        if is_cut and is_ours and "entry" in sheet.columns:
            self.warnings.append(
                f"{self.path}, row {row.number}, stops halfway, so it was not read: "
                f"{sheet.delimiter.join(row.raw)}"
            )
            return None
        if (what := self._edit(row, subject, Decision())) is None and self.says_something(row):
            raise Refused(f"it has nothing under {', '.join(self.editable)}.")
        return what

    def _open(self) -> sheets.Sheet | None:
        if not self._content.strip(b"\xef\xbb\xbf\0 \r\n"):
            return None
        sheet = sheets.read(self.path, self.columns, 2, " and ".join(self.required))
        where = f"{self.path}, line {sheet.header.number}"
        absent = [column for column in self.columns if column not in sheet.columns]
        unknown = {
            c: text
            for c, text in zip(sheet.columns, sheet.header.raw)
            if c and c not in self.columns
        }
        for column, text in unknown.items():
            if close := difflib.get_close_matches(column, absent, 1, 0.75):
                raise UsageError(f"{where}: the column {text!r} is unknown. Is it {close[0]!r}?")
        listed = ", ".join(map(repr, unknown.values()))
        if missing := [column for column in self.required if column in absent]:
            besides = f" These are unknown: {listed}." if unknown else ""
            raise UsageError(f"{where}: there is no {missing[0]!r} column.{besides}")
        if unknown:
            self.warnings.append(f"{where}: unknown columns are kept, but not read: {listed}.")
        return sheet

    def _replace(self, content: bytes) -> None:
        if self._bytes() != self._content:
            self.problems.append(f"{self.path} was saved just now. Run this again to read it.")
            return
        try:
            write_whole(self.path, content)
        except PermissionError:
            self.problems.append(f"{self.path} cannot be updated. Close it, and run this again.")

    def _bytes(self) -> bytes:
        if not self.path.exists():
            return b""
        with self.path.open("rb") as file:
            return file.read(sheets.LARGEST_MB * 2**20 + 1)


def overlay(earlier: Decision, later: Decision) -> Decision:
    """Where the later one is blank, the earlier one stands."""
    return replace(earlier, **{k: v for k, v in asdict(later).items() if v not in (None, "", ())})
