"""Runs the student's whole solver on a game, and judges it on what has not been charged yet."""

import time
from collections.abc import Callable
from contextlib import nullcontext, suppress

from searchlab.errors import Failure, Fault, Stopped
from searchlab.judge.checks import once
from searchlab.worker.student import Student

from . import causes, commands, flaws, games, oracle, probe
from .habits import excerpt as excerpt
from .habits import habits as habits
from .habits import playing as playing
from .oracle import Game
from .report import Report

REPORT_PARTS = {
    "report-groups": flaws.groups,
    "report-total": flaws.total,
    "report-sorted": flaws.alphabetical,
    "report-score": flaws.score,
}
Lapse = Callable[[Game], set[str]]  # the words of a game that a known fault could touch


def play(
    student: Student,
    game: Game,
    *,
    ending: str | None = None,
    clever: bool = True,
    own_names: bool = False,
    afresh: bool = True,
) -> Report:
    """The report for exactly this game. probe.report explains the switches."""
    usual = habits(student)
    if len(game.rows) >= 4:
        _manages_4x4(student)
    text = game.board_file(usual.file_ending if ending is None else ending)
    started = time.monotonic()
    with usual.timed(student) if clever and len(game.rows) >= 4 else nullcontext():
        printed = student.call(probe.report, text, game.dictionary, clever, own_names, afresh)
    return Report(printed, game, usual.style, time.monotonic() - started)


def expect(student: Student, game: Game, judge: Callable[[Report], None]) -> None:
    """Judge one part of the report on a game."""
    game = habits(student).fit(game)
    with playing(student, game):
        report = play(student, game)
        try:
            judge(report)
        except Failure as failure:
            failure.printed = excerpt(report.printed)
            raise


def expect_solved(
    student: Student, game: Game, hint: str = "", fit: bool = True, ending: str | None = None
) -> None:
    """The right words, and no flaw in those parts of the report that have been right so far."""
    usual = habits(student)
    game = usual.pad(_without_lapses(student, usual.fit(game) if fit else game))
    if not oracle.words_on(game) and student.allow_for("no-words"):
        return
    with playing(student, game, ending=ending):
        report = play(student, game, ending=ending)
    if wrong := _not_yet_charged(student, report):
        expect_words(student, report, wrong, hint, ending)
    already = [fault.cause for fault in student.charged.values()]
    # A wrong word that is also a label would show as a wrong count, so with wrong words, stop here.
    readable = {"each-word-once", "report-groups", "report-sorted"} <= student.passed
    if readable and not _unexplained(student):
        for check, judge in REPORT_PARTS.items():
            if check in student.passed and f"flaw in {check}" not in already:
                try:
                    with playing(student, game, ending=ending):
                        judge(report)
                except Failure as failure:
                    failure.cause, failure.printed = f"flaw in {check}", excerpt(report.printed)
                    raise


def expect_words(
    student: Student, report: Report, among: set[str], hint: str = "", ending: str | None = None
) -> None:
    """Fail if any of these words is wrong, with the smallest dictionary that still shows it."""
    right = oracle.words_on(report.game)
    if wrong := among & (report.listed ^ right):
        word = min(wrong, key=lambda word: (len(word), word))
        for company in ([], sorted(report.listed & right)[:1]):
            simpler = Game(report.game.board, tuple(sorted({word, *company})))
            simpler = habits(student).pad(simpler)
            with suppress(Failure):
                again = play(student, simpler, ending=ending)
                is_stranger = word not in (report.game.dictionary or [word])
                if word in again.listed ^ oracle.words_on(simpler) and not is_stranger:
                    report = again
                    break
        cause = habits(student).unrestored_path(student) if wrong & right else causes.Cause()
        try:
            with playing(student, report.game, ending=ending):
                flaws.words(report, cause.hint or hint, wrong)
        except Failure as failure:
            failure.place = cause.place
            failure.see_it = commands.exploring(report.game)
            if report.game.dictionary and len(report.game.dictionary) <= commands.MOST_WORDS:
                failure.printed = excerpt(report.printed)
            raise


@once
def lapses(student: Student) -> dict[str, Lapse]:
    """For each check that has found which kind of word goes wrong, a test for that kind."""
    return {}


@once
def abilities(student: Student) -> tuple[bool, bool]:
    return student.call(probe.abilities)


def _without_lapses(student: Student, game: Game) -> Game:
    """The game, less the words that a fault which has been charged could touch."""
    for check, lapse in lapses(student).items():
        if check in student.charged and (touched := lapse(game)) and student.allow_for(check):
            kept = tuple(word for word in game.words if word not in touched)
            game = game._replace(dictionary=kept or ("aardvark",))
    return game


def _not_yet_charged(student: Student, report: Report) -> set[str]:
    """Losing or inventing words is charged once, if it leaves the solver mostly right."""
    right = oracle.words_on(report.game)
    missing, extra = set(right - report.listed), report.listed - right
    hopeless = len(right) >= 20 and _agreement(report) < 0.25
    wrong = missing | extra
    for check, fault in _unexplained(student).items():
        alike = (missing if fault.loses else set()) | (extra if fault.invents else set())
        if alike and not hopeless and _is_mostly_right(student) and student.allow_for(check):
            wrong -= alike
    return wrong


def _unexplained(student: Student) -> dict[str, flaws.WrongWords]:
    return {
        check: fault
        for check, fault in student.charged.items()
        if isinstance(fault, flaws.WrongWords) and check not in lapses(student)
    }


@once
def _is_mostly_right(student: Student) -> bool:
    """On fixed boards, so that the seed has no say in it."""
    boards = [games.SAMPLE.board, games.REFERENCE_BOARDS[-1]]
    with suppress(Fault):
        fitted = (
            habits(student).pad(_without_lapses(student, games.with_twl06(b))) for b in boards
        )
        return sum(_agreement(play(student, game)) for game in fitted) / len(boards) >= 0.5
    return False


def _agreement(report: Report) -> float:
    right = oracle.words_on(report.game)
    return len(right & report.listed) / max(len(right | report.listed), 1)


@once
def _manages_4x4(student: Student) -> None:
    """A solver that cannot finish a small 4x4 game fails the check on speed, and no other."""
    usual = habits(student)
    game = usual.fit(games.SMALL_4X4)
    try:
        with suppress(Failure), playing(student, game), usual.timed(student):
            usual.report(student, game)
    except Stopped as stop:
        stop.culprit = "ten-by-ten"
        raise
