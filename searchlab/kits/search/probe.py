"""The questions that the kit asks of a search.Problem. This runs in the worker, and judges nothing.

A `forgiving` probe goes on past an exception, and marks that answer's place.
"""

import _thread
import binascii
import heapq
import itertools
import math
import signal
import struct
import threading
import time
from array import array
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from searchlab.worker.inside.loader import Code

Call = tuple[str, tuple[Any, ...]]  # the name of a class, and its arguments
State = Any
FAILED = -1  # in place of a count of actions, or of a next state
STRANGER = -2  # in place of a next state that the table does not have
MOST_ACTIONS = 2000
MOST_EXPANSIONS = 10_000
CHUNK = 250  # calls of h between looks at whether the judge has seen enough

Expansion = tuple[State, list[tuple[State, float, float]]]  # and each state queued, with g and h
RECORDING: list[Expansion] = []


def make(code: "Code", call: Call) -> Any:
    """The student's problem. From here on, an error is reported as happening with it."""
    name, arguments = call
    label, module = f"{name}{tuple(arguments)!r}", code.module.__name__
    code.context, code.replay = "", f"import {module}; {module}.{label}"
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
    return _attempt(True, {call[1][0]}.__contains__, initial) is True, code.brief(initial)


def goals_among(code: "Code", call: Call, states: list[State]) -> list[int]:
    goal_test = make(code, call).goal_test
    return [number for number, state in enumerate(states) if goal_test(state)]


def accepts_own_goal(code: "Code", call: Call, goal: State) -> bool:
    """Whether goal_test is true for the very object that the problem keeps as its goal."""
    problem = make(code, call)
    return any(problem.goal_test(kept) for kept in vars(problem).values() if kept == goal)


def steps(
    code: "Code",
    spaces: list[list[State]],
    jobs: list[tuple[Call, int, list[int], list[float]]],
    forgiving: bool,
) -> Iterator[tuple[list[int], list[int], list[State], str]]:
    """For each job: how many actions each state has, where they lead, and what path_cost gives.

    A job is a problem, a space, some states of it, and the costs so far, which take turns.
    With no such costs, path_cost is not called.
    """
    numbers = [{state: number for number, state in enumerate(states)} for states in spaces]
    problems: dict[int, Any] = {}
    for call, space, asked, totals in jobs:
        if id(call) not in problems:
            problems = {id(call): make(code, call)}
        problem, number = problems[id(call)], numbers[space]
        counts, targets, strangers, costs = [], [], [], []
        next_total = itertools.cycle(totals)
        for state in map(spaces[space].__getitem__, asked):
            if code.cancelled:
                return
            actions = _attempt(forgiving, _actions, code, problem, state)
            counts.append(FAILED if actions is None else len(actions))
            actions = actions or []
            results = _results(problem.result, state, actions, forgiving)
            found = _numbered(code, state, actions, results, number, forgiving)
            targets += found
            if STRANGER in found:
                strangers += [to for to, n in zip(results, found) if n == STRANGER]
            if totals:
                calls = list(zip(actions, results, next_total))
                costs += _costs(problem.path_cost, state, calls, forgiving)
        packed = _pack(code, costs, "path_cost", forgiving)
        yield counts, targets, strangers, binascii.b2a_base64(packed).decode()


def estimates(
    code: "Code",
    spaces: list[list[State]],
    batches: list[tuple[int, list[tuple[Call, list[int] | None]]]],
    forgiving: bool,
    afresh: bool = False,
) -> Iterator[bytes]:
    """For each batch, the values of h, packed.

    A batch is a space, and problems that each have some of its states, or None for all.
    """
    stock = Nodes(spaces)
    last_call, h = None, None
    for space, problems in batches:
        values: list[Any] = []
        for call, asked in problems:
            if call != last_call:
                if afresh:
                    code.reload()
                # __init__ may do h's work for its goal, so a failure there counts as one of h's.
                last_call, problem = call, _attempt(forgiving, make, code, call)
                h = None if problem is None else problem.h
            nodes = stock.at(space, asked)
            for first in range(0, len(nodes), CHUNK):
                if code.cancelled:
                    return
                values += _estimates(code, h, nodes[first : first + CHUNK], forgiving)
        yield _pack(code, values, "h", forgiving)


