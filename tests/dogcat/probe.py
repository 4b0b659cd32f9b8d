"""The questions that the grader asks of dc.py. This file runs in the worker, and judges nothing.

A `forgiving` probe goes on past an exception, and leaves None or NaN in that answer's place.
"""

import _thread
import binascii
import functools
import gzip
import itertools
import math
import os
import re
import reprlib
import signal
import struct
import threading
import time
from array import array
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from searchlab.worker.inside.loader import Code

Puzzle = tuple[str, str, str]  # initial, goal, cost
Step = tuple[str, list[tuple[str, float, float]]]  # a word expanded; each word queued, with g and h
RECORDING: list[Step] = []
MOST_EXPANSIONS = 10_000
WORD_LIST = "words34.txt.gz"
MOST_ACTIONS = 2000
CHUNK = 250  # calls of h between looks at whether the judge has seen enough
REPLAY = "import dc; from search import Node; print(dc.%s.{})"


def load(code: "Code") -> None:
    """A word list that is looked for in the wrong place fails one check, not all of them."""
    code.load()
    if code.missing_files and (code.troubles or not getattr(code.module, "dictionary", True)):
        code.load(stand_in=_stand_in)
        failed = [trouble.frames[:1] for trouble in code.troubles]
        code.missing_files = [
            trace
            for trace in code.missing_files
            if trace.frames[:1] in failed or _stand_in(os.path.basename(trace.message))
        ]
    else:
        code.missing_files = []  # the code coped without them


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


def accepts_own_goal(code: "Code", puzzle: Puzzle) -> bool:
    """Whether goal_test is true for the very string that the problem was given."""
    return bool(_make(code, puzzle).goal_test(puzzle[1]))


def successors(
    code: "Code", jobs: list[tuple[Puzzle, list[str]]], forgiving: bool = False
) -> Iterator[tuple[str, list[str | None] | None]]:
    """Each word, with the words that its actions lead to."""
    for puzzle, words in jobs:
        problem = _make(code, puzzle)
        for word in words:
            steps = _steps(code, problem, word, forgiving)
            yield word, None if steps is None else [successor for _, successor in steps]


def step_costs(
    code: "Code", jobs: list[tuple[Puzzle, list[str]]], totals: list[float], forgiving: bool = False
) -> Iterator[tuple[str, list[str], str]]:
    """Each word, with its successors and path_cost to each. The running totals take turns."""
    for puzzle, words in jobs:
        problem = _make(code, puzzle)
        for word in words:
            steps = [step for step in _steps(code, problem, word, forgiving) or () if step[1]]
            calls = [(c, word, a, to) for (a, to), c in zip(steps, itertools.cycle(totals))]
            try:
                costs = list(itertools.starmap(problem.path_cost, calls))
            except Exception:
                costs = [_attempt(forgiving, problem.path_cost, *call) for call in calls]
            packed = _pack(code, costs, "path_cost", forgiving)
            yield word, [successor for _, successor in steps], binascii.b2a_base64(packed).decode()


def estimates(
    code: "Code",
    jobs: list[tuple[Puzzle, list[str] | None]],
    every_word: dict[str, list[str]],
    forgiving: bool = False,
    afresh: bool = False,
) -> Iterator[bytes]:
    """For each job, h at its words (by default, every word of that length), packed."""
    from search import Node

    kept: dict[str, list[Node]] = {}  # making nodes costs as much as calling h

    def nodes_for_every_word(length: str) -> list[Node]:
        words = every_word[length]
        if length not in kept or any(vars(n) != vars(Node(n.state)) for n in kept[length][:3]):
            kept[length] = list(map(Node, words))  # none yet, or h has written on them
        return kept[length]

    for puzzle, alike in itertools.groupby(jobs, key=lambda job: job[0]):
        if afresh:
            load(code)
        # __init__ may do h's work for its goal, so a failure there counts as one of h's.
        problem = _attempt(forgiving, _make, code, puzzle)
        h: Any = None if problem is None else problem.h
        for _, words in alike:
            nodes = list(map(Node, words)) if words else nodes_for_every_word(str(len(puzzle[1])))
            values: list[Any] = []
            for first in range(0, len(nodes), CHUNK):
                if first and code.cancelled:
                    return
                chunk = nodes[first : first + CHUNK]
                try:
                    values += [h(node) for node in chunk]
                except Exception:
                    values += [_attempt(forgiving, h, node) for node in chunk]
            yield _pack(code, values, "h", forgiving, nodes)


