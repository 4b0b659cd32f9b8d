"""Probes on a problem as a whole: its start, its goals, and whether it affects another."""

import itertools
import sys
from typing import TYPE_CHECKING, Any

from searchlab.kits.search.probe.values import or_none

if TYPE_CHECKING:
    from searchlab.worker.inside.loader import Code

Call = tuple[str, tuple[Any, ...]]  # the name of the student's class, and its arguments
State = Any

_strings_are_as_typed = False


def pass_strings_as_typed(code: "Code") -> None:
    """From now on, a problem gets the very objects that its string arguments would be if typed."""
    global _strings_are_as_typed
    _strings_are_as_typed = True


def make(code: "Code", call: Call) -> Any:
    """The student's problem. From here on, an error is reported as happening with it."""
    name, arguments = call
    if _strings_are_as_typed:
        arguments = tuple(sys.intern(one) if isinstance(one, str) else one for one in arguments)
    label = f"{name}{tuple(arguments)!r}"
    module = code.module.__name__
    code.context = ""
    code.replay = f"import {module}; {module}.{label}"
    try:
        problem = code.require(name)(*arguments)
    except FileNotFoundError:  # it reads a provided file here, not at import
        with code.opening(code.stand_in):
            problem = code.require(name)(*arguments)
    code.context = label if len(label) < 120 else f"{label[:110]}...)"
    code.replay = f"import {module}; from search import Node; print({module}.{label}.{{}})"
    return problem


def initial_state(code: "Code", call: Call) -> tuple[bool, str]:
    """Whether the problem starts at its first argument, and where it does start."""
    initial = getattr(make(code, call), "initial", None)
    # A search keeps states in sets, so an equal one that cannot be hashed will not do.
    is_right = or_none(lambda: initial in {start_of(call)})
    return is_right is True, code.brief(initial)


def goals_among(code: "Code", call: Call, states: list[State]) -> list[int]:
    """The places in this list of the states for which goal_test is true."""
    goal_test = make(code, call).goal_test
    return [number for number, state in enumerate(states) if goal_test(state)]


def accepts_own_goal(code: "Code", call: Call, goal: State) -> bool:
    """Whether goal_test is true for the very object that the problem keeps as its goal."""
    problem = make(code, call)
    return any(problem.goal_test(kept) for kept in vars(problem).values() if kept == goal)


def answers(
    code: "Code", calls: list[Call], order: list[int], questions: list[list[str]]
) -> list[list[str]]:
    """Each problem's answers, when they are used in this order and each is made at its first use.

    Each problem has its own questions, which are Python expressions about p.
    """
    import search

    def answer(question: str, problem: Any) -> str:
        names = {"p": problem, "search": search, "itertools": itertools}
        try:
            return code.brief(eval(question, names))
        except Exception as error:  # another check will report it
            return type(error).__name__

    problems: dict[int, Any] = {}
    replies = []
    for number in order:
        if number not in problems:
            problems[number] = make(code, calls[number])
        replies.append([answer(question, problems[number]) for question in questions[number]])
    return replies


def start_of(call: Call) -> State:
    _, arguments = call
    return arguments[0]
