"""Writes values as the kit's messages and commands show them."""

import ast
import math
import re

STRING_LITERAL = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
SPECIAL_TO_A_SHELL = "\"'\\$`!%"


def check_name(check: str, cost: str) -> str:
    """The name in course.toml of a check under one cost, such as optimal-steps."""
    return f"{check}-{cost}" if cost else check


def format_number(value: float) -> str:
    """The number to four decimal places, without trailing zeros."""
    if not math.isfinite(value):
        return str(value)
    return f"{value:.4f}".rstrip("0").rstrip(".")


def typed(value: object) -> str:
    """Python source for the value, which any shell leaves alone between double quotes."""
    return STRING_LITERAL.sub(_shell_safe_literal, repr(value))


def typed_as_a_copy(value: object) -> str:
    """Python source for an equal value that is another object."""
    if isinstance(value, str):
        return f"''.join(list({typed(value)}))"
    if isinstance(value, tuple):
        return f"tuple(list({typed(value)}))"
    return f"eval('{value}')"


def _shell_safe_literal(literal: re.Match[str]) -> str:
    escaped = ""
    for character in ast.literal_eval(literal[0]):
        if character in SPECIAL_TO_A_SHELL:
            escaped += f"\\x{ord(character):02x}"
        else:
            escaped += repr(character)[1:-1]
    return f"'{escaped}'"
