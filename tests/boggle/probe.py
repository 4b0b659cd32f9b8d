"""The questions that the grader asks of boggle.py. This runs in the worker, and judges nothing."""

import inspect
import itertools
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
KINDS: dict[str, Any] = {kind.__name__: kind for kind in (set, frozenset, tuple, list)}


def load(code: "Code") -> None:
    # A file that solves a board at import finds none, and so leaves nothing in its globals.
    while code.data_files:
        _set_aside_if_board_or_words(Path(code.data_files.pop()))
    code.load(["board.txt", DICTIONARY], _dictionary_for)
    if Path(DICTIONARY).stat().st_size < 1000:  # then a slow call is a demo, not needed loading
        code.skipped_lines += code.slow_calls


# Part 1


def loaded(code: "Code", text: str) -> tuple[list[list[str]] | None, str]:
    """What loadBoard makes of a file: as a matrix if it is one, and as a short repr."""
    Path(BOARD_FILE).write_bytes(text.encode())
    board = code.require("loadBoard")(BOARD_FILE)
    return _matrix(board), reprlib.repr(board)


def board_ending(code: "Code", rows: list[str]) -> str | None:
    """How a file must end for the student's loadBoard to read this board, if it can at all."""
    return _own_board(code, rows)[1]


def printed_board(code: "Code", rows: list[str], other: list[str] | None = None) -> str:
    board = _board(code, rows, other)
    code.listen()
    code.require("printBoard")(board)
    return code.printed()


def possible_moves(
    code: "Code", rows: list[str], position: Position, other: list[str] | None = None
) -> list[Position]:
    moves = code.require("possibleMoves")(tuple(position), _board(code, rows, other))
    return _positions(code, moves, "possibleMoves")


def own_board(code: "Code", rows: list[str]) -> Any:
    """For a quiz's experiments, which run in the worker too."""
    return _board(code, rows)


def form_of_moves(code: "Code") -> tuple[str, str] | None:
    """The kind of collection and of pair that the student's possibleMoves gives, if it works."""
    with suppress(Exception, SystemExit):
        own = code.module.possibleMoves((1, 1), _board(code, ["JOPY", "CMPV", "XFEG", "PGVU"]))
        container = type(own).__name__ if type(own) in (set, frozenset, tuple) else "list"
        return container, "list" if isinstance(next(iter(own)), list) else "tuple"
    return None


def legal_moves(
    code: "Code", moves: list[Position], path: list[Position], form: tuple[str, str]
) -> list[Position]:
    container, pair = (KINDS[name] for name in form)
    legal = code.require("legalMoves")(container(map(pair, moves)), list(map(pair, path)))
    return _positions(code, legal, "legalMoves")


def takes_a_dictionary(code: "Code") -> bool:
    return len(inspect.signature(code.require("examineState")).parameters) != 3


def examined(
    code: "Code",
    rows: list[str],
    path: list[Position],
    words: list[str],
    form: str,
    other: list[str] | None = None,
) -> tuple[str, bool, bool]:
    """examineState at the last position of the path, with the dictionary in the given form.

    The word, whether it is in the dictionary, and whether the path was left as it was.
    """
    parameters = list(inspect.signature(code.require("examineState")).parameters.values())
    optional = all(p.default is not p.empty for p in parameters[3:])
    given = takes_a_dictionary(code) and not (optional and form == "global")
    _install(["zzz"] if given else words)  # so that only the one that is given will do
    _install(words, OTHER_DICTIONARY)
    load(code)
    if form == "global" and not given:  # it may use a dictionary that only the main program loads
        _run_main_program(code, rows)
    forms = {"set": set(words), "dict": dict.fromkeys(words, True), "list": sorted(words)}
    extra = [forms.get(form, OTHER_DICTIONARY)] if given else []
    *before, here = map(tuple, path)
    board = _board(code, rows, other)
    with code.opening(_dictionary_for):
        answer = code.require("examineState")(board, here, before, *extra)
    is_kept = before == list(map(tuple, path[:-1]))
    match answer:
        case [str(word), verdict] if str(verdict).lower() in ("yes", "y", "true", "1"):
            return word, True, is_kept
        case [str(word), verdict] if str(verdict).lower() in ("no", "n", "false", "0"):
            return word, False, is_kept
    message = f"examineState returned {reprlib.repr(answer)}, not a pair such as ('mopy', 'Yes')."
    raise code.Wrong(message, "examineState")


# Part 2


def abilities(code: "Code") -> tuple[bool, bool]:
    """Whether there is a runBoard, and whether its cleverness can be turned off."""
    load(code)
    run = getattr(code.module, "runBoard", None)
    return callable(run), callable(run) and _cleverness_parameter(run) is not None


def switch(code: "Code") -> str | None:
    """The name of runBoard's parameter for cleverness."""
    return _cleverness_parameter(code.require("runBoard"))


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
    keyword = _cleverness_parameter(run)
    sys.argv[1:] = files
    with code.opening(stand_in):
        run(*files[: 1 if _takes_one_file(run) else 2], **({keyword: clever} if keyword else {}))
    return code.printed()


