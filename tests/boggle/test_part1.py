"""Checks on the file as a whole, and on the five functions of Part 1."""

import itertools

import pytest
from hypothesis import strategies as st

from searchlab.errors import Failure
from searchlab.judge.checks import for_all, some, trying

from . import games, oracle, probe
from .oracle import Game
from .report import board_pattern, tidy
from .solver import excerpt, python, write_file

ALLOWED_IMPORTS = {"sys", "time", "__future__"}
MOPY = [(1, 1), (0, 1), (0, 2), (0, 3)]
UEMJ = [(3, 3), (2, 2), (1, 1), (0, 0)]


@pytest.mark.after_any
def test_loads(student):
    """boggle.py loads"""
    with trying(python("import boggle")):
        student.loads_cleanly(may_miss_files=True)


@pytest.mark.after_any
def test_imports(student):
    """Nothing is imported but time and sys"""
    for module, file, line in student.call(probe.imports):
        if module not in ALLOWED_IMPORTS:
            raise Failure(
                f"{file}, line {line}, imports {module}.",
                hint="the handout allows only core Python: lists, dicts and sets.",
                place=(file, line),
            )


def test_load_board(student, rng):
    """loadBoard reads an NxN board, and ignores extra spaces and blank lines"""

    def expect(board, line_end=""):
        rows = board.split("/")
        for ending in ("\n", "", "\n\n\n", "\n \n"):
            text = "\n".join(" ".join(row) + line_end for row in rows) + ending
            with trying(command(text, "print(board)"), f"With a file that holds {text!r}:"):
                matrix, shown = student.call(probe.loaded, text)
                expected = [list(row) for row in rows]
                if matrix != expected and not by_columns(student, board, matrix):
                    raise Failure(
                        f"loadBoard should return {expected}, but returns {shown}.",
                        hint="take N from the file, split each line, and pass over blank ones.",
                    )

    for board in ("AB/CD", games.JOPY, "A"):
        expect(board)
        expect(board, line_end="  ")
    for_all(student, rng, games.boards(), expect, examples=10)
    expect(games.random_board(rng, 10, games.LETTERS))


def test_print_board(student, rng):
    """printBoard shows the board, row by row"""

    def expect(board):
        with on_board(board, "boggle.printBoard(board)"):
            printed = student.call(probe.printed_board, board.split("/"))
            if not board_pattern(Game(board), in_rows=True).search(tidy(printed)):
                raise Failure("Looked for its rows, one under the other.", *excerpt(printed))

    expect("AB/CD")
    expect(games.JOPY)
    for_all(student, rng, games.boards(), expect, examples=15)


def test_possible_moves(student):
    """possibleMoves gives the tiles that touch a position"""
    for size in (2, 3, 4, 1, 5, 6):
        board = games.around_the_edge(size).board
        for position in itertools.product(range(size), repeat=2):
            call = f"possibleMoves({position}, board)"
            with on_board(board, f"print(boggle.{call})"):
                got = student.call(probe.possible_moves, board.split("/"), position)
                hint = (
                    "up to eight tiles touch it. Leave out the tile itself, and stay on the board."
                )
                expect_moves(call, got, oracle.touching(position, size), hint)


def test_legal_moves(student, rng):
    """legalMoves takes out the tiles that the path has used"""

    def expect(path):
        *before, here = path
        moves = sorted(oracle.touching(here, 4))
        call = f"legalMoves(possibleMoves({here}, board), {before})"
        with on_board(games.JOPY, f"print(boggle.{call.replace('possible', 'boggle.possible')})"):
            got = student.call(probe.legal_moves, moves, before)
            expect_moves(call, got, set(moves) - set(before), "every tile on the path is used up.")

    for_all(student, rng, games.paths(4), expect)
    expect([(1, 1), (1, 2), (1, 3), (2, 3), (3, 2), (2, 2)])


def test_examine_state(student, rng):
    """examineState spells the path plus the current tile, and looks it up"""

    def expect(board, path, is_word, form, flipped):
        word = games.spell(board, path)
        words = [
            "zzz",
            word + "s",
            *([word] if is_word else []),
            *([word[:-1]] if path[1:] else []),
        ]
        path = [(c, r) for r, c in path] if flipped else path
        call = f"examineState(board, {path[-1]}, {path[:-1]}, {sorted(words)})"
        with on_board(board, f"print(boggle.{call})"):
            got, says_yes = student.call(probe.examined, board.split("/"), path, words, form)
            if (got.lower(), says_yes) != (word, is_word):
                raise Failure(
                    f"{call} should give {(word, 'Yes' if is_word else 'No')},",
                    f"but gives {(got[:40], 'Yes' if says_yes else 'No')}.",
                    hint="spell the path in its order, then add the current tile. Mind the case.",
                )

    # The handout fixes neither the dictionary's type nor which of x and y comes first.
    failures = []
    for way in itertools.product(probe.DICTIONARY_FORMS, (False, True)):
        try:
            expect(games.JOPY, MOPY, True, *way)
            break
        except Failure as failure:
            failures.append(failure)
    else:
        raise failures[0]
    expect(games.JOPY, UEMJ, False, *way)
    expect(games.JOPY, MOPY[:1], False, *way)
    cases = games.boards(4, 4) if "possible-moves" not in student.passed else games.boards()
    cases = cases.flatmap(
        lambda b: st.tuples(st.just(b), games.paths(b.count("/") + 1), st.booleans())
    )
    for_all(student, rng, cases, lambda case: expect(*case, *way), examples=30)


def by_columns(student, board, matrix):
    """board[x][y] is as good as board[row][column], if printBoard puts it the right way up."""
    rows = board.split("/")
    return matrix == [list(column) for column in zip(*rows)] and bool(
        board_pattern(Game(board)).search(tidy(student.call(probe.printed_board, rows)))
    )


def expect_moves(call, got, expected, hint):
    if sorted(got) != sorted(expected):
        raise Failure(
            f"{call} should give {some(sorted(expected), 8)},",
            f"but gives {some(sorted(got), 9)}.",
            hint=hint,
        )


def on_board(board, statement):
    return trying(command(Game(board).board_file(), statement), f"On the board {board}:")


def command(text, statement):
    load = "board = boggle.loadBoard('try-board.txt')"
    return python(write_file("try-board.txt", text), "import boggle", load, statement)
