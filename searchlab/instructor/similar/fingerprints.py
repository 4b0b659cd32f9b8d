"""A program as copydetect's fingerprints, which no renaming, comment or layout changes."""

import ast
import warnings
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, TypeGuard

from copydetect.utils import filter_code, hashed_kgrams

NOISE = 20  # characters of the filtered code, in which a name is one; a shorter match is chance
LONGEST = 50_000


class Fingerprints(NamedTuple):
    hashes: list[int]  # of the NOISE characters that start at each place
    lines: list[range]  # those of the source that each character came from

    def lines_with(self, wanted: set[int]) -> set[int]:
        starts = [start for start, hash in enumerate(self.hashes) if hash in wanted]
        return {line for start in starts for line in self.lines[start + NOISE // 2]}


def fingerprints(content: bytes) -> Fingerprints:
    filtered, lines = "", list[range]()
    for text, origin in _statements(content):
        own = _filtered(text)
        filtered += own
        lines += [origin] * len(own)
        if len(filtered) > LONGEST:
            break
    return Fingerprints(hashed_kgrams(filtered, NOISE).tolist(), lines)


@lru_cache(50_000)
def _filtered(line: str) -> str:
    return str(filter_code(line, "work.py", "python")[0])


def _statements(content: bytes) -> list[tuple[str, range]]:
    """Each line as Python would lay it out, less docstrings and types, and where it came from."""
    with (
        suppress(RecursionError, SyntaxError, ValueError),
        warnings.catch_warnings(action="ignore"),
    ):
        tree = _plain(ast.parse(content))
        text = ast.unparse(tree)
        pairs = zip(*(filter(_is_statement, ast.walk(t)) for t in (tree, ast.parse(text))))
        origins = {again.lineno: _own_lines(node) for node, again in pairs}
        return [
            (line.strip(), origins.get(n, range(0))) for n, line in enumerate(text.split("\n"), 1)
        ]
    as_typed = content.decode("utf-8-sig", "replace").splitlines()
    return [(line.strip(), range(n, n + 1)) for n, line in enumerate(as_typed, 1)]


def _plain(tree: ast.Module) -> ast.Module:
    node: Any
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Module):
            said = [n for n in node.body if not _is_a_remark(n)]
            node.body = said or node.body
        if isinstance(node, ast.FunctionDef | ast.arg):
            vars(node).update(returns=None, annotation=None)
    return tree


def _is_a_remark(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_statement(node: ast.AST) -> TypeGuard[ast.stmt]:
    return isinstance(node, ast.stmt)


def _own_lines(node: ast.stmt) -> range:
    last = node.lineno if hasattr(node, "body") or hasattr(node, "cases") else node.end_lineno
    return range(node.lineno, (last or node.lineno) + 1)
