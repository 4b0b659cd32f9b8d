"""Checks that the Part 2 solver finds every word, and no others.

Each of the first few fails only for its own concern, and names a cause only if a control shows it.
"""

import itertools
from contextlib import suppress

import pytest
from hypothesis import strategies as st

from searchlab.errors import Failure
from searchlab.judge.checks import for_all, in_parts, some, trying

from . import commands, flaws, games, oracle, solver
from .oracle import Game
from .solver import expect_solved, expect_words, habits, play, playing

pytestmark = pytest.mark.about("runBoard")


def test_no_words(student):
    """A board with no words gets a report too"""
    expect_solved(student, games.NO_WORDS)


def test_legal_paths(student):
    """A word's tiles touch, at a side or a corner, and each is used once"""
    traps = list(map(habits(student).fit, [*games.TRAPS, games.every_triple(games.NONSENSE.board)]))
    with suppress(Failure):
        invented = set().union(*(play(student, g).listed - oracle.words_on(g) for g in traps))
        if invented and all(map(repeats_a_letter, invented)):  # so it only uses tiles again
            solver.lapses(student)["legal-paths"] = by_using_a_tile_twice
    for game in traps:
        with playing(student, game):
            report = play(student, game)
        hint = "a word's tiles must touch, and none may be used twice."
        expect_words(student, report, report.listed & set(game.dictionary), hint)
    right = oracle.words_on(game)
    ways = {
        word: {(r - r0, c - c0) for (r0, c0), (r, c) in itertools.pairwise(trail)}
        for word, (trail,) in oracle.trails(game, right if right - report.listed else ()).items()
    }
    taken = {way for word in ways.keys() & report.listed for way in ways[word]}
    if lost := {word for word in ways if ways[word] - taken}:
        never = sorted({way for word in lost for way in ways[word]} - taken)
        hint = f"no word in your report takes a step of (rows, columns) = {some(never, 8)}."
        expect_words(student, report, lost, hint)


def test_dead_ends(student):
    """A word is found even if no move is left after its last letter"""

    def at_dead_ends(game):
        return {
            word
            for word, trails in oracle.trails(game, oracle.words_on(game)).items()
            if any(oracle.touching(trail[-1], len(game.rows)) <= set(trail) for trail in trails)
        }

    for game, word in zip(games.DEAD_ENDS, ["jeon", "stac"]):
        if not finds(student, game, word):
            control = game._replace(board=f"{word[:2]}V/V{word[2]}V/V{word[3]}V".upper())
            hint = "the same word is found where it is not a dead end. When do you look it up?"
            explain(
                student,
                game,
                word,
                finds(student, control, word) and (hint, "dead-ends", at_dead_ends),
            )


def test_long_words(student):
    """Long words are found"""
    snake = "uncopyrightable" + "s" * ("dead-ends" not in student.charged)
    for board, longest in [("STR/MAE/VVV", "stream"), (games.LONG_WORDS.board, snake)]:
        beginnings = {longest[:n]: Game(board, (longest[:3], longest[:n])) for n in range(4, 17)}
        if not finds(student, beginnings[longest], longest):
            word = next((w for w in beginnings if not finds(student, beginnings[w], w)), longest)
            hint = f"{word[:-1].upper()}, a letter shorter, is found. What limits the length?"
            lapse = hint, "long-words", of_length(range(len(word), 1000))
            explain(student, beginnings[word], word, len(word) > 4 and lapse)


def test_letter_q(student):
    """Q is an ordinary letter"""
    game = habits(student).fit(games.LETTER_Q)
    lapse = "letter-q", lambda game: {word for word in game.words if "q" in word}
    for check, fault in student.charged.items():
        if fault.cause == games.ABOUT_Q and not finds(student, game, "qat"):
            solver.lapses(student)[check] = lapse[1]
            student.allow_for(check)
            return
    if finds(student, game, "quat", turns=1):
        explain(student, game, "quat", ("on these boards Q does not stand for QU.", *lapse))
    if not finds(student, game, "qat"):
        control = games.game(game.board.replace("Q", "C"), "ate cat")
        hint = "with a C in place of the Q, CAT is found."
        explain(student, game, "qat", finds(student, control, "cat") and (hint, *lapse))


def test_dictionary(student):
    """The solver uses the files that it is given, in any language"""
    usual = habits(student)

    def reads_the_given_files():
        game = usual.fit(games.SHORT_NONSENSE)
        with playing(student, game, own_names=True):
            report = play(student, game, own_names=True)
            if differing := report.listed ^ play(student, game).listed:
                hint = "they are found if the file is named twl06.txt. Open the one you are given."
                flaws.words(report, hint, differing)

    def reads_to_both_ends():
        if usual.loses_an_end:
            game = usual._replace(loses_an_end=False).fit(games.ENDS)
            with playing(student, game):
                hint = "that word is found if it is neither first nor last in the dictionary."
                flaws.words(play(student, game), hint)

    def keeps_accents():
        if not finds(student, games.FRENCH, "étés"):
            control = games.game(games.FRENCH.board.replace("É", "E"), "etes tes")
            hint = "without the accents it is found. Are the files read as UTF-8?"
            known = finds(student, control, "etes")
            explain(student, games.FRENCH, "étés", known and (hint, "dictionary", None))

    solver.lapses(student)["dictionary"] = lambda game: set()  # no later game meets these
    in_parts(reads_the_given_files, reads_to_both_ends, keeps_accents)


