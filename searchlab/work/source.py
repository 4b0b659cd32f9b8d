"""What can be learned from a student's source without running it."""

import ast
import threading
import warnings
from collections.abc import Iterator
from functools import lru_cache

_PARSING = threading.Lock()  # neither catch_warnings nor 3.11's ast.parse is safe in threads


@lru_cache(16)
def parse(source: bytes) -> ast.Module | None:
    """The syntax tree, or None if Python cannot read the source. The worker explains why not."""
    with _PARSING, warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def imports(tree: ast.Module) -> Iterator[tuple[str, int]]:
    """Each module that it imports by an absolute name, with the line."""
    for node in _nodes(tree):
        match node:
            case ast.Import():
                yield from ((alias.name, node.lineno) for alias in node.names)
            case ast.ImportFrom(level=0, module=str(module)):
                yield module, node.lineno
            case ast.Call(func=ast.Name(id="__import__"), args=[ast.Constant(str(module)), *_]):
                yield module, node.lineno
            case ast.Call(func=ast.Name(id="__import__")):
                yield "a module whose name it computes", node.lineno


def strings(tree: ast.Module) -> set[str]:
    """Every string that is written out in it."""
    constants = (node.value for node in _nodes(tree) if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str)}


def compares_with_is(tree: ast.Module) -> bool:
    """Whether it has an `is` or `is not` with something other than None, True or False."""
    for node in _nodes(tree):
        if isinstance(node, ast.Compare):
            for operator, other in zip(node.ops, node.comparators):
                is_usual = isinstance(other, ast.Constant) and isinstance(other.value, bool | None)
                if isinstance(operator, ast.Is | ast.IsNot) and not is_usual:
                    return True
    return False


def functions(tree: ast.AST) -> list[ast.FunctionDef]:
    """Every function and method that it defines, at any depth."""
    return [node for node in _nodes(tree) if isinstance(node, ast.FunctionDef)]


def is_stub(source: bytes, given: list[str]) -> bool:
    """Whether every function that there is to write only raises, as it did when handed out."""
    tree = parse(source)
    if not tree:
        return False
    to_write = [function for function in functions(tree) if function.name not in given]
    return bool(to_write) and all(map(_only_raises, to_write))


def definitions(tree: ast.Module) -> dict[str, ast.FunctionDef | ast.ClassDef]:
    """Its top-level functions and classes, and their methods under names such as DC.h."""
    top_level = {
        node.name: node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)
    }
    methods = {}
    for name, node in top_level.items():
        if isinstance(node, ast.ClassDef):
            for member in node.body:
                if isinstance(member, ast.FunctionDef):
                    methods[f"{name}.{member.name}"] = member
    return top_level | methods


def _only_raises(function: ast.FunctionDef) -> bool:
    """Whether its body is a `raise`, after at most one statement, such as a docstring."""
    return len(function.body) <= 2 and isinstance(function.body[-1], ast.Raise)


@lru_cache(16)
def _nodes(tree: ast.AST) -> list[ast.AST]:
    """Every node. Cached, as walking is slower than parsing, and a history repeats its files."""
    return list(ast.walk(tree))
