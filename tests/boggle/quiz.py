"""What a quiz tries on boggle.py."""

import random
from collections.abc import Iterator

from searchlab.deliverable import Deliverable
from searchlab.quiz.sheet import Question
from searchlab.quiz.topics import Experiment, Purpose, Topics

from . import games, oracle
from .oracle import Game, Position

ROUNDS = 6


def topics(deliverable: Deliverable, rng: random.Random) -> Topics:
    experiments: list[Experiment] = []
    rules: list[Question] = []
    for size in [3, 2] * (ROUNDS // 2):
        board = games.random_board(rng, size, games.COMMON_LETTERS)
        path = _walk(rng, size, rng.randint(2, 4))
        experiments += _experiments(board, path, rng)
        rules += _on_the_rules(games.random_board(rng, 3, games.COMMON_LETTERS), rng)
    first, *others = _purposes()
    return Topics(experiments, [first, *rng.sample(others, len(others))], rules)


def _walk(rng: random.Random, size: int, length: int) -> list[Position]:
    path = [(rng.randrange(size), rng.randrange(size))]
    while len(path) < length and (free := oracle.touching(path[-1], size) - set(path)):
        path.append(rng.choice(sorted(free)))
    return path


def _with_board(board: str) -> tuple[str]:
    """The board in the student's own form, which the sheet is then told."""
    return (f"board = probe.own_board(code, {board.split('/')})",)


def _experiments(board: str, path: list[Position], rng: random.Random) -> Iterator[Experiment]:
    game, (*before, here) = Game(board), path
    word, size = oracle.spell(board, path), len(game.rows)
    words = sorted({rng.choice([word, word[:-1]]), word[::-1], word[:2] + "z"})
    moves = sorted(oracle.touching(here, size))
    yield Experiment(f"possibleMoves({here}, board)", then=_with_board(board))
    yield Experiment(f"legalMoves({_set_of(moves[:4])}, {before})")
    examine = f"examineState(board, {here}, {before}, {_set_of(words)})"
    yield Experiment(examine, then=_with_board(board))
    if size == 2:
        solve = f"probe.report(code, {game.board_file()!r}, {words}, afresh=False)"
        yield Experiment(solve, is_for_sheet=False)


def _set_of(items: list[Position] | list[str]) -> str:
    return f"{{{', '.join(map(repr, items))}}}"


def _purposes() -> list[Purpose]:
    board, solve = (
        _with_board("MX/VJ"),
        "probe.report(code, 'M X\\nV J\\n', {}, afresh=False).lower()",
    )
    corner, touching = "set(map(tuple, possibleMoves((0, 0), board)))", "(0, 1), (1, 0), (1, 1)"
    return [
        Purpose(
            "keeps your solver from using a tile twice in one word",
            Experiment(f"'mxm' in {solve.format(['mx', 'mxm'])}"),
            "MXM is found on a board that has one M",
        ),
        Purpose(
            "keeps possibleMoves from offering the tile that it is at",
            Experiment(f"{corner} == {{(0, 0), {touching}}}", then=board),
            "(0, 0) is among the moves from (0, 0)",
        ),
        Purpose(
            "keeps possibleMoves from going off the top of the board",
            Experiment(f"{corner} >= {{(-1, 0), {touching}}}", then=board),
            "(-1, 0) is among the moves from (0, 0)",
        ),
        Purpose(
            "makes legalMoves leave out a tile that is on the path",
            Experiment(f"len(list(legalMoves({{{touching}}}, [(1, 1)]))) == 3"),
            "a move onto the path is allowed",
        ),
    ]


def _on_the_rules(board: str, rng: random.Random) -> Iterator[Question]:
    path, rows = _walk(rng, 3, rng.randint(3, 5)), Game(board).board_file("").split("\n")
    *before, here = path
    free = sorted(oracle.touching(here, 3) - set(before))
    where = "A position is (row, column), counted from 0 at the top left."
    yield Question(
        "Rules",
        f"On a 3x3 board, a path has come through {before} to {here}. {where} "
        "How many legal moves are there from here?",
        str(len(free)),
        working=f"The tiles that touch {here} and are not on the path are {free}.",
        follow_up="Which positions of a 4x4 board have the fewest moves, and how many?",
    )
    yield Question(
        "Rules",
        f"What does the path {path} spell on this board? {where}",
        repr(oracle.spell(board, path).upper()),
        working="Take the letter at each position in turn.",
        follow_up="Could the same letters be traced in another way?",
        code=tuple(rows),
    )
