"""The probe that tries h at many states."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from searchlab.kits.search.probe.problems import Call, State, make
from searchlab.kits.search.probe.values import attempt, is_a_number, not_a_number, or_none, pack

if TYPE_CHECKING:
    from searchlab.worker.inside.loader import Code

CHUNK = 250  # calls of h between looks at whether the judge has seen enough


def estimates(
    code: "Code",
    spaces: list[list[State]],
    batches: list[tuple[int, list[tuple[Call, list[int] | None]]]],
    catch_errors: bool,
    reload_each_goal: bool,
) -> Iterator[bytes]:
    """For each batch, the values of h, packed.

    A batch is a space, and problems that each have some of its states, or None for all.
    """
    node_cache = NodeCache(spaces)
    last_call, h = None, None
    for space, problems in batches:
        values: list[Any] = []
        for call, asked in problems:
            if call != last_call:
                last_call = call
                if reload_each_goal:
                    code.reload()
                # __init__ may do h's work for its goal, so a failure there counts as one of h's.
                problem = attempt(make, code, call, catch_errors=catch_errors)
                h = None if problem is None else problem.h
            nodes = node_cache.nodes(space, asked)
            for first in range(0, len(nodes), CHUNK):
                if code.cancelled:
                    return
                chunk = nodes[first : first + CHUNK]
                values += _h_or_none(h, chunk) if catch_errors else checked_h(code, h, chunk)
        yield pack(code, values, "h", catch_errors)


class NodeCache:
    """A node for each state. Making one costs as much as calling h, so each is used again.

    That ends if h ever stores something on a node, which would carry over to another goal.
    """

    def __init__(self, spaces: list[list[State]]) -> None:
        import search

        cache = self

        class Node(search.Node):  # a student may print its name
            def __setattr__(self, name: str, value: Any) -> None:
                cache.was_written_on = True
                super().__setattr__(name, value)

        self.spaces = spaces
        self.plain_node = search.Node
        self.watched_node = Node
        self.was_written_on = False
        self._nodes: dict[int, list[Any]] = {}

    def nodes(self, space: int, asked: list[int] | None) -> list[Any]:
        """The nodes for these states of a space, or for all its states."""
        states = self.spaces[space]
        if self.was_written_on:
            numbers = range(len(states)) if asked is None else asked
            return [self.plain_node(states[number]) for number in numbers]
        if space not in self._nodes:
            self._nodes[space] = [self.plain_node(state) for state in states]
            for node in self._nodes[space]:
                node.__class__ = self.watched_node  # only now, since __init__ writes on it
        nodes = self._nodes[space]
        return nodes if asked is None else [nodes[number] for number in asked]


def checked_h(code: "Code", h: Any, nodes: list[Any]) -> list[Any]:
    """h at each node. It is an error if one is not a number."""
    values = [h(node) for node in nodes]
    for node, value in zip(nodes, values):
        if not is_a_number(value):
            raise not_a_number(code, value, "h", f"h(Node({node.state!r}))")
    return values


def _h_or_none(h: Any, nodes: list[Any]) -> list[Any]:
    """h at each node, or None where it raises an exception."""
    if h is None:  # there is no problem to ask, as in a first run on the stubs
        return [math.nan] * len(nodes)
    try:
        return [h(node) for node in nodes]
    except Exception:
        return [or_none(h, node) for node in nodes]
