"""The questions that the grader asks of boggle.py. This runs in the worker, and judges nothing."""

import ast
import inspect
import itertools
import os
import re
import reprlib
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from searchlab.worker.inside.loader import Code

Position = tuple[int, int]
BOARD_FILE = "given-board.txt"
OTHER_DICTIONARY = "given-lexicon.txt"
# Test dictionaries go by this name, so that code which hard-codes it fails only one check.
DICTIONARY = "twl06.txt"
DICTIONARY_FORMS = ("set", "global", "dict", "list", "file")  # that examineState may expect


def load(code: "Code") -> None:
    # A file that solves a board at import finds none, and so leaves nothing in its globals.
    code.load(["board.txt", DICTIONARY], _dictionary_for)
    if Path(DICTIONARY).stat().st_size < 1000:  # then a slow call is a demo, not needed loading
        code.skipped_lines += code.slow_calls


def imports(code: "Code") -> list[tuple[str, str, int]]:
    """Each module that the student's files import from outside themselves, with file and line."""
    own = {Path(name).parts[0].removesuffix(".py") for name in code.files.values()}
    found = []
    for path, name in code.files.items():
        for node in ast.walk(ast.parse(Path(path).read_bytes(), path)):
            match node:
                case ast.Import():
                    found += [(alias.name, name, node.lineno) for alias in node.names]
                case ast.ImportFrom(level=0, module=str(module)):
                    found.append((module, name, node.lineno))
                case ast.Call(func=ast.Name(id="__import__"), args=[module, *_]):
                    found.append((ast.unparse(module).strip("'"), name, node.lineno))
    return [item for item in found if item[0].partition(".")[0] not in own]


# Part 1


def loaded(code: "Code", text: str) -> tuple[list[list[str]] | None, str]:
    """What loadBoard makes of a file: as a matrix if it is one, and as a short repr."""
    Path(BOARD_FILE).write_bytes(text.encode())
    board = code.require("loadBoard")(BOARD_FILE)
    return _matrix(board), reprlib.repr(board)


def printed_board(code: "Code", rows: list[str]) -> str:
    board = _board(code, rows)
    code.listen()
    code.require("printBoard")(board)
    return code.printed()


def possible_moves(code: "Code", rows: list[str], position: Position) -> list[Position]:
    moves = code.require("possibleMoves")(tuple(position), _board(code, rows))
    return _positions(code, moves, "possibleMoves")


def legal_moves(code: "Code", moves: list[Position], path: list[Position]) -> list[Position]:
    """The moves go in the form that the student's own possibleMoves gives them."""
    container: Any = set
    pair: Any = tuple
    with suppress(Exception, SystemExit):
        own = code.module.possibleMoves((1, 1), _board(code, ["JOPY", "CMPV", "XFEG", "PGVU"]))
        container = type(own) if isinstance(own, set | frozenset | tuple) else list
        pair = list if isinstance(next(iter(own)), list) else tuple
    legal = code.require("legalMoves")(container(map(pair, moves)), list(map(pair, path)))
    return _positions(code, legal, "legalMoves")


def examined(
    code: "Code", rows: list[str], path: list[Position], words: list[str], form: str
) -> tuple[str, bool]:
    """examineState at the last position of the path, with the dictionary in the given form."""
    both_cases = sorted(words + [word.upper() for word in words])
    forms = {"set": set(both_cases), "dict": dict.fromkeys(both_cases, True), "list": both_cases}
    _install(words)
    load(code)
    if len(inspect.signature(code.require("examineState")).parameters) == 3:
        if form == "global":  # it may use a dictionary that only the main program loads
            _run_main_program(code, rows)
        extra = []
    else:
        extra = [forms.get(form, DICTIONARY)]
    *before, here = map(tuple, path)
    board = _board(code, rows)
    with code.opening(_dictionary_for):
        answer = code.require("examineState")(board, here, before, *extra)
    match answer:
        case [str(word), verdict] if str(verdict).lower() in ("yes", "y", "true", "1"):
            return word, True
        case [str(word), verdict] if str(verdict).lower() in ("no", "n", "false", "0"):
            return word, False
    message = f"examineState returned {reprlib.repr(answer)}, not a pair such as ('mopy', 'Yes')."
    raise code.Wrong(message, "examineState")


# Part 2


def abilities(code: "Code") -> tuple[bool, bool]:
    """Whether there is a runBoard, and whether its cleverness can be turned off."""
    load(code)
    run = getattr(code.module, "runBoard", None)
    return callable(run), callable(run) and _cleverness_parameter(run) is not None


