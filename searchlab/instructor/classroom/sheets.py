"""CSV files as spreadsheets save them and open them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from searchlab.errors import UsageError
from searchlab.files import write_whole
from searchlab.result import printable

LARGEST_MB = 20
STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


class Row(NamedTuple):
    number: int  # as the spreadsheet shows it
    cells: dict[str, str]

    def first(self, *columns: str) -> str:
        """The first of these columns that has anything in it."""
        return next(filter(None, map(self.cells.get, columns)), "")


class Sheet(NamedTuple):
    columns: list[str]  # in lower case, with _ between words
    delimiter: str
    rows: list[Row]


def read(path: Path, is_header: Callable[[set[str]], bool], expected: str) -> Sheet:
    """The rows under the header, wherever that is and whichever separator it uses."""
    if path.stat().st_size > LARGEST_MB * 2**20:
        raise UsageError(f"{path} is larger than {LARGEST_MB} MB.")
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    for delimiter in ",;\t|":
        try:
            table = list(
                csv.reader(
                    io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True
                )
            )
        except csv.Error as error:
            raise UsageError(f"{path} is not a CSV file: {error}.") from None
        for top, cells in enumerate(table[:20]):
            columns = [re.sub(r"[\W_]+", "_", cell.lower()).strip("_") for cell in cells]
            if is_header(set(columns)):
                return Sheet(columns, delimiter, _rows(path, table, top, columns))
    raise UsageError(f"{path} has no header row with {expected}.")


def encode(rows: Iterable[Sequence[object]], delimiter: str = ",") -> bytes:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(map(_as_text, row) for row in rows)
    return out.getvalue().encode()


def write(path: Path, rows: Iterable[Sequence[object]], for_excel: bool = True) -> None:
    """Excel reads accents rightly only after a byte-order mark."""
    write_whole(path, ("\ufeff".encode() if for_excel else b"") + encode(rows))


def _rows(path: Path, table: list[list[str]], top: int, columns: list[str]) -> list[Row]:
    rows = []
    for number, cells in enumerate(table[top + 1 :], top + 2):
        values = [re.sub(r"^'(?=[=+\-@])", "", cell.strip()) for cell in cells]
        if any(values[len(columns) :]):
            raise UsageError(
                f"{path}, row {number}: more cells than the header has. Is a quote missing?"
            )
        if any(values) and cells != table[top]:
            rows.append(Row(number, dict(zip(columns, values))))
    return rows


def _as_text(cell: object) -> object:
    if isinstance(cell, float):
        return f"{cell:g}"
    if isinstance(cell, str):
        return "'" * cell.lstrip().startswith(STARTS_A_FORMULA) + printable(cell)
    return cell
