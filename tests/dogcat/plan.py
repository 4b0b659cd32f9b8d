"""Where h is to be tried, in what order. It depends on the seed alone, so a class shares one."""

import random
import string
from functools import cache

import numpy as np

from searchlab.options import Options
from searchlab.worker.pace import Floor

from . import oracle
from .cases import by_turns, puzzle_for

# Few goals, because a right h may do a lot of work once for each.
SAMPLE_GOALS, JOBS_FOR_EACH = 8, 5  # goals of each length
FLOOR = Floor(2 * SAMPLE_GOALS * JOBS_FOR_EACH, share=0.1, unit="calls of h", each=15)


class Pairs:
    """Jobs for probe.estimates; then the same pairs in columns, with the most that h may be."""

    def __init__(self, cost: str, asked: list[tuple[str, list[str]]], adjacent: bool) -> None:
        self.adjacent = adjacent
        self.jobs = [(puzzle_for(goal, cost), words) for goal, words in asked]
        self.words = [word for _, words in asked for word in words]
        self.goals = [goal for goal, words in asked for _ in words]
        pairs, prices = list(zip(self.words, self.goals)), oracle.step_prices(cost)
        self.at_goal = np.array([word == goal for word, goal in pairs], bool)
        if adjacent:
            self.ceilings = np.array([prices[word].get(goal, 0) for word, goal in pairs])
        else:
            self.ceilings = np.array([oracle.true_cost(*pair, cost) for pair in pairs])


class Plan:
    def __init__(self, seed: int, cost: str) -> None:
        rng = Options(seed).rng(f"survey {cost}")
        hands = [rng.sample(graph.words, len(graph.words)) for graph in oracle.graphs()]
        self.goals = by_turns(*hands)
        self.sample = Pairs(cost, _sample(rng, hands), adjacent=False)
        # One step from the goal is where an estimate has least room, so try every such pair.
        first = _each_word_as_both(rng.sample(self.goals, len(self.goals)))
        rest = [
            (goal, [goal, *(word for word in oracle.neighbors(goal) if word not in first[goal])])
            for goal in first
        ]
        self.every_word = Pairs(cost, [item for item in first.items() if item[1]], adjacent=True)
        self.other_steps = Pairs(cost, rest, adjacent=True)


plan = cache(Plan)


def _sample(rng: random.Random, hands: list[list[str]]) -> list[tuple[str, list[str]]]:
    """Goals that have every letter among them, each with words at every distance by turns."""
    unseen, asked = set(string.ascii_lowercase), []
    pools = [
        [word for word in hand if len(oracle.neighbors(word)) > 1] or hand[:] for hand in hands
    ]
    for pool in filter(None, pools * SAMPLE_GOALS):
        pool.remove(goal := max(pool, key=lambda word: min(2, len(unseen.intersection(word)))))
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