def test_any_size(student):
    """Boards of any size are solved, from 1x1 up"""
    usual = habits(student)
    is_right_at_4 = False
    with suppress(Failure):
        report = play(student, usual.pad(games.every_triple(games.around_the_edge(4).board)))
        is_right_at_4 = report.listed == oracle.words_on(report.game)
    solver.lapses(student)["any-size"] = lambda game: set()
    hint = "a 4x4 board is solved rightly. Is the size taken from the board itself?"
    for game in map(games.around_the_edge, (2, 3, 5, 6)):
        with playing(student, game := usual.pad(game)):
            has_words = play(student, game).listed
        if is_right_at_4 or not has_words:  # any other wrong word is not for want of a size
            expect_solved(student, game, hint * is_right_at_4, fit=False)
    expect_solved(student, games.game("V", "vat"), fit=False)


def test_one_letter_words(student):
    """Words of one or two letters are listed if the dictionary has them"""
    for word in ("ow", "o"):
        if not finds(student, games.SHORT_WORDS, word):
            hint = "OWL is found. List the short words too, though they score nothing."
            lapse = hint, "one-letter-words", of_length(range(len(word) + 1))
            explain(
                student, games.SHORT_WORDS, word, finds(student, games.SHORT_WORDS, "owl") and lapse
            )


def test_second_run(student):
    """A second board is solved as if it were the first"""
    usual = habits(student)
    before, game = map(usual.fit, (games.ENDS, games.SHORTER))
    with playing(student, game):
        alone = play(student, game)
    with playing(student, before):
        first = play(student, before)
    with trying(
        lambda: commands.solving(student, [before, game], usual.file_ending),
        f"On the board {game.board}, after runBoard has solved {before.board}:",
    ):
        second = play(student, game, afresh=False)
        hint = "a global or a default argument lasts from one call to the next."
        if differing := sorted(word.upper() for word in alone.listed ^ second.listed):
            raise Failure(f"These words come or go: {some(differing)}.", hint=hint)
        own, earlier, now = ({n.value for n in r.move_counts} for r in (alone, first, second))
        added_up = {(a, a + b) for a in own - now for b in earlier if a + b in now}
        if own and now and (added_up or own.isdisjoint(now)):
            right, got = max(added_up, default=(max(own), max(now)))
            raise Failure(
                f"The number of moves is {got:,.0f}, not {right:,.0f} as when it is solved alone.",
                hint=hint,
            )


def test_generated_boards(student, rng):
    """Every word is found on generated boards, and no others"""
    labels = habits(student).style.labels  # a word that is one could not be seen to be missing
    endings = ["\n", "", " \n\n"] if "load-board" in student.passed else [None]

    def expect(case):
        game, ending = case
        if words := tuple(word for word in game.words if word not in labels):
            expect_solved(student, game._replace(dictionary=words), ending=ending)

    for_all(student, rng, st.tuples(games.games(), st.sampled_from(endings)), expect, examples=60)
    if "any-size" in student.passed:
        expect_solved(student, games.ONE_TILE)


def test_reference_boards(student):
    """The reference boards give the known words from TWL06"""
    for game in (*map(games.with_twl06, games.REFERENCE_BOARDS), games.SAMPLE):
        expect_solved(student, game)


def test_ten_by_ten(student, rng):
    """A 10x10 board is solved in good time"""
    try:
        expect_solved(student, Game(games.random_board(rng, 10)))
    except Failure as failure:
        failure.follows = "" if failure.cause else "any-size"
        raise


def repeats_a_letter(word):
    return len(set(word)) < len(word)


def by_using_a_tile_twice(game):
    return set(filter(repeats_a_letter, game.words)) - oracle.words_on(game)


def of_length(lengths):
    return lambda game: {word for word in oracle.words_on(game) if len(word) in lengths}


def finds(student, game, word, turns=8):
    """On the board any way up, so that a fault in one direction or corner does not count here."""
    for turned in itertools.islice(games.every_way_up(habits(student).fit(game)), turns):
        with suppress(Failure), playing(student, turned):
            if word in play(student, turned).listed:
                return True
    return False


def explain(student, game, word, known):
    """Fail on this word. If a control has shown the cause, `known` is a hint and the lapse."""
    hint, check, touches = known or ("", "", None)
    if touches:
        solver.lapses(student)[check] = touches
    try:
        with playing(student, game := habits(student).fit(game)):
            report = play(student, game)
        expect_words(student, report, {word}, hint)
        raise Failure(f"On the board {game.board}, {word.upper()} is right only some of the time.")
    except Failure as failure:
        if not known and not failure.cause:
            failure.cause, failure.culprit = "words lost", "generated-boards"
        raise
