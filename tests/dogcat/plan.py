"""Where h is to be tried, in what order. It depends on the seed alone, so a class shares one."""

import operator
import random
import string
from functools import cache, cached_property

import numpy as np

from searchlab.options import Options
from searchlab.worker.pace import Floor

from . import oracle
from .cases import by_turns, puzzle_for
from .probe import Puzzle

# Few goals, because a right h may do a lot of work once for each.
SAMPLE_GOALS, JOBS_FOR_EACH = 8, 5  # goals of each length
FLOOR = Floor(2 * SAMPLE_GOALS * JOBS_FOR_EACH, share=0.1, unit="calls of h", each=15)


class Pairs:
    """Goals, each with some words; then the same pairs in columns."""

    def __init__(self, asked: list[tuple[str, list[str]]], adjacent: bool) -> None:
        self.asked, self.adjacent = asked, adjacent
        self.words = [word for _, words in asked for word in words]
        self.goals = [goal for goal, words in asked for _ in words]
        self.at_goal = np.array(list(map(operator.eq, self.words, self.goals)), bool)
        self.jobs, self.ceilings = cache(self._jobs), cache(self._ceilings)

    def _jobs(self, cost: str) -> list[tuple[Puzzle, list[str]]]:
        return [(puzzle_for(goal, cost), words) for goal, words in self.asked]

    def _ceilings(self, cost: str) -> oracle.Numbers:
        """The most that h may be."""
        pairs, prices = zip(self.words, self.goals), oracle.step_prices(cost)
        if self.adjacent:
            return np.array([prices[word].get(goal, 0) for word, goal in pairs])
        return np.array([oracle.true_cost(word, goal, cost) for word, goal in pairs])


class Plan:
    def __init__(self, seed: int) -> None:
        rng = Options(seed).rng("survey")
        hands = [rng.sample(graph.words, len(graph.words)) for graph in oracle.graphs()]
        self.goals = by_turns(*hands)
        self.sample = Pairs(_sample(rng, hands), adjacent=False)

    @cached_property
    def neighbors(self) -> Pairs:
        """One step from the goal is where an estimate has least room, so try every such pair."""
        return Pairs(
            [(goal, [goal, *oracle.neighbors(goal)]) for goal in self.goals], adjacent=True
        )

    @cached_property
    def neighbors_in_two_goes(self) -> tuple[Pairs, Pairs]:
        """The same for slow code: enough of them to have each word on both sides, then the rest."""
        first = _each_word_as_both(self.goals)
        rest = [
            (goal, [goal, *(word for word in oracle.neighbors(goal) if word not in first[goal])])
            for goal in first
        ]
        some = [(goal, words) for goal, words in first.items() if words]
        return Pairs(some, adjacent=True), Pairs(rest, adjacent=True)


plan = cache(Plan)


def _sample(rng: random.Random, hands: list[list[str]]) -> list[tuple[str, list[str]]]:
    """Goals that have every letter among them, each with words at every distance by turns."""
    unseen, asked = set(string.ascii_lowercase), []
    pools = [
        [word for word in hand if len(oracle.neighbors(word)) > 1] or hand[:] for hand in hands
    ]
    for pool in filter(None, pools * SAMPLE_GOALS):
        novel = (
            word for least in (2, 1) for word in pool if len(unseen.intersection(word)) >= least
        )
        pool.remove(goal := next(novel, pool[0]) if unseen else pool[0])
        unseen -= set(goal)
        words, steps = np.array(oracle.graph(len(goal)).words), oracle.true_costs(goal, "steps")
        rings = [words[steps == distance].tolist() for distance in np.unique(steps)]
        most = JOBS_FOR_EACH * FLOOR.each
        chosen = by_turns(*(rng.sample(ring, min(most, len(ring))) for ring in rings))[:most]
        asked += [(goal, chosen[i::JOBS_FOR_EACH]) for i in range(min(JOBS_FOR_EACH, len(chosen)))]
    return asked


def _each_word_as_both(goals: list[str]) -> dict[str, list[str]]:
    """For each goal a neighbor or so, such that every word is some goal's neighbor."""
    chosen, unused = {}, set(goals)
    for goal in goals:
        near = oracle.neighbors(goal)
        chosen[goal] = [word for word in near if word in unused][:1] or near[:1]
        unused.difference_update(chosen[goal])
    for word in sorted(unused):
        for goal in oracle.neighbors(word)[:1]:
            chosen[goal].append(word)
    return chosen
