"""A problem's states, steps and prices as a table, and the true costs that follow from them."""

import math
from collections import deque
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

State = Any  # a string, a number, or a tuple of states
Numbers = NDArray[np.float64]
Indices = NDArray[np.intp]  # of states, or of goals
TOLERANCE = 1e-4  # far above float rounding, and far below any real difference in cost
MOST_REMEMBERED = 100  # goals whose true costs a space keeps


@dataclass(eq=False)
class Space:
    """States are known by their numbers, and the simplest come first.

    A space that is too large to list has only the states within `radius` of its goal. Those are
    `listed`, with every step from them. The states after them are where those steps lead.
    """

    states: list[State]
    source: Indices  # the steps in three columns, in order of their source and then their target
    target: Indices
    price: Numbers
    goals: list[list[int]]  # for each goal that a problem can have, the states that meet it
    listed: int
    radius: float = math.inf
    cost: str = ""  # the name of these prices, if the assignment has several kinds
    # Paths to a goal, a row each, that leave an estimate little room. A short one repeats its end.
    tight_paths: Indices = field(default_factory=lambda: np.zeros((0, 2), np.intp))

    def __post_init__(self) -> None:
        self._costs: dict[int, Numbers] = {}

    @cached_property
    def number(self) -> dict[State, int]:
        return {state: number for number, state in enumerate(self.states)}

    @cached_property
    def step_counts(self) -> Indices:
        """How many steps lead from each state."""
        return np.bincount(self.source, minlength=len(self.states))

    def steps_from(self, state: int) -> dict[int, float]:
        """The price of the step to each next state."""
        own = slice(self._first_step[state], self._first_step[state + 1])
        return dict(zip(self.target[own].tolist(), self.price[own].tolist()))

    def next_states(self, state: int) -> list[State]:
        return [self.states[target] for target in self.steps_from(state)]

    def rows_of(self, source: ArrayLike, target: ArrayLike) -> Indices:
        """Where each of these steps is in the columns, or -1 if there is no such step."""
        wanted = step_keys(source, target)
        found = np.searchsorted(self._keys, wanted)
        return np.where(self._keys[found] == wanted, found, -1)

    def price_of(self, source: ArrayLike, target: ArrayLike) -> Numbers:
        """The price of each of these steps, or NaN if there is no such step."""
        return np.append(self.price, np.nan)[self.rows_of(source, target)]

    def price_along(self, paths: Indices) -> Numbers:
        """The cost of each row of states, or infinity if one of its steps is not there."""
        total = np.zeros(len(paths))
        for here, there in zip(paths.T, paths.T[1:]):
            moves = here != there
            total[moves] += self.price_of(here[moves], there[moves])
        return np.where(np.isnan(total), math.inf, total)

    def costs_to(self, goal: int) -> Numbers:
        """The least cost to the goal from each state. It is infinite where there is no path."""
        if (costs := self._costs.get(goal)) is None:
            costs = self._spread_from(self.goals[goal])
            if len(self._costs) < MOST_REMEMBERED:
                self._costs[goal] = costs
        return costs

    def best_path(self, start: int, goal: int) -> list[int]:
        """A cheapest path with the fewest steps. It is empty if there is none."""
        costs = self.costs_to(goal)
        paths, seen = deque([[start]] if math.isfinite(costs[start]) else []), {start}
        while paths:
            path = paths.popleft()
            if path[-1] in self.goals[goal]:
                return path
            for target, price in self.steps_from(path[-1]).items():
                if target not in seen and price + costs[target] <= costs[path[-1]]:
                    seen.add(target)
                    paths.append([*path, target])
        return []

    def with_steps(self, source: Indices, target: Indices, price: Numbers) -> "Space":
        """The same states and goals, joined by other steps."""
        kept = cheapest_of_each(step_keys(source, target), price)
        return replace(self, source=source[kept], target=target[kept], price=price[kept])

    def as_table(self) -> dict[str, Any]:
        """Plain data, for make_table.py to return."""
        arrays = {name: getattr(self, name).astype(kind).tobytes() for name, kind in ARRAYS.items()}
        plain = {name: getattr(self, name) for name in PLAIN}
        return arrays | plain | {"path_length": self.tight_paths.shape[1]}

    @classmethod
    def from_table(cls, table: dict[str, Any]) -> "Space":
        def column(name: str, kind: type) -> NDArray[Any]:
            return np.frombuffer(table[name], ARRAYS[name]).astype(kind)

        return cls(
            **{name: table[name] for name in PLAIN if name != "states"},
            states=list(map(as_state, table["states"])),
            source=column("source", np.intp),
            target=column("target", np.intp),
            price=column("price", np.float64),
            tight_paths=column("tight_paths", np.intp).reshape(-1, table["path_length"]),
        )

    @cached_property
    def _keys(self) -> NDArray[np.int64]:
        """With one more at the end, so that every search ends on a row."""
        return np.append(step_keys(self.source, self.target), np.iinfo(np.int64).max)

    @cached_property
    def _first_step(self) -> list[int]:
        return [0, *np.cumsum(self.step_counts).tolist()]

    def _spread_from(self, ends: list[int]) -> Numbers:
        """Bellman and Ford's method: pass each fall in cost back along the steps, until none."""
        costs = np.full(len(self.states), math.inf)
        costs[ends] = 0
        has_fallen = costs == 0
        while has_fallen.any():
            steps, before = np.flatnonzero(has_fallen[self.target]), costs.copy()
            np.minimum.at(costs, self.source[steps], self.price[steps] + before[self.target[steps]])
            has_fallen = costs < before
        return costs


ARRAYS = {"source": "<i4", "target": "<i4", "price": "<f8", "tight_paths": "<i4"}
PLAIN = ("states", "goals", "listed", "radius", "cost")


class Puzzle(NamedTuple):
    """One problem to pose: a start and a goal, by their numbers in a space."""

    space: Space
    start: int
    goal: int

    @property
    def least_cost(self) -> float:
        return float(self.space.costs_to(self.goal)[self.start])

    @property
    def best_path(self) -> list[State]:
        return [self.space.states[n] for n in self.space.best_path(self.start, self.goal)]


def as_state(value: Any) -> State:
    """A state that has been through JSON or the table, which turn its tuples into lists."""
    if not isinstance(value, list):
        return value
    return tuple(map(as_state, value)) if list in map(type, value) else tuple(value)


def step_keys(source: ArrayLike, target: ArrayLike) -> NDArray[np.int64]:
    """One number for each step, which sorts as its source and then its target do."""
    return np.asarray(source, np.int64) * 2**32 + np.asarray(target, np.int64)


def cheapest_of_each(keys: NDArray[np.int64], price: Numbers) -> Indices:
    """The rows to keep, in order, where two actions may make the same step. NaN counts as least."""
    order = np.argsort(keys, kind="stable")
    if (np.diff(keys[order]) == 0).any():
        order = np.lexsort((np.nan_to_num(price, nan=-math.inf), keys))
        order = order[np.unique(keys[order], return_index=True)[1]]
    return order
