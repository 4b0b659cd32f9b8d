"""Runs a quiz's experiments. Each is some statements, and then an expression to evaluate."""

import ast
import builtins
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from .loader import Code
from .notebook import MOST_STEPS, Note, Notebook, TooLong, written
from .notetaking import NOTEBOOK, with_notes

RAISES = "raises "  # how an outcome begins if there is no value


def observe(
    code: Code, source: str, experiments: list[tuple[str, str]]
) -> Iterator[tuple[str, list[int], list[Note]]]:
    notebook = vars(builtins)[NOTEBOOK] = Notebook(code.path.stem)
    _load(code, with_notes(ast.parse(source)))
    for setup, expression in experiments:
        notebook.notes, notebook.lines = [], set()
        outcome = _outcome(code, setup, expression, notebook.open)
        notebook.is_open = False
        yield outcome, sorted(notebook.lines), notebook.notes


def outcomes(code: Code, source: str, experiments: list[tuple[str, str]]) -> list[str]:
    """The code runs as it is written. Changed code may never end, so its lines are counted."""
    steps = 0

    def count(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal steps
        steps += 1
        if steps > MOST_STEPS:
            raise TooLong
        return count if frame.f_code.co_filename in code.files else None

    _load(code, ast.parse(source))
    found = []
    for setup, expression in experiments:
        steps = 0
        try:
            found.append(_outcome(code, setup, expression, lambda _: sys.settrace(count)))
        finally:
            sys.settrace(None)
    return found


def _load(code: Code, tree: ast.Module) -> None:
    code.rewrite(tree)
    code.reload()


def _outcome(
    code: Code, setup: str, expression: str, begin: Callable[[dict[str, Any]], None]
) -> str:
    """The value as written, or what was raised. Nothing, if it is too large or never comes."""
    names = vars(code.module) | {"code": code, "probe": sys.modules["probe"]}
    code.listen()
    try:
        before = dict(names)
        exec(setup, names)
        begin({name: value for name, value in names.items() if before.get(name) is not value})
        return written(eval(expression, names))
    except TooLong:
        return ""
    except (Exception, SystemExit) as error:
        return f"{RAISES}{type(error).__name__}"
