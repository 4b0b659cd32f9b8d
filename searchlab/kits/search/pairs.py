"""Chooses the pairs of a state and a goal at which h is tried. There are three stages.

The sample     About a thousand pairs, at every distance from a few goals. All code must answer it.
Tight pairs    Every goal, with the states at which a good h is nearly exact: beside the goal, and
               on a path that wastes no step. The least overestimate shows there.
The sweep      Every state, for a few goals.
"""

import itertools
import random
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from searchlab.kits.search.asking import Batch
from searchlab.kits.search.cases import interleave, puzzle_for, shuffled
from searchlab.kits.search.kit import Search
from searchlab.kits.search.probe import Call
from searchlab.kits.search.space import Indices, Mask, Numbers, Space, pair_keys
from searchlab.options import Options

SAMPLE_SIZE = 1200
SAMPLE_GOALS = 8  # in each space: few, because a right h may do a lot of work once for each
SWEPT_GOALS = 7  # in each space
RINGS = 15  # bands of distance from a goal, from which the sample takes by turns
# How many values of h come back together.
SAMPLE_BATCH = 15
TIGHT_BATCH = 200


@dataclass(eq=False)
class Pairs:
    """Pairs of a goal and a state, in two columns. Each goal's rows are together."""

    kit: Search
    space: Space
    goal: Indices
    state: Indices
    batch_size: int
    paths: Indices | None = None  # from each state to its goal, if such a path is what bounds h

    def __len__(self) -> int:
        return len(self.goal)

    @cached_property
    def batches(self) -> list[Batch]:
        """The pairs as requests for the probe, `batch_size` in each."""
        if not len(self):
            return []
        goals = self.goal.tolist()
        states = self.state.tolist()
        changes_of_goal = (np.flatnonzero(np.diff(self.goal)) + 1).tolist()
        batches: list[Batch] = []
        room = 0  # in the last batch
        for first, end in itertools.pairwise([0, *changes_of_goal, len(self)]):
            call = self.kit.call(puzzle_for(self.space, goals[first]))
            while first < end:
                if not room:
                    batches.append(Batch(self.space, []))
                    room = self.batch_size
                taken = min(room, end - first)
                batches[-1].problems.append((call, states[first : first + taken]))
                first += taken
                room -= taken
        return batches

    @cached_property
    def is_at_goal(self) -> Mask:
        """For each pair, whether its state meets its goal."""
        goals, states = [], []
        for goal, goal_states in enumerate(self.space.goals):
            goals += [goal] * len(goal_states)
            states += goal_states
        return np.isin(pair_keys(self.goal, self.state), pair_keys(goals, states))

    @cached_property
    def true_ceilings(self) -> Numbers:
        """The most that h may be at each pair, by the true steps and prices."""
        return self.ceilings(self.space)

    def ceilings(self, space: Space) -> Numbers:
        """The most that h may be at each pair, by the steps and prices of this space."""
        if self.paths is not None:
            return space.price_along(self.paths)
        ceilings = np.zeros(len(self))
        for goal in set(self.goal.tolist()):
            rows = self.goal == goal
            ceilings[rows] = space.costs_to(goal)[self.state[rows]]
        return ceilings

    def only(self, rows: Indices) -> "Pairs":
        paths = None if self.paths is None else self.paths[rows]
        return replace(self, goal=self.goal[rows], state=self.state[rows], paths=paths)


class Plan:
    """Where h is to be tried under one cost. It depends on the seed alone, so a class shares it."""

    def __init__(self, kit: Search, seed: int, cost: str) -> None:
        self.kit = kit
        self.seed = seed
        self.spaces = kit.spaces_for(cost)
        rng = Options(seed).rng("estimates")
        goals = {space: kit.goals_to_try(space, rng) for space in self.spaces}

        size = SAMPLE_SIZE // len(self.spaces)
        self.sample = [
            _sample(kit, space, goals[space][:SAMPLE_GOALS], size, rng) for space in self.spaces
        ]

        for_savings = [(puzzle.space, puzzle.goal) for puzzle in kit.savings_puzzles(cost)]
        by_space = []
        for space in self.spaces:
            by_space.append([(space, goal) for goal in goals[space][-SWEPT_GOALS:]])
        self.swept_goals = list(dict.fromkeys(for_savings + interleave(by_space)))

    @cached_property
    def tight(self) -> list[Pairs]:
        """The tight pairs of each space."""
        rng = Options(self.seed).rng("tight pairs")
        return [_tight_pairs(self.kit, space, rng) for space in self.spaces]

    @cached_property
    def fewest_tight(self) -> list[Pairs]:
        """For slow code: just enough tight pairs to have every state on both sides."""
        return [pairs.only(_rows_that_cover_every_state(pairs)) for pairs in self.tight]


