"""The true answers for Boggle, from SQLite: a word is a join of the board's steps with themselves.

Reading this will not help with boggle.py, which may use no library.

In the queries a tile is a number, counted row by row from 0. Outside them it is a (row, column).
"""

import json
import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import cache
from typing import NamedTuple

from searchlab.course import ROOT
from searchlab.judge.checks import shared

Position = tuple[int, int]
LIBRARY = "sqlite3"  # a submission that imports this may be a copy of this file
PATHS = {2: 64, 3: 10_305, 4: 12_029_640}  # how many paths a board of each size has
OFF_THE_BOARD = -1  # a word's first tile is a step from here


class Game(NamedTuple):
    """A board, and the dictionary to solve it with."""

    board: str  # upper-case rows joined by slashes, as in EN/JO
    dictionary: tuple[str, ...] | None = None  # lower case; None means all of twl06.txt

    @property
    def rows(self) -> list[str]:
        return self.board.split("/")

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def words(self) -> Sequence[str]:
        """Every word of the dictionary, whether it is on the board or not."""
        return twl06() if self.dictionary is None else self.dictionary

    def board_file(self, ending: str = "\n") -> str:
        """The text of a file that holds the board, with `ending` after its last letter."""
        return "\n".join(" ".join(row) for row in self.rows) + ending


@cache
def twl06() -> list[str]:
    return (ROOT / "twl06.txt").read_text(encoding="utf-8-sig").lower().split()


@shared
def spelled_with(letters: str) -> tuple[str, ...]:
    """The words of twl06.txt that use no other letters: all that matter to a board of them."""
    return tuple(filter(set(letters.lower()).issuperset, twl06()))


@cache
def touching(position: Position, size: int) -> frozenset[Position]:
    """The positions that touch this one, on a board of this size."""
    row, column = position
    tile = row * size + column
    return frozenset(divmod(end, size) for start, end in _steps(size) if start == tile)


def spell(board: str, path: Sequence[Position]) -> str:
    """The letters along a path, in lower case."""
    query = """SELECT substr(:rows,
        json_extract(value, '$[0]') * (:size + 1) + json_extract(value, '$[1]') + 1, 1)
        FROM json_each(:path) ORDER BY key"""
    values = {"rows": board.lower(), "size": Game(board).size, "path": json.dumps(path)}
    with closing(sqlite3.connect(":memory:")) as database:
        return "".join(letter for (letter,) in database.execute(query, values))


def paths_of(game: Game, words: Iterable[str]) -> dict[str, list[list[Position]]]:
    """Every path that spells each of these words on the board."""
    paths = {}
    size = game.size
    with closing(_database(game)) as database:
        for word in words:
            ways = database.execute(_spelling_query(len(word), ":word"), {"word": word})
            paths[word] = sorted([divmod(tile, size) for tile in tiles] for tiles in ways)
    return paths


@shared
def words_on(game: Game) -> frozenset[str]:
    """The words of the dictionary that are on the board."""
    with closing(_database(game)) as database:
        candidates = _candidates(database, game.words)
        lengths = list(map(len, candidates))
        database.execute("CREATE TABLE words (word, length)")
        database.executemany("INSERT INTO words VALUES (?, ?)", zip(candidates, lengths))
        words: set[str] = set()
        for length in set(lengths):
            if length <= game.size**2:
                spelling = _spelling_query(length, "word")
                query = f"SELECT word FROM words WHERE length = {length} AND EXISTS ({spelling})"
                words.update(word for (word,) in database.execute(query))
        return frozenset(words)


def clever_moves_by_length(game: Game) -> list[int]:
    """How many paths of each length, from one tile up, a solver follows with cleverness."""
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


@cache
def _steps(size: int) -> list[tuple[int, int]]:
    """The pairs of tiles that touch."""
    query = """WITH RECURSIVE tile(n) AS (SELECT 0 UNION SELECT n + 1 FROM tile LIMIT :size * :size)
        SELECT a.n, b.n FROM tile a JOIN tile b
        ON max(abs(a.n / :size - b.n / :size), abs(a.n % :size - b.n % :size)) = 1"""
    with closing(sqlite3.connect(":memory:")) as database:
        return database.execute(query, {"size": size}).fetchall()


def _database(game: Game) -> sqlite3.Connection:
    """A database whose table `step` has each move on this board, with the letter it lands on."""
    letters = "".join(game.rows).lower()
    first_steps = [(OFF_THE_BOARD, tile) for tile in range(len(letters))]
    steps = [(start, letters[tile], tile) for start, tile in _steps(game.size) + first_steps]
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE step (start, letter, tile, UNIQUE (start, letter, tile))")
    database.executemany("INSERT INTO step VALUES (?, ?, ?)", steps)
    return database


def _candidates(database: sqlite3.Connection, words: Sequence[str]) -> list[str]:
    """The words whose every pair of letters touches somewhere. No other is worth a query."""
    # For each letter, a regular expression such as a(?=[bcd]|$): what may come after it.
    query = """SELECT a.letter || '(?=[' || group_concat(DISTINCT b.letter) || ']|$)'
        FROM step a JOIN step b ON a.start < 0 AND b.start = a.tile GROUP BY a.letter"""
    any_letter = "|".join(pattern for (pattern,) in database.execute(query))
    possible_word = re.compile(f".|(?:{any_letter})+")
    return list(filter(possible_word.fullmatch, words))


@cache
def _spelling_query(length: int, word: str) -> str:
    """The query for the tiles that spell a word of this length. `word` is SQL for the word."""
    tiles: list[str] = []
    conditions = []
    for i in range(length):
        start = tiles[-1] if tiles else OFF_THE_BOARD
        conditions += [
            f"s{i}.start = {start}",
            f"s{i}.letter = substr({word}, {i + 1}, 1)",
            f"s{i}.tile NOT IN ({', '.join(tiles)})",
        ]
        tiles.append(f"s{i}.tile")
    tables = " CROSS JOIN ".join(f"step s{i}" for i in range(length))
    return f"SELECT {', '.join(tiles)} FROM {tables} WHERE {' AND '.join(conditions)}"
