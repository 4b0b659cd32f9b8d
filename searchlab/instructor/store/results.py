"""The result of each grading, by what it depends on. Identical programs share one."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import msgspec

from searchlab.errors import UsageError
from searchlab.instructor.facts.submissions import Scores
from searchlab.result import Result

SCHEMA = """CREATE TABLE IF NOT EXISTS result (
    grader TEXT, program TEXT, deliverable TEXT, scores BLOB, result BLOB,
    PRIMARY KEY (grader, program))"""
Key = tuple[str, str]  # the fingerprints of the grader and of the program


class Results:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.scores: dict[Key, Scores] = {}
        self.deliverables: set[str] = set()  # those of which anything has ever been graded

    def load(self, notes: list[str]) -> "Results":
        """If the file is damaged it is set aside, and the work is graded again."""
        decode = msgspec.json.Decoder(Scores).decode
        try:
            for grader, program, deliverable, scores in self._rows(
                "SELECT grader, program, deliverable, scores FROM result"
            ):
                self.scores[grader, program] = decode(scores)
                self.deliverables.add(deliverable)
        except (sqlite3.DatabaseError, msgspec.DecodeError):
            self.scores.clear()
            self.path.replace(self.path.with_suffix(".damaged"))
            notes.append(f"{self.path} was damaged, so the work will be graded again.")
        return self

    def get(self, key: Key) -> Result | None:
        rows = self._rows("SELECT result FROM result WHERE grader = ? AND program = ?", *key)
        return msgspec.json.decode(rows[0][0], type=Result) if rows else None

    def put(self, deliverable: str, results: Iterable[tuple[Key, Result]]) -> None:
        rows = []
        for key, result in results:
            self.scores[key] = scores_of(result)
            self.deliverables.add(deliverable)
            rows.append((*key, deliverable, *map(msgspec.json.encode, (self.scores[key], result))))
        try:
            with closing(sqlite3.connect(self.path, timeout=30)) as database, database:
                database.execute(SCHEMA)
                database.executemany("REPLACE INTO result VALUES (?, ?, ?, ?, ?)", rows)
        except sqlite3.DatabaseError as error:
            raise UsageError(f"{self.path} cannot be written ({error}).") from None

    def _rows(self, query: str, *values: str) -> list[sqlite3.Row]:
        if not self.path.exists():
            return []
        try:
            with closing(sqlite3.connect(self.path, timeout=30)) as database:
                return database.execute(query, values).fetchall()
        except sqlite3.OperationalError as error:
            if "no such table" in str(error):  # a run was killed as it began the file
                return []
            raise UsageError(f"{self.path} cannot be read just now ({error}).") from None


def scores_of(result: Result) -> Scores:
    return Scores(
        points={check.id: check.score for check in result.checks},
        failed=tuple(check.id for check in result.checks if check.status == "failed"),
        figures={name: n for check in result.checks for name, n in check.figures.items()},
        sandboxed=result.sandbox != "none",
        errors=tuple(result.errors),
    )
