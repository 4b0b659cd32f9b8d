"""The problems that the checks pose. They depend on the seed alone, so a class shares them."""

import math
import random
from functools import cache
from typing import NamedTuple

import numpy as np

from searchlab.kits.search.kit import Search, by_turns
from searchlab.kits.search.space import Indices, Puzzle, Space
from searchlab.options import Options

JOB_SIZE = 16  # states whose steps come back together
HANDS = 4  # problems that share out each stretch of a space's states
QUICK_PUZZLES = 6
NEW_PUZZLES = 4
KNOWN_FOR_OTHER_COSTS = 5


class Job(NamedTuple):
    puzzle: Puzzle
    states: list[int]


def puzzle_for(space: Space, goal: int) -> Puzzle:
    """A problem with this goal, for questions to which its start should not matter."""
    start = 0
    while start in space.goals[goal] and start + 1 < space.listed:
        start += 1
    return Puzzle(space, start, goal)


def first_puzzle(kit: Search) -> Puzzle:
    return (kit.known_puzzles(kit.costs[0]) or [puzzle_for(kit.spaces[0], 0)])[0]


@cache
def every_state(kit: Search, seed: int, purpose: str, cost: str) -> list[Job]:
    """Every listed state once, in seeded order. Spaces and goals take turns, in growing hands."""
    rng = Options(seed).rng(f"{purpose} {cost}")
    by_space = []
    for space in kit.spaces_for(cost):
        states = shuffled(space.listed, rng).tolist()
        stretches = [states[:128], states[128:512], states[512:]]
        hands = [stretch[i::HANDS] for stretch in stretches for i in range(HANDS)]
        puzzles = [puzzle_for(space, rng.randrange(len(space.goals))) for _ in hands]
        by_space.append([_jobs(puzzle, hand) for puzzle, hand in zip(puzzles, hands)])
    return [job for jobs in by_turns(*by_space) for job in jobs]


def quick_puzzles(kit: Search, rng: random.Random, cost: str) -> list[Puzzle]:
    """For each space, two short paths and a dead end, which even a weak h soon settles."""
    hands = []
    for space in kit.spaces_for(cost):
        simple_goals = range(math.ceil(len(space.goals) / 20))
        hand: list[Puzzle] = []
        for goal in rng.choices(simple_goals, k=10):
            starts = _short_but_not_one_step(space, goal)
            hand += [
                Puzzle(space, start, goal) for start in starts if (space, start, goal) not in hand
            ][:1]
            if len(hand) == 2:
                break
        dead_ends = np.flatnonzero(space.step_counts[: space.listed] == 0).tolist()
        if hand and dead_ends:
            hand.append(hand[0]._replace(start=rng.choice(dead_ends)))
        hands.append(hand)
    return by_turns(*hands)[:QUICK_PUZZLES]


def new_puzzles(kit: Search, rng: random.Random, cost: str, count: int) -> list[Puzzle]:
    """Seeded starts with a path and, in each space that has one, a start without."""
    spaces, hands = kit.spaces_for(cost), []
    for space in spaces:
        hand: list[Puzzle] = []
        stranded: list[Puzzle] = []
        for goal in rng.choices(range(len(space.goals)), k=math.ceil(count / len(spaces))):
            costs = space.costs_to(goal)[: space.listed]
            starts = np.flatnonzero(np.isfinite(costs) & (costs > 0)).tolist()
            if starts:
                hand.append(Puzzle(space, rng.choice(starts), goal))
            if 0 < np.isinf(costs).sum() < len(starts) and not stranded:
                stranded = [
                    Puzzle(space, rng.choice(np.flatnonzero(np.isinf(costs)).tolist()), goal)
                ]
        hands.append(hand[:1] + stranded + hand[1:])
    return by_turns(*hands)


@cache
def to_solve(kit: Search, seed: int, cost: str) -> tuple[list[Puzzle], list[Puzzle]]:
    """The quick puzzles, and then known and new ones by turns."""
    rng = Options(seed).rng(f"searches {cost}")
    quick = quick_puzzles(kit, rng, cost)
    known = kit.known_puzzles(cost)
    if cost != kit.costs[0]:  # which has them all. The long ones take most of a grading's time.
        known = known[:KNOWN_FOR_OTHER_COSTS]
    return quick, by_turns(known, new_puzzles(kit, rng, cost, NEW_PUZZLES))


def shuffled(count: int, rng: random.Random) -> Indices:
    """The numbers below `count`, in an order that no version of NumPy changes."""
    return np.argsort(np.frombuffer(rng.randbytes(8 * count), "<u8"), kind="stable")


def _jobs(puzzle: Puzzle, states: list[int]) -> list[Job]:
    return [Job(puzzle, states[n : n + JOB_SIZE]) for n in range(0, len(states), JOB_SIZE)]


def _short_but_not_one_step(space: Space, goal: int) -> list[int]:
    """The two starts nearest to the goal. One a single step away serves only for want of others."""
    costs, ends = space.costs_to(goal)[: space.listed], space.goals[goal]
    beside = set(space.source[np.isin(space.target, ends)].tolist())
    nearest = np.argsort(costs, kind="stable")[: len(beside) + len(ends) + 2].tolist()
    starts = [n for n in nearest if math.isfinite(costs[n]) and n not in ends]
    return sorted(starts, key=lambda start: start in beside)[:2]
