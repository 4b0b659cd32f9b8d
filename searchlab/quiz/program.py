"""A student's file as a quiz sees it: its functions, the lines to show, and changes to try."""

import ast
import builtins
import copy
from collections.abc import Callable, Iterable, Iterator
from importlib.util import decode_source
from typing import NamedTuple

from searchlab import source

SWAPS: dict[type, type] = {
    **{ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.In: ast.NotIn, ast.NotIn: ast.In},
    **{ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt},
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.And: ast.Or, ast.Or: ast.And},
}
OTHER_FUNCTION = {"min": "max", "max": "min", "sum": "max", "any": "all", "all": "any"}


class Change(NamedTuple):
    line: int
    source: str  # the whole file, changed
    was: str
    becomes: str

    @property
    def new_line(self) -> str:
        return self.source.split("\n")[self.line - 1].strip()


class Program:
    def __init__(self, content: bytes, tree: ast.Module) -> None:
        self.source, self.tree = decode_source(content), tree
        self.lines = self.source.split("\n")
        # A statement that holds lambdas counts as a function, since a sheet must show it too.
        with_lambdas = [
            statement
            for statement in tree.body
            if isinstance(statement, ast.Assign | ast.AnnAssign)
            if any(isinstance(node, ast.Lambda) for node in ast.walk(statement))
        ]
        self.functions = {one.lineno: one for one in [*source.functions(tree), *with_lambdas]}

    def name_of(self, first_line: int) -> str:
        function = self.functions.get(first_line)
        return function.name if isinstance(function, ast.FunctionDef) else f"line {first_line}"

    def function_with(self, line: int) -> int:
        """The first line of the innermost function that has this line, or 0."""
        around = [first for first, node in self.functions.items() if line in _span(node)]
        return max(around, default=0)

    def statement_at(self, line: int) -> ast.stmt:
        """The innermost statement that has this line."""
        around = [n for n in ast.walk(self.tree) if isinstance(n, ast.stmt) and line in _span(n)]
        return min(around, key=lambda statement: (len(_span(statement)), -statement.col_offset))

    def are_related(self, line: int, other: int) -> bool:
        """Whether one statement is part of the other."""
        one, two = (_span(self.statement_at(number)) for number in (line, other))
        return line in two or other in one

    def feeds(self, line: int, others: list[int], functions: set[str]) -> bool:
        """Whether the statement calls one of these functions, or sets what those lines use."""
        parts = list(_own_parts(self.statement_at(line)))
        called = {ast.unparse(n.func).rpartition(".")[2] for n in parts if isinstance(n, ast.Call)}
        names = [node for node in parts if isinstance(node, ast.Name)]
        stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        nearby = (n for n in others if self.function_with(n) == self.function_with(line))
        theirs = (node for other in nearby for node in _own_parts(self.statement_at(other)))
        used = {node.id for node in theirs if isinstance(node, ast.Name)}
        return bool(called & functions or stored & used)

    def listing(self, functions: Iterable[int]) -> list[tuple[int, str]]:
        """These functions under the heads of their classes, less docstrings and blank lines."""
        numbers: set[int] = set()
        for function in map(self.functions.__getitem__, functions):
            own = set(_span(function)).union(*map(_span, getattr(function, "decorator_list", ())))
            for inner in source.functions(function):
                if ast.get_docstring(inner) is not None and inner.body[0].lineno > inner.lineno:
                    own -= set(_span(inner.body[0]))
            classes = (node for node in ast.walk(self.tree) if isinstance(node, ast.ClassDef))
            numbers |= own | {node.lineno for node in classes if function in node.body}
        return [
            (n, self.lines[n - 1].rstrip()) for n in sorted(numbers) if self.lines[n - 1].strip()
        ]

    def slips(self, lines: set[int]) -> list[Change]:
        """Small mistakes that could be made within one of these lines."""
        changes = self._changes(lines, _slips)
        return [one for one in changes if one.source.count("\n") == self.source.count("\n")]

    def knockouts(self, lines: set[int]) -> list[Change]:
        """Ways to keep one of these statements, or a part of it, from doing its job."""
        return self._changes(lines, _knockouts)

    def _changes(self, lines: set[int], ways: "Ways") -> list[Change]:
        changes = {}
        for statement in ast.walk(self.tree):
            if isinstance(statement, ast.stmt) and statement.lineno in lines:
                for node in _own_parts(statement):
                    for old, new in ways(node):
                        change = self._replaced(old, new)
                        if change and change.source != self.source:
                            changes[change.source] = change
        return sorted(changes.values())

    def _replaced(self, old: ast.stmt | ast.expr, new: ast.AST) -> Change | None:
        """With brackets around the new part only if it would mean something else without."""
        first, last = old.lineno - 1, (old.end_lineno or old.lineno) - 1
        before = self.lines[first].encode()[: old.col_offset].decode()
        after = self.lines[last].encode()[old.end_col_offset :].decode()

        def with_text(text: str) -> str:
            return "\n".join([*self.lines[:first], before + text + after, *self.lines[last + 1 :]])

        text = ast.unparse(new)
        is_compound = isinstance(new, ast.BinOp | ast.BoolOp | ast.Compare | ast.IfExp)
        binds_alike = type(new) is type(old) and not isinstance(
            getattr(old, "op", 0), ast.Mult | ast.And
        )
        is_whole = after.strip() in ("", ":") and before.rstrip().endswith(("if", "return", " ="))
        changed = with_text(f"({text})" if is_compound and not (binds_alike or is_whole) else text)
        if not source.parse(changed.encode()):
            return None
        return Change(old.lineno, changed, ast.unparse(old), text)


