"""The helpers that checks are written with."""

import functools
import hashlib
import itertools
import os
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import hypothesis
import msgspec
from hypothesis.internal.conjecture import providers
from hypothesis.strategies import SearchStrategy

from searchlab.errors import Failure, Fault
from searchlab.files import write_whole
from searchlab.worker.student import Student

P = ParamSpec("P")
T = TypeVar("T")
MOST_SHRINKS = 200
CACHE = "SEARCHLAB_CACHE"  # a folder that grade-class shares among its graders

# Hypothesis mixes in constants from whatever source is imported, and has no setting against it.
# The cases would then depend on how the grader was installed and started, not on the seed alone.
vars(providers)["is_local_module_file"] = lambda path: False


def for_all(
    student: Student,
    rng: random.Random,
    cases: SearchStrategy[T],
    expect: Callable[[T], object],
    examples: int = 40,
) -> None:
    """Call `expect` on generated cases, and raise its Failure for the simplest that fails."""
    failures: list[Failure] = []
    deadline = student.budget.used + student.budget.allowance(0.1)
    tries = itertools.count()

    @hypothesis.seed(rng.getrandbits(64))
    @hypothesis.settings(
        max_examples=examples,
        deadline=None,
        database=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(cases)
    def run(case: T) -> None:
        if next(tries) > examples + MOST_SHRINKS or student.budget.used > deadline:
            raise _OutOfTime
        try:
            expect(case)
        except Failure as failure:
            failures.append(failure)
            raise _Counterexample from None  # one kind of error, so that all shrink together

    # Flaky: the student's code does not answer the same way twice.
    with suppress(_OutOfTime, _Counterexample, hypothesis.errors.Flaky):
        run()
    if failures:
        raise failures[-1]


class _Counterexample(Exception):
    """Tells hypothesis that a case failed."""


class _OutOfTime(BaseException):
    """Ends a run of hypothesis early, for slow code or a long shrink."""


def once(function: Callable[Concatenate[Student, P], T]) -> Callable[Concatenate[Student, P], T]:
    """Do this once for each student and arguments. A fault is remembered like an answer."""

    @functools.wraps(function)
    def remembering(student: Student, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (function, args, *kwargs.items())
        if key not in student.memo:
            try:
                student.memo[key] = function(student, *args, **kwargs)
            except Fault as fault:
                fault.cause = fault.cause or str(fault)
                student.memo[key] = fault
        if isinstance(student.memo[key], Fault):
            raise student.memo[key]
        answer: T = student.memo[key]
        return answer

    return remembering


def shared(oracle: Callable[P, T]) -> Callable[P, T]:
    """Compute an oracle's answer once for a whole class. It must be plain data, and annotated."""

    @functools.wraps(oracle)
    def sharing(*args: P.args, **kwargs: P.kwargs) -> T:
        if CACHE not in os.environ:
            return oracle(*args, **kwargs)
        key = repr((oracle.__module__, oracle.__name__, args, kwargs))
        path = Path(os.environ[CACHE], hashlib.sha256(key.encode()).hexdigest())
        if not path.exists():
            write_whole(path, msgspec.msgpack.encode(oracle(*args, **kwargs)))
        answer: T = msgspec.msgpack.decode(path.read_bytes(), type=oracle.__annotations__["return"])
        return answer

    return sharing


@contextmanager
def trying(try_it: str, *lines: str) -> Iterator[None]:
    """Give any fault in this block a command that reproduces it, and these lines in front."""
    try:
        yield
    except Fault as fault:
        if not fault.try_it and fault.cause != "no file":
            fault.try_it = try_it
            fault.lines[:0] = lines
        raise


def some(items: Iterable[Any], most: int = 6) -> str:
    """The first few items, for a message."""
    shown = [str(item) for item in items]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return (", ".join(shown[:most]) or "nothing") + more
