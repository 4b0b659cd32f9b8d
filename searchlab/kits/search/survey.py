"""Sets the student's estimates beside the true costs, and keeps what is wrong with them."""

import math
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from searchlab.judge.checks import once
from searchlab.kits.search.estimates import Estimates, at_every_state, estimates, sample
from searchlab.kits.search.kit import Search, kit_of, row
from searchlab.kits.search.own_rules import TRUE_RULES, OwnRules, own_rules
from searchlab.kits.search.pairs import Pairs
from searchlab.kits.search.space import TOLERANCE, Numbers, Puzzle, Space
from searchlab.worker.student import Student

MOST_EXAMPLES = 20  # from the sweep; each needs a path to be found


class Estimate(NamedTuple):
    puzzle: Puzzle  # which starts at the state that h was asked about
    h: float  # NaN if it raised an exception or gave no number


@dataclass
class Survey:
    kit: Search
    rules: OwnRules
    afresh: bool = False  # the module was loaded again for each goal
    is_usable: bool = True
    is_complete: bool = True
    pairs: int = 0
    inadmissible: int = 0
    on_own_rules: bool = False  # some estimate is admissible only for the student's own prices
    too_high: list[Estimate] = field(default_factory=list)  # some of the simplest; also NaN or < 0
    at_goal: list[Estimate] = field(default_factory=list)  # where it is not 0
    drop: tuple[Estimate, Estimate] | None = None  # a step on which it is not consistent
    swept: set[tuple[Space, int]] = field(default_factory=set)
    # These go by the sample alone, which all code meets however slow it is.
    tried: Counter[str] = field(default_factory=Counter)  # by kind of state, off the goal
    positive: Counter[str] = field(default_factory=Counter)

    def simplest_first(self, found: list[Estimate]) -> list[Estimate]:
        def complexity(estimate: Estimate) -> tuple[float, str, int]:
            space, start, goal = puzzle = estimate.puzzle
            steps = len(puzzle.best_path) or math.inf
            return steps, self.kit.kind_of(space), start + min(space.goals[goal], default=0)

        return sorted(found, key=complexity)

    def take_in(self, found: Estimates) -> "Survey":
        self.is_usable, self.is_complete = found.is_usable, found.is_complete
        for pairs, h in found.sample:
            # No h is asked to be above 0 where the goal can be reached for nothing.
            away, kind = h[pairs.true_ceilings > 0], self.kit.kind_of(pairs.space)
            self.tried[kind] += len(away)
            self.positive[kind] += int(np.sum(away > TOLERANCE))
        for pairs, h in found.sample + found.tight:
            self._compare_pairs(pairs, h)
        for space, goal, h in found.swept:
            self.compare_every_state(space, goal, h)
        return self

    def compare_every_state(self, space: Space, goal: int, h: Numbers) -> None:
        """`h` has the estimate at each listed state."""
        self.swept.add((space, goal))
        ends = space.goals[goal]
        self.pairs += len(h)
        padded = np.concatenate([h, np.full(len(space.states) - len(h), math.inf)])
        with np.errstate(invalid="ignore"):
            margin = space.price + padded.take(space.target) - padded.take(space.source)
        # An h that is 0 at the goal and never falls by more than a step costs cannot
        # overestimate. That is far quicker to see than the true costs are to find.
        if not (margin < -1e-9).any() and h.min() >= 0 and not h[ends].any():
            return

        def estimate(state: int) -> Estimate:
            return Estimate(Puzzle(space, int(state), goal), float(h[state]))

        truth = space.costs_to(goal)[: len(h)]
        bad = _outside(h, truth)
        self.at_goal += [estimate(end) for end in ends if bad[end]][
            : MOST_EXAMPLES - len(self.at_goal)
        ]
        bad[ends] = False  # that has a check of its own
        if self.rules.faults and bad.any():
            bad &= _outside(h, self.rules.of(space).costs_to(goal)[: len(h)])
            self.on_own_rules = True
        culprits = np.flatnonzero(bad)
        self.inadmissible += len(culprits)
        if len(culprits) and len(self.too_high) < MOST_EXAMPLES:
            self.too_high.append(estimate(culprits[np.argmin(truth[culprits])]))
        if not self.drop and (margin < -TOLERANCE).any():
            step = np.argmax(margin < -TOLERANCE)
            self.drop = estimate(space.source[step]), estimate(space.target[step])

    def _compare_pairs(self, pairs: Pairs, h: Numbers) -> None:
        space, is_at_goal, ceilings = pairs.space, pairs.is_at_goal[: len(h)], pairs.true_ceilings
        bad = _outside(h, ceilings[: len(h)])
        wrong_at_goal = bad & is_at_goal
        bad &= ~is_at_goal
        if self.rules.faults and bad.any():
            bad &= _outside(h, pairs.ceilings(self.rules.of(space))[: len(h)])
            self.on_own_rules = True
        self.pairs += int(np.count_nonzero(~is_at_goal))
        self.inadmissible += int(np.count_nonzero(bad))
        for examples, wrong in [(self.at_goal, wrong_at_goal), (self.too_high, bad)]:
            rows = np.flatnonzero(wrong)
            far = (
                ceilings[rows]
                if pairs.paths is None
                else np.diff(pairs.paths[rows]).astype(bool).sum(1)
            )
            for n in rows[np.lexsort((pairs.state[rows] + pairs.goal[rows], far))[:2]].tolist():
                puzzle = Puzzle(space, int(pairs.state[n]), int(pairs.goal[n]))
                examples.append(Estimate(puzzle, float(h[n])))


@once
def survey(student: Student, cost: str) -> Survey:
    kit, rules = kit_of(student), own_rules(student, cost) or TRUE_RULES
    if "independent" in student.charged:
        alone = Survey(kit, rules, afresh=True).take_in(sample(student, cost, afresh=True))
        together = Survey(kit, rules).take_in(Estimates(estimates(student, cost).sample))
        if together.inadmissible > alone.inadmissible or (together.at_goal and not alone.at_goal):
            return alone
    found = Survey(kit, rules).take_in(estimates(student, cost))
    if student.options.exhaustive and found.is_usable:
        found.pairs = found.inadmissible = 0  # the sample's will come again
        _sweep_every_goal(student, found, cost)
    return found


def _sweep_every_goal(student: Student, found: Survey, cost: str) -> None:
    from tqdm import tqdm

    goals = [(s, goal) for s in found.kit.spaces_for(cost) for goal in range(len(s.goals))]
    cores, lock, give_up = student.options.core_count, threading.Lock(), threading.Event()

    def sweep(core: int) -> None:
        with closing(student.twin()) as twin:
            for answer in at_every_state(twin, goals[core::cores], math.inf):
                with lock:
                    found.compare_every_state(*answer)
                progress.update()
                if give_up.is_set():
                    return

    progress = tqdm(desc=row("h", cost), total=len(goals), file=sys.stderr, unit="goal")
    with progress, ThreadPoolExecutor(cores) as pool:
        try:
            list(pool.map(sweep, range(min(cores, len(goals)))))
        finally:
            give_up.set()


def _outside(h: Numbers, ceilings: Numbers) -> "np.ndarray[tuple[int], np.dtype[np.bool_]]":
    return ~((h >= -TOLERANCE) & (h <= ceilings + TOLERANCE))  # written so that NaN is outside
