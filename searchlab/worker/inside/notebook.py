"""What the student's functions did during one experiment, as a reader with a pencil would need it.

Each method is called by the code that notetaking.py adds, and hands back the value given to it.
"""

import dataclasses
import enum
import io
from collections.abc import Sized
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any

# A kind, the number of a call, a line, a name and a value, as far as the kind has them:
#   variable  one that the experiment set before it began
#   called    a function that begins at that line, with `argument` notes after it
#   step      a statement, or one turn of a comprehension
#   given     a value that comes from outside the functions
#   callee    a function that a name stands for, with its own name and its line
#   changed   a variable, after the statement on that line
#   returned  a call's result
#   unordered from here on, the order of a set matters
#   unshown   something happened that no sheet could show
Note = tuple[str, int, int, str, str]
MOST_NOTES, MOST_STEPS = 1500, 20_000
LONGEST, MOST_ITEMS = 150, 16  # of a value that can be written out
LOOKUPS = {"get", "__getitem__", "__contains__"}
UNPREDICTABLE = {"time", "random", "os", "sys", "gzip", "datetime"}


class TooLong(BaseException):
    """Ends an experiment. The student's `except Exception` does not catch it."""


class Notebook:
    def __init__(self, module: str) -> None:
        self.module = module  # the name of the student's
        self.notes: list[Note] = []
        self.is_open = False
        self.lines: set[int] = set()  # that have run
        self._steps = self._calls = 0
        self._owner: Any = None

    def open(self, variables: dict[str, Any]) -> None:
        """Start afresh, from an experiment's own variables."""
        self.notes = [("variable", 0, 0, name, written(value)) for name, value in variables.items()]
        self.lines, self._steps, self._calls, self.is_open = set(), 0, 0, True

    @property
    def _is_writing(self) -> bool:
        return self.is_open and len(self.notes) < MOST_NOTES

    def called(self, line: int, arguments: dict[str, Any]) -> int:
        self._calls += 1
        if self._is_writing:
            self.notes.append(("called", self._calls, line, "", ""))
            for name, value in arguments.items():
                self.notes.append(("argument", self._calls, line, name, written(value)))
        return self._calls

    def called_lambda(self, line: int) -> bool:
        self._write("called", line=line)
        return self.stepped(line)

    def stepped(self, line: int) -> bool:
        if self.is_open:
            self._steps += 1
            self.lines.add(line)
            if self._steps > MOST_STEPS:
                raise TooLong
            self._write("step", line=line)
        return True

    def changed(self, call: int, line: int, name: str, value: Any) -> None:
        if self._is_writing:
            self._write("changed", call, line, name, written(value))

    def returned(self, call: int, value: Any) -> Any:
        if self._is_writing:
            self._write("returned", call, value=written(value))
        return value

    def read(self, name: str, is_passed_on: bool, value: Any) -> Any:
        """`name` is empty for a variable of the function's own."""
        if not self._is_writing:
            return value
        if hasattr(value, "cache_clear"):  # or its work would go unseen
            value.cache_clear()
        if isinstance(value, BuiltinMethodType) and _is_large(value.__self__):
            return self._telling(name or "a table's method", value)
        function = value.__func__ if isinstance(value, MethodType) else value
        if name and isinstance(function, FunctionType) and function.__module__ == self.module:
            line = function.__code__.co_firstlineno
            self._write("callee", line=line, name=name, value=function.__name__)
        elif value is open or isinstance(value, io.IOBase) or _is_unpredictable(value):
            self._write("unshown")
        elif _is_large(value):
            if not is_passed_on:
                self._write("unshown")
        elif name and (text := written(value)):
            self._write("given", name=name, value=text)
        return value

    def owner(self, value: Any) -> Any:
        self._owner = value
        return value

    def read_attribute(self, text: str, is_passed_on: bool, value: Any) -> Any:
        owner, self._owner = self._owner, None
        if not self._is_writing:
            return value
        return self.read("" if written(owner) else text, is_passed_on, value)

    def looked_up(self, text: str, table: Any, key: Any) -> Any:
        try:
            value = table[key]
        except KeyError:
            self.looked_for(text, key, table)
            raise
        self._entry(f"{text}[{{}}]", table, key, value)
        return value

    def got(self, text: str, table: Any, key: Any, *default: Any) -> Any:
        value = table.get(key, *default)
        if isinstance(table, dict) and self.looked_for(text, key, table):
            self._entry(f"{text}[{{}}]", table, key, value)
        return value

    def looked_for(self, text: str, key: Any, table: Any) -> bool:
        is_there = key in table
        self._entry(f"({{}} in {text})", table, key, is_there)
        return is_there

    def looped_over(self, items: Any) -> Any:
        if self._is_writing and isinstance(items, set | frozenset) and len(items) > 1:
            self._write("unordered")
        return items

    def _telling(self, name: str, method: Any) -> Any:
        """A large table's method, such as its `get` handed to `map`, whose answers are given."""

        def tell(*arguments: Any) -> Any:
            answer = method(*arguments)
            if answer is not None:
                call = f"{name}({', '.join(map(written, arguments))})"
                self._write(
                    "given" if written(answer) else "unshown", name=call, value=written(answer)
                )
            return answer

        return tell if method.__name__ in LOOKUPS else method

    def _entry(self, pattern: str, table: Any, key: Any, value: Any) -> None:
        """An entry of a table that is too large to write out whole."""
        if not (self._is_writing and isinstance(table, Sized)) or written(table):
            return
        if written(key) and written(value):
            self._write("given", name=pattern.replace("{}", written(key)), value=written(value))
        elif written(key) and isinstance(value, FunctionType) and value.__name__ != "<lambda>":
            self._write("given", name=pattern.replace("{}", written(key)), value=value.__name__)
        elif not callable(value):
            self._write("unshown")

    def _write(
        self, kind: str, call: int = 0, line: int = 0, name: str = "", value: str = ""
    ) -> None:
        if self._is_writing:
            self.notes.append((kind, call, line, name, value))


