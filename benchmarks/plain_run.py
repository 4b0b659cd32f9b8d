"""Gets a quiz's key again with an ordinary import and sys.settrace, and none of the grader's code.

It is run in the student's folder with the module's name, and reads a proof as JSON.
"""

import ast
import contextlib
import importlib.util
import io
import json
import sys
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any


class Boggle:
    """What Boggle's experiments ask of the grader's probes, done as a student would."""

    def own_board(self, module: ModuleType, rows: list[str]) -> Any:
        Path("b.txt").write_text("\n".join(map(" ".join, rows)) + "\n")
        return module.loadBoard("b.txt")

    def report(self, module: ModuleType, board: str, words: list[str], afresh: bool) -> str:
        Path("b.txt").write_text(board)
        Path("w.txt").write_text("\n".join(words))
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            getattr(module, "runBoard", getattr(module, "solve", print))("b.txt", "w.txt")
        return printed.getvalue()


class Tracer:
    """Notes a variable each time that a statement has run, in a call with these arguments."""

    def __init__(self, file: str, arguments: dict[str, Any], lines: range, variable: str) -> None:
        self.file, self.arguments, self.lines, self.variable = file, arguments, lines, variable
        self.values: dict[FrameType, list[str]] = {}
        self.in_the_statement: set[FrameType] = set()

    def __call__(self, frame: FrameType, event: str, _: Any) -> Any:
        code = frame.f_code
        if event == "call":
            given = {name: plain(frame.f_locals.get(name)) for name in self.arguments}
            is_theirs = code.co_filename == self.file and not code.co_name.startswith("<")
            if not (frame in self.values or (is_theirs and given == self.arguments)):
                return None
            self.values.setdefault(frame, [])
        elif event == "line" and frame.f_lineno in self.lines:
            self.in_the_statement.add(frame)
        elif frame in self.in_the_statement:
            self.in_the_statement.remove(frame)
            self.values[frame].append(shown(frame.f_locals[self.variable]))
        return self

    def value(self, time: int) -> str:
        return next(values[time - 1] for values in self.values.values() if len(values) >= time)


def plain(value: Any) -> Any:
    """As a sheet shows it: a node by its state, and a number to six places."""
    if type(value).__name__ == "Node":
        return value.state
    return round(value, 6) if isinstance(value, float) else value


def shown(value: Any) -> str:
    return repr(set(value) if isinstance(value, frozenset) else value)


def main() -> None:
    proof, found = json.load(sys.stdin), []
    sys.path.insert(0, str(Path.cwd()))
    spec = importlib.util.find_spec(sys.argv[1])
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    with contextlib.suppress(OSError, SystemExit):  # some solve a board of their own at import
        spec.loader.exec_module(module)
    tree = ast.parse(Path(module.__file__ or "").read_bytes())
    there = [n for n in ast.walk(tree) if isinstance(n, ast.stmt) and n.lineno == proof["line"]]
    lines = range(proof["line"], max((n.end_lineno or 0 for n in there), default=0) + 1)
    arguments: dict[str, Any] = {}
    exec("\n".join(proof["arguments"]), vars(module) | {"Node": lambda state: state}, arguments)
    for setup, expression in proof["experiments"]:
        names = vars(module) | {"code": module, "probe": Boggle()}
        tracer = Tracer(module.__file__ or "", arguments, lines, proof["variable"])
        try:
            exec(setup, names)
            sys.settrace(tracer if proof["variable"] else None)
            value = shown(eval(expression, names))
        except (Exception, SystemExit) as error:
            value = type(error).__name__
        sys.settrace(None)
        found.append(tracer.value(proof["time"]) if proof["variable"] else value)
    print(f"\n{json.dumps(found)}")


if __name__ == "__main__":
    main()
