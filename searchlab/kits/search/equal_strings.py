"""Finds code that tells equal strings apart, as `cost is "steps"` does.

Python keeps one object for all the times that a word is typed in a program. So such code does one
thing in dctest.py, where the cost is typed, and another in dcsolve.py, where it is read. The
probes pass strings of the second kind unless they are told otherwise.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from searchlab.errors import Failure, Fault, TooSlow
from searchlab.judge.checks import once
from searchlab.kits.search import probe
from searchlab.kits.search.kit import kit_of
from searchlab.kits.search.space import Puzzle
from searchlab.kits.search.text import typed, typed_as_a_copy
from searchlab.work import source
from searchlab.worker.student import Student


def again_with_typed_strings(student: Student, expect: Callable[..., None], *args: object) -> None:
    """If the code uses `is`, call `expect` once more, with the problems' strings as if typed."""
    if not _uses_is(student):
        return
    try:
        expect(_twin_with_typed_strings(student), *args)
    except TooSlow:
        pass  # its speed has been judged already
    except Fault as fault:
        fault.see_it = ""  # `explore` would pass the other kind of string
        raise


def blame_is(student: Student, failure: Failure, puzzle: Puzzle, expression: str) -> None:
    """If a copy of an argument changes this expression, give that as the hint and the command."""
    if not _uses_is(student):
        return
    kit = kit_of(student)
    imports, _ = kit.setup_for(expression, puzzle)
    arguments = kit.arguments(puzzle)

    def problem(copied: int | None = None) -> str:
        texts = [typed(argument) for argument in arguments]
        if copied is not None:
            texts[copied] = typed_as_a_copy(arguments[copied])
        return f"{kit.module}.{kit.problem}({', '.join(texts)})"

    def answer(of_problem: str) -> str | None:
        with suppress(Fault):
            return student.evaluate([imports, f"p = {of_problem}"], expression)
        return None

    as_typed = answer(problem())
    for place, argument in enumerate(arguments):
        if isinstance(argument, str) and answer(problem(copied=place)) != as_typed:
            failure.hint = (
                f"compare strings with ==, not `is`. Your code does one thing when {argument!r} "
                "is typed, and another with an equal string. The command below tries both."
            )
            both = f"[{expression} for p in ({problem()}, {problem(copied=place)})]"
            failure.try_it = student.command(imports, f"print({both})")
            return


@once
def _uses_is(student: Student) -> bool:
    trees = map(source.parse, student.submission.files.values())
    return any(source.compares_with_is(tree) for tree in trees if tree)


@once
def _twin_with_typed_strings(student: Student) -> Student:
    """The same code, with a worker and a time limit of its own."""
    twin = student.twin()
    student.at_the_end.callback(twin.close)
    twin.options = replace(student.options, exhaustive=False)
    twin.charged = student.charged  # so that it allows for the same mistakes
    twin.call(probe.pass_strings_as_typed)
    return twin