def report(
    code: "Code",
    board: str,
    words: list[str] | None,
    clever: bool = True,
    own_names: bool = False,
    afresh: bool = True,
) -> str:
    """What the solver prints. With own_names, it must really open the files that it is given."""
    Path(BOARD_FILE).write_bytes(board.encode())
    files = [BOARD_FILE, OTHER_DICTIONARY if own_names else DICTIONARY]
    _install(["zzz"] if own_names else words)
    if own_names:
        _install(words, OTHER_DICTIONARY)

    def stand_in(name: str) -> str | None:
        return None if own_names else _dictionary_for(name) or BOARD_FILE

    if afresh:
        load(code)
    code.listen()
    if not callable(run := getattr(code.module, "runBoard", None)):
        code.run_script(files, stand_in)
        return code.printed()
    switch = _cleverness_parameter(run)
    sys.argv[1:] = files
    takes_one = (
        len(parameters := inspect.signature(run).parameters) == 1 and "args" not in parameters
    )
    with code.opening(stand_in):
        run(*files[: 1 if takes_one else 2], **({switch: clever} if switch else {}))
    return code.printed()


def quick_report(code: "Code", board: str, words: list[str] | None, seconds: float) -> str:
    """The report without cleverness. Past that much computing, the worker ends instead."""
    _install(words)
    load(code)
    deadline, finished = time.process_time() + seconds, threading.Event()

    def watch() -> None:
        while not finished.wait(0.02):
            if time.process_time() > deadline:
                os._exit(0)  # an exception could be caught by the student's code

    threading.Thread(target=watch).start()
    try:
        return report(code, board, words, clever=False, afresh=False)
    finally:
        finished.set()


def timed_report(code: "Code", board: str, clever: bool) -> tuple[str, float]:
    _install(None)
    load(code)
    started = time.perf_counter()
    return report(code, board, None, clever, afresh=False), time.perf_counter() - started


def _cleverness_parameter(run: Any) -> str | None:
    extra = list(inspect.signature(run).parameters.values())[2:]
    return next((p.name for p in extra if re.search("clever|smart|prun", p.name, re.I)), None)


def _dictionary_for(name: str) -> str | None:
    return DICTIONARY if re.search("twl|dict|word|lexi|scrabble", name, re.IGNORECASE) else None


@cache
def _whole_dictionary() -> bytes:
    return Path(DICTIONARY).read_bytes()


def _install(words: list[str] | None, name: str = DICTIONARY) -> None:
    whole = _whole_dictionary()  # before it is overwritten
    Path(name).write_bytes(whole if words is None else "\n".join(words).encode())


def _run_main_program(code: "Code", rows: list[str]) -> None:
    Path(BOARD_FILE).write_text("\n".join(map(" ".join, rows)))
    with suppress(Exception, SystemExit):
        code.run_script([BOARD_FILE, DICTIONARY], lambda name: _dictionary_for(name) or BOARD_FILE)
    with suppress(Exception, SystemExit), code.opening(_dictionary_for):
        code.module.runBoard(BOARD_FILE, DICTIONARY)


def _board(code: "Code", rows: list[str]) -> Any:
    """The board as the student's loadBoard builds it or, if that is broken, as lists."""
    plain = [list(row) for row in rows]
    for ending in ("\n", ""):
        Path(BOARD_FILE).write_bytes(("\n".join(map(" ".join, rows)) + ending).encode())
        with suppress(Exception, SystemExit):
            board = code.module.loadBoard(BOARD_FILE)
            if _matrix(board) in (plain, [list(column) for column in zip(*rows)]):
                return board
    return plain


def _matrix(board: Any) -> list[list[str]] | None:
    """The tiles in upper case, from a sequence of rows or a dict by position."""
    try:
        if isinstance(board, dict) and isinstance(next(iter(board)), tuple):
            side = range(round(len(board) ** 0.5))
            board = [[board[r, c] for c in side] for r in side]
        return [[tile.upper() for tile in board[r]] for r in range(len(board))]
    except (TypeError, AttributeError, LookupError, StopIteration):
        return None


def _positions(code: "Code", moves: Any, function: str) -> list[Position]:
    items: list[Any] = list(itertools.islice(moves, 1000)) if hasattr(moves, "__iter__") else [None]
    try:
        return [(int(row), int(column)) for row, column in items]
    except (TypeError, ValueError):
        message = f"{function} returned {reprlib.repr(moves)}, not a collection of (row, column)."
        raise code.Wrong(f"{message} It must return them, not print them.", function) from None
