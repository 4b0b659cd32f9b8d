"""The "Try it" commands for Boggle. Each calls the student's code just as the check did."""

from collections.abc import Sequence

from searchlab.judge.checks import once
from searchlab.worker.student import Student

from . import games, oracle, probe
from .oracle import Game

MOST_WORDS = 60  # to write out in a command
BOARD, WORDS = "try-board.txt", "try-words.txt"


def write_file(name: str, text: str) -> str:
    encoding = "" if text.isascii() else ", encoding='utf-8'"
    return f"open({name!r}, 'w'{encoding}).write({text!a})"


def loading(student: Student, text: str, *statements: str) -> str:
    """These statements, with `board` as loadBoard reads it from a file that holds the text."""
    load = f"board = boggle.loadBoard({BOARD!r})"
    return student.command("import boggle", write_file(BOARD, text), load, *statements)


def on_board(student: Student, board: str, statement: str, other: str = "") -> str:
    """Like `loading`, but with plain lists if loadBoard is broken, and perhaps a second board."""
    game = Game(board)
    ending = student.call(probe.board_ending, game.rows)
    then = []
    if other:
        text = Game(other).board_file("" if ending == "" else "\n")
        then = [write_file(BOARD, text), f"boggle.loadBoard({BOARD!r})"]
    if ending not in ("\n", ""):
        plain = f"board = {list(map(list, game.rows))}"
        return student.command("import boggle", plain, *then, statement)
    return loading(student, game.board_file("\n" if ending else ""), *then, statement)


def solving(
    student: Student,
    runs: Sequence[Game],
    ending: str,
    clever: bool = True,
    own_names: bool = False,
) -> str:
    """The solver on these games in turn. Nothing, if a dictionary is too long to show."""
    plain, statements = _takes_its_files(student, ending), ["import boggle"]
    for number, game in enumerate(runs):
        words = list(game.dictionary or ())
        is_twl06 = not 0 < len(words) <= MOST_WORDS
        if is_twl06 and not set(oracle.twl06()).issuperset(words[1:-1]):
            return ""
        board = game.board_file(ending)
        if plain:
            files = [BOARD, "twl06.txt" if is_twl06 else WORDS]
            statements.append(write_file(BOARD, board))
            statements += [] if is_twl06 else [write_file(WORDS, "\n".join(words))]
            switch = "" if clever else f", {_switch(student)}=False"
            statements.append(f"boggle.runBoard({files[0]!r}, {files[1]!r}{switch})")
        else:
            arguments = f"{board!a}, {None if is_twl06 else words!a}, {clever}, {own_names}"
            statements.append(f"probe.report(code, {arguments}, {number == 0})")
    return student.command(*statements[not plain :], in_worker=not plain)


def exploring(game: Game) -> str:
    """Nothing, if the dictionary is too long to show."""
    words = game.dictionary or ()
    if len(words) > MOST_WORDS or not "".join([game.board, *words]).isascii():
        return ""
    listed = f"{words[0]}," if len(words) == 1 else ",".join(words)  # a list has a comma
    return f"searchlab explore boggle {game.board} {listed}".strip()


def _switch(student: Student) -> str:
    name = student.call(probe.switch) or ""
    return name if name.isidentifier() else "clever"


@once
def _takes_its_files(student: Student, ending: str) -> bool:
    """Whether a plain runBoard(BOARD, DICTIONARY) does what it does with the grader's help."""
    game = games.SHORT_NONSENSE
    return student.call(probe.takes_its_files, game.board_file(ending), game.dictionary)
