"""Sets the student's h beside the true costs, for a great many words and goals."""

import itertools
import math
import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from searchlab.judge.checks import once
from searchlab.options import Options
from searchlab.worker.student import Student

from . import oracle, probe
from .cases import puzzle_for, simplest, unpack
from .moves import changes
from .oracle import TOLERANCE, Numbers
from .plan import FLOOR, Pairs, plan
from .probe import Puzzle
from .terms import Terms, own_terms

GOALS = 200  # of each length, so that every word meets this many
SLOW_SECONDS = 50e-6  # for a call of h, above which there may not be time for all the neighbors
GOALS_ONCE_REFUTED = 10  # enough for the other checks on h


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


@once
def survey(student: Student, options: Options, cost: str) -> Survey:
    """The sample, which is the floor. Then, while time lasts, ever more of the other pairs."""
    terms = own_terms(student, cost) or Terms(oracle.step_prices(cost))
    planned = plan(options.seed)
    found = _sample(student, Survey(cost, terms), options)
    if (found.worst or found.at_goal) and "independent" in student.charged:
        alone = _sample(student, Survey(cost, terms, afresh=True), options)
        if not (alone.worst or alone.at_goal):
            return alone
    if not found.usable:
        return found
    if options.exhaustive:
        found.pairs = found.inadmissible = 0  # the sample's will come again
        _sweep_on_every_core(student, found, planned.goals, options.cores or os.cpu_count() or 1)
        return found
    started = student.budget.used

    def left_of(share: float) -> float:
        return max(0, share - (student.budget.used - started) / student.limits.seconds)

    stages = planned.neighbors_in_two_goes if found.is_slow else [planned.neighbors]
    for pairs, share in zip(stages, (0.15, 0.05)):
        h = (
            _estimates(student, pairs.jobs(cost), left_of(share))
            if left_of(share)
            else np.array([])
        )
        found.compare_pairs(pairs, h)
        found.complete &= len(h) == len(pairs.words)
    goals = planned.goals[: (GOALS_ONCE_REFUTED if found.worst else GOALS) * len(oracle.graphs())]
    done = sum(_sweep(student, found, goals, left_of(0.1), threading.Lock())) if left_of(0.1) else 0
    found.complete &= done == len(goals)
    return found


def at_every_word(
    student: Student, goals: list[str], cost: str, share: float
) -> Iterator[tuple[str, Numbers]]:
    """For each goal, h at the words of its graph. Slow code stops short."""
    jobs = [(puzzle_for(goal, cost), None) for goal in goals]
    every_word = {len(graph.words[0]): graph.words for graph in oracle.graphs()}
    answers = student.stream(
        probe.estimates, jobs, every_word, True, share=share, planned=len(jobs)
    )
    for packed, goal in zip(answers, goals):
        yield goal, np.asarray(unpack(packed, len(every_word[len(goal)])))


def _sample(student: Student, found: Survey, options: Options) -> Survey:
    pairs = plan(options.seed).sample
    started = time.monotonic()
    h = _estimates(student, pairs.jobs(found.cost), share=0, required=True, afresh=found.afresh)
    found.is_slow = time.monotonic() - started > SLOW_SECONDS * len(h)
    found.compare_pairs(pairs, h)
    lengths = np.array(list(map(len, pairs.goals)))
    for length in np.unique(lengths).tolist():
        away, there = (h[(lengths == length) & (pairs.at_goal == at)] for at in (False, True))
        found.tried[length], found.positive[length] = len(away), int(np.sum(away > TOLERANCE))
        found.usable &= all(2 * np.isnan(values).sum() <= len(values) for values in (away, there))
    return found


def _estimates(
    student: Student,
    jobs: list[tuple[Puzzle, list[str]]],
    share: float,
    required: bool = False,
    afresh: bool = False,
) -> Numbers:
    h: list[float] = []
    floor = FLOOR._replace(cases=len(jobs)) if required else None
    answers = student.stream(
        probe.estimates, jobs, {}, True, afresh, share=share, planned=len(jobs), floor=floor
    )
    for packed, (_, words) in zip(answers, jobs):
        h += unpack(packed, len(words))
    return np.array(h, np.float64)


def _sweep(
    student: Student, found: Survey, goals: list[str], share: float, lock: threading.Lock
) -> Iterator[int]:
    """Try every word for these goals, and yield how many goals each batch had."""
    answers = at_every_word(student, goals, found.cost, share)
    while batch := list(itertools.islice(answers, 32)):
        for length in {len(goal) for goal, _ in batch}:
            names, rows = zip(*(answer for answer in batch if len(answer[0]) == length))
            with lock:
                found.compare_goals(list(names), np.array(rows))
        yield len(batch)


def _sweep_on_every_core(student: Student, found: Survey, goals: list[str], cores: int) -> None:
    lock, give_up = threading.Lock(), threading.Event()
    goals = sorted(goals, key=len)  # so that each core gets as many of each length

    def sweep(core: int) -> None:
        with closing(student.twin()) as twin:
            for count in _sweep(twin, found, goals[core::cores], math.inf, lock):
                progress.update(count)
                if give_up.is_set():
                    return

    progress = tqdm(desc=f"h ({found.cost})", total=len(goals), file=sys.stderr, unit="goal")
    with progress, ThreadPoolExecutor(cores) as pool:
        try:
            list(pool.map(sweep, range(cores)))
        finally:
            give_up.set()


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
