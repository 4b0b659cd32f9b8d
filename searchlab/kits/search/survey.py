"""Sets the student's estimates beside the true costs, and keeps what is wrong with them."""

import math
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from searchlab.errors import Unwritten
from searchlab.judge.checks import once
from searchlab.kits.search.estimates import (
    Estimates,
    estimates,
    estimates_at_sample,
    h_at_every_state,
)
from searchlab.kits.search.kit import Search, kit_of
from searchlab.kits.search.pairs import Pairs
from searchlab.kits.search.space import TOLERANCE, Mask, Numbers, Puzzle, Space
from searchlab.kits.search.student_rules import (
    Rules,
    rules_to_judge_by,
    true_steps_at_students_prices,
)
from searchlab.kits.search.text import check_name
from searchlab.worker.student import Student

MOST_EXAMPLES = 20  # from the sweep; each needs a path to be found
ROUNDING = 1e-9


class Estimate(NamedTuple):
    """One value of h."""

    puzzle: Puzzle  # which starts at the state that h was asked about
    h: float  # NaN if it raised an exception or gave no number


@dataclass
class Survey:
    """All that is known of the student's h under one cost."""

    kit: Search
    rules: Rules
    reloaded_each_goal: bool = False  # so that no goal's answers could affect another's
    is_usable: bool = True  # h gives numbers, by and large
    is_complete: bool = True  # h was quick enough for all that was planned
    used_students_rules: bool = False  # some estimate is out of bounds by the true ones

    pairs_tried: int = 0
    inadmissible: int = 0  # of those
    swept_goals: set[tuple[Space, int]] = field(default_factory=set)

    # Some of the simplest examples of each mistake.
    too_high: list[Estimate] = field(default_factory=list)  # or NaN, or below 0
    not_zero_at_goal: list[Estimate] = field(default_factory=list)
    inconsistent_step: tuple[Estimate, Estimate] | None = None

    # By the kind of state. These go by the sample alone, which all code meets however slow it is.
    sampled: Counter[str] = field(default_factory=Counter)
    above_zero: Counter[str] = field(default_factory=Counter)

    def simplest_first(self, examples: list[Estimate]) -> list[Estimate]:
        def complexity(example: Estimate) -> tuple[float, str, int]:
            space, start, goal = example.puzzle
            steps = len(example.puzzle.best_path) or math.inf
            return steps, self.kit.kind_of(space), start + min(space.goals[goal], default=0)

        return sorted(examples, key=complexity)

    def add(self, answers: Estimates) -> "Survey":
        """Take in the answers from every stage, and return this survey."""
        self.is_usable = answers.is_usable
        self.is_complete = answers.is_complete
        for pairs, h in answers.sample:
            # No h is asked to be above 0 where the goal can be reached for nothing.
            away_from_goal = h[pairs.true_ceilings > 0]
            kind = self.kit.kind_of(pairs.space)
            self.sampled[kind] += len(away_from_goal)
            self.above_zero[kind] += int(np.sum(away_from_goal > TOLERANCE))
        for pairs, h in answers.sample + answers.tight:
            self._add_pairs(pairs, h)
        for space, goal, h in answers.swept:
            self.add_sweep(space, goal, h)
        return self

    def add_sweep(self, space: Space, goal: int, h: Numbers) -> None:
        """Take in h at every listed state, for one goal."""
        self.swept_goals.add((space, goal))
        self.pairs_tried += len(h)
        goal_states = space.goals[goal]
        slack = _slack_of_each_step(space, h)
        # An h that is 0 at the goal and never falls by more than a step costs cannot
        # overestimate. That is far quicker to see than the true costs are to find.
        if not (slack < -ROUNDING).any() and h.min() >= 0 and not h[goal_states].any():
            return

        def estimate_at(state: int | np.intp) -> Estimate:
            return Estimate(Puzzle(space, int(state), goal), float(h[state]))

        true_costs = space.listed_costs_to(goal)
        is_wrong = _out_of_bounds(h, true_costs)
        for state in goal_states:
            if is_wrong[state] and len(self.not_zero_at_goal) < MOST_EXAMPLES:
                self.not_zero_at_goal.append(estimate_at(state))
        is_wrong[goal_states] = False  # that has a check of its own
        if self.rules.failed_checks and is_wrong.any():
            is_wrong &= _out_of_bounds(h, self.rules.version_of(space).listed_costs_to(goal))
            self.used_students_rules = True

        wrong_states = np.flatnonzero(is_wrong)
        self.inadmissible += len(wrong_states)
        if len(wrong_states) and len(self.too_high) < MOST_EXAMPLES:
            nearest = wrong_states[np.argmin(true_costs[wrong_states])]
            self.too_high.append(estimate_at(nearest))

        inconsistent = np.flatnonzero(slack < -TOLERANCE)
        if len(inconsistent) and not self.inconsistent_step:
            row = inconsistent[0]
            self.inconsistent_step = estimate_at(space.source[row]), estimate_at(space.target[row])

    def _add_pairs(self, pairs: Pairs, h: Numbers) -> None:
        """Take in h at these pairs, or at the first few of them."""
        is_at_goal = pairs.is_at_goal[: len(h)]
        is_wrong = _out_of_bounds(h, pairs.true_ceilings[: len(h)])
        self.not_zero_at_goal += _simplest_examples(pairs, h, is_wrong & is_at_goal)

        is_wrong &= ~is_at_goal
        if self.rules.failed_checks and is_wrong.any():
            students_ceilings = pairs.ceilings(self.rules.version_of(pairs.space))
            is_wrong &= _out_of_bounds(h, students_ceilings[: len(h)])
            self.used_students_rules = True
        self.pairs_tried += int(np.count_nonzero(~is_at_goal))
        self.inadmissible += int(np.count_nonzero(is_wrong))
        self.too_high += _simplest_examples(pairs, h, is_wrong)


