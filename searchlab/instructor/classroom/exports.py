"""The grades as CSV files. No grade is a blank in ours, never a 0, and is left out of an LMS's."""

import itertools
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from searchlab.instructor.classroom import sheets
from searchlab.instructor.classroom.grades import Grade
from searchlab.instructor.classroom.roster import Person

Table = list[Sequence[object]]
COLUMNS: dict[str, Callable[[Grade], object]] = {
    "student": lambda g: g.person.id,
    "name": lambda g: g.person.name,
    "assignment": lambda g: g.listing.name,
    "status": lambda g: g.status,
    "automatic": lambda g: g.automatic,
    "written": lambda g: g.written,
    "late_penalty": lambda g: g.penalty,
    "total": lambda g: g.total,
    "out_of": lambda g: g.out_of,
    "unmarked": lambda g: len(g.unmarked) if g.version else None,
    "days_late": lambda g: g.lateness.days if g.lateness.submitted else None,
    "due": lambda g: _stamp(g.lateness.due),
    "submitted": lambda g: _stamp(g.lateness.submitted),
    "clock": lambda g: g.lateness.clock,
    "commit": lambda g: (
        g.version and g.version.commit + " and uncommitted changes" * g.version.uncommitted
    ),
    "part": lambda g: g.listing.part,
    "slip_days": lambda g: g.lateness.slip_days or None,
    "attention": lambda g: " ".join(g.attention),
}


def files(grades: list[Grade]) -> dict[str, Table]:
    """Every export, by its path in the output folder."""
    rows = [[value(grade) for value in COLUMNS.values()] for grade in grades]
    term = _by_student(grades)
    sample = term[0] if term else []
    header = ["student", "name", *(grade.listing.key for grade in sample), "total", "out_of"]
    tables: dict[str, Table] = {
        "grades.csv": [list(COLUMNS), *rows],
        "term.csv": [header, *map(_term_row, term)],
    }
    started = _started(term)
    tables |= _for_lms("{}.csv", [[own[i] for i in started] or own for own in term])
    for column, grade in enumerate(sample):
        tables |= _for_lms(f"lms/{{}}-{grade.listing.key}.csv", [[own[column]] for own in term])
    return tables


def write(out: Path, grades: list[Grade]) -> list[str]:
    """Return what an instructor should know about the LMS files."""
    tables = {out / name: table for name, table in files(grades).items()}
    for stale in set(out.glob("lms/*.csv")) - tables.keys():
        stale.unlink()
    for path, table in tables.items():
        sheets.write(path, table, for_excel=False)
    term = _by_student(grades)
    if _started(term)[1:] and (left_out := len(term) - len(tables[out / "moodle.csv"][1:])):
        return [
            f"{left_out} students with some total still blank are left out of canvas.csv and "
            f"moodle.csv. {out / 'lms'} has those files for each deliverable alone."
        ]
    return []


def _by_student(grades: list[Grade]) -> list[list[Grade]]:
    """One person whom the LMS does not know would abort Moodle's whole import."""
    counting = [grade for grade in grades if grade.person.enrolled and grade.counted]
    return [list(own) for _, own in itertools.groupby(counting, lambda grade: grade.person.id)]


def _started(term: list[list[Grade]]) -> list[int]:
    """The deliverables for which anyone has a total."""
    return [i for i, all in enumerate(zip(*term)) if any(g.term_total is not None for g in all)]


def _term_row(own: list[Grade]) -> list[object]:
    totals = [grade.term_total for grade in own]
    total = None if None in totals else round(sum(filter(None, totals)), 2)
    out_of = sum(sum(grade.counted.values()) for grade in own)
    return [own[0].person.id, own[0].person.name, *totals, total, out_of]


def _for_lms(name: str, term: list[list[Grade]]) -> dict[str, Table]:
    """An empty cell would erase the grade that the LMS has, so such a row is left out."""
    rows = [(own[0].person, [grade.term_total for grade in own]) for own in term]
    whole = [(person, totals) for person, totals in rows if None not in totals]
    sample = term[0] if term else []
    titles = [_column_title(grade.listing.title) for grade in sample]
    canvas: Table = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles],
        ["Points Possible", "", "", "", "", *(sum(grade.counted.values()) for grade in sample)],
        *([*_canvas_identity(person), *totals] for person, totals in whole),
    ]
    moodle: Table = [
        ["username", "email", "idnumber", *titles],
        *([*_moodle_identity(person), *totals] for person, totals in whole),
    ]
    return {name.format("canvas"): canvas, name.format("moodle"): moodle}


def _canvas_identity(person: Person) -> list[str]:
    row = sheets.Row(0, person.details)
    login = row.first("sis_login_id", "identifier", "email") or person.id
    return [
        person.name or person.id,
        row.first("id"),
        row.first("sis_user_id"),
        login,
        row.first("section"),
    ]


def _moodle_identity(person: Person) -> list[str]:
    row = sheets.Row(0, person.details)
    is_moodles = "id_number" in row.cells or "participant" in row.cells
    return [
        row.first("sis_login_id")
        or row.first("username", "github_username")
        or ("" if is_moodles else person.id),
        row.first("email"),
        row.first("id_number", "sis_user_id", "identifier"),
    ]


def _column_title(title: str) -> str:
    """Canvas passes over a column with such words in its name."""
    return re.sub(r"(?i)\b(current|final) (score|points|grade)", r"\1-\2", title)


def _stamp(moment: datetime | None) -> str:
    return moment.isoformat(" ", "seconds") if moment else ""
