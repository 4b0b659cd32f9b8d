"""Opens nbgrader's gradebook.db as plain SQLite, since nbgrader is slow to import and to run."""

import os
import sqlite3
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from searchlab.files import DRAFT

# Tables of our own say what each row was showing, as the tokens in the sheets do.
OUR_TABLES = [
    """searchlab_shown (grade_id TEXT PRIMARY KEY, student TEXT, score REAL, extra REAL,
        comment TEXT, token TEXT, extra_token TEXT)""",
    "searchlab_lateness (submission_id TEXT PRIMARY KEY, extension TEXT, penalty REAL)",
    "searchlab_written (student TEXT PRIMARY KEY, inputs TEXT)",
]


class Shown(NamedTuple):
    """A row of searchlab_shown."""

    grade_id: str | None
    student: str | None
    score: float | None
    extra: float | None
    comment: str | None
    token: str | None
    extra_token: str | None


def set_aside_if_damaged(path: Path) -> bool:
    """Whether it was."""
    if not path.exists() or _is_sound(path):
        return False
    os.replace(path, path.with_suffix(".damaged"))
    return True


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction from reading to writing, so that no edit falls between the two."""
    try:
        if not path.exists():
            create(path)
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            database.execute("BEGIN IMMEDIATE")
            for table in OUR_TABLES:
                database.execute(f"CREATE TABLE IF NOT EXISTS {table}")
            yield database
    except sqlite3.OperationalError as error:
        raise OSError(0, str(error), str(path)) from None


def create(path: Path) -> None:
    """Whole or not at all. nbgrader runs alembic from PATH, where it may not be."""
    from nbgrader.api import Gradebook

    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", "")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=DRAFT) as folder:
        Gradebook(f"sqlite:///{Path(folder).resolve()}/{path.name}").close()
        os.replace(Path(folder, path.name), path)


def _is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database:
            tables = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'grade'").fetchall()
            return bool(tables) and database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except sqlite3.OperationalError as error:  # locked or out of room, which is not damage
        raise OSError(0, str(error), str(path)) from None
    except sqlite3.DatabaseError:
        return False
