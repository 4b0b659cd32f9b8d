"""Checks on what the Part 2 report holds, and in what order."""

import re
from contextlib import suppress

import pytest

from searchlab.errors import Failure, Fault
from searchlab.judge.checks import once, some

from . import flaws, games, oracle, probe, solver
from .report import Report
from .solver import expect

pytestmark = pytest.mark.about("runBoard")


def test_report_order(student):
    """The report shows the board, and its parts come in the handout's order"""

    def judge(report):
        flaws.order(report, needs_board=bool(report.board) or not student.allow_for("print-board"))

    expect(student, playable(student)[0], judge)


def test_report_effort(student):
    """The report gives the number of moves and the time"""

    def judge(report):
        if not report.move_counts:
            raise Failure(
                "Looked for the number of moves, and it is not there.",
                "It is a whole number, above the number of words, that varies with the board.",
            )
        if not report.times:
            raise Failure("Looked for the time that the search took, such as 0.003 seconds.")
        in_seconds = [
            n for n in report.times if re.match(r" ?s(\b|ec)", report.text[n.end : n.end + 5])
        ]
        if in_seconds and min(n.value for n in in_seconds) > report.seconds + 0.5:
            raise Failure("The time in your report is longer than the whole run took.")

    for game in (playable(student)[0], games.SHORT_NONSENSE, games.game("EL/TI", "el tie")):
        expect(student, game, judge)


def test_report_groups(student):
    """The report groups the words by length"""
    expect_at_every_length(student, flaws.groups)


def test_report_total(student):
    """The report says how many words were found"""
    expect(student, playable(student)[0], flaws.total)
    expect(student, games.SHORT_NONSENSE, flaws.total)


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
    small = [games.game("EL/TI", "el tie")] if habits.least_size < 3 else []
    if habits.least_size > 3:
        raise Failure("Only 4x4 boards are solved, which take too long.", follows="any-size")
    try:
        seconds = max(expect_every_path(student, habits.pad(g)) for g in [*small, games.SHORTER])
        expect_to_set_out(student, habits.pad(games.SMALL_4X4), seconds)
    except Failure as failure:
        failure.follows = failure.follows or "legal-paths"  # other paths, other counts
        raise


def expect_every_path(student, game):
    """Returns how long the run took."""
    size = len(game.rows)
    with solver.playing(student, game, clever=False):
        report = solver.play(student, game, clever=False)
        if oracle.PATHS[size] not in [number.value for number in report.move_counts]:
            listing = {word.line for word in report.words}
            counts = {number.value for number in report.move_counts if number.line not in listing}
            has = f"{max(counts):,.0f}" if len(counts) == 1 else "no such number"
            cause = solver.habits(student).unrestored_path(student)
            raise Failure(
                f"A {size}x{size} board has {oracle.PATHS[size]:,} paths, "
                f"but with clever=False your report has {has}.",
                printed=solver.excerpt(report.printed),
                place=cause.place,
                hint=cause.hint
                or "a move is a tile entered, start tiles and dead ends included." * bool(counts),
                follows="" if counts else "report-effort",
            )
        if lost := solver.play(student, game).listed - report.listed:
            raise Failure(f"With clever=False, your solver loses {some(sorted(lost))}.")
    return report.seconds


def expect_to_set_out(student, game, seconds_for_3x3):
    """Twelve million moves are too many to wait for, but they take far longer than a 3x3's."""
    habits, long_enough = solver.habits(student), min(3 * seconds_for_3x3, 5)
    board = game.board_file(habits.file_ending)
    with solver.playing(student, game, clever=False):
        printed = student.call(probe.quick_report, board, game.dictionary, long_enough)
        if printed is None:
            return student.close()
        counts = Report(printed, game, habits.style).move_counts
        if oracle.PATHS[4] not in [number.value for number in counts]:
            raise Failure(
                f"With clever=False, your solver stops short of the {oracle.PATHS[4]:,} paths.",
                printed=solver.excerpt(printed),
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
    for game in playable(student):
        expect(student, game, judge)


@once
def playable(student):
    """The games with longer words, if the solver gets through them. If not, other checks say so."""
    managed = []
    with suppress(Fault):
        for game in map(solver.habits(student).fit, (games.EVERY_LENGTH, games.LONG_WORDS)):
            solver.play(student, game)
            managed.append(game)
    return managed or [games.SHORTER]
