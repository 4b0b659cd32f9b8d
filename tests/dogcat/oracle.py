"""The true answers for DOGCAT, by matrix arithmetic and SciPy's Dijkstra on the whole graph.

Reading this will not help with dc.py: it works on all words at once, and has no heuristic.
"""

import gzip
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searchlab.course import ROOT
from searchlab.errors import GraderError

from .rules import VALUE

COSTS = ("steps", "scrabble", "frequency")
TOLERANCE = 1e-4  # far above float rounding, and far below any real difference in cost
PRICES = np.array([VALUE[letter] for letter in sorted(VALUE)])

Numbers = NDArray[np.float64]
Prices = dict[str, dict[str, float]]  # for each word, the price of the step to each neighbor


@cache
def rarities() -> dict[str, float]:
    """The word file that is in place, most common word first."""
    table = {}
    try:
        text = gzip.decompress((ROOT / "words34.txt.gz").read_bytes()).decode("utf-8-sig")
        for row in filter(str.strip, text.lower().splitlines()):
            fields = row.split()
            if len(fields) != 2 or not (fields[0].isascii() and fields[0].isalpha()):
                raise ValueError(f"{row!r} is not a word of letters a-z and its rarity")
            table[fields[0]] = float(fields[1])
    except (OSError, EOFError, ValueError) as error:
        raise GraderError(f"words34.txt.gz cannot be read: {error}") from None
    return dict(sorted(table.items(), key=lambda item: item[1]))


class Graph:
    """The words of one length, and the steps between them."""

    def __init__(self, length: int) -> None:
        self.words = [word for word in rarities() if len(word) == length]
        self.index = {word: i for i, word in enumerate(self.words)}
        self.letters = _letters(self.words)
        self.source, self.target = _steps(self.letters)
        changed = self.letters[self.source] != self.letters[self.target]
        self.price = {
            "steps": np.ones(len(self.source)),
            "scrabble": PRICES[self.letters[self.target][changed]].astype(float),
            "frequency": np.array([rarities()[word] for word in self.words])[self.target] + 1,
        }


@cache
def graph(length: int) -> Graph:
    return Graph(length)


@cache
def graphs() -> list[Graph]:
    return [graph(length) for length in sorted(set(map(len, rarities())))]


@cache
def step_prices(cost: str) -> Prices:
    prices: Prices = {word: {} for word in rarities()}
    for g in graphs():
        for source, target, price in zip(
            g.source.tolist(), g.target.tolist(), g.price[cost].tolist()
        ):
            prices[g.words[source]][g.words[target]] = price
    return prices


@cache
def neighbors(word: str) -> list[str]:
    return list(step_prices("steps")[word])


@lru_cache(1000)
def true_costs(goal: str, cost: str) -> Numbers:
    """The least cost to the goal from each word of its graph; inf where there is no ladder."""
    return costs_to(goal, _true_matrix(len(goal), cost))


def true_cost(start: str, goal: str, cost: str) -> float:
    return float(true_costs(goal, cost)[graph(len(goal)).index[start]])


def best_ladder(start: str, goal: str, cost: str) -> list[str]:
    """A cheapest ladder, read off the true costs. There must be one."""
    remaining = dict(zip(graph(len(goal)).words, true_costs(goal, cost)))
    ladder = [start]
    while ladder[-1] != goal:
        prices = step_prices(cost)[ladder[-1]]
        ladder.append(min((prices[word] + remaining[word], word) for word in prices)[1])
    return ladder


def reversed_matrix(length: int, prices: Prices) -> Any:
    """The steps between the words of one length, in the form that costs_to takes."""
    index = graph(length).index
    steps = [(index[a], index[b], price) for a in index for b, price in prices[a].items()]
    return _matrix(len(index), *np.array(steps).reshape(-1, 3).T)


def costs_to(goal: str, matrix: Any) -> Numbers:
    from scipy.sparse.csgraph import dijkstra

    return np.asarray(dijkstra(matrix, indices=graph(len(goal)).index[goal]))


def _letters(words: list[str]) -> NDArray[np.uint8]:
    return np.frombuffer("".join(words).encode(), np.uint8).reshape(len(words), -1) - ord("a")


def _steps(letters: NDArray[np.uint8]) -> NDArray[np.intp]:
    """Two rows of word numbers: the pairs that differ in exactly one place."""
    pairs = []
    for first in range(0, len(letters), 256):  # in blocks, to keep the matrix small
        block = letters[first : first + 256]
        differences = np.zeros((len(block), len(letters)), np.uint8)
        for column in range(letters.shape[1]):
            differences += block[:, column, None] != letters[:, column]
        rows, columns = np.nonzero(differences == 1)
        pairs.append([rows + first, columns])
    return np.hstack(pairs)


@cache
def _true_matrix(length: int, cost: str) -> Any:
    g = graph(length)
    return _matrix(len(g.words), g.source, g.target, g.price[cost])


def _matrix(size: int, source: NDArray[Any], target: NDArray[Any], price: Numbers) -> Any:
    from scipy.sparse import csr_array  # slow to import

    return csr_array((price, np.array([target, source], np.int32)), shape=(size, size))
