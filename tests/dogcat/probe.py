"""The questions that the grader asks of dc.py. This file runs in the worker, and judges nothing."""

import binascii
import itertools
import os
import reprlib
import struct
from array import array
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from searchlab.worker.inside.loader import Code

Puzzle = tuple[str, str, str]  # initial, goal, cost
MOST_ACTIONS = 2000
CHUNK = 250  # enough questions at a time that passing the answers on costs little


def load(code: "Code") -> None:
    # A path from the student's laptop fails one check. It need not fail all the others.
    code.load(stand_in=lambda name: name if os.path.exists(name) else None)


def initial_state(code: "Code", arguments: list[str]) -> str | None:
    initial = getattr(_make(code, arguments), "initial", None)
    return initial if isinstance(initial, str) else None


def settings(code: "Code", arguments: list[str]) -> list[str]:
    """The strings that a problem keeps, under whatever names."""
    kept = vars(_make(code, arguments)).values()
    return sorted({value for value in kept if isinstance(value, str) and value.isalpha()})


def rejects(code: "Code", puzzle: Puzzle) -> bool:
    """Any way of refusing will do, even sys.exit."""
    try:
        _make(code, puzzle)
    except (Exception, SystemExit):
        return True
    return False


def label(code: "Code", puzzle: Puzzle) -> str:
    problem = _make(code, puzzle)
    text = problem.__repr__()
    if not isinstance(text, str):
        raise code.Wrong(f"__repr__ returned {reprlib.repr(text)}, not a string.", "__repr__")
    return text[:1000].partition(" at 0x")[0]  # an address would differ from run to run


def goals_among(code: "Code", puzzle: Puzzle, words: list[str]) -> list[str]:
    return list(filter(_make(code, puzzle).goal_test, words))


def successors(
    code: "Code", jobs: list[tuple[Puzzle, list[str]]]
) -> Iterator[tuple[str, list[str]]]:
    """Each word, with the words that its actions lead to."""
    for puzzle, words in jobs:
        problem = _make(code, puzzle)
        for word in words:
            yield word, [successor for _, successor in _steps(code, problem, word)]


def step_costs(
    code: "Code", jobs: list[tuple[Puzzle, list[str]]], totals: list[float]
) -> Iterator[tuple[str, list[str], str]]:
    """Each word, with its successors and path_cost to each. The running totals take turns."""
    for puzzle, words in jobs:
        problem = _make(code, puzzle)
        for word in words:
            steps = _steps(code, problem, word)
            costs = [
                problem.path_cost(c, word, *step) for step, c in zip(steps, itertools.cycle(totals))
            ]
            yield (
                word,
                [successor for _, successor in steps],
                _pack(code, costs, "path_cost"),
            )


def estimates(
    code: "Code", jobs: list[tuple[Puzzle, list[str] | None]], every_word: dict[str, list[str]]
) -> Iterator[str]:
    """For each job, h at its words (by default, every word of that length), as packed floats."""
    from search import Node

    kept: dict[str, list[Node]] = {}  # making nodes costs as much as calling h
    for puzzle, words in jobs:
        problem, length = _make(code, puzzle), str(len(puzzle[1]))
        if words:
            nodes = list(map(Node, words))
        else:
            words = every_word[length]
            if length not in kept or any(
                vars(n) != vars(Node(w)) for n, w in zip(kept[length], words[:3])
            ):
                kept[length] = list(map(Node, words))  # none yet, or h has written on them
            nodes = kept[length]
        values: list[Any] = []
        for first in range(0, len(nodes), CHUNK):
            values += [problem.h(node) for node in nodes[first : first + CHUNK]]
            if code.cancelled:
                break
        yield _pack(code, values, "h", nodes)


def estimates_in_a_row(code: "Code", jobs: list[tuple[Puzzle, list[str]]]) -> Iterator[str]:
    """Like estimates, for a great many small jobs: their answers run on, one after another."""
    from search import Node

    for first in range(0, len(jobs), CHUNK):
        row = array("d")
        for puzzle, words in jobs[first : first + CHUNK]:
            problem, nodes = _make(code, puzzle), [Node(word) for word in words]
            row += _numbers(code, [problem.h(node) for node in nodes], "h", nodes)
            if code.cancelled:
                break
        yield _as_text(row)


def solutions(
    code: "Code", puzzles: list[Puzzle], use_h: bool
) -> Iterator[tuple[list[str], float, list[float], int]]:
    """A* on each puzzle: the ladder (empty if none), its cost, h along it, and nodes expanded."""
    import search

    class Watched(search.Problem):
        """Counts expansions, and gives up when the judge has seen enough."""

        def __init__(self, problem: Any, may_give_up: bool) -> None:
            vars(self).update({name: getattr(problem, name) for name in _USED_BY_SEARCH})
            self.problem, self.may_give_up, self.expanded = problem, may_give_up, 0

        def actions(self, state: Any) -> list[Any]:
            self.expanded += 1
            if code.cancelled and self.may_give_up:
                return []
            return _actions(code, self.problem, state)

    for puzzle in puzzles:
        problem = _make(code, puzzle)
        watched = Watched(problem, may_give_up=puzzle is not puzzles[0])
        try:
            end = search.astar_search(watched, problem.h if use_h else lambda node: 0)
        except TypeError:  # if a method returns the wrong kind of thing, say which
            _name_wrong_type(code, problem, puzzle[0])
            raise
        if code.cancelled and watched.may_give_up:
            return
        path = end.path() if end else []
        total = _numbers(code, [end.path_cost if end else 0], "path_cost")[0]
        h_values = _numbers(code, list(map(problem.h, path)), "h").tolist()
        yield [str(node.state) for node in path], total, h_values, watched.expanded


