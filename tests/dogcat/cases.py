"""The problems that the DOGCAT checks pose, and the words that they report them in."""

import random
from functools import cache

import numpy as np
import pytest
from hypothesis import strategies as st

from . import oracle
from .probe import Puzzle

KEEP_LOADED = True  # from one student to the next, since the problems are the same for all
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
    """For each word length, seeded pairs with a ladder and one without; the quick ones first."""
    solvable, unsolvable = [], []
    for graph in oracle.graphs():
        words = np.array(graph.words, object)
        connected = words[np.bincount(graph.source, minlength=len(words)) > 0].tolist()
        for goal in rng.sample(connected, min(each_length, len(connected))):
            reachable = np.isfinite(oracle.true_costs(goal, cost))
            starts = words[reachable & (words != goal)].tolist()
            solvable.append((rng.choice(starts), goal, cost))
        if connected and not reachable.all():
            unsolvable.append((rng.choice(words[~reachable].tolist()), goal, cost))
    solvable.sort(key=lambda puzzle: (len(puzzle[0]), oracle.true_cost(*puzzle)))
    return solvable[:2] + unsolvable + solvable[2:]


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
    """Every word once, in seeded order, dealt among a few problems with different goals."""
    jobs = []
    for graph in oracle.graphs():
        words = rng.sample(graph.words, len(graph.words))
        hands = [words[i::4] for i in range(min(4, len(words)))]
        for hand, previous in zip(hands, hands[-1:] + hands):
            jobs.append((puzzle_for(previous[0], cost), hand))  # no word is its own job's goal
    return jobs[::2] + jobs[1::2]  # so that slow code meets every length


def simplest(*words: str) -> tuple[int, float]:
    """A sort key that puts short, common words first."""
    return len(words[0]), sum(oracle.rarities().get(word, 100) for word in words)


def try_it(puzzle: Puzzle, expression: str) -> str:
    """A command that prints an expression, in which p is the problem."""
    imports = "dc, search" if "search." in expression else "dc"
    return f'python -c "import {imports}; p = dc.DC{puzzle!r}; print({expression})"'


def number(value: float) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".") if np.isfinite(value) else str(value)


def arrows(ladder: list[str]) -> str:
    return " -> ".join(ladder)
