"""Checks that the Part 2 solver finds every word, and no others."""

import pytest
from hypothesis import strategies as st

from searchlab.errors import Failure
from searchlab.judge.checks import for_all, some

from . import flaws, games, solver
from .oracle import Game
from .solver import expect_solved

pytestmark = pytest.mark.about("runBoard")


def test_no_words(student):
    """A board with no words gets a report too"""
    expect_solved(student, games.NO_WORDS)


def test_legal_paths(student):
    """A word's tiles touch, at a side or a corner, and each is used once"""
    for game in games.TRAPS:
        expect_solved(student, game)


def test_dead_ends(student):
    """A word is found even if no move is left after its last letter"""
    for game in games.DEAD_ENDS:
        expect_solved(student, game, "look the word up before you ask whether any moves are left.")


def test_long_words(student):
    """Long words are found"""
    hint = "a word can be as long as the board has tiles. Does anything limit the depth?"
    expect_solved(student, games.game("STR/MAE/VVV", "are stream"), hint)
    expect_solved(student, games.LONG_WORDS, hint)
    if "dead-ends" in student.passed:
        expect_solved(student, games.LONG_WORDS._replace(dictionary=("uncopyrightables",)), hint)


def test_letter_q(student):
    """Q is an ordinary letter"""
    expect_solved(student, games.LETTER_Q, "on these boards Q does not stand for QU.")


def test_dictionary(student):
    """The solver uses the files that it is given, in any language"""
    for game in (games.game("EL/TI", "el lit tie"), games.FRENCH):
        game = solver.habits(student).fit(game)
        with solver.playing(student, game):
            report = solver.play(student, game, own_names=True)
            flaws.words(report, "open the dictionary that is passed in, and keep accented letters.")


def test_any_size(student):
    """Boards of any size are solved, from 1x1 up"""
    one_tile = [games.game("V", "vat")] if "no-words" in student.passed else []
    for game in (*map(games.around_the_edge, (2, 3, 5, 6)), *one_tile):
        expect_solved(student, game, "take the size from the board itself.", fit=False)


def test_one_letter_words(student):
    """A single tile is a word if the dictionary says so"""
    expect_solved(student, games.ONE_TILE, "look up the start tile's letter too, and list it.")


def test_second_run(student):
    """A second board is solved as if it were the first"""
    before, game = map(solver.habits(student).fit, (games.NONSENSE, games.EVERY_LENGTH))
    with solver.playing(student, game):
        alone = solver.play(student, game)
        solver.play(student, before)
        if differing := alone.listed ^ solver.play(student, game, afresh=False).listed:
            raise Failure(
                "If runBoard has solved another board first, the words change: "
                f"{some(word.upper() for word in sorted(differing))}.",
                hint="a global or a default argument lasts from one call to the next. "
                "To see it, solve another board first in the command below.",
            )


def test_generated_boards(student, rng):
    """Every word is found on generated boards, and no others"""
    solver.habits(student)
    endings = ["\n", "", " \n\n"] if "load-board" in student.passed else [None]
    cases = st.tuples(games.games(), st.sampled_from(endings))
    for_all(student, rng, cases, lambda case: expect_solved(student, case[0], ending=case[1]), 60)


def test_reference_boards(student):
    """The reference boards give the known words from TWL06"""
    for game in (*map(games.with_twl06, games.REFERENCE_BOARDS), games.SAMPLE):
        expect_solved(student, game)


def test_ten_by_ten(student, rng):
    """A 10x10 board is solved in good time"""
    expect_solved(student, Game(games.random_board(rng, 10)))
