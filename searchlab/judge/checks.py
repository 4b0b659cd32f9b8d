"""The helpers that checks are written with."""

import copy
import functools
import random
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from searchlab.errors import Failure, Fault, TooSlow
from searchlab.worker.pace import Floor
from searchlab.worker.student import Student

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

P = ParamSpec("P")
T = TypeVar("T")
MOST_SHRINKS = 200
NO_COMMAND_SHOWS = ("no file", "imports the grader", "interference")  # causes of faults
GENERATED = Floor(20, share=0.2)


def for_each(student: Student, cases: Iterable[T], expect: Callable[[T], object]) -> None:
    """Call `expect` on these cases, and raise its Failure for the first that fails."""
    for case in cases:
        try:
            expect(case)
        except Failure as failure:
            raise _confirmed(student, failure, case, expect) from None


def for_all(
    student: Student,
    rng: random.Random,
    cases: "SearchStrategy[T]",
    expect: Callable[[T], object],
    examples: int = 40,
) -> None:
    """Call `expect` on generated cases, and raise its Failure for the simplest that fails."""
    import hypothesis  # which is slow to import, and not every assignment uses
    from hypothesis.internal.conjecture import providers

    # Hypothesis mixes in constants from whatever source is imported, and has no setting against
    # it. The cases would then depend on how the grader was started, not on the seed alone.
    # This is private to hypothesis, so pyproject.toml pins the version on which it is tested.
    vars(providers)["is_local_module_file"] = lambda path: False

    failures: list[tuple[Failure, T]] = []
    budget, floor = student.budget, GENERATED._replace(cases=min(GENERATED.cases, examples))
    started, allowance, tried = budget.used, budget.allowance(0.1), 0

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
        nonlocal tried
        spent = budget.used - started
        if failures or tried >= floor.cases:
            if tried > examples + MOST_SHRINKS or spent > allowance:
                raise _Enough
        elif spent > allowance and spent > floor.share * budget.limits.seconds:
            raise floor.missed(tried, spent, budget.limits)
        tried += 1
        try:
            expect(case)
        except Failure as failure:
            failures.append((failure, case))
            raise _Counterexample from None  # one kind of error, so that all shrink together

    # Flaky: the student's code does not answer the same way twice.
    with suppress(_Enough, _Counterexample, hypothesis.errors.Flaky):
        run()
    if failures:
        raise _confirmed(student, *failures[-1], expect)


def warm_up() -> None:
    """Hypothesis imports a good deal more on its first run."""
    import hypothesis.strategies

    with tempfile.TemporaryDirectory() as home:
        hypothesis.configuration.set_hypothesis_home_dir(home)
        settings = hypothesis.settings(max_examples=2, database=None, deadline=None)
        settings(hypothesis.given(hypothesis.strategies.booleans())(lambda _: None))()


class _Counterexample(Exception):
    """Tells hypothesis that a case failed."""


class _Enough(BaseException):
    """Ends a run of hypothesis early, for slow code or a long shrink."""


def _confirmed(
    student: Student, failure: Failure, case: T, expect: Callable[[T], object]
) -> Failure:
    """A command shows one case alone, so see whether the case fails alone."""
    if failure.try_it:
        student.reload()
        try:
            expect(case)
        except Failure as again:
            return again
        failure.lines.append(
            "Asked this alone, your code is right: earlier calls change its answer."
        )
        failure.hint = failure.try_it = ""
    return failure


def in_parts(*parts: Callable[[], object]) -> None:
    """Give an equal share for each part that does not fail, and nothing unless the first passes."""
    first, *rest = parts
    first()
    failures = []
    for part in rest:
        try:
            part()
        except Failure as failure:
            failures.append(failure)
    if failures:
        shown = copy.copy(failures[0])  # another check may hold the same one
        shown.share = 1 - len(failures) / len(parts)
        raise shown


def once(function: Callable[Concatenate[Student, P], T]) -> Callable[Concatenate[Student, P], T]:
    """Do this once for each student and arguments. A fault is remembered like an answer."""

    @functools.wraps(function)
    def remembering(student: Student, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (function, args, *kwargs.items())
        if key not in student.memo:
            begun = student.begun.get((remembering, args))
            try:
                student.memo[key] = begun.result() if begun else function(student, *args, **kwargs)
            except Fault as fault:
                fault.cause = fault.cause or repr(key)
                student.memo[key] = fault
        if isinstance(student.memo[key], Fault):
            raise student.memo[key]
        answer: T = student.memo[key]
        return answer

    return remembering


def begin(student: Student, question: Callable[..., object], each: Iterable[object]) -> None:
    """If a core is free, have a second worker start on a `@once` function, for each argument."""
    if student.options.core_count < 2:
        return
    twin, thread = student.twin(), ThreadPoolExecutor(1)
    for argument in each:
        student.begun[question, (argument,)] = thread.submit(question, twin, argument)
    thread.submit(twin.close)

    @student.at_the_end.callback
    def stop() -> None:
        twin.budget.give_up()
        thread.shutdown()
        for note in twin.notes:
            student.note(note)


def shared(oracle: Callable[P, T]) -> Callable[P, T]:
    """Remember an oracle's answers. Those that warm_up.py asks for serve a whole class."""
    answers: dict[str, T] = {}

    @functools.wraps(oracle)
    def sharing(*args: P.args, **kwargs: P.kwargs) -> T:
        if (key := repr((args, kwargs))) not in answers:
            answers[key] = oracle(*args, **kwargs)
        return answers[key]

    return sharing


@contextmanager
def trying(
    try_it: str | Callable[[], str], *lines: str, student: Student | None = None
) -> Iterator[None]:
    """Give any fault in this block a command that reproduces it, and these lines in front.

    Given the student, it also shows what their code printed during the last call.
    """
    try:
        yield
    except Fault as fault:
        if not (fault.try_it or fault.given or fault.cause in NO_COMMAND_SHOWS):
            fault.given = list(lines)
            if student and fault.printed is None and not isinstance(fault, TooSlow):
                fault.printed = student.printed
            with suppress(Fault):  # making a command may mean asking the student's code
                if not isinstance(fault, TooSlow):
                    fault.try_it = try_it() if callable(try_it) else try_it
        raise


def some(items: Iterable[Any], most: int = 6) -> str:
    """The first few items, for a message."""
    shown = [str(item) for item in items]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return (", ".join(shown[:most]) or "nothing") + more