_USED_BY_SEARCH = ("initial", "result", "goal_test", "path_cost")


def behavior(
    code: "Code", puzzles: list[Puzzle], order: list[int], words: list[str]
) -> list[dict[str, str]]:
    """Use the problems in this order, making each when it is first needed. Say how each answers."""
    from search import Node

    def attempt(question: Any, *args: Any) -> str:
        try:
            return reprlib.repr(question(*args))
        except Exception as error:  # another check will report it
            return type(error).__name__

    def leads_to(problem: Any, word: str) -> str:
        return " ".join(sorted(successor for _, successor in _steps(code, problem, word)))

    def dearest_step(problem: Any, word: str) -> Any:
        return max(problem.path_cost(0, word, *step) for step in _steps(code, problem, word))

    problems: dict[int, Any] = {}
    answers = []
    for number in order:
        if number not in problems:
            problems[number] = _make(code, puzzles[number])
        problem = problems[number]
        answers.append({"initial": attempt(getattr, problem, "initial")})
        for word in words:
            answers[-1] |= {
                f"goal_test({word!r})": attempt(lambda p, w: bool(p.goal_test(w)), problem, word),
                f"h(Node({word!r}))": attempt(problem.h, Node(word)),
                f"the words after {word!r}": attempt(leads_to, problem, word),
                f"the dearest step from {word!r}": attempt(dearest_step, problem, word),
            }
    return answers


def unpack(packed: str) -> "array[float]":
    return array(packed[0], binascii.a2b_base64(packed[1:]))


def _pack(code: "Code", values: list[Any], method: str, nodes: Any = ()) -> str:
    """Small whole numbers take a byte each, and any others take eight."""
    try:
        return _as_text(array("B", bytearray(values)))
    except (TypeError, ValueError):
        return _as_text(_numbers(code, values, method, nodes))


def _as_text(numbers: "array[Any]") -> str:
    """An array's type code and bytes, which are far quicker to send than a list in JSON."""
    return numbers.typecode + binascii.b2a_base64(numbers, newline=False).decode()


def _make(code: "Code", arguments: Any) -> Any:
    code.context = code.replay = ""
    problem = code.require("DC")(*arguments)
    code.context = f"DC{tuple(arguments)!r}"
    code.replay = f'python -c "import dc; from search import Node; print(dc.{code.context}.{{}})"'
    return problem


def _actions(code: "Code", problem: Any, word: str) -> list[Any]:
    offered = problem.actions(word)
    if not hasattr(offered, "__iter__"):
        message = f"actions({word!r}) returned {reprlib.repr(offered)}, not a list of actions."
        raise code.Wrong(message, "actions", f"actions({word!r})")
    actions = list(itertools.islice(offered, MOST_ACTIONS))
    if len(actions) == MOST_ACTIONS:
        where = getattr(offered, "gi_frame", None)
        line = f" (it was at line {where.f_lineno} of dc.py)" if where else ""
        message = f"actions({word!r}) was still going after {MOST_ACTIONS:,} actions{line}."
        raise code.Wrong(message, "actions")
    return actions


def _steps(code: "Code", problem: Any, word: str) -> list[tuple[Any, str]]:
    """Each action at this word, with its result."""
    steps = [(action, problem.result(word, action)) for action in _actions(code, problem, word)]
    for action, successor in steps:
        if not isinstance(successor, str) or len(successor) != len(word):
            call = f"result({word!r}, {reprlib.repr(action)})"
            message = (
                f"{call} returned {reprlib.repr(successor)}, not a string of {len(word)} letters."
            )
            raise code.Wrong(message, "result", call)
    return steps


def _numbers(code: "Code", values: list[Any], method: str, nodes: Any = ()) -> "array[float]":
    try:
        return array("d", struct.pack(f"{len(values)}d", *values))  # quicker than array alone
    except struct.error:
        odd = next((value for value in values if not isinstance(value, float | int)), values[0])
        message = f"With {code.context}, {method} returned {reprlib.repr(odd)}, not a number."
        call = f"h(Node({nodes[values.index(odd)].state!r}))" if nodes else ""
        raise code.Wrong(f"{message} Does every branch end in a return?", method, call) from None


def _name_wrong_type(code: "Code", problem: Any, word: str) -> None:
    from search import Node

    _numbers(code, [problem.h(Node(word))], "h")
    steps = _steps(code, problem, word)
    _numbers(code, [problem.path_cost(0, word, *step) for step in steps], "path_cost")