def solutions(
    code: "Code", puzzles: list[Puzzle], use_h: bool, excused: tuple[str, ...] = ()
) -> Iterator[tuple[list[str], float, list[float], int]]:
    """A* on each puzzle: the ladder (empty if none), its cost, h along it, and nodes expanded.

    `excused` names what has been charged already, and is to be worked around.
    """
    import search

    class Watched(search.Problem):
        """Counts expansions, and gives up when the judge has seen enough."""

        def __init__(self, problem: Any, goal: str) -> None:
            super().__init__(problem.initial, goal)
            borrowed = ["result", "path_cost"] + ["goal_test"] * ("goal_test" not in excused)
            vars(self).update({name: getattr(problem, name) for name in borrowed})
            self.problem, self.expanded = problem, 0

        def actions(self, state: Any) -> list[Any]:
            self.expanded += 1
            if code.cancelled:
                return []
            offer = _sound_actions if "steps" in excused else _actions
            return offer(code, self.problem, state)

    for puzzle in puzzles:
        if "memory" in excused:
            load(code)
        watched = Watched(problem := _make(code, puzzle), puzzle[1])
        h = problem.h if use_h else lambda node: 0
        if "h" in excused:
            h = _or_zero(h)
        try:
            end = search.astar_search(watched, h)
        except TypeError:  # if a method returns the wrong kind of thing, say which
            _name_wrong_type(code, problem, puzzle[0])
            raise
        if code.cancelled:
            return
        path = end.path() if end else []
        (total,) = unpack(_pack(code, [end.path_cost if end else 0], "path_cost"))
        h_values = unpack(_pack(code, list(map(h, path)), "h")).tolist()
        yield [str(node.state) for node in path], total, h_values, watched.expanded


def time_in_h(code: "Code", puzzles: list[Puzzle]) -> Iterator[float]:
    """For each search, the processor time that it spends in __init__ and h."""
    import search

    seconds = 0.0

    def timed(function: Callable[..., Any], *arguments: Any) -> Any:
        nonlocal seconds
        started = time.thread_time()
        answer = function(*arguments)
        seconds += time.thread_time() - started
        return answer

    for puzzle in puzzles:
        seconds = 0.0
        problem = timed(_make, code, puzzle)
        search.astar_search(problem, functools.partial(timed, problem.h))
        yield seconds


def record_search(code: "Code", puzzle: Puzzle, use_h: bool, seconds: float) -> list[str]:
    """The ladder that A* finds. However it ends, `recorded` then gives the steps that it took."""
    import search

    class Recorded(search.InstrumentedProblem):
        def actions(self, state: Any) -> list[Any]:
            if len(RECORDING) > MOST_EXPANSIONS:
                raise code.Wrong(f"The search was stopped after {MOST_EXPANSIONS:,} expansions.")
            RECORDING.append((str(state)[:20], []))
            return _actions(code, self.problem, state)

    def estimate(node: Any) -> float:
        (g,) = unpack(_pack(code, [node.path_cost], "path_cost"))
        (h,) = unpack(_pack(code, [problem.h(node) if use_h else 0], "h", nodes=[node]))
        RECORDING[-1][1].append((str(node.state)[:20], g, h))
        return h

    def give_up(*_: Any) -> None:
        raise TimeoutError(f"it was still going after {seconds:g} s")

    RECORDING[:] = [("", [])]
    signal.signal(signal.SIGINT, give_up)
    (alarm := threading.Timer(seconds, _thread.interrupt_main)).start()
    try:
        end = search.astar_search(Recorded(problem := _make(code, puzzle)), estimate)
    finally:
        alarm.cancel()
    return [str(node.state)[:20] for node in end.path()] if end else []


