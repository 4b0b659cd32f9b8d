"""The true answers for Boggle, from SQLite: a word is a join of the board's steps with themselves.

Reading this will not help with boggle.py, which may use no library.
"""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import cache
from typing import NamedTuple

from searchlab.course import ROOT
from searchlab.judge.checks import shared

from .rules import POINTS_FROM_LENGTH

Position = tuple[int, int]
Trail = tuple[Position, ...]
LIBRARY = "sqlite3"
PATHS = {2: 64, 3: 10_305, 4: 12_029_640}  # how many paths a board of each size has
SCORE_FROM_LENGTH = dict(reversed(POINTS_FROM_LENGTH.items())) | {0: 0}


class Game(NamedTuple):
    board: str  # upper-case rows joined by slashes, as in EN/JO
    dictionary: tuple[str, ...] | None = None  # lower case; None means all of twl06.txt

    @property
    def rows(self) -> list[str]:
        return self.board.split("/")

    @property
    def words(self) -> Sequence[str]:
        return twl06() if self.dictionary is None else self.dictionary

    def board_file(self, ending: str = "\n") -> str:
        return "\n".join(" ".join(row) for row in self.rows) + ending


@cache
def twl06() -> list[str]:
    return (ROOT / "twl06.txt").read_text(encoding="utf-8-sig").lower().split()


@shared
def spelled_with(letters: str) -> tuple[str, ...]:
    """The words of twl06.txt that use no other letters: all that matter to a board of them."""
    return tuple(filter(re.compile(f"[{letters.lower()}]+").fullmatch, twl06()))


@cache
def touching(position: Position, size: int) -> frozenset[Position]:
    tile = position[0] * size + position[1]
    return frozenset(divmod(to, size) for start, to in _steps(size) if start == tile)


def trails(game: Game, words: Iterable[str]) -> dict[str, list[Trail]]:
    """Every way of tracing each of these words on the board."""
    with closing(_database(game)) as database:
        return {
            word: sorted(
                tuple(divmod(tile, len(game.rows)) for tile in row)
                for row in database.execute(_spelling(len(word), ":word"), {"word": word})
            )
            for word in words
        }


def spell(board: str, path: Sequence[Position]) -> str:
    query = """SELECT substr(:rows,
        json_extract(value, '$[0]') * (:size + 1) + json_extract(value, '$[1]') + 1, 1)
        FROM json_each(:path) ORDER BY key"""
    given = {"rows": board.lower(), "size": board.count("/") + 1, "path": json.dumps(path)}
    with closing(sqlite3.connect(":memory:")) as database:
        return "".join(letter for (letter,) in database.execute(query, given))


def tracer(game: Game) -> Callable[[str], list[Trail]]:
    return lambda word: trails(game, [word])[word]


@shared
def words_on(game: Game) -> frozenset[str]:
    with closing(_database(game)) as database:
        # Only words whose every pair of letters is on the board are worth putting in the table.
        pairs = """SELECT a.letter || '(?=[' || group_concat(DISTINCT b.letter) || ']|$)'
            FROM step a JOIN step b ON a.start < 0 AND b.start = a.tile GROUP BY a.letter"""
        pattern = "|".join(choice for (choice,) in database.execute(pairs))
        likely = re.compile(f".|(?:{pattern})+").fullmatch
        words = list(filter(likely, game.words))
        database.execute("CREATE TABLE words (word, size)")
        database.executemany("INSERT INTO words VALUES (?, ?)", zip(words, map(len, words)))
        queries = [
            f"SELECT word FROM words WHERE size = {size} AND EXISTS ({_spelling(size, 'word')})"
            for size in set(map(len, words))
            if size <= len(game.rows) ** 2
        ]
        return frozenset(word for query in queries for (word,) in database.execute(query))


def paths_worth_following(game: Game) -> list[int]:
    """How many moves of each depth a solver makes with cleverness."""
    query = """WITH RECURSIVE way(tile, text, used) AS (
            SELECT tile, letter, json_array(tile) FROM step WHERE start < 0 UNION ALL
            SELECT s.tile, text || letter, json_insert(used, '$[#]', s.tile)
            FROM way JOIN step s ON s.start = way.tile
            WHERE s.tile NOT IN (SELECT value FROM json_each(used))
            AND EXISTS (SELECT 1 FROM words WHERE word BETWEEN text AND text || char(65535)))
        SELECT count(*) FROM way GROUP BY length(text)"""
    with closing(_database(game)) as database:
        database.execute("CREATE TABLE words (word UNIQUE ON CONFLICT IGNORE)")
        database.executemany("INSERT INTO words VALUES (?)", zip(game.words))
        return [count for (count,) in database.execute(query)]


def score(words: Iterable[str]) -> int:
    table = SCORE_FROM_LENGTH.items()
    return sum(next(points for least, points in table if len(word) >= least) for word in words)


@cache
def _steps(size: int) -> list[tuple[int, int]]:
    """The pairs of tiles that touch. Tiles are numbered row by row."""
    query = """WITH RECURSIVE tile(n) AS (SELECT 0 UNION SELECT n + 1 FROM tile LIMIT :size * :size)
        SELECT a.n, b.n FROM tile a JOIN tile b
        ON max(abs(a.n / :size - b.n / :size), abs(a.n % :size - b.n % :size)) = 1"""
    with closing(sqlite3.connect(":memory:")) as database:
        return database.execute(query, {"size": size}).fetchall()


def _database(game: Game) -> sqlite3.Connection:
    """A table of the steps on this board. A word's first tile is a step from -1."""
    letters = "".join(game.rows).lower()
    steps = [*_steps(len(game.rows)), *((-1, tile) for tile in range(len(letters)))]
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE step (start, letter, tile, UNIQUE (start, letter, tile))")
    database.executemany(
        "INSERT INTO step VALUES (?, ?, ?)", [(a, letters[b], b) for a, b in steps]
    )
    return database


@cache
def _spelling(size: int, word: str) -> str:
    """The query for the tiles that spell a word of this size."""
    tiles = [f"s{i}.tile" for i in range(size)]
    conditions = [
        f"s{i}.start = {start} AND s{i}.letter = substr({word}, {i + 1}, 1) "
        f"AND {tiles[i]} NOT IN ({', '.join(tiles[:i])})"
        for i, start in zip(range(size), ["-1", *tiles])
    ]
    tables = " CROSS JOIN ".join(f"step s{i}" for i in range(size))
    return f"SELECT {', '.join(tiles)} FROM {tables} WHERE {' AND '.join(conditions)}"