def solutions(
    code: "Code",
    spaces: list[list[State]],
    puzzles: list[tuple[Call, int, list[State]]],
    use_h: bool,
    excused: list[str],
    timed: bool,
) -> Iterator[tuple[list[State], list[float], list[float], int, float]]:
    """A* on each puzzle: the path, g and h along it, the nodes expanded, and the seconds taken.

    Those are in __init__ and, if it is `timed`, in h.
    A puzzle is a problem, a space and its goal states. `excused` names what has been charged
    already, and is to be worked around. The search then keeps to the states of the space.
    """
    import search

    known = list(map(set, spaces))

    class Watched(search.Problem):
        """Counts expansions, and gives up when the judge has seen enough."""

        def __init__(self, problem: Any, states: set[State], goals: list[State]) -> None:
            super().__init__(problem.initial, goals)
            self.problem, self.states, self.expanded = problem, states, 0
            borrowed = {"result", "path_cost", "goal_test"}.difference(excused)
            vars(self).update({name: getattr(problem, name) for name in borrowed})

        def actions(self, state: State) -> list[Any]:
            self.expanded += 1
            if code.cancelled:
                return []
            if excused:
                return _sound_actions(code, self.problem, state, self.states)
            return _actions(code, self.problem, state)

        def path_cost(self, c: float, state1: State, action: Any, state2: State) -> Any:
            return c + self.problem.path_cost(0, state1, action, state2)

    for call, space, goals in puzzles:
        if "memory" in excused:
            code.reload()
        clock = Stopwatch()
        problem = clock.timing(make)(code, call)
        watched = Watched(problem, known[space] if excused else set(), goals)
        h = problem.h if use_h else lambda node: 0
        if "h" in excused:
            h = _or_zero(h)
        try:
            end = search.astar_search(watched, clock.timing(h) if timed else h)
        except TypeError:  # if a method returns the wrong kind of thing, say which
            _name_wrong_type(code, problem, call[1][0])
            raise
        if code.cancelled:
            return
        path = end.path() if end else []
        g = unpack(_pack(code, [node.path_cost for node in path], "path_cost")).tolist()
        h_values = unpack(_pack(code, _estimates(code, h, path, False), "h")).tolist()
        states = [_plain(code, node.state) for node in path]
        yield states, g, h_values, watched.expanded, clock.seconds


def record_search(
    code: "Code", call: Call, use_h: bool, seconds: float
) -> list[tuple[State, float]]:
    """The path that A* finds, with each g. However it ends, `recorded` then gives its steps."""
    import search

    class Recorded(search.InstrumentedProblem):
        def actions(self, state: State) -> list[Any]:
            if len(RECORDING) > MOST_EXPANSIONS:
                raise code.Wrong(f"The page draws no more than {MOST_EXPANSIONS:,} expansions.")
            RECORDING.append((_plain(code, state), []))
            return _actions(code, self.problem, state)

    def estimate(node: Any) -> float:
        (g,) = unpack(_pack(code, [node.path_cost], "path_cost"))
        (h,) = _estimates(code, problem.h, [node], False) if use_h else [0]
        RECORDING[-1][1].append((_plain(code, node.state), g, float(h)))
        return float(h)

    def give_up(*_: Any) -> None:
        raise TimeoutError(f"it was still going after {seconds:g} s")

    RECORDING[:] = [(None, [])]
    signal.signal(signal.SIGINT, give_up)
    alarm = threading.Timer(seconds, _thread.interrupt_main)
    alarm.start()
    try:
        problem = make(code, call)
        end = search.astar_search(Recorded(problem), estimate)
    except TypeError:
        if RECORDING[0][1]:
            _name_wrong_type(code, problem, call[1][0])
        raise
    finally:
        alarm.cancel()
    return [(_plain(code, node.state), float(node.path_cost)) for node in end.path()] if end else []


def recorded(code: "Code") -> list[Expansion]:
    return RECORDING


def answers(
    code: "Code", calls: list[Call], order: list[int], questions: list[list[str]]
) -> list[list[str]]:
    """Use the problems in this order, making each when it is first needed. Say how each answers.

    Each problem has its own questions, which are Python about p.
    """
    import search

    def answer(question: str, problem: Any) -> str:
        try:
            return code.brief(
                eval(question, {"p": problem, "search": search, "itertools": itertools})
            )
        except Exception as error:  # another check will report it
            return type(error).__name__

    problems: dict[int, Any] = {}
    replies = []
    for number in order:
        if number not in problems:
            problems[number] = make(code, calls[number])
        replies.append([answer(question, problems[number]) for question in questions[number]])
    return replies


