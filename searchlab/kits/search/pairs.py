"""The pairs of a state and a goal at which h is tried. They are chosen, not merely counted.

An estimate has least room beside its goal and on a path that wastes no step, so every goal meets
those states. A few telling goals then meet every state.
"""

import itertools
import random
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from searchlab.kits.search.asking import Batch
from searchlab.kits.search.cases import puzzle_for, shuffled
from searchlab.kits.search.kit import Search, by_turns
from searchlab.kits.search.space import Indices, Numbers, Space
from searchlab.options import Options

SAMPLE_SIZE, SAMPLE_BATCH = 1200, 15
SAMPLE_GOALS = 8  # in each space: few, because a right h may do a lot of work once for each
SWEPT_GOALS = 7  # in each space
RINGS = 15  # of distance from a goal, from which the sample takes by turns
TIGHT_BATCH = 200


@dataclass(eq=False)
class Pairs:
    """In columns, with each goal's rows together."""

    kit: Search
    space: Space
    goal: Indices
    state: Indices
    batch_size: int
    paths: Indices | None = None  # from each state to its goal, if such a path is what bounds h

    @cached_property
    def batches(self) -> list[Batch]:
        goals, states = self.goal.tolist(), self.state.tolist()
        edges = [*(np.flatnonzero(np.diff(self.goal)) + 1).tolist(), len(goals)]
        batches: list[Batch] = []
        first, room = 0, 0
        for end in edges:
            call = self.kit.call(puzzle_for(self.space, goals[first])) if goals else None
            while call and first < end:
                if not room:
                    batches.append((self.space, []))
                    room = self.batch_size
                taken = min(room, end - first)
                batches[-1][1].append((call, states[first : first + taken]))
                first, room = first + taken, room - taken
        return batches

    @cached_property
    def is_at_goal(self) -> "np.ndarray[tuple[int], np.dtype[np.bool_]]":
        ends = [goal * 2**32 + end for goal, own in enumerate(self.space.goals) for end in own]
        return np.isin(self.goal.astype(np.int64) * 2**32 + self.state, ends)

    @cached_property
    def true_ceilings(self) -> Numbers:
        return self.ceilings(self.space)

    def ceilings(self, space: Space) -> Numbers:
        """The most that h may be at each pair, by the steps and prices of this space."""
        if self.paths is not None:
            return space.price_along(self.paths)
        ceilings = np.zeros(len(self.goal))
        for goal in set(self.goal.tolist()):
            rows = self.goal == goal
            ceilings[rows] = space.costs_to(goal)[self.state[rows]]
        return ceilings

    def only(self, rows: Indices) -> "Pairs":
        paths = None if self.paths is None else self.paths[rows]
        return Pairs(
            self.kit, self.space, self.goal[rows], self.state[rows], self.batch_size, paths
        )


class Plan:
    """Where h is to be tried under one cost. It depends on the seed alone, so a class shares it."""

    def __init__(self, kit: Search, seed: int, cost: str) -> None:
        self.kit, self.seed, self.spaces = kit, seed, kit.spaces_for(cost)
        rng = Options(seed).rng("estimates")
        telling = {space: kit.telling_goals(space, rng) for space in self.spaces}
        timed = [(puzzle.space, puzzle.goal) for puzzle in kit.timed_puzzles(cost)]
        # Each of the sample's goals has had its turn, so only the last few are swept as well.
        swept = {space: goals[-SWEPT_GOALS:] for space, goals in telling.items()}
        in_turn = by_turns(*([(space, goal) for goal in swept[space]] for space in self.spaces))
        self.goals: list[tuple[Space, int]] = list(dict.fromkeys([*timed, *in_turn]))
        size = SAMPLE_SIZE // len(self.spaces)
        self.sample = [
            _sample(kit, space, telling[space][:SAMPLE_GOALS], size, rng) for space in self.spaces
        ]

    @cached_property
    def tight(self) -> list[Pairs]:
        rng = Options(self.seed).rng("tight pairs")
        return [_tight(self.kit, space, rng) for space in self.spaces]

    @cached_property
    def fewest_tight(self) -> list[Pairs]:
        """For slow code: just enough of those to have every state on both sides."""
        return [pairs.only(_each_as_both(pairs)) for pairs in self.tight]


plan = cache(Plan)


def _sample(kit: Search, space: Space, goals: list[int], size: int, rng: random.Random) -> Pairs:
    """For each goal, states at every distance from it by turns, the goal itself first."""
    goal_column: list[int] = []
    state_column: list[int] = []
    for goal in goals:
        states = shuffled(space.listed, rng)
        _, distance = np.unique(space.costs_to(goal)[states], return_inverse=True)
        ring = np.ceil(np.sqrt(distance / max(distance.max(), 1)) * RINGS)
        most = max(size // len(goals), RINGS)
        chosen = by_turns(*(states[ring == n][:most].tolist() for n in range(RINGS + 1)))[:most]
        goal_column += itertools.repeat(goal, len(chosen))
        state_column += chosen
    return Pairs(kit, space, np.array(goal_column), np.array(state_column), SAMPLE_BATCH)


def _tight(kit: Search, space: Space, rng: random.Random) -> Pairs:
    """Each goal itself, the states that are a step from it, and the table's tight paths."""
    goal_at = np.full(len(space.states), -1)
    for goal, own in enumerate(space.goals):
        for end in own:
            goal_at[end] = goal
    width = space.tight_paths.shape[1]
    ends = np.flatnonzero(goal_at >= 0)
    staying = np.tile(ends[:, None], width)
    stepping = np.column_stack([space.source, *[space.target] * (width - 1)])
    paths = np.concatenate([staying, stepping, space.tight_paths])
    paths = paths[goal_at[paths[:, -1]] >= 0]
    turn = shuffled(len(space.goals), rng)
    paths = paths[np.argsort(turn[goal_at[paths[:, -1]]], kind="stable")]
    return Pairs(kit, space, goal_at[paths[:, -1]], paths[:, 0], TIGHT_BATCH, paths)


def _each_as_both(pairs: Pairs) -> Indices:
    """A row for each goal, with a new state if it can be, and then one for each state left out."""
    assert pairs.paths is not None
    one_step = np.flatnonzero((pairs.paths[:, 1] == pairs.paths[:, -1]) & ~pairs.is_at_goal)
    rows = list(
        zip(one_step.tolist(), pairs.goal[one_step].tolist(), pairs.state[one_step].tolist())
    )
    chosen, goals, states = [], set(), set()
    for newness_needed in (2, 1):
        for number, goal, state in rows:
            if (goal not in goals) + (state not in states) >= newness_needed:
                chosen.append(number)
                goals.add(goal)
                states.add(state)
    return np.sort(np.array(chosen, np.intp))
