"""Runs the student's whole solver on a game, in whatever way suits that solver."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from searchlab.errors import Failure
from searchlab.judge.checks import once, some, trying
from searchlab.worker.student import Student

from . import flaws, games, oracle, probe
from .oracle import Game
from .report import Report, Style

REPORT_PARTS = {
    "report-groups": flaws.groups,
    "report-total": flaws.total,
    "report-sorted": flaws.alphabetical,
    "report-score": flaws.score,
}


class Habits(NamedTuple):
    """What this solver needs. A habit that is a fault costs its own check, and no others."""

    least_size: int = 1  # 4 if it knows no other size
    file_ending: str = "\n"
    style: Style = Style()

    def fit(self, game: Game) -> Game:
        size = max(self.least_size, len(game.rows))
        rows = game.rows + [""] * (size - len(game.rows))
        return game._replace(board="/".join(row.ljust(size, "Z") for row in rows))


@once
def habits(student: Student) -> Habits:
    """Try a small game in several ways, until one gives a report with words in it."""
    failures = []
    for trial in [Habits(size, ending) for size in (1, 4) for ending in ("\n", "")]:
        game = trial.fit(games.NONSENSE)
        try:
            with playing(student, game):
                printed = student.call(
                    probe.report, game.board_file(trial.file_ending), game.dictionary
                )
                style = Style.learn(printed, game)
                if Report(printed, game, style).listed & oracle.words_on(game):
                    return trial._replace(style=style)
                raise Failure(
                    "Looked for the words on the board, such as MX and MXK, and saw none of them.",
                    *excerpt(printed),
                    hint="boards are in upper case, and dictionaries in lower case.",
                )
        except Failure as failure:
            failures.append(failure)
    raise failures[0]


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
    text = game.board_file(usual.file_ending if ending is None else ending)
    started = time.monotonic()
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
            failure.lines += excerpt(report.printed)
            raise


def expect_solved(
    student: Student, game: Game, hint: str = "", fit: bool = True, ending: str | None = None
) -> None:
    """The right words, and no flaw in those parts of the report that have been right so far."""
    game = habits(student).fit(game) if fit else game
    with playing(student, game, ending=ending):
        report = play(student, game, ending=ending)
    if wrong := report.listed ^ oracle.words_on(game):
        # If one word is enough to show it, that is the better example.
        simpler = Game(game.board, (min(wrong, key=lambda word: (len(word), word)),))
        if simpler != game and oracle.words_on(simpler):
            with suppress(Failure):
                if not (again := play(student, simpler, ending=ending)).listed:
                    report = again
    with playing(student, report.game, ending=ending):
        flaws.words(report, hint)
        if {"each-word-once", "report-groups", "report-sorted"} <= student.passed:
            for check, judge in REPORT_PARTS.items():
                if check in student.passed:
                    judge(report)


@contextmanager
def playing(
    student: Student, game: Game, clever: bool = True, ending: str | None = None
) -> Iterator[None]:
    """Any fault in this block is shown with the game, and a command that plays it."""
    words, full = game.dictionary or (), game.dictionary is None or len(game.dictionary) > 25
    files = ["try-board.txt", "twl06.txt" if full else "try-words.txt"]
    steps = [write_file(files[0], game.board_file("\n" if ending is None else ending))]
    steps += [] if full else [write_file(files[1], "\n".join(words))]
    if abilities(student)[0]:
        switch = "" if clever else ", False"
        steps += ["import boggle", f"boggle.runBoard({files[0]!r}, {files[1]!r}{switch})"]
    else:
        steps += ["import os", f"os.system('python boggle.py {' '.join(files)}')"]
    dictionary = f"the dictionary {some(words)}" if len(words) <= 6 else "a short dictionary"
    dictionary = "twl06.txt" if full else dictionary
    with trying(python(*steps), f"On the board {game.board} with {dictionary}:"):
        yield


@once
def abilities(student: Student) -> tuple[bool, bool]:
    return student.call(probe.abilities)


def write_file(name: str, text: str) -> str:
    encoding = "" if text.isascii() else ", encoding='utf-8'"
    return f"open({name!r}, 'w'{encoding}).write({text!r})"


def python(*statements: str) -> str:
    return f'python -c "{"; ".join(statements)}"'


def excerpt(printed: str, most: int = 20) -> list[str]:
    """The end of what was printed, less the time, which would make each result differ."""
    untimed = re.sub(r"\d+\.\d+(e-\d+)?|\d+e-\d+", "<time>", printed[-20_000:])
    lines = [f"  | {line[:100]}" for line in untimed.splitlines() if line.strip()]
    if not lines:
        return ["Your code printed nothing."]
    return ["Your code printed:", *(["  | ..."] if len(lines) > most else []), *lines[-most:]]