def walk(
    code: "Code", call: Call, starts: list[State], most: int
) -> Iterator[tuple[State, bool, list[tuple[State, float]]]]:
    """For the model: up to `most` states, with whether each is a goal, and its priced steps.

    It goes forward from the starts or, with none, backward from the goal. The nearest come first.
    """
    problem = make(code, call)
    goal = getattr(problem, "goal", None)
    ends = goal if isinstance(goal, list) else [goal]
    if not starts and not all(end is not None and code.is_plain(end) for end in ends):
        raise code.Wrong(
            f"There are more than {most:,} states, so the kit lists those near the goal. "
            "For that, self.goal must be a state or a list of states."
        )
    known: dict[State, dict[State, float]] = {}

    def onward(state: State) -> dict[State, float]:
        if state not in known:
            known[state] = _priced_steps(code, problem, state)
        return known[state]

    order, done = itertools.count(), set[State]()
    frontier = [(0.0, next(order), state) for state in starts or ends]
    while frontier and len(done) < most:
        cost, _, state = heapq.heappop(frontier)
        if state in done:
            continue
        done.add(state)
        yield state, bool(problem.goal_test(state)), list(onward(state).items())
        for other in onward(state):
            price = onward(state)[other] if starts else onward(other).get(state)
            if price is None:
                raise code.Wrong(
                    f"There are more than {most:,} states, so the kit walks back from the goal. "
                    f"For that, every step needs a way back. {state!r} -> {other!r} has none."
                )
            heapq.heappush(frontier, (cost + price, next(order), other))


class Nodes:
    """Making a node costs as much as calling h, so each is used again, until h writes on one."""

    def __init__(self, spaces: list[list[State]]) -> None:
        import search

        class Node(search.Node):
            def __setattr__(node, name: str, value: Any) -> None:
                self.are_spoilt = True
                super().__setattr__(name, value)

        self.spaces, self.plain, self.watched = spaces, search.Node, Node
        self.kept: dict[int, list[Any]] = {}
        self.are_spoilt = False

    def at(self, space: int, asked: list[int] | None) -> list[Any]:
        states = self.spaces[space]
        if self.are_spoilt:
            return [self.plain(states[n]) for n in (range(len(states)) if asked is None else asked)]
        if space not in self.kept:
            self.kept[space] = list(map(self.plain, states))
            for node in self.kept[space]:
                node.__class__ = self.watched
        kept = self.kept[space]
        return kept if asked is None else [kept[number] for number in asked]


class Stopwatch:
    """Adds up the processor time of some calls."""

    seconds = 0.0

    def timing(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*arguments: Any) -> Any:
            started = time.thread_time()
            answer = function(*arguments)
            self.seconds += time.thread_time() - started
            return answer

        return timed


def unpack(packed: bytes | str) -> "array[float]":
    raw = binascii.a2b_base64(packed) if isinstance(packed, str) else packed
    return array("B" if raw[:1] == b"B" else "d", raw[1:])


def _pack(code: "Code", values: list[Any], method: str, forgiving: bool = False) -> bytes:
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
    raise _not_a_number(code, next(v for v in values if _number(v) is math.nan), method)


def _not_a_number(code: "Code", value: Any, method: str, call: str = "") -> Exception:
    message = f"With {code.context}, {method} returned {code.brief(value)}, not a number."
    if value is None:
        message += " A function that ends without a return gives None."
    return code.Wrong(message, method, call)


def _number(value: Any) -> float:
    try:
        return float(*struct.unpack("d", struct.pack("d", value)))
    except struct.error:
        return math.nan


def _plain(code: "Code", state: State) -> State:
    return state if code.is_plain(state) else code.brief(state)


