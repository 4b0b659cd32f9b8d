"""DOGCAT's true steps and prices, from the word list and course.toml. This is never released.

It shares no code with dc.py, so the model solution is held to it like any student's.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searchlab.deliverable import Deliverable
from searchlab.kits.search.space import Indices, Space

from .rules import VALUE
from .words import rarities

LETTER_PRICES = np.array([VALUE[letter] for letter in sorted(VALUE)], float)


def make_table(deliverable: Deliverable) -> list[dict[str, Any]]:
    return [space.as_table() for space in true_spaces()]


@cache
def true_spaces() -> list[Space]:
    """A space for each word length and cost, in which any word may be the goal."""
    spaces = []
    for length in sorted(set(map(len, rarities()))):
        words = [word for word in rarities() if len(word) == length]
        letters = np.frombuffer("".join(words).encode(), np.uint8).reshape(-1, length) - ord("a")
        source, target, place = _steps(letters)
        prices = {
            "steps": np.ones(len(source)),
            "scrabble": LETTER_PRICES[letters[target, place]],
            "frequency": np.array([rarities()[word] for word in words])[target] + 1,
        }
        goals = [[number] for number in range(len(words))]
        straight = _straight_ladders(len(words), length, source, target, place)
        for cost, price in prices.items():
            space = Space(words, source, target, price, goals, len(words), cost=cost)
            space.tight_paths = straight
            spaces.append(space)
    return spaces


def _steps(letters: NDArray[np.uint8]) -> tuple[Indices, Indices, Indices]:
    """The pairs of words that differ in exactly one place, and that place."""
    count, length = letters.shape
    weights = 26 ** np.arange(length, dtype=np.int64)
    found = []
    for place in range(length):
        rest = np.delete(letters, place, axis=1) @ np.delete(weights, place)
        order = np.argsort(rest)
        for gap in range(1, min(26, count)):  # words that share the rest now lie together
            one, other = order[:-gap], order[gap:]
            alike = rest[one] == rest[other]
            for pair in ((one[alike], other[alike]), (other[alike], one[alike])):
                found.append([*pair, np.full(len(pair[0]), place)])
    source, target, place = np.hstack([np.zeros((3, 0), np.intp), *found])
    order = np.argsort(source * count + target)
    return source[order], target[order], place[order]


def _straight_ladders(
    count: int, length: int, source: Indices, target: Indices, place: Indices
) -> Indices:
    """From each word, a ladder of each length from 2 up that changes no place twice, if it has one.

    On these an estimate that counts wrong letters is exact, so the least excess shows.
    """
    ladders = {frozenset[int](): np.arange(count)[:, None]}  # by the places changed; -1 for none
    chosen = [np.zeros((0, length + 1), np.intp)]
    for steps in range(1, length + 1):
        longer: dict[frozenset[int], Indices] = {}
        for used, onward in ladders.items():
            for new in sorted(set(range(length)) - used):
                rows = longer.setdefault(used | {new}, np.full((count, steps + 1), -1))
                fits = np.flatnonzero((place == new) & (onward[target, 0] >= 0))
                words, first = np.unique(source[fits], return_index=True)
                rows[words] = np.column_stack([words, onward[target[fits[first]]]])
        ladders = longer
        if steps > 1:
            every = np.concatenate(list(ladders.values()))
            every = every[every[:, 0] >= 0]
            one_each = every[np.unique(every[:, 0], return_index=True)[1]]
            chosen.append(np.pad(one_each, [(0, 0), (0, length - steps)], "edge"))
    return np.concatenate(chosen)
