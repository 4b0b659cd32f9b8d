"""Probes that every assignment has: loading, and running the Python of a "Try it" command."""

import re
import sys

from .loader import Code


def load(code: Code) -> None:
    code.load()


def evaluate(code: Code, statements: str, expression: str) -> str:
    """The expression's value after the statements, as it would be typed."""
    names = {"code": code, "probe": sys.modules["probe"]}
    exec(statements, names)
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(eval(expression, names)))[:2000]


def execute(code: Code, statements: str) -> str:
    """What the statements print."""
    evaluate(code, statements, "None")
    return code.printed()