def _attempt(forgiving: bool, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        if not forgiving or isinstance(error, MemoryError):
            raise
        return None


def _results(result: Any, state: State, actions: list[Any], forgiving: bool) -> list[Any]:
    try:
        return [result(state, action) for action in actions]
    except Exception:
        return [_attempt(forgiving, result, state, action) for action in actions]


def _costs(path_cost: Any, state: State, calls: list[Any], forgiving: bool) -> list[Any]:
    try:
        return [path_cost(c, state, action, to) for action, to, c in calls]
    except Exception:
        return [_attempt(forgiving, path_cost, c, state, action, to) for action, to, c in calls]


def _estimates(code: "Code", h: Any, nodes: list[Any], forgiving: bool) -> list[Any]:
    if forgiving:
        try:
            return [h(node) for node in nodes]
        except Exception:
            return [_attempt(True, h, node) for node in nodes]
    values = [h(node) for node in nodes]
    for node, value in zip(nodes, values):
        if _number(value) is math.nan:
            raise _not_a_number(code, value, "h", f"h(Node({node.state!r}))")
    return values


def _or_zero(h: Callable[[Any], Any]) -> Callable[[Any], float]:
    return lambda node: max(0, _number(_attempt(True, h, node)))


def _actions(code: "Code", problem: Any, state: State) -> list[Any]:
    offered = problem.actions(state)
    if not hasattr(offered, "__iter__"):
        message = f"actions({state!r}) returned {code.brief(offered)}, not a list of actions."
        raise code.Wrong(message, "actions", f"actions({state!r})")
    actions = list(itertools.islice(offered, MOST_ACTIONS))
    if len(actions) == MOST_ACTIONS:
        where = getattr(offered, "gi_frame", None)
        line = f" (it was at line {where.f_lineno} of {code.path.name})" if where else ""
        message = f"actions({state!r}) was still going after {MOST_ACTIONS:,} actions{line}."
        raise code.Wrong(message, "actions")
    return actions


def _numbered(
    code: "Code",
    state: State,
    actions: list[Any],
    results: list[Any],
    number: dict[State, int],
    forgiving: bool,
) -> list[int]:
    """The number of each result in the table, or else STRANGER, or FAILED if it is no state."""
    try:
        return [number[result] for result in results]
    except (KeyError, TypeError):
        pass
    found = []
    for action, result in zip(actions, results):
        known = _attempt(True, number.get, result)
        if known is None and type(result) is type(state) and code.is_plain(result):
            known = STRANGER
        if known is None and not forgiving:
            call = f"result({state!r}, {code.brief(action)})"
            kind = {"str": "a string", "tuple": "a tuple"}.get(type(state).__name__, "a number")
            message = f"{call} returned {code.brief(result)}, not {kind} like {state!r}."
            if type(result) is type(state):
                message += " There can be no list, set or other object inside it."
            raise code.Wrong(message, "result", call)
        found.append(FAILED if known is None else known)
    return found


def _sound_actions(code: "Code", problem: Any, state: State, states: set[State]) -> list[Any]:
    """Those that lead to one of these states, at a price that is a number from 0 up."""

    def is_sound(action: Any) -> bool:
        result = problem.result(state, action)
        return result in states and problem.path_cost(0, state, action, result) >= 0

    actions = _attempt(True, _actions, code, problem, state) or []
    return [action for action in actions if _attempt(True, is_sound, action)]


def _priced_steps(code: "Code", problem: Any, state: State) -> dict[State, float]:
    """The model's steps. If two actions make the same step, the cheaper one counts."""
    prices: dict[State, float] = {}
    for action in _actions(code, problem, state):
        result = problem.result(state, action)
        if not code.is_plain(result):
            raise code.Wrong(
                f"result({state!r}, {action!r}) is {code.brief(result)}. "
                "A state must be a string, a number, or a plain tuple of such values. "
                "For a set, use tuple(sorted(...))."
            )
        price = problem.path_cost(0, state, action, result)
        if not 0 <= _number(price) < math.inf:
            raise code.Wrong(
                f"The step {state!r} -> {result!r} costs {code.brief(price)}. "
                "A price must be a number from 0 up."
            )
        prices[result] = min(float(price), prices.get(result, math.inf))
    return prices


def _name_wrong_type(code: "Code", problem: Any, state: State) -> None:
    from search import Node

    _estimates(code, problem.h, [Node(state)], forgiving=False)
    actions = _actions(code, problem, state)
    results = [problem.result(state, action) for action in actions]
    _numbered(code, state, actions, results, {}, forgiving=False)
    _pack(code, [problem.path_cost(0, state, *step) for step in zip(actions, results)], "path_cost")
