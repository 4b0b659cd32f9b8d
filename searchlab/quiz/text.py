"""A sheet's parts as plain text, for the terminal and for paper."""

import re
from collections.abc import Sequence

from searchlab.quiz.sheet import LETTERS, Question

INSTRUCTIONS = (
    "Answer by hand, from the code as it is printed, even where you think that it is wrong. "
    "Two decimal places will do."
)


def spaced(lines: tuple[tuple[int, str], ...]) -> list[tuple[str, str]]:
    """Each line's number and text, with a blank line before each function."""
    shown: list[tuple[str, str]] = []
    for number, line in lines:
        starts_anew = line.lstrip().startswith(("def ", "class ", "@"))
        if starts_anew and shown and not shown[-1][1].lstrip().startswith(("class ", "@")):
            shown.append(("", ""))
        shown.append((str(number), line))
    return shown


def listing(lines: tuple[tuple[int, str], ...]) -> list[str]:
    return [f"{number:>4} {line}".rstrip() for number, line in spaced(lines)]


def smallest_edit(old: str, new: str) -> tuple[str, str]:
    """The least part of a line that names the place of a change, and what that part becomes."""
    before, after = (re.findall(r"\w+\s*|[-+*<>=!]+\s*|.\s*", line) for line in (old, new))
    start = _alike(before, after)
    end = _alike(before[start:][::-1], after[start:][::-1])
    while True:
        was, becomes = ("".join(line[start : len(line) - end]).strip() for line in (before, after))
        if (was and becomes and old.count(was) == 1) or not (start or end):
            return was, becomes
        start, end = max(start - 1, 0), max(end - 1, 0)


def _alike(one: list[str], other: list[str]) -> int:
    """How many pieces they begin with in common."""
    differing = (n for n, (a, b) in enumerate(zip(one, other)) if a != b)
    return next(differing, min(len(one), len(other)))


def particulars(question: Question, width: int = 96) -> list[str]:
    """What stands under the question's sentence, in fixed-width type."""
    lines = [*question.code, *_where(question.given, width)]
    for letter, option in zip(LETTERS, question.options):
        first, *given = option.split("\n")
        lines += [f"{letter}. {first}", *(f"   {line}" for line in _where(given, width - 3))]
    return lines


def _where(facts: Sequence[str], width: int) -> list[str]:
    """As many to a line as fit, and none of them cut in two."""
    lines: list[str] = []
    for fact in facts:
        if lines and len(lines[-1]) + len(fact) + 2 <= width:
            lines[-1] += f"; {fact}"
        else:
            lines.append(f"{'     ' if lines else 'where'} {fact}")
    return lines