def takes_its_files(code: "Code", board: str, words: list[str]) -> bool:
    """Whether there is a runBoard that reads the two files that it is given, and no others."""
    run = getattr(code.module, "runBoard", None)
    if not callable(run) or _takes_one_file(run):
        return False
    listed = []
    for own_names in (False, True):
        printed = ""
        with suppress(Exception, SystemExit):
            printed = report(code, board, words, own_names=own_names).lower()
        listed.append(any(word in printed for word in words))
    return not code.missing_files and listed[1] >= listed[0]


def report_with_paths_copied(code: "Code", board: str, words: list[str]) -> str:
    """What the solver prints if examineState cannot change the lists that it is given."""
    _install(words)
    load(code)
    examine = code.require("examineState")
    code.module.examineState = lambda *given: examine(
        *(list(one) if isinstance(one, list) else one for one in given)
    )
    return report(code, board, words, afresh=False)


def quick_report(code: "Code", board: str, words: list[str] | None, seconds: float) -> str | None:
    """The report without cleverness, or None if the solver is still hard at work after that long.

    It cannot be stopped, since it could catch any exception, so the judge ends the worker.
    """
    _install(words)
    load(code)
    outcome: list[Any] = []

    def solve() -> None:
        try:
            outcome.append(report(code, board, words, clever=False, afresh=False))
        except BaseException as error:
            outcome.append(error)

    worked_enough = time.process_time() + 0.1
    (solver := threading.Thread(target=solve, daemon=True)).start()
    solver.join(seconds)
    while solver.is_alive() and time.process_time() < worked_enough:
        solver.join(0.02)
    if outcome and isinstance(outcome[0], BaseException):
        raise outcome[0]
    return outcome[0] if outcome else None


def timed_report(
    code: "Code", board: str, words: list[str] | None, clever: bool
) -> tuple[str, float]:
    _install(words)
    load(code)
    started = time.perf_counter()
    return report(code, board, words, clever, afresh=False), time.perf_counter() - started


def growing_path(code: "Code", board: str, words: list[str]) -> tuple[str, str, int, int] | None:
    """A function, a collection of positions that outgrew one call of it, and its two sizes."""
    calls: list[tuple[Any, list[tuple[str, Any, int]]]] = []
    found: list[tuple[str, str, int, int]] = []

    def watch(frame: Any, event: str, _: Any) -> None:
        if frame.f_code.co_filename not in code.files:
            return
        if event == "call":
            is_recursive = any(caller is frame.f_code for caller, _ in calls)
            names = frame.f_globals | dict(frame.f_locals) if is_recursive else {}
            paths = [(n, v, len(v)) for n, v in names.items() if _is_path(v)]
            calls.append((frame.f_code, paths))
        elif event == "return" and calls:
            for name, path, before in calls.pop()[1]:
                if len(path) > before + 1:  # one may be for the caller to take off
                    found.append((frame.f_code.co_name, name, before, len(path)))
        if found:
            sys.setprofile(None)

    _install(words)
    load(code)
    sys.setprofile(watch)
    try:
        with suppress(Exception, SystemExit):
            report(code, board, words, afresh=False)
    finally:
        sys.setprofile(None)
    return found[0] if found else None


def _is_path(value: Any) -> bool:
    pairs = list(value) if type(value) in (list, set) and len(value) < 10 else []
    return bool(pairs) and all(
        type(pair) in (tuple, list) and list(map(type, pair)) == [int, int] for pair in pairs
    )


def _takes_one_file(run: Any) -> bool:
    parameters = inspect.signature(run).parameters
    return len(parameters) == 1 and "args" not in parameters


def _cleverness_parameter(run: Any) -> str | None:
    extra = list(inspect.signature(run).parameters.values())[2:]
    return next((p.name for p in extra if re.search("clever|smart|pru", p.name, re.I)), None)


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


def _set_aside_if_board_or_words(path: Path) -> None:
    rows = [line.split() for line in path.read_text("utf-8-sig", "replace").splitlines()]
    rows = list(filter(None, rows))
    is_board = all(len("".join(row)) == len(rows) for row in rows)
    if "".join(map("".join, rows)).isalpha() and (is_board or all(len(r) == 1 for r in rows)):
        path.unlink()


def _load(code: "Code", rows: list[str], ending: str) -> Any:
    Path(BOARD_FILE).write_bytes(("\n".join(map(" ".join, rows)) + ending).encode())
    return code.module.loadBoard(BOARD_FILE)


def _board(code: "Code", rows: list[str], other: list[str] | None = None) -> Any:
    """The board as the student's loadBoard builds it or, if that is broken, as lists.

    The `other` board is loaded after it, which shows up a function that ignores its argument.
    """
    board, ending = _own_board(code, rows)
    if other:
        with suppress(Exception, SystemExit):
            _load(code, other, "\n" if ending is None else ending)
    return board


def _own_board(code: "Code", rows: list[str]) -> tuple[Any, str | None]:
    plain = [list(row) for row in rows]
    for ending in ("\n", ""):
        with suppress(Exception, SystemExit):
            board = _load(code, rows, ending)
            if _matrix(board) in (plain, [list(column) for column in zip(*rows)]):
                return board, ending
    return plain, None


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
        if moves is None and code.printed():
            message += " It must return them, not print them."
        raise code.Wrong(message, function) from None
