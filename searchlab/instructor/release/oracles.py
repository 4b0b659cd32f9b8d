"""Finds a released function that works out the solution's answers in other words.

While the model is graded, this watches the functions beside the checks. One that needs nothing but
plain Python, and keeps giving what the model gave for the same question, is an answer to paste in.
"""

import ast
import functools
import importlib
import inspect
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from searchlab.deliverable import Deliverable
from searchlab.errors import UsageError
from searchlab.instructor.release import markers
from searchlab.worker.student import Student

PLAIN_MODULES = {"bisect", "collections", "copy", "dataclasses", "functools", "heapq", "itertools"}
PLAIN_MODULES |= {"math", "operator", "queue", "re", "search", "string", "typing", "utils"}
MOST_CALLS = 300  # of one function, to remember
TELLING = 4  # numbers and strings, in the answers that it shares with the model
COLLECTIONS = (list, tuple, set, frozenset, dict)


class Call(NamedTuple):
    arguments: list[Any]
    answer: Any


class Watch:
    """It changes the checks' modules for good, so it belongs in a process of its own."""

    def __init__(self, deliverable: Deliverable) -> None:
        self.deliverable = deliverable
        self.calls: dict[str, list[Call]] = {}  # by each function's file, line and name
        self.questions: list[Call] = []  # to the model
        for way in ("call", "stream"):
            setattr(Student, way, _recording(getattr(Student, way), self.questions, 10_000))

        deliverable.module("__init__")
        paths = sorted(deliverable.folder.glob("[!_]*.py"))
        try:
            modules = [importlib.import_module(f"tests.{deliverable.name}.{p.stem}") for p in paths]
        except Exception as error:
            raise UsageError(
                f"A file in tests/{deliverable.name} does not load in the release: {error!r}"
            ) from None
        owners = [*modules, *(c for m in modules for c in vars(m).values() if inspect.isclass(c))]
        for path, module in zip(paths, modules):
            for function in _plain_functions(path) if path.stem != "probe" else ():
                place = f"tests/{deliverable.name}/{path.name}, line {function.lineno}"
                calls = self.calls.setdefault(f"{place}: {function.name}", [])
                for owner in owners:
                    found = vars(owner).get(function.name)
                    if callable(found) and getattr(found, "__module__", "") == module.__name__:
                        recording = _recording(found, calls, MOST_CALLS)
                        is_static = isinstance(found, staticmethod)
                        setattr(
                            owner,
                            function.name,
                            staticmethod(recording) if is_static else recording,
                        )

    def finding(self) -> str:
        """Why the release must not go out, if a function has given the model's answers."""
        questions: dict[Hashable, list[Call]] = {}  # by each value in their answers
        for question in self.questions if any(self.calls.values()) else ():
            for part in _parts([question.answer]):
                questions.setdefault(part, []).append(question)
        for function, calls in self.calls.items():
            shared = {
                _frozen(call.answer)
                for call in calls
                for form in _forms(call.answer)
                if any(_is_the_same_question(call, form, q) for q in questions.get(form, [])[:20])
            }
            if _size(frozenset(shared)) >= TELLING:
                module = self.deliverable.assignment.module
                return (
                    f"{function} works out the answers of {module}, and students would get it. "
                    f"{markers.USE_A_TABLE}"
                )
        return ""


def _recording(function: Callable[..., Any], calls: list[Call], most: int) -> Callable[..., Any]:
    def passing_on(items: Iterator[Any], seen: list[Any]) -> Iterator[Any]:
        for item in items:
            seen.append(item)
            yield item

    @functools.wraps(function)
    def recorded(*arguments: Any, **keywords: Any) -> Any:
        answer = kept = function(*arguments, **keywords)
        if inspect.isgenerator(answer):
            kept = []
            answer = passing_on(answer, kept)
        if len(calls) < most:
            calls.append(Call([*arguments, *keywords.values()], kept))
        return answer

    return recorded


def _is_the_same_question(call: Call, answer: Hashable, question: Call) -> bool:
    """Whether the model was given one of the same arguments, and did not merely echo the answer."""
    asked = _parts(question.arguments)
    given = set(map(_frozen, call.arguments)) - {None}
    return bool(given & asked) and answer not in asked | given


def _plain_functions(path: Path) -> Iterator[ast.FunctionDef]:
    """Those that use no library, not even through other names in their file."""
    tree = markers.parse(path.name, path.read_text(encoding="utf-8-sig"))
    sources: dict[str, ast.stmt] = {}  # what gives each top-level name its value
    libraries = set()
    for statement in tree.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                module = alias.name if isinstance(statement, ast.Import) else statement.module
                if (module or "").partition(".")[0] not in PLAIN_MODULES:
                    libraries.add(alias.asname or alias.name.partition(".")[0])
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
            sources[statement.name] = statement
        else:
            sources |= dict.fromkeys(_names(statement, ast.Store), statement)

    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        used, unread = set[str](), list[ast.stmt]([function])
        while unread:
            new = _names(unread.pop(), ast.Load) - used
            used |= new
            unread += [sources[name] for name in new if name in sources]
        if used.isdisjoint(libraries) and not function.name.startswith("test_"):
            yield function


def _names(statement: ast.stmt, use: type[ast.expr_context]) -> set[str]:
    """A decorator or an annotation can be dropped in pasting, so only a function's body counts."""
    body = statement.body if isinstance(statement, ast.FunctionDef) else [statement]
    nodes = (node for one in body for node in ast.walk(one))
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _size(value: Hashable) -> int:
    return sum(map(_size, value)) if isinstance(value, tuple | frozenset) else 1


def _frozen(value: Any) -> Hashable:
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    if isinstance(value, set | frozenset | dict):
        return frozenset(map(_frozen, value))
    return value if isinstance(value, str | int | float) else None


def _forms(answer: Any) -> set[Hashable]:
    """The answer in order and in none and, if it is a table of pairs, each of its columns."""
    forms = {_frozen(answer)}
    if isinstance(answer, COLLECTIONS):
        rows = list(answer.items() if isinstance(answer, dict) else answer)
        forms.add(frozenset(map(_frozen, rows)))
        if all(isinstance(row, list | tuple) and len(row) in (2, 3) for row in rows):
            forms |= {frozenset(map(_frozen, column)) for column in zip(*rows)}
    return forms - {None, True, False, (), frozenset()}


def _parts(values: Any) -> set[Hashable]:
    """The forms of every value inside a collection, at any depth."""
    parts: set[Hashable] = set()
    for value in [*values, *values.values()] if isinstance(values, dict) else values:
        if isinstance(value, COLLECTIONS):
            parts |= _forms(value) | _parts(value)
        else:
            parts.add(_frozen(value))
    return parts