plan = cache(Plan)


def in_turns(stage: list[Pairs]) -> list[Batch]:
    """A stage's batches. The spaces take turns, so that slow code meets each.

    A turn lasts until the goal changes, since a right h may do a lot of work for each new problem.
    """

    def first_problem(batch: Batch) -> Call:
        call, _ = batch.problems[0]
        return call

    by_space = []
    for pairs in stage:
        by_space.append([list(turn) for _, turn in itertools.groupby(pairs.batches, first_problem)])
    return [batch for turn in interleave(by_space) for batch in turn]


def _sample(kit: Search, space: Space, goals: list[int], size: int, rng: random.Random) -> Pairs:
    """For each goal, states at every distance from it by turns, the goal itself first."""
    for_each_goal = max(size // max(len(goals), 1), RINGS)
    goal_column: list[int] = []
    state_column: list[int] = []
    for goal in goals:
        states = shuffled(space.listed, rng)
        _, rank = np.unique(space.costs_to(goal)[states], return_inverse=True)
        # The square root makes the rings thinner near the goal.
        ring_of = np.ceil(np.sqrt(rank / max(rank.max(), 1)) * RINGS)
        rings = [states[ring_of == ring][:for_each_goal].tolist() for ring in range(RINGS + 1)]
        chosen = interleave(rings)[:for_each_goal]
        goal_column += [goal] * len(chosen)
        state_column += chosen
    return Pairs(kit, space, np.array(goal_column), np.array(state_column), SAMPLE_BATCH)


def _tight_pairs(kit: Search, space: Space, rng: random.Random) -> Pairs:
    """Each goal itself, the states that are a step from it, and the table's tight paths."""
    goal_met_by = np.full(len(space.states), -1)
    for goal, goal_states in enumerate(space.goals):
        for state in goal_states:
            goal_met_by[state] = goal

    width = space.tight_paths.shape[1]  # to which a shorter path repeats its last state
    at_a_goal = np.flatnonzero(goal_met_by >= 0)
    no_step = np.column_stack([at_a_goal] * width)
    one_step = np.column_stack([space.source] + [space.target] * (width - 1))
    paths = np.concatenate([no_step, one_step, space.tight_paths])
    paths = paths[goal_met_by[paths[:, -1]] >= 0]

    goals = goal_met_by[paths[:, -1]]
    turn_of_goal = shuffled(len(space.goals), rng)
    order = np.argsort(turn_of_goal[goals], kind="stable")
    return Pairs(kit, space, goals[order], paths[order, 0], TIGHT_BATCH, paths[order])


def _rows_that_cover_every_state(pairs: Pairs) -> Indices:
    """Few pairs, a step apart, that still have each goal and each state at least once."""
    assert pairs.paths is not None
    rows = np.flatnonzero((pairs.paths[:, 1] == pairs.paths[:, -1]) & ~pairs.is_at_goal)
    candidates = list(zip(rows.tolist(), pairs.goal[rows].tolist(), pairs.state[rows].tolist()))
    chosen = []
    goals_seen, states_seen = set(), set()
    for needs_both_new in (True, False):
        for row, goal, state in candidates:
            is_new = goal not in goals_seen, state not in states_seen
            if all(is_new) if needs_both_new else any(is_new):
                chosen.append(row)
                goals_seen.add(goal)
                states_seen.add(state)
    return np.sort(np.array(chosen, np.intp))
