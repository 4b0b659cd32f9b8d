"""A student's file as a quiz sees it: its functions, and the lines to show."""

import ast
from collections.abc import Iterable
from importlib.util import decode_source

from searchlab.work import source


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
        self._statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
        self._listed = {first: self._lines_to_list(node) for first, node in self.functions.items()}

    def name_of(self, first_line: int) -> str:
        function = self.functions.get(first_line)
        return function.name if isinstance(function, ast.FunctionDef) else f"line {first_line}"

    def function_with(self, line: int) -> int:
        """The first line of the innermost function that has this line, or 0."""
        around = [first for first, node in self.functions.items() if line in span(node)]
        return max(around, default=0)

    def statement_at(self, line: int) -> ast.stmt:
        """The innermost statement that has this line."""
        around = [statement for statement in self._statements if line in span(statement)]
        return min(around, key=lambda statement: (len(span(statement)), -statement.col_offset))

    def listing(self, functions: Iterable[int]) -> list[tuple[int, str]]:
        """These functions under the heads of their classes, less docstrings and blank lines."""
        numbers = {number for first_line in functions for number in self._listed[first_line]}
        lines = [(number, self.lines[number - 1].rstrip()) for number in sorted(numbers)]
        return [(number, text) for number, text in lines if text]

    def _lines_to_list(self, function: ast.stmt) -> set[int]:
        numbers = set(span(function))
        for decorator in getattr(function, "decorator_list", ()):
            numbers.update(span(decorator))
        for inner in source.functions(function):
            if ast.get_docstring(inner) is not None and inner.body[0].lineno > inner.lineno:
                numbers -= set(span(inner.body[0]))
        for statement in self._statements:
            if isinstance(statement, ast.ClassDef) and function in statement.body:
                numbers.add(statement.lineno)
        return numbers


def span(node: ast.stmt | ast.expr) -> range:
    """The numbers of the node's lines."""
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)
