"""Turns an exception or a running stack into a Trace of the student's own lines."""

import os
import re
import traceback
from collections.abc import Iterable
from inspect import CO_GENERATOR
from pathlib import Path
from types import FrameType
from typing import Any

from .messages import Trace


class Wrong(Exception):
    """A probe raises this when an answer is not even of the right kind."""

    def __init__(self, message: str, function: str = "", call: str = "") -> None:
        super().__init__(message)
        self.function, self.call = function, call


class Undefined(NameError):
    """The module lacks a function or class that it must have."""


class Tracer:
    def __init__(self, files: list[str]) -> None:
        self.folder = Path.cwd()
        self.files = {str(self.folder / name): name for name in files}
        self.path = self.folder / files[0]
        self.context = ""  # a probe's word on what it is doing, for error messages
        self.replay = ""  # Python that would repeat a call, which goes in place of {}

    def describe(self, error: BaseException) -> Trace:
        """An exception as plain data, with the student's part of its traceback."""
        stack = list(traceback.walk_tb(error.__traceback__))
        trace = self.locate(stack)
        try:
            trace.message = self.tidy(str(error))
        except BaseException:  # the student wrote its __str__
            trace.message = ""
        trace.kind = type(error).__name__
        if isinstance(error, SyntaxError) and (error.filename in self.files or not trace.frames):
            file = self.files.get(error.filename or "", self.path.name)
            trace.frames = [(file, error.lineno or 1, "<module>")]
            trace.message, trace.column = self.tidy(str(error.msg)), error.offset or 1
        elif isinstance(error, Wrong):
            trace.function = error.function
            trace.replay = self.replay.replace("{}", error.call) if error.call else ""
        elif isinstance(error, NotImplementedError) and not trace.frames:  # it is inherited
            trace.function = stack[-1][0].f_code.co_name
        elif not trace.frames and not isinstance(error, Undefined):
            in_probe = (n for frame, n in stack[::-1] if _is_a_probes(frame))
            trace.probe_line = next(in_probe, -1)
        return trace

    def locate(self, stack: Iterable[tuple[FrameType, int]], is_over: bool = True) -> Trace:
        """The student's frames in a stack, outermost first, and the call that began them.

        Arguments are read only once the call is over. Before Python 3.13 that copies the call's
        variables, and the copy would keep open a file that the student has let go of.
        """
        own = [(frame, line) for frame, line in stack if frame.f_code.co_filename in self.files]
        frames = [self._place(frame, line) for frame, line in own]
        trace = Trace(frames[:1] + frames[1:][-3:], context=self.context)
        if own and frames[0][2] != "<module>":
            code, values = own[0][0].f_code, own[0][0].f_locals if is_over else {}
            names = [name for name in code.co_varnames[: code.co_argcount] if name != "self"]
            arguments = [_brief(values[name], name) if name in values else name for name in names]
            trace.function, trace.call = code.co_name, f"{code.co_name}({', '.join(arguments)})"
            runs_when_called = not (code.co_flags & CO_GENERATOR or code.co_name.startswith("<"))
            if runs_when_called and not set(arguments) & set(names):
                trace.replay = self.replay.replace("{}", trace.call)
        return trace

    def _place(self, frame: FrameType, line: int | None) -> tuple[str, int, str]:
        """Python has no line for some instructions, such as a loop's jump back."""
        code = frame.f_code
        if not line:
            before = [n for start, _, n in code.co_lines() if n and start <= frame.f_lasti]
            line = before[-1] if before else code.co_firstlineno
        return self.files[code.co_filename], line, code.co_name

    def tidy(self, message: str) -> str:
        """Without what changes from run to run: the scratch folder and memory addresses."""
        message = message[:500].replace(f"{self.folder}{os.sep}", "")
        return re.sub(r" at 0x[0-9a-fA-F]+", "", message)


def is_plain(value: Any) -> bool:
    """Whether it is a string, a number or None, or a tuple of such values."""
    if type(value) is tuple:
        return all(map(is_plain, value))
    return type(value) in (str, int, float, bool, type(None))


def _brief(value: Any, name: str) -> str:
    """A short argument as it would be typed; anything else by its name, lest its repr misbehave."""
    if type(value).__name__ == "Node":
        state = _brief(getattr(value, "state", ...), "")
        return f"Node({state})" if state else name
    return repr(value) if is_plain(value) and len(repr(value)) < 70 else name


def _is_a_probes(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).rpartition(".")[2] == "probe"
