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
            report = solver.run(student, game, own_names=True)
            flaws.words(report, "open the dictionary that is passed in, and keep accented letters.")


def test_any_size(student):
    """Boards of any size are solved, from 1x1 up"""
    hint = "take the size from the board, and look up even a single letter."
    for game in (*map(games.around_the_edge, (2, 3, 5, 6)), games.ONE_TILE):
        expect_solved(student, game, hint, fit=False)


def test_second_run(student):
    """A second board is solved as if it were the first"""
    before, game = map(solver.habits(student).fit, (games.NONSENSE, games.EVERY_LENGTH))
    with solver.playing(student, game):
        alone = solver.run(student, game)
        solver.play(student, before)
        again = solver.play(student, game, afresh=False)
        if differing := alone.listed ^ again.listed:
            what = f"the words change: {some(word.upper() for word in sorted(differing))}"
        elif not {n.text for n in alone.move_counts} & {n.text for n in again.move_counts}:
            what = "the number of moves changes" if alone.move_counts else ""
        else:
            what = ""
        if what:
            raise Failure(
                f"If runBoard has solved another board first, {what}.",
                hint="a global or a default argument lasts from one call to the next. "
                "To see it, call runBoard twice in the command below.",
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
