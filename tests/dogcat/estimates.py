"""Sets estimates beside the true costs, and keeps what is wrong with them."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from . import oracle
from .cases import simplest
from .moves import changes
from .oracle import TOLERANCE, Numbers
from .plan import Pairs
from .terms import Terms


class Estimate(NamedTuple):
    word: str
    goal: str
    h: float  # NaN if it raised an exception or gave no number

    def complexity(self) -> tuple[int, tuple[int, float], str]:
        return changes(self.word, self.goal), simplest(self.word, self.goal), self.word


@dataclass
class Survey:
    cost: str
    terms: Terms
    afresh: bool = False  # the module was loaded again for each goal
    pairs: int = 0
    complete: bool = True  # False if h was too slow for all that was planned
    inadmissible: int = 0
    on_own_terms: bool = False  # some estimate is admissible only for the student's own prices
    worst: list[Estimate] = field(default_factory=list)  # for each goal, its simplest bad estimate
    at_goal: list[Estimate] = field(default_factory=list)  # the goals where h is not 0
    drops: list[tuple[Estimate, Estimate]] = field(default_factory=list)  # inconsistent steps
    # These go by the sample alone, which all code meets however slow it is.
    tried: Counter[int] = field(default_factory=Counter)  # by word length, off the goal
    positive: Counter[int] = field(default_factory=Counter)
    is_slow: bool = False
    usable: bool = True  # h gives numbers, by and large

    def compare_pairs(self, pairs: Pairs, h: Numbers) -> None:
        at_goal, bad = pairs.at_goal[: len(h)], _outside(h, pairs.ceilings(self.cost)[: len(h)])
        own = self.terms.price if pairs.adjacent else self.terms.least
        worst: dict[str, Estimate] = {}
        for i in np.flatnonzero(bad).tolist():
            word, goal, value = estimate = Estimate(pairs.words[i], pairs.goals[i], float(h[i]))
            if word == goal:
                self.at_goal.append(estimate)
            elif self.terms.faults and 0 <= value <= own(word, goal) + TOLERANCE:
                self.on_own_terms = True
            else:
                self.inadmissible += 1
                worst.setdefault(goal, estimate)
        self.worst += worst.values()
        self.pairs += int(np.count_nonzero(~at_goal))

    def compare_goals(self, goals: list[str], h: Numbers) -> None:
        """`h` has a row for each goal, with the estimate at every word of their length."""
        graph = oracle.graph(len(goals[0]))
        self.pairs += h.size
        for goal, row, is_consistent in zip(goals, h, _consistent(graph, self.cost, h)):
            # An h that is 0 at the goal and never falls by more than a step costs cannot
            # overestimate. That is far quicker to see than the true costs are to find.
            if not (is_consistent and row[graph.index[goal]] == 0):
                self._compare_with_truth(goal, row.astype(float))

    def _compare_with_truth(self, goal: str, h: Numbers) -> None:
        graph, truth = oracle.graph(len(goal)), oracle.true_costs(goal, self.cost)

        def estimate(i: int) -> Estimate:
            return Estimate(graph.words[i], goal, float(h[i]))

        bad, at = _outside(h, truth), graph.index[goal]
        self.at_goal += [estimate(at)] * bool(bad[at])
        bad[at] = False  # that has a check of its own
        if self.terms.faults and bad.any():
            bad &= _outside(h, self.terms.costs_to(goal))
            self.on_own_terms = True
        if len(culprits := np.flatnonzero(bad)):
            self.worst.append(estimate(culprits[np.argmin(truth[culprits])]))
        self.inadmissible += len(culprits)
        if not self.drops:
            too_steep = h[graph.source] > graph.price[self.cost] + h[graph.target] + TOLERANCE
            for step in np.flatnonzero(too_steep)[:1]:
                self.drops.append((estimate(graph.source[step]), estimate(graph.target[step])))


def _outside(h: Numbers, ceilings: Numbers) -> "np.ndarray[tuple[int], np.dtype[np.bool_]]":
    return ~((h >= -TOLERANCE) & (h <= ceilings + TOLERANCE))  # written so that NaN is outside


def _consistent(graph: oracle.Graph, cost: str, h: Numbers) -> list[bool]:
    """For each row, whether it is never negative and never falls by more than a step's price."""
    columns = np.ascontiguousarray(h.T, np.int16 if h.dtype == np.uint8 else np.float32)
    consistent = h.min(axis=1) >= 0
    for one, other, forth, back in _blocks(graph, cost, columns.dtype):
        with np.errstate(all="ignore"):
            falls = columns.take(one, axis=0) - columns.take(other, axis=0)
        if not (gentle := (falls <= forth) & (falls >= back)).all():
            consistent &= gentle.all(axis=0)
            if not consistent.any():
                break
    return list(consistent)


@cache
def _blocks(graph: oracle.Graph, cost: str, kind: "np.dtype[Any]") -> list[tuple[Any, ...]]:
    """Each pair of neighbors once, with its two prices, in blocks that fit a processor's cache."""
    price = (graph.price[cost] + 4e-6).astype(kind)[:, None]  # and what float32 loses
    reverse = np.lexsort((graph.source, graph.target))  # the steps are in order of their source
    steps = np.flatnonzero(graph.source < graph.target)
    return [
        (graph.source[block], graph.target[block], price[block], -price[reverse[block]])
        for block in np.array_split(steps, len(steps) // 1500 + 1)
    ]