def recorded(code: "Code") -> list[Step]:
    return RECORDING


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
        return " ".join(sorted(successor for _, successor in _steps(code, problem, word) or ()))

    def dearest_step(problem: Any, word: str) -> Any:
        return max(problem.path_cost(0, word, *step) for step in _steps(code, problem, word) or ())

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


def unpack(packed: bytes | str) -> "array[float]":
    raw = binascii.a2b_base64(packed) if isinstance(packed, str) else packed
    return array("B" if raw[:1] == b"B" else "d", raw[1:])


def _pack(
    code: "Code", values: list[Any], method: str, forgiving: bool = False, nodes: Any = ()
) -> bytes:
    """Far quicker to send than JSON. Small whole numbers take a byte each, and others eight."""
    try:
        return b"B" + bytearray(values)
    except (TypeError, ValueError):
        pass
    try:
        return b"d" + struct.pack(f"{len(values)}d", *values)
    except struct.error:
        if forgiving:
            return _pack(code, list(map(_number, values)), method)
    odd = next(i for i, value in enumerate(values) if _number(value) is math.nan)
    message = f"With {code.context}, {method} returned {reprlib.repr(values[odd])}, not a number."
    message += " Does every branch end in a return?" * (values[odd] is None)
    raise code.Wrong(message, method, f"h(Node({nodes[odd].state!r}))" if nodes else "")


def _number(value: Any) -> float:
    try:
        return float(*struct.unpack("d", struct.pack("d", value)))
    except struct.error:
        return math.nan


def _attempt(forgiving: bool, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        if not forgiving or isinstance(error, MemoryError):
            raise
        return None


def _or_zero(h: Callable[[Any], Any]) -> Callable[[Any], float]:
    return lambda node: max(0, _number(_attempt(True, h, node)))


def _stand_in(name: str) -> str | None:
    if os.path.exists(name):
        return name
    if name.endswith(".gz"):
        return WORD_LIST
    if re.search("word|dict", name, re.IGNORECASE) and name.endswith(".txt"):
        Path("unpacked-words").write_bytes(gzip.decompress(Path(WORD_LIST).read_bytes()))
        return "unpacked-words"
    return None


def _make(code: "Code", arguments: Any) -> Any:
    label = f"DC{tuple(arguments)!r}"
    code.context, code.replay = "", f"import dc; dc.{label}"
    try:
        problem = code.require("DC")(*arguments)
    except FileNotFoundError:  # it reads the word list here, not at import
        with code.opening(_stand_in):
            problem = code.require("DC")(*arguments)
    code.context, code.replay = label, REPLAY % label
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


def _steps(
    code: "Code", problem: Any, word: str, forgiving: bool = False
) -> list[tuple[Any, Any]] | None:
    """Each action at this word, with its result."""
    if (actions := _attempt(forgiving, _actions, code, problem, word)) is None:
        return None
    try:
        results = [problem.result(word, action) for action in actions]
    except Exception:
        results = [_attempt(forgiving, problem.result, word, action) for action in actions]
    for i, successor in enumerate(results):
        if not isinstance(successor, str) or len(successor) != len(word):
            results[i], call = None, f"result({word!r}, {reprlib.repr(actions[i])})"
            if not forgiving:
                wanted = f"a string of {len(word)} letters"
                message = f"{call} returned {reprlib.repr(successor)}, not {wanted}."
                raise code.Wrong(message, "result", call)
    return list(zip(actions, results))


def _sound_actions(code: "Code", problem: Any, word: str) -> list[Any]:
    """Those for which result and path_cost give answers of the right kind."""
    steps = [step for step in _steps(code, problem, word, forgiving=True) or () if step[1]]
    prices = [_attempt(True, problem.path_cost, 0, word, *step) for step in steps]
    return [action for (action, _), price in zip(steps, prices) if _number(price) >= 0]


def _name_wrong_type(code: "Code", problem: Any, word: str) -> None:
    from search import Node

    _pack(code, [problem.h(Node(word))], "h", nodes=[Node(word)])
    steps = _steps(code, problem, word) or ()
    _pack(code, [problem.path_cost(0, word, *step) for step in steps], "path_cost")
