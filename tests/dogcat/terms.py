"""The steps and prices that later checks go by: the student's own, once a fault in them is charged.

A marker who finds J valued at 8 takes a few marks for it, and then reads on as if J were worth 8.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from searchlab.errors import Fault
from searchlab.judge.checks import once
from searchlab.worker.pace import Floor
from searchlab.worker.student import Student

from . import oracle, probe
from .cases import dealt, puzzle_for, unpack
from .moves import moves
from .oracle import TOLERANCE, Numbers, Prices
from .probe import Puzzle

FLOOR = Floor(256, share=0.125, unit="words, with every step from each")
TOTALS: list[float] = [0, 10.25]  # the costs so far, which take turns
USABLE = 0.75  # the share of the true steps that a graph must have for A* to be run on it


@dataclass
class Terms:
    prices: Prices
    faults: list[str] = field(default_factory=list)  # the checks that charged for the difference
    steady: bool = True  # the prices are all that A* will meet, whatever the goal and the total
    _matrices: dict[int, Any] = field(default_factory=dict)

    def price(self, word: str, to: str) -> float:
        return self.prices.get(word, {}).get(to, math.inf)

    def costs_to(self, goal: str) -> Numbers:
        if len(goal) not in self._matrices:
            self._matrices[len(goal)] = oracle.reversed_matrix(len(goal), self.prices)
        return oracle.costs_to(goal, self._matrices[len(goal)])

    def least(self, start: str, goal: str) -> float:
        return float(self.costs_to(goal)[oracle.graph(len(goal)).index[start]])


class Row(NamedTuple):
    puzzle: Puzzle
    word: str
    results: list[str]
    costs: Sequence[float]


class Call(NamedTuple):
    """One of path_cost. What it gave is NaN if it raised an exception."""

    puzzle: Puzzle
    c: float
    word: str
    to: str
    gave: float


class PriceList:
    """What path_cost gives for every step."""

    def __init__(self, student: Student, cost: str) -> None:
        self.student, self.cost, self.true = student, cost, oracle.step_prices(cost)
        self.jobs = dealt(student.options.seed, "prices", cost)
        self.rows = list(self._ask(self.jobs, TOTALS))
        sizes = np.array([len(row.results) for row in self.rows])
        row_of = np.repeat(np.arange(len(sizes)), sizes)  # the calls, in columns
        place = np.arange(sizes.sum()) - (np.cumsum(sizes) - sizes)[row_of]
        totals = np.array(TOTALS)[place % len(TOTALS)]
        gave = np.fromiter(itertools.chain(*(row.costs for row in self.rows)), float)
        true = (map(self.true[row.word].get, row.results) for row in self.rows)
        prices = np.array(list(itertools.chain(*true)), float)
        legal = ~np.isnan(prices)  # the others are for the check on actions
        wrong = legal & ~(abs(gave - totals - prices) <= TOLERANCE)
        self.tried = int(legal.sum())
        self.wrong = [
            Call(row.puzzle, TOTALS[i % len(TOTALS)], row.word, row.results[i], row.costs[i])
            for number, i in zip(row_of[wrong].tolist(), place[wrong].tolist())
            for row in [self.rows[number]]
        ]

    @cached_property
    def own(self) -> Prices:
        """Each price from a total of 0. Other goals are used, to show if the goal matters."""
        jobs = [(puzzle_for(words[-1], self.cost), words) for _, words in self.jobs]
        return {row.word: dict(zip(row.results, row.costs)) for row in self._ask(jobs, [0])}

    @cached_property
    def surprises(self) -> list[float]:
        """By how much each call missed its total plus the student's own price, where it did."""
        misses = (
            abs(gave - c - self.own.get(row.word, {}).get(to, math.nan))
            for row in self.rows
            for to, c, gave in zip(row.results, itertools.cycle(TOTALS), row.costs)
        )
        return [miss for miss in misses if miss > TOLERANCE]

    @property
    def drops_the_total(self) -> bool:
        """Half of the calls had a total above 0, so this asks whether most of those lost it."""
        return sum(miss > 0.9 * max(TOTALS) for miss in self.surprises) > self.tried / 4

    @property
    def ignores_the_cost(self) -> bool:
        """Whether every step has one price, though the true ones vary."""
        own, true = (
            {p for row in table.values() for p in row.values()} for table in (self.own, self.true)
        )
        return len(own) == 1 < len(true)

    def _ask(self, jobs: list[tuple[Puzzle, list[str]]], totals: list[float]) -> Iterator[Row]:
        asked = [(puzzle, word) for puzzle, words in jobs for word in words]
        answers = self.student.stream(
            probe.step_costs, jobs, totals, True, share=0.025, planned=len(asked), floor=FLOOR
        )
        for (_, results, packed), (puzzle, word) in zip(answers, asked):
            yield Row(puzzle, word, results, unpack(packed, len(results)))


price_list = once(PriceList)


def faults_in_steps(student: Student, cost: str) -> list[str]:
    return [name for name in ("result", "actions", f"path-cost-{cost}") if name in student.charged]


@once
def own_terms(student: Student, cost: str) -> Terms | None:
    """The true terms if no fault in them has been charged. None if the student's are of no use."""
    true = oracle.step_prices(cost)
    if not (faults := faults_in_steps(student, cost)):
        return Terms(true)
    try:
        offered = moves(student, student.options)
        if (
            not offered.offers(USABLE)
            or offered.extra.total() > (1 - USABLE) * offered.true.total()
        ):
            return None
        found = price_list(student, cost)
        if found.drops_the_total or found.ignores_the_cost:
            return None
    except Fault:
        return None
    sound = {
        word: {
            to: price
            for to, price in row.items()
            if to in true and len(to) == len(word) and 0 <= price < math.inf
        }
        for word, row in found.own.items()
    }
    for graph in oracle.graphs():
        kept, steps = (sum(len(t[w]) for w in graph.words if w in sound) for t in (sound, true))
        if kept < USABLE * steps:
            return None
    same_steps = all(
        set(results) == found.own.get(word, {}).keys() for _, word, results, _ in found.rows
    )
    only_words = all(to in true for row in found.own.values() for to in row)
    steady = len(sound) == len(true) and same_steps and only_words and not found.surprises
    return Terms(true | sound, faults, steady)
