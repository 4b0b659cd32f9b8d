"""Checks on what the Part 2 report holds, and in what order."""

import re
from contextlib import suppress

import pytest

from searchlab.errors import Failure, Stopped
from searchlab.judge.checks import once, some

from . import flaws, games, oracle, probe, solver
from .report import Report
from .solver import expect

pytestmark = pytest.mark.about("runBoard")


def test_report_order(student):
    """The report shows the board, and its parts come in the handout's order"""
    expect(student, games.EVERY_LENGTH, flaws.order)


def test_report_effort(student):
    """The report gives the number of moves and the time"""
    counts = set()

    def judge(report):
        if not report.move_counts:
            raise Failure("Looked for a whole number of moves, above the number of words.")
        if not report.times:
            raise Failure("Looked for the time that the search took, such as 0.003 seconds.")
        in_seconds = [
            n for n in report.times if re.match(r" ?s(\b|ec)", report.text[n.end : n.end + 5])
        ]
        if in_seconds and min(n.value for n in in_seconds) > report.seconds + 0.5:
            raise Failure(
                "The time in your report is longer than the whole run took.",
                hint="read the clock before and after the search, and subtract.",
            )
        counts.add(tuple(number.text for number in report.move_counts))

    for game in (games.EVERY_LENGTH, games.NONSENSE, games.game("EL/TI", "el tie")):
        expect(student, game, judge)
    if len(counts) == 1:
        raise Failure("The number of moves is the same on every board.", hint="count them.")


def test_report_groups(student):
    """The report groups the words by length"""
    expect_at_every_length(student, flaws.groups)


def test_report_total(student):
    """The report says how many words were found"""
    expect(student, games.EVERY_LENGTH, flaws.total)
    expect(student, games.NONSENSE, flaws.total)


def test_report_sorted(student):
    """The report lists all the words in alphabetical order"""
    expect_at_every_length(student, flaws.alphabetical)


def test_report_score(student):
    """The score, if the report gives one, is right"""
    expect(student, games.NONSENSE._replace(dictionary=("mx", "mxk")), flaws.score)
    expect_at_every_length(student, flaws.score)


def test_moves_without_cleverness(student, remark):
    """Without cleverness, every path counts as one move"""
    habits = solver.habits(student)
    if not solver.abilities(student)[1]:
        remark("Your solver has no `clever` switch, so there was no count to compare.")
        return
    for game in (games.game("EL/TI", "el tie"), games.EVERY_LENGTH):
        size = len(game.rows)
        with solver.playing(student, game, clever=False):
            report = solver.play(student, game, clever=False)
            counts = [number.value for number in report.move_counts]
            if oracle.PATHS[size] not in counts:
                raise Failure(
                    f"A {size}x{size} board has {oracle.PATHS[size]:,} paths, "
                    f"but with clever=False your report has {max(counts, default=0):,.0f}.",
                    hint="a move is a tile entered, start tiles and dead ends included.",
                )
            if lost := solver.play(student, game).listed - report.listed:
                raise Failure(f"With clever=False, your solver loses {some(sorted(lost))}.")

    # Twelve million moves are too many to wait for. It is enough that the solver sets out.
    game = games.LONG_WORDS
    board = game.board_file(habits.file_ending)
    with suppress(Stopped), solver.playing(student, game, clever=False):
        printed = student.call(probe.quick_report, board, game.dictionary, 0.1)
        counts = Report(printed, game, habits.style).move_counts
        if oracle.PATHS[4] not in [number.value for number in counts]:
            raise Failure(
                f"With clever=False, your solver stops short of the {oracle.PATHS[4]:,} paths.",
                *solver.excerpt(printed),
                hint="a 4x4 board takes a while without cleverness, but it must be solved.",
            )


def test_each_word_once(student):
    """A word that can be traced in two ways is listed once"""

    def judge(report):
        # The same words with one path each show how often this report prints a word.
        plain = solver.play(
            student, solver.habits(student).fit(games.TWO_PATHS._replace(board="OT/WV"))
        )
        if not report.words:
            flaws.words(report)
        for word in sorted(report.listed & plain.listed):
            times, usual = ([w.text for w in r.words].count(word) for r in (report, plain))
            if times > usual:
                raise Failure(
                    f"{word.upper()} is printed {times} times. It belongs once in its group, "
                    "and once in the alphabetical list.",
                    hint="which data structure keeps only one of each?",
                )
        if "report-total" in student.passed:
            flaws.total(report)

    expect(student, games.TWO_PATHS, judge)


def expect_at_every_length(student, judge):
    expect(student, games.EVERY_LENGTH, judge)
    if manages_4x4(student):
        expect(student, games.LONG_WORDS, judge)


@once
def manages_4x4(student):
    """If the solver is too slow for it, that is for other checks to say."""
    try:
        with suppress(Failure):
            solver.play(student, games.LONG_WORDS)
    except Stopped:
        return False
    return True
