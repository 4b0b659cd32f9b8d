"""Common causes of a solver's going wrong, each shown by a run of its own."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from searchlab.errors import Fault
from searchlab.judge.checks import once
from searchlab.worker.student import Student

from . import games, oracle, probe
from .oracle import Game
from .report import Report, Style


class Cause(NamedTuple):
    hint: str = ""
    place: tuple[str, int] | None = None  # where the function at fault begins


def of_no_words(student: Student) -> Cause:
    """With a hint, if one change to how the solver is run makes it find words after all."""
    game = games.SHORT_NONSENSE
    board, words = game.board_file(), list(game.words)

    def finds_words(solve: Callable[..., str], *arguments: object) -> bool:
        with suppress(Fault):
            return "mxk" in student.call(solve, *arguments).lower()
        return False

    if finds_words(probe.report, board, [word.upper() for word in words]):
        return Cause(
            "they are found if the dictionary is in upper case, as the board is. "
            "But the dictionary is in lower case."
        )
    if finds_words(probe.report_with_paths_copied, board, words):
        return Cause(
            "they are found if examineState is given a copy of the path. It changes the list "
            "that it is given, which is the very list that its caller goes on using.",
            student.submission.place_of("examineState"),
        )
    return path_is_not_restored(student, games.SHORTER, "\n")


@once
def path_is_not_restored(student: Student, game: Game, ending: str) -> Cause:
    """With a hint, if a recursive call leaves the tiles of its own calls on the path."""
    with suppress(Fault):
        if len(game.rows) == 3 and (
            found := student.call(probe.growing_path, game.board_file(ending), game.dictionary)
        ):
            function, name, before, after = found
            return Cause(
                f"a call of {function} began with {before} positions in `{name}` and ended with "
                f"{after}, so the next path cannot use those tiles. Take off what you add, or "
                "pass on a copy.",
                student.submission.place_of(function),
            )
    return Cause()


@once
def does_not_prune(student: Student, game: Game, ending: str, style: Style) -> str:
    """A hint, if the solver follows most of the paths of a 3x3 board that has few words."""
    with suppress(Fault):
        if len(game.rows) == 3:
            printed = student.call(probe.report, game.board_file(ending), game.dictionary)
            moves = Report(printed, game, style).moves or 0
            if oracle.PATHS[3] / 2 < moves <= 2 * oracle.PATHS[3]:
                return (
                    f"it is not stuck, but it does not prune. With {len(game.words)} words to find "
                    f"it made {moves:,} moves on a 3x3 board, which has {oracle.PATHS[3]:,} paths; "
                    f"a 4x4 has {oracle.PATHS[4]:,}. Print the strings that it tries: which of "
                    "them was there no point in making longer?"
                )
    return ""
