"""Sets the student's h beside the true costs, for a great many words and goals."""

import itertools
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from searchlab.judge.checks import once
from searchlab.judge.plugin import Options
from searchlab.worker.student import Student

from . import oracle, probe
from .cases import puzzle_for, simplest
from .oracle import TOLERANCE, Numbers

KEEP_LOADED = True  # from one student to the next, since the plan is the same for all
GOALS = 200  # of each length, so that every word meets this many
GOALS_ONCE_REFUTED = 10  # enough for the other checks on h


class Estimate(NamedTuple):
    word: str
    goal: str
    h: float

    def complexity(self) -> tuple[int, tuple[int, float]]:
        return sum(a != b for a, b in zip(self.word, self.goal)), simplest(self.word, self.goal)


@dataclass
class Survey:
    pairs: int = 0
    complete: bool = True  # False if h was too slow for all that was planned
    inadmissible: int = 0
    worst: list[Estimate] = field(default_factory=list)  # for each goal, its simplest bad estimate
    at_goal: list[Estimate] = field(default_factory=list)  # the goals where h is not 0
    tried: Counter[int] = field(default_factory=Counter)  # by word length, off the goal
    positive: Counter[int] = field(default_factory=Counter)
    drops: list[tuple[Estimate, Estimate]] = field(default_factory=list)  # inconsistent steps


class _Plan:
    """The seeded order of a survey. A whole class has the same one."""

    def __init__(self, options: Options, cost: str) -> None:
        rng, every_word = options.rng(f"survey {cost}"), list(oracle.rarities())
        goals = [] if options.exhaustive else rng.sample(every_word, len(every_word))
        self.hands = [rng.sample(graph.words, len(graph.words)) for graph in oracle.graphs()]
        # Each goal with its neighbors; then the same pairs in columns, with the most h may be.
        self.jobs = [(puzzle_for(goal, cost), [goal, *oracle.neighbors(goal)]) for goal in goals]
        pairs = [(word, words[0]) for _, words in self.jobs for word in words]
        self.words, self.goals = np.array(pairs, str).reshape(-1, 2).T
        prices = oracle.step_prices(cost)
        self.prices = np.array([prices[word].get(goal, 0) for word, goal in pairs])


_plan = cache(_Plan)


@once
def survey(student: Student, options: Options, cost: str) -> Survey:
    found, plan = Survey(), _plan(options, cost)
    if not options.exhaustive:
        _next_to_every_goal(student, found, plan)
    each_length = None if options.exhaustive else GOALS_ONCE_REFUTED if found.worst else GOALS
    rounds = itertools.islice(itertools.zip_longest(*plan.hands), each_length)
    goals = [goal for round in rounds for goal in round if goal]
    answers = at_every_word(student, goals, cost, share=0.08)
    done = 0
    for goal, h in tqdm(
        answers,
        f"h ({cost})",
        len(goals),
        disable=not options.exhaustive,
        file=sys.stderr,
        unit="goal",
    ):
        _compare(found, goal, cost, h)
        done += len(h) == len(oracle.graph(len(goal)).words)
    found.complete &= done == len(goals)
    return found


def at_every_word(
    student: Student, goals: list[str], cost: str, share: float
) -> Iterator[tuple[str, Numbers]]:
    """For each goal, h at the words of its graph. Slow code stops short."""
    jobs = [(puzzle_for(goal, cost), None) for goal in goals]
    every_word = {len(graph.words[0]): graph.words for graph in oracle.graphs()}
    answers = student.stream(probe.estimates, jobs, every_word, share=share)
    for packed, goal in zip(answers, goals):
        yield goal, np.asarray(probe.unpack(packed), float)


def _next_to_every_goal(student: Student, found: Survey, plan: _Plan) -> None:
    """One step from the goal is where an estimate has least room, so try every such pair."""
    answers = student.stream(probe.estimates_in_a_row, plan.jobs, share=0.025)
    h = np.concatenate([probe.unpack(packed) for packed in answers])[: len(plan.words)]
    words, goals, prices = plan.words[: len(h)], plan.goals[: len(h)], plan.prices[: len(h)]
    found.complete = len(h) == len(plan.words)

    def estimates(places: NDArray[np.intp]) -> list[Estimate]:
        return list(
            map(Estimate, words[places].tolist(), goals[places].tolist(), h[places].tolist())
        )

    beside = words != goals
    bad = ~((h >= -TOLERANCE) & (h <= prices + TOLERANCE))  # written so that NaN is bad
    culprits = np.flatnonzero(bad & beside)
    _, first_for_goal = np.unique(goals[culprits], return_index=True)
    found.worst += estimates(culprits[np.sort(first_for_goal)])
    found.at_goal += estimates(np.flatnonzero(bad & ~beside))
    found.pairs += int(beside.sum())
    found.inadmissible += len(culprits)
    lengths = np.char.str_len(goals)
    for length in map(int, np.unique(lengths)):
        tried = h[beside & (lengths == length)]
        found.tried[length] += len(tried)
        found.positive[length] += int(np.count_nonzero(tried > TOLERANCE))


def _compare(found: Survey, goal: str, cost: str, h: Numbers) -> None:
    graph = oracle.graph(len(goal))
    at, whole = graph.index[goal], len(h) == len(graph.words)
    # An h that is 0 at the goal and never falls by more than a step costs cannot overestimate.
    # That is far quicker to see than the true costs are to find.
    ceiling = graph.price[cost] + h.take(graph.target) if whole else None
    if ceiling is not None and h[at] == 0 and np.all(h.take(graph.source) <= ceiling + 1e-9):
        truth, ceiling = np.full(len(h), np.inf), None
    else:
        truth = oracle.true_costs(goal, cost)[: len(h)]

    def estimate(i: int) -> Estimate:
        return Estimate(graph.words[i], goal, float(h[i]))

    bad = ~((h >= -TOLERANCE) & (h <= truth + TOLERANCE))  # written so that NaN is bad
    if at < len(h):
        bad[at] = False  # that has a check of its own
        if not abs(h[at]) <= TOLERANCE:
            found.at_goal.append(estimate(at))
    if len(culprits := np.flatnonzero(bad)):
        found.worst.append(estimate(culprits[np.argmin(truth[culprits])]))
    found.pairs += len(h)
    found.inadmissible += len(culprits)
    found.tried[len(goal)] += len(h)
    found.positive[len(goal)] += int(np.count_nonzero(h > TOLERANCE))

    if ceiling is not None and not found.drops:
        too_steep = h[graph.source] > ceiling + TOLERANCE
        for step in np.flatnonzero(too_steep)[:1]:
            found.drops.append((estimate(graph.source[step]), estimate(graph.target[step])))
