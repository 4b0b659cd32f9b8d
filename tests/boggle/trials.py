"""Runs the student's solver for its figures: the moves, the time and the words."""

import random
import re
from collections import Counter
from typing import NamedTuple

from searchlab.errors import Failure
from searchlab.judge.checks import shared
from searchlab.worker.student import Student

from . import games, oracle, probe, solver
from .oracle import Game
from .report import Report


class Trial(NamedTuple):
    size: int
    board: str
    clever: bool
    moves: int | None  # None if it was stopped at the limit
    seconds: float | None


def seeded_board(size: int, seed: int) -> str:
    """The board that `python genboard.py SIZE --seed SEED` makes."""
    return games.random_board(random.Random(seed), size)


@shared
def with_nothing_to_load(board: str) -> Game:
    """A few hundred words that give the same answers and the same moves as all of twl06.txt."""
    rows = board.lower().split("/")
    onward: dict[str, set[str]] = {letter: set() for row in rows for letter in row}
    for r, row in enumerate(rows):
        for c, letter in enumerate(row):
            onward[letter] |= {rows[y][x] for y, x in oracle.touching((r, c), len(rows))}
    steps = "|".join(f"{letter}(?=[{''.join(after)}])" for letter, after in onward.items())
    as_far_as_it_goes = re.compile(f"(?:{steps})*[{''.join(onward)}]").match
    one_of_each = {
        match[0]: word for word in reversed(oracle.twl06()) if (match := as_far_as_it_goes(word))
    }
    return Game(board, tuple(sorted(one_of_each.values())) or ("aardvark",))


def measure(student: Student, game: Game, clever: bool) -> Trial:
    habits = solver.habits(student)
    game = habits.pad(game)
    text = game.board_file(habits.file_ending)
    printed, seconds = student.call(probe.timed_report, text, game.dictionary, clever)
    if (moves := Report(printed, game, habits.style).moves) is None:
        raise Failure("Looked for the number of moves.", printed=solver.excerpt(printed))
    return Trial(len(game.rows), game.board, clever, moves, round(seconds, 5))


def words_by_length(student: Student, board: str) -> list[tuple[int, int, int]]:
    """Each length, with how many words of it the solver lists and what they score."""
    lengths = Counter(map(len, solver.play(student, games.with_twl06(board)).listed))
    return [(n, words, words * oracle.score(["x" * n])) for n, words in sorted(lengths.items())]