def written(value: Any) -> str:
    """The value as a person would write it, or nothing if it is too large or has no such form."""
    try:
        text = _written(value, depth=0)
    except ValueError:
        return ""
    return text if len(text) <= LONGEST else ""


def _written(value: Any, depth: int) -> str:
    def each(items: Any) -> list[str]:
        if len(items) > MOST_ITEMS or depth > 3:
            raise ValueError
        return [_written(item, depth + 1) for item in items]

    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, float):
        return repr(round(float(value), 6) + 0.0)
    if value is None or isinstance(value, str | int | range):
        return repr(value)
    if type(value).__name__ == "Node" and hasattr(value, "state"):
        return f"Node({_written(value.state, depth + 1)})"
    if fields := _fields(value):
        pairs = zip(fields, each([getattr(value, name) for name in fields]))
        return f"{type(value).__name__}({', '.join(map('='.join, pairs))})"
    if isinstance(value, dict):
        return f"{{{', '.join(map(': '.join, zip(each(value), each(value.values()))))}}}"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(each(value)))}}}" if value else "set()"
    if isinstance(value, tuple):
        return f"({', '.join(each(value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, list):
        return f"[{', '.join(each(value))}]"
    raise ValueError


def _fields(value: Any) -> list[str]:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return [field.name for field in dataclasses.fields(value)]
    return list(getattr(value, "_fields", ())) if isinstance(value, tuple) else []


def _is_large(value: Any) -> bool:
    return isinstance(value, dict | set | frozenset | list | tuple | str) and not written(value)


def _is_unpredictable(value: Any) -> bool:
    if isinstance(value, ModuleType):
        return value.__name__ in UNPREDICTABLE
    return callable(value) and getattr(value, "__module__", "") in UNPREDICTABLE
