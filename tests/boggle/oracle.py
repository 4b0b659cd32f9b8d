"""The true answers for Boggle. It starts from each dictionary word and traces it on the board.

That is the opposite of the search that the assignment asks for, and it counts no moves.
"""

import itertools
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from searchlab.course import ROOT
from searchlab.judge.checks import shared

Position = tuple[int, int]
Trail = tuple[Position, ...]
PATHS = {2: 64, 3: 10_305, 4: 12_029_640}  # how many paths a board of each size has
SCORE_FROM_LENGTH = {8: 11, 7: 5, 6: 3, 5: 2, 3: 1, 0: 0}


class Game(NamedTuple):
    board: str  # upper-case rows joined by slashes, as in EN/JO
    dictionary: tuple[str, ...] | None = None  # lower case; None means all of twl06.txt

    @property
    def rows(self) -> list[str]:
        return self.board.split("/")

    def board_file(self, ending: str = "\n") -> str:
        return "\n".join(" ".join(row) for row in self.rows) + ending


@cache
def twl06() -> list[str]:
    return (ROOT / "twl06.txt").read_text(encoding="utf-8-sig").lower().split()


@shared
def spelled_with(letters: str) -> tuple[str, ...]:
    """The words of twl06.txt that use no other letters: all that matter to a board of them."""
    return tuple(filter(re.compile(f"[{letters.lower()}]+").fullmatch, twl06()))


def touching(position: Position, size: int) -> set[Position]:
    everywhere = itertools.product(range(size), range(size))
    return {(r, c) for r, c in everywhere if max(abs(r - position[0]), abs(c - position[1])) == 1}


def tracer(game: Game) -> Callable[[str], list[Trail]]:
    """A function that gives every way of tracing a word on this board."""
    places: dict[str, set[Position]] = {}
    for r, row in enumerate(game.rows):
        for c, letter in enumerate(row.lower()):
            places.setdefault(letter, set()).add((r, c))
    around = {here: touching(here, len(game.rows)) for where in places.values() for here in where}

    def trace(word: str) -> list[Trail]:
        trails: list[Trail] = [(start,) for start in places.get(word[0], ())]
        for letter in word[1:]:
            if not trails:
                break
            ahead = places.get(letter, set())
            trails = [(*t, step) for t in trails for step in around[t[-1]] & ahead if step not in t]
        return trails

    return trace


@cache
@shared
def words_on(game: Game) -> frozenset[str]:
    trace = tracer(game)
    # Words with the same first letters stand or fall together, which saves most of the tracing.
    candidates = twl06() if game.dictionary is None else game.dictionary
    families = itertools.groupby(candidates, key=lambda word: word[:3])
    possible = (word for start, family in families if trace(start) for word in family)
    return frozenset(filter(trace, possible))


def score(words: Iterable[str]) -> int:
    table = SCORE_FROM_LENGTH.items()
    return sum(next(points for least, points in table if len(word) >= least) for word in words)
