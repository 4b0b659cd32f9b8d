"""The problems that the DOGCAT checks pose, and the words that they report them in."""

import itertools
import random
from array import array
from collections.abc import Iterable
from functools import cache
from typing import TypeVar

import numpy as np
import pytest
from hypothesis import strategies as st

from searchlab.errors import Failure
from searchlab.options import Options
from searchlab.worker.pace import interfered
from searchlab.worker.student import Student

from . import oracle, probe
from .probe import Puzzle

T = TypeVar("T")
each_cost = pytest.mark.parametrize("cost", oracle.COSTS)

# The handout's runs, then the pairs in dctest.py.
KNOWN_PAIRS = [
    *[("dog", "cat"), ("bear", "duck"), ("kit", "zap"), ("ask", "why"), ("face", "pill")],
    *[("icky", "poop"), ("quiz", "kook"), ("quad", "zoom"), ("icky", "murk"), ("oozy", "aqua")],
]


def known_puzzles(cost: str) -> list[Puzzle]:
    """Those whose words are in the list, which an instructor may have replaced."""
    return [(a, b, cost) for a, b in KNOWN_PAIRS if {a, b} <= oracle.rarities().keys()]


def new_puzzles(rng: random.Random, cost: str, each_length: int) -> list[Puzzle]:
    """Seeded pairs with a ladder, and one of each length without. The lengths take turns."""
    hands = []
    for graph in oracle.graphs():
        words, hand = np.array(graph.words, object), []
        connected = [word for word in graph.words if oracle.neighbors(word)]
        for goal in rng.sample(connected, min(each_length, len(connected))):
            reachable = np.isfinite(oracle.true_costs(goal, cost))
            hand.append((rng.choice(words[reachable & (words != goal)].tolist()), goal, cost))
        if connected and not reachable.all():
            hand.insert(1, (rng.choice(words[~reachable].tolist()), goal, cost))
        hands.append(hand)
    return by_turns(*hands)


def quick_puzzles(rng: random.Random, cost: str) -> list[Puzzle]:
    """For each length, two short ladders and a dead end, which even a weak h soon settles."""
    prices, hands = oracle.step_prices(cost), []
    for graph in oracle.graphs():
        hand: list[Puzzle] = []
        for start in rng.sample(graph.words, min(20, len(graph.words))):
            near = prices[start]
            onward = [(near[a] + prices[a][b], b) for a in near for b in prices[a]]
            if beyond := [(price, b) for price, b in onward if b != start and b not in near]:
                hand.append((start, min(beyond)[1], cost))
        alone = [word for word in graph.words if not prices[word]]
        hands.append(
            hand[:2] + [(rng.choice(alone), goal, cost) for _, goal, _ in hand[:1] if alone]
        )
    return by_turns(*hands)


def by_turns(*hands: Iterable[T]) -> list[T]:
    """One from each, then another from each, and so on."""
    return [item for turn in itertools.zip_longest(*hands) for item in turn if item is not None]


def puzzle_for(goal: str, cost: str) -> Puzzle:
    """A problem with this goal, for questions to which its initial word should not matter."""
    words = oracle.graph(len(goal)).words
    return words[0] if words[0] != goal else words[1 % len(words)], goal, cost


def first_puzzle() -> Puzzle:
    return (known_puzzles("steps") or [puzzle_for(next(iter(oracle.rarities())), "steps")])[0]


@st.composite
def puzzles(draw: st.DrawFn) -> Puzzle:
    """Any valid problem. It shrinks toward short, common words."""
    initial, goal = draw(_two_words(draw(st.sampled_from(oracle.graphs()))))
    return initial, goal, draw(st.sampled_from(oracle.COSTS))


@cache
def _two_words(graph: oracle.Graph) -> st.SearchStrategy[list[str]]:
    return st.lists(st.sampled_from(graph.words), min_size=2, max_size=2, unique=True)


def jobs_for_every_word(rng: random.Random, cost: str) -> list[tuple[Puzzle, list[str]]]:
    """Every word once, in seeded order. Lengths and goals take turns, in ever larger hands."""
    by_length = []
    for graph in oracle.graphs():
        words = rng.sample(graph.words, len(graph.words))
        cuts = [(0, 128), (128, 512), (512, None)]
        hands = [hand for cut in cuts for i in range(4) if (hand := words[slice(*cut)][i::4])]
        goals = [hand[0] for hand in hands[-1:] + hands]  # no word is its own job's goal
        by_length.append([(puzzle_for(goal, cost), hand) for goal, hand in zip(goals, hands)])
    return by_turns(*by_length)


@cache
def dealt(seed: int, purpose: str, cost: str) -> list[tuple[Puzzle, list[str]]]:
    """jobs_for_every_word, worked out once for a class."""
    return jobs_for_every_word(Options(seed).rng(f"{purpose} {cost}"), cost)


@cache
def to_solve(seed: int, cost: str) -> tuple[list[Puzzle], list[Puzzle]]:
    """The quick puzzles, and then known and new ones by turns."""
    rng = Options(seed).rng(f"ladders {cost}")
    return quick_puzzles(rng, cost), by_turns(known_puzzles(cost), new_puzzles(rng, cost, 6))


def unpack(packed: bytes | str, count: int) -> "array[float]":
    """The numbers in a probe's answer, which must be as many as were asked for."""
    try:
        numbers = probe.unpack(packed)
    except ValueError:
        raise interfered() from None
    if len(numbers) != count:
        raise interfered()
    return numbers


def simplest(*words: str) -> tuple[int, float]:
    """A sort key that puts short, common words first."""
    return len(words[0]), sum(oracle.rarities().get(word, 100) for word in words)


def making(puzzle: Puzzle, expression: str = "") -> list[str]:
    """Statements after which p is the problem, and the expression has what it needs."""
    modules = ["dc", *(name for name in ("itertools", "search") if f"{name}." in expression)]
    return [f"import {', '.join(modules)}", f"p = dc.DC{puzzle!r}"]


def try_it(puzzle: Puzzle, expression: str, student: Student | None = None) -> str:
    """A command that prints an expression, in which p is the problem."""
    statements = [*making(puzzle, expression), f"print({expression})"]
    return student.command(*statements) if student else f'python -c "{"; ".join(statements)}"'


def explore_it(puzzle: Puzzle) -> str:
    return f"searchlab explore dogcat {' '.join(puzzle)}"


def only_in_company(*lines: str) -> Failure:
    """For a wrong answer that does not come again when it is asked for alone."""
    return Failure(
        *lines,
        "Asked this alone, your code gives another answer: earlier calls change it.",
        hint="does anything remember earlier problems?",
    )


def number(value: float) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".") if np.isfinite(value) else str(value)


def arrows(ladder: list[str]) -> str:
    return " -> ".join(ladder)
