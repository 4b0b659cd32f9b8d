"""What a quiz tries on any search problem, with inputs drawn from the table."""

import itertools
import math
import random
from collections.abc import Iterator

import numpy as np

from searchlab.deliverable import Deliverable
from searchlab.kits.search.kit import Search, load_kit, number, typed
from searchlab.kits.search.space import Puzzle, Space, State
from searchlab.quiz.sheet import LETTERS, Question
from searchlab.quiz.topics import Experiment, Purpose, Topics

ROUNDS = 9  # puzzles, shared among the costs
FAMILIAR = 0.15  # the share of the goals, from the simplest, that are drawn on
FRONTIER = 3
IMPORTS = ("from search import Node",)


def topics(deliverable: Deliverable, rng: random.Random) -> Topics:
    kit = load_kit(deliverable)
    costs = (kit.costs * ROUNDS)[:ROUNDS]
    puzzles = [_near_its_goal(rng.choice(kit.spaces_for(cost)), rng) for cost in costs]
    puzzles = [
        puzzle for puzzle in rng.sample(puzzles, ROUNDS) if puzzle.space.steps_from(puzzle.start)
    ]
    experiments = [one for puzzle in puzzles for one in _experiments(kit, puzzle, rng)]
    ours = [one for puzzle in puzzles[:1] for one in _purposes(kit, puzzle)]
    theirs = kit.purposes(rng)
    purposes = rng.sample(ours, len(ours)) + rng.sample(theirs, len(theirs))
    rules = [one for puzzle in puzzles for one in _on_the_rules(kit, puzzle, rng)]
    return Topics(experiments, purposes, rules)


def _near_its_goal(space: Space, rng: random.Random) -> Puzzle:
    """With a familiar start, a few steps away if there is one."""
    goal = rng.randrange(math.ceil(FAMILIAR * len(space.goals)))
    costs = space.costs_to(goal)[: space.listed]
    reachable = np.flatnonzero(np.isfinite(costs) & (costs > 0))
    nearest = reachable[np.argsort(costs[reachable], kind="stable")][:300]
    familiar = np.sort(nearest)[:60].tolist()
    return Puzzle(space, rng.choice(familiar or range(space.listed)), goal)


def _experiments(kit: Search, puzzle: Puzzle, rng: random.Random) -> Iterator[Experiment]:
    space, start, _ = puzzle
    setup, state = (f"p = {kit.label(puzzle)}",), typed(space.states[start])
    to = typed(rng.choice(space.next_states(start)))
    yield Experiment(f"p.h(Node({state}))", setup, IMPORTS)
    for near in puzzle.best_path[-rng.randint(1, 2) :][:1]:
        yield Experiment(f"p.h(Node({typed(near)}))", setup, IMPORTS)
    # An action's form is the student's own, so the sheet has to be told it.
    action = f"action = next(a for a in p.actions({state}) if p.result({state}, a) == {to})"
    so_far = rng.choice([0, *range(2, 9)])
    for call in (f"p.path_cost({so_far}, {state}, action, {to})", f"p.result({state}, action)"):
        yield Experiment(call, setup, then=(action,))
    yield Experiment(f"list(p.actions({state}))", setup, is_for_sheet=False)
    yield Experiment(kit.label(puzzle), is_for_sheet=False)

    steps = space.steps_from(start)
    if len(steps) > 1:
        chosen = rng.sample(sorted(steps), min(FRONTIER, len(steps)))
        frontier = {space.states[to]: round(steps[to] + rng.randint(0, 3)) for to in chosen}
        f = f"{{s: g + p.h(Node(s)) for s, g in {typed(frontier)}.items()}}"
        listed = ", ".join(f"{typed(state)} with g = {g}" for state, g in frontier.items())
        yield Experiment(
            f"min((round(f, 6), s) for s, f in {f}.items())[1]",
            setup,
            IMPORTS,
            wording=f"A* is solving p with your h. Its frontier holds {listed}. Which "
            f"{kit.state_word} does it take next? A tie goes to the one that sorts first.",
            working=f"'f = g + h is ' + ', '.join('%g for %s' % (f, s) for s, f in {f}.items())",
        )


def _purposes(kit: Search, puzzle: Puzzle) -> Iterator[Purpose]:
    space, word = puzzle.space, kit.state_word
    cramped = min(range(min(space.listed, 200)), key=lambda n: space.step_counts[n] or math.inf)
    setup, state, name = (
        (f"p = {kit.label(puzzle)}",),
        typed(space.states[cramped]),
        kit.name(space.states[cramped]),
    )
    results = f"{{p.result({state}, a) for a in p.actions({state})}}"
    legal = typed((space.states[cramped], *space.next_states(cramped)))
    yield Purpose(
        f"keeps actions from offering a step from a {word} to that same {word}",
        Experiment(f"{results} == set({legal})", setup),
        f"`{name}` leads to `{name}`",
    )
    yield Purpose(
        f"keeps actions from offering a step to a {word} that the rules do not allow",
        Experiment(f"({results} | {{{state}}}) > set({legal})", setup),
        f"`{name}` has steps that are not legal",
    )


def _on_the_rules(kit: Search, puzzle: Puzzle, rng: random.Random) -> Iterator[Question]:
    """Each gives the prices that it needs, and asks what the handout says of search."""
    space, path = puzzle.space, puzzle.best_path[-4:]
    numbers = [space.number[state] for state in path]
    prices = [round(space.steps_from(a)[b], 2) for a, b in itertools.pairwise(numbers)]
    if not prices:
        return
    rest = [round(sum(prices[n:]), 2) for n in range(len(prices) + 1)]
    each = ", ".join(map(number, prices))
    known = f"A cheapest {kit.path_word} is {kit.arrows(path)}. Its steps cost {each}."
    at = rng.randrange(len(prices))
    if rng.random() < 0.5:
        yield Question(
            "Rules",
            f"{known} What is the most that an admissible h may be at {kit.name(path[at])}?",
            number(rest[at]),
            working=f"The true cost from there is {' + '.join(map(number, prices[at:]))}.",
            follow_up="What could A* do wrong if h were larger there?",
        )
    else:
        h = [max(0, math.floor(cost) - rng.randint(0, 2)) for cost in rest]
        h[at] = math.floor(rest[at]) + rng.randint(1, 2)
        yield Question(
            "Rules",
            f"{known} Which of these estimates is not admissible?",
            LETTERS[at],
            working=f"From {kit.name(path[at])} the rest costs only {number(rest[at])}.",
            follow_up="Why must h be 0 at the goal?",
            options=tuple(f"h({kit.name(state)}) = {value}" for state, value in zip(path, h)),
        )
    yield _next_to_expand(kit, space.next_states(puzzle.start)[: len(LETTERS)] or path, rng)


def _next_to_expand(kit: Search, states: list[State], rng: random.Random) -> Question:
    f = rng.sample(range(6, 14), len(states))
    g = [rng.randint(1, total - 1) for total in f]
    return Question(
        "Rules",
        f"These {kit.state_word}s are on A*'s frontier. Which does it take next?",
        LETTERS[f.index(min(f))],
        working=f"It takes the least f = g + h, and those are {', '.join(map(str, f))}.",
        follow_up="Which would uniform-cost search take, and which would greedy search?",
        options=tuple(
            f"{kit.name(state)}: g = {so_far}, h = {total - so_far}"
            for state, so_far, total in zip(states, g, f)
        ),
    )
