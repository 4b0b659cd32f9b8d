"""Finds a model solution's code in other files, however its names and layout have been changed."""

import ast
import re
from collections.abc import Iterator

from searchlab.errors import UsageError
from searchlab.files import Tree
from searchlab.instructor.release import markers

RUN = 5  # pieces of syntax in a row, by which code is compared
TELLING_RUNS = 9  # a function with fewer could turn up anywhere by chance
MOSTLY = 0.7
CODE_BLOCK = re.compile(r"(?s)```(?:py\w*)?\n(.*?)```")
Runs = set[tuple[str, ...]]


def require_no_copy(module: str, source: str, files: Tree) -> None:
    """Refuse a file in which one function has most of the shape of one of the solution's."""
    marked = {number for region in markers.regions(module, source) for number in region}
    solutions = {}
    for function in _functions(markers.parse(module, source)):
        runs = _runs([statement for statement in function.body if statement.lineno in marked])
        if len(runs) >= TELLING_RUNS:
            solutions[function.name] = runs
    for name, content in files.items():
        for line, runs in _pieces(name, content.decode("utf-8", "replace")):
            for function_name, secret in solutions.items():
                if len(secret & runs) >= MOSTLY * len(secret):
                    raise UsageError(
                        f"{name}, line {line}, has the logic of {function_name} in {module}, "
                        f"and students would get it. {markers.USE_A_TABLE}"
                    )


def _pieces(name: str, text: str) -> Iterator[tuple[int, Runs]]:
    """Each function and each other top-level statement, in Python or in a handout's examples."""
    blocks = [(0, text)] if name.endswith(".py") else []
    if name.endswith(".md"):
        blocks = [(text.count("\n", 0, m.start(1)), m[1]) for m in CODE_BLOCK.finditer(text)]
    for lines_before, block in blocks:
        try:
            tree = ast.parse(block)
        except SyntaxError:
            continue
        others = (one for one in tree.body if not isinstance(one, ast.FunctionDef | ast.ClassDef))
        for node in [*_functions(tree), *others]:
            yield lines_before + node.lineno, _runs([node])


def _functions(tree: ast.AST) -> list[ast.FunctionDef]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]


def _runs(statements: list[ast.stmt]) -> Runs:
    shape = [piece for statement in statements for piece in _shape(statement)]
    return {tuple(shape[i : i + RUN]) for i in range(len(shape) - RUN + 1)}


def _shape(node: ast.AST) -> Iterator[str]:
    """The kinds of syntax in order. A variable and an attribute, such as self.goal, are alike."""
    match node:
        case ast.Expr(ast.Constant()) | ast.Load() | ast.Store() | ast.arguments():
            return
        case ast.Name() | ast.Attribute(ast.Name()):
            yield "name"
        case ast.Constant(value):
            yield "text" if isinstance(value, str) else repr(value)
        case _:
            yield type(node).__name__
            for child in ast.iter_child_nodes(node):
                yield from _shape(child)
