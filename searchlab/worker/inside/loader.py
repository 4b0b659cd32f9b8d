"""Loads the student's module so that one bad statement does not cost all the others."""

import __future__

import ast
import builtins
import io
import os
import re
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

Report = dict[str, Any]  # the fields of diagnosis.Trace
StandIn = Callable[[str], str | None]  # given the name of a missing file, a file to open instead


class Wrong(Exception):
    """A probe raises this when an answer is not even of the right kind."""

    def __init__(self, message: str, function: str = "", call: str = "") -> None:
        super().__init__(message)
        self.function, self.call = function, call


class Output(io.RawIOBase):
    """What the student prints: all of it is counted, and the start is kept."""

    def __init__(self, limit: int) -> None:
        self.limit, self.kept, self.size = limit, bytearray(), 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept += data[: self.limit - len(self.kept)]
        self.size += len(data)
        return len(data)


class NoKeyboard(io.StringIO):
    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        raise EOFError("it waits for the keyboard, but nobody is there to type")


class Code:
    """The student's code, as a probe sees it."""

    Wrong = Wrong

    def __init__(self, files: list[str], output_limit: int, announce: Callable[[int], None]):
        self.folder = Path.cwd()
        self.files = {str(self.folder / name): name for name in files}
        self.path = self.folder / files[0]
        self.output_limit = output_limit
        self.announce = announce  # tells the judge which top-level line is about to run
        self.skipped_lines: list[int] = []  # those that hung or crashed an earlier worker
        self.module: Any = None
        self.troubles: list[Report] = []  # top-level statements that raised
        self.missing_files: list[Report] = []
        self.slow_calls: list[int] = []  # the lines of top-level calls that took over a second
        self.context = ""  # a probe's word on what it is doing, for error messages
        self.replay = ""  # a command that would repeat a call, which goes in place of {}
        self.cancelled = False  # the judge has seen enough of this stream
        self._statements: list[tuple[ast.stmt, CodeType]] | None = None
        self.listen()

    def load(self, argv: Sequence[str] = (), stand_in: StandIn = lambda name: None) -> Any:
        """Import the module afresh, going on past any top-level statement that raises."""
        self.module = self._new_module(self.path.stem, argv)
        self.troubles, self.missing_files, self.slow_calls = [], [], []
        with self.opening(stand_in):
            for statement, compiled in self._compile():
                if statement.lineno in self.skipped_lines:
                    continue
                self.announce(statement.lineno)
                started = time.monotonic()
                try:
                    exec(compiled, vars(self.module))
                except BaseException as error:
                    # Code that runs the program at import cannot know our files or arguments.
                    excused = bool(self.missing_files) or "argv" in ast.unparse(statement)
                    self.troubles.append(self.describe(error) | {"excused": excused})
                if isinstance(statement, ast.Expr) and time.monotonic() - started > 1:
                    self.slow_calls.append(statement.lineno)
        return self.module

    def run_script(self, argv: Sequence[str], stand_in: StandIn = lambda name: None) -> None:
        """Do what `python module.py ARGV` does. Its globals are left in self.module."""
        self.module = self._new_module("__main__", argv)
        with self.opening(stand_in):
            try:
                for _, compiled in self._compile():
                    exec(compiled, vars(self.module))
            except SystemExit as stop:
                if stop.code:
                    raise

    def require(self, name: str) -> Any:
        """A function or class that the module must define."""
        if not callable(found := getattr(self.module, name, None)):
            raise NameError(f"{self.path.name} does not define {name}", name=name)
        return found

    def listen(self) -> None:
        """Start collecting printed text afresh."""
        self.output = Output(self.output_limit)
        self._stdout = io.TextIOWrapper(io.BufferedWriter(self.output), "utf-8", "backslashreplace")
        sys.stdin, sys.stdout = NoKeyboard(), self._stdout

    def flush(self) -> None:
        if not self._stdout.closed:
            self._stdout.flush()

    def printed(self) -> str:
        """What has been printed since listen()."""
        self.flush()
        if self.output.size > self.output_limit:
            raise Wrong(f"Your code printed more than the limit of {self.output_limit // 1024} KB.")
        return self.output.kept.decode("utf-8", "replace")

    def describe(self, error: BaseException) -> Report:
        """An exception as plain data, with the student's part of its traceback."""
        report = self.locate(traceback.walk_tb(error.__traceback__))
        try:
            message = str(error)
        except BaseException:  # the student wrote its __str__
            message = ""
        if isinstance(error, SyntaxError) and (
            error.filename in self.files or not report["frames"]
        ):
            file = self.files.get(error.filename or "", self.path.name)
            report["frames"] = [(file, error.lineno or 1, "<module>")]
            message, report["column"] = error.msg, error.offset or 1
        if isinstance(error, NotImplementedError) and not report["frames"]:  # it is inherited
            report["function"] = traceback.extract_tb(error.__traceback__)[-1].name
        if isinstance(error, Wrong):
            report |= {"function": error.function, "try_it": self._command(error.call)}
        return report | {"kind": type(error).__name__, "message": self._tidy(message)}

    def locate(self, stack: Iterable[tuple[FrameType, int]]) -> Report:
        """The student's frames in a stack, outermost first, and the call that began them."""
        own = [(frame, line) for frame, line in stack if frame.f_code.co_filename in self.files]
        frames = [(self.files[f.f_code.co_filename], n or 1, f.f_code.co_name) for f, n in own]
        report: Report = {"frames": frames[:1] + frames[1:][-3:], "context": self.context}
        if own and frames[0][2] != "<module>":
            code, values = own[0][0].f_code, own[0][0].f_locals
            names = [name for name in code.co_varnames[: code.co_argcount] if name != "self"]
            arguments = [_brief(values.get(name), name) for name in names]
            report |= {"function": code.co_name, "call": f"{code.co_name}({', '.join(arguments)})"}
            if not set(arguments) & set(names):
                report["try_it"] = self._command(report["call"])
        return report

    def _command(self, call: str) -> str:
        """Only for a call that no shell could read as anything else."""
        return self.replay.format(call) if re.fullmatch(r"[\w(), '.]+", call) else ""

    def _tidy(self, message: str) -> str:
        """Without what changes from run to run: the scratch folder and memory addresses."""
        message = message[:500].replace(f"{self.folder}{os.sep}", "")
        return re.sub(r" at 0x[0-9a-fA-F]+", "", message)

    def _compile(self) -> list[tuple[ast.stmt, CodeType]]:
        if self._statements is None:
            source, name = self.path.read_bytes(), str(self.path)
            whole = compile(source, name, "exec")
            flags = whole.co_flags & __future__.annotations.compiler_flag
            self._statements = [
                (statement, compile(ast.Module([statement], []), name, "exec", flags))
                for statement in ast.parse(source).body
            ]
        return self._statements

    def _new_module(self, name: str, argv: Sequence[str]) -> ModuleType:
        for loaded, module in list(sys.modules.items()):
            if getattr(module, "__dict__", {}).get("__file__") in self.files:
                del sys.modules[loaded]
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(self.path)
        sys.argv = [self.path.name, *argv]
        return module

    @contextmanager
    def opening(self, stand_in: StandIn) -> Iterator[None]:
        """Note each file that the student opens in vain, and open its stand-in if it has one."""
        real_open = builtins.open

        def open_or_stand_in(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
            if isinstance(file, str | Path) and "r" in mode and not os.path.exists(file):
                stack = reversed(list(traceback.walk_stack(sys._getframe())))
                self.missing_files.append(self.locate(stack) | {"message": self._tidy(str(file))})
                file = stand_in(re.split(r"[\\/]", str(file))[-1]) or file
            return real_open(file, mode, *args, **kwargs)

        builtins.open = open_or_stand_in
        try:
            yield
        finally:
            builtins.open = real_open


def _brief(value: Any, name: str) -> str:
    """A short argument as it would be typed; anything else by its name, lest its repr misbehave."""
    if type(value).__name__ == "Node":
        return f"Node({_brief(getattr(value, 'state', None), '...')})"
    items = value if type(value) is tuple else [value]
    if all(type(item) in (str, int, float, bool) for item in items) and len(repr(value)) < 40:
        return repr(value)
    return name
