"""CSV files as spreadsheets save them and open them."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from searchlab.errors import UsageError
from searchlab.feedback import printable

LARGEST_MB = 20
STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")
END = "\uffff"  # a last line, which an unclosed quote swallows


class Row(NamedTuple):
    number: int  # as the spreadsheet shows it
    cells: dict[str, str]
    raw: Sequence[str] = ()

    def first(self, *columns: str) -> str:
        """The first of these columns that has anything in it."""
        return next(filter(None, map(self.cells.get, columns)), "")


class Sheet(NamedTuple):
    columns: list[str]  # in lower case, with _ between words
    header: Row
    delimiter: str
    rows: list[Row]
    ends_mid_line: bool

    def overflows(self, row: Row) -> bool:
        return any(cell.strip() for cell in row.raw[len(self.columns) :])


def read(path: Path, known: Collection[str], least: int, expected: str) -> Sheet:
    """The rows under the header: the first row that names `least` of the known columns."""
    if path.stat().st_size > LARGEST_MB * 2**20:
        raise UsageError(f"{path} is larger than {LARGEST_MB} MB.")
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    csv.field_size_limit(LARGEST_MB * 2**20)
    headers = [
        (-count, top, delimiter)
        for delimiter in ",;\t|"
        for top, (_, cells) in enumerate(_table(text[:100_000], delimiter)[:20])
        if (count := len(set(map(column_name, cells)).intersection(known))) >= least
    ]
    if not headers:
        raise UsageError(f"{path} has no header row with {expected}.")
    _, top, delimiter = min(headers)
    table = _table(text, delimiter)
    columns = list(map(column_name, table[top][1]))
    for column in known:
        if columns.count(column) > 1:
            raise UsageError(f"{path}, line {table[top][0]}: there are two {column!r} columns.")
    rows = []
    for number, (line, cells) in enumerate(table[top:], top + 1):
        if _swallowed_a_row(cells, delimiter, len(columns)):
            raise UsageError(f"{path}, line {line}: a quote is opened here and not closed.")
        values = list(map(as_read, cells))
        if any(values) and cells != [END] and (number == top + 1 or cells != table[top][1]):
            rows.append(Row(number, dict(zip(columns, values)), cells))
    return Sheet(columns, rows[0], delimiter, rows[1:], not text.endswith(("\n", "\r")))


def encode(rows: Iterable[Sequence[object]], delimiter: str = ",") -> bytes:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(map(as_written, row) for row in rows)
    return out.getvalue().encode()


def column_name(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.lower()).strip("_")


def as_read(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(STARTS_A_FORMULA) else cell


def as_written(cell: object) -> str:
    if isinstance(cell, str):
        text = cell if cell.isprintable() else printable(cell, len(cell))
        return f"'{text}" if cell.lstrip().startswith(STARTS_A_FORMULA) else text
    return "" if cell is None else f"{cell:.10g}" if isinstance(cell, float) else str(cell)


def _table(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    """Each row, with the line on which it starts."""
    lines = io.StringIO(f"{text}\n{END}", newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    table, line = [], 1
    for cells in reader:
        table.append((line, cells))
        line = reader.line_num + 1
    return table


def _swallowed_a_row(cells: list[str], delimiter: str, width: int) -> bool:
    """A later quote may have closed it. Prose has a space after its commas, and a row has not."""
    if cells == [END]:
        return False
    gap = re.escape(delimiter)
    like_a_row = rf"{gap}[^\s{gap}]*\n[^\s{gap}]+{gap}(\S|$)"
    broken = (cell for cell in cells if "\n" in cell)
    return any(END in cell or len(cells) > width or re.search(like_a_row, cell) for cell in broken)