@once
def survey_h(student: Student, cost: str) -> Survey:
    """The survey of the student's h, with allowance for the mistakes that have cost points."""
    kit = kit_of(student)
    rules = rules_to_judge_by(student, cost) or true_steps_at_students_prices(student, cost)
    is_begun = not isinstance(student.charged.get("loads"), Unwritten)
    if is_begun and "independent" in student.charged:
        # If h is wrong only because one problem affects another, judge each problem alone.
        alone = Survey(kit, rules, reloaded_each_goal=True)
        alone.add(estimates_at_sample(student, cost, reload_each_goal=True))
        together = Survey(kit, rules).add(Estimates(estimates(student, cost).sample))
        if together.inadmissible > alone.inadmissible:
            return alone
        if together.not_zero_at_goal and not alone.not_zero_at_goal:
            return alone
    survey = Survey(kit, rules).add(estimates(student, cost))
    if student.options.exhaustive and survey.is_usable:
        survey.pairs_tried = survey.inadmissible = 0  # the sample's will come again
        _sweep_every_goal(student, survey, cost)
    return survey


def _sweep_every_goal(student: Student, survey: Survey, cost: str) -> None:
    """Add h at every pair to the survey, with a worker on each core."""
    from tqdm import tqdm  # slow to import, and only --exhaustive needs it

    goals = []
    for space in survey.kit.spaces_for(cost):
        goals += [(space, goal) for goal in range(len(space.goals))]
    cores = student.options.core_count
    lock = threading.Lock()
    give_up = threading.Event()
    # disable=None shows the bar only on a terminal.
    progress = tqdm(desc=check_name("h", cost), total=len(goals), unit="goal", disable=None)

    def sweep(core: int) -> None:
        with closing(student.twin()) as twin:
            for space, goal, h in h_at_every_state(twin, goals[core::cores], share=math.inf):
                with lock:
                    survey.add_sweep(space, goal, h)
                progress.update()
                if give_up.is_set():
                    return

    with progress, ThreadPoolExecutor(cores) as pool:
        try:
            list(pool.map(sweep, range(min(cores, len(goals)))))
        finally:
            give_up.set()


def _out_of_bounds(h: Numbers, ceilings: Numbers) -> Mask:
    """Where h is not a number from 0 up to the ceiling."""
    return ~((h >= -TOLERANCE) & (h <= ceilings + TOLERANCE))  # written so that NaN is out


def _slack_of_each_step(space: Space, h: Numbers) -> Numbers:
    """Each step's price, less the fall in h along it. A consistent h leaves none negative."""
    unlisted = np.full(len(space.states) - len(h), math.inf)
    h = np.concatenate([h, unlisted])
    with np.errstate(invalid="ignore"):  # infinity less infinity
        return space.price + h.take(space.target) - h.take(space.source)


def _simplest_examples(pairs: Pairs, h: Numbers, is_wrong: Mask) -> list[Estimate]:
    """Two of the wrong values: the nearest to their goals, and then at the simplest states."""
    rows = np.flatnonzero(is_wrong)
    if pairs.paths is None:
        distance = pairs.true_ceilings[rows]
    else:
        distance = np.count_nonzero(np.diff(pairs.paths[rows]), axis=1)  # in steps
    order = np.lexsort((pairs.state[rows] + pairs.goal[rows], distance))
    examples = []
    for row in rows[order[:2]]:
        puzzle = Puzzle(pairs.space, int(pairs.state[row]), int(pairs.goal[row]))
        examples.append(Estimate(puzzle, float(h[row])))
    return examples