Way = tuple[ast.stmt | ast.expr, ast.AST]  # a part of the code, and what to put in its place
Ways = Callable[[ast.AST], Iterator[Way]]


def _slips(node: ast.AST) -> Iterator[Way]:
    changed = copy.copy(node)
    match node:
        case ast.Compare(ops=[operator]) if type(operator) in SWAPS:
            yield node, ast.Compare(node.left, [SWAPS[type(operator)]()], node.comparators)
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign() if type(node.op) in SWAPS:
            vars(changed)["op"] = SWAPS[type(node.op)]()
            yield node, changed
        case ast.Constant(int(number)) if not isinstance(number, bool):
            yield node, ast.Constant(number + 1)
        case ast.Call(ast.Name(name)) if name in OTHER_FUNCTION:
            yield node.func, ast.Name(OTHER_FUNCTION[name])
    match node:
        case ast.AugAssign(target, ast.Add(), value):
            yield node, ast.Assign([target], value, lineno=0)
        case ast.BoolOp(values=[left, right]) | ast.BinOp(left, ast.Add(), right):
            yield node, left
            yield node, right


def _knockouts(node: ast.AST) -> Iterator[Way]:
    match node:
        case ast.If(test) | ast.IfExp(test):
            yield from ((test, ast.Constant(always)) for always in (False, True))
        case ast.comprehension(ifs=tests):
            yield from ((test, ast.Constant(True)) for test in tests)
        case ast.BoolOp(operator, values):
            yield from ((one, ast.Constant(isinstance(operator, ast.And))) for one in values)
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.BitAnd(), right):
            yield node, left
            yield node, right
        case ast.Call(ast.Name("min" | "max"), [left, right]):
            yield node, left
            yield node, right
        case ast.Call(ast.Attribute(kept, "difference" | "intersection")):
            yield node, kept
        case ast.Call(ast.Name(name), [first, _, *_]) if name not in vars(builtins):
            yield node, first
        case ast.Expr(ast.Call()) | ast.Assign([ast.Subscript()]) | ast.AugAssign() | ast.Assert():
            yield node, ast.Pass()


def _own_parts(statement: ast.stmt) -> Iterator[ast.AST]:
    """The statement and its expressions, but not the statements inside it, nor an f-string's."""
    unread: list[ast.AST] = [statement]
    while unread:
        node = unread.pop()
        yield node
        inside = () if isinstance(node, ast.JoinedStr | ast.Raise) else ast.iter_child_nodes(node)
        unread += [child for child in inside if not isinstance(child, ast.stmt | ast.arguments)]


def _span(node: ast.stmt | ast.expr) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)
