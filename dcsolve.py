"""Solve one word ladder with A* and the DC class in dc.py.

A delta is g + h - (the solution's cost) at one word of the ladder. One above 0 proves that h
overestimates; none above 0 proves nothing about other ladders.
"""

import argparse
import gzip
import sys
import time
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import search

COSTS = ("steps", "scrabble", "frequency")
WORD_LIST = Path(__file__).parent / "words34.txt.gz"


def dcsolver(initial: str = "dog", goal: str = "cat", cost: str = "steps") -> None:
    """Print the cheapest ladder from initial to goal, with its cost, time and deltas."""
    print(solve(pose(initial, goal, cost))[0])


def pose(initial: str, goal: str, cost: str) -> search.Problem:
    """The problem, or an exit that says what is wrong with these arguments."""
    import dc  # here, so that plain_errors can explain a word list that will not load

    initial, goal, cost = initial.lower(), goal.lower(), cost.lower()
    for word in (initial, goal):
        if word not in dc.dictionary:
            sys.exit(f"{word!r} is not a word in {dc.dict_file}")
    if len(initial) != len(goal):
        sys.exit(f"{initial!r} and {goal!r} are not the same length")
    if cost not in COSTS:
        sys.exit(f"{cost!r} is not a cost: choose from {', '.join(COSTS)}")
    return dc.DC(initial, goal, cost)


def solve(problem: search.Problem) -> tuple[str, float]:
    """A line about what A* finds, and the cost of that, which is -1 if it finds nothing."""
    started = time.perf_counter()
    end = search.astar_search(problem)
    seconds = time.perf_counter() - started

    path = end.path() if end else []
    total = end.path_cost if end else -1
    ladder = " ".join(node.state for node in path) or "NO SOLUTION"
    # Adding 0.0 turns -0.0 into 0.0.
    deltas = [round(node.path_cost + problem.h(node) - total, 3) + 0.0 for node in path[:-1]]
    line = f"{problem!r} cost:{total:.2f}; time:{seconds:.3f}; solution:{ladder}; deltas:{deltas}"
    return line, total


class Traced(search.InstrumentedProblem):
    """A problem that prints a row each time that A* expands a word."""

    def __init__(self, problem: search.Problem) -> None:
        super().__init__(problem)
        self.best: dict[str, tuple[search.Node, float]] = {}  # each word's latest node, and its h
        self.expanded: set[str] = set()

    def h(self, node: search.Node) -> float:
        self.best[node.state] = node, super().h(node)
        return self.best[node.state][1]

    def actions(self, state: str) -> Iterable[Any]:
        node, h = self.best[state]
        g, came_from = node.path_cost, node.parent.state if node.parent else "-"
        again = " (reopened)" if state in self.expanded else ""
        print(f"{self.succs + 1:5}  {state:4} {g:8.3f} {h:8.3f} {g + h:8.3f}  {came_from}{again}")
        self.expanded.add(state)
        return super().actions(state)


def trace(initial: str, goal: str, cost: str) -> None:
    """Print each expansion, the usual line, and how many expansions h saved."""
    guided = Traced(pose(initial, goal, cost))
    print(f"{'#':>5}  word {'g':>8} {'h':>8} {'f':>8}  from")
    search.astar_search(guided)
    dcsolver(initial, goal, cost)
    blind = search.InstrumentedProblem(pose(initial, goal, cost))
    search.uniform_cost_search(blind)
    print(f"Words expanded: {guided.succs} with your h, and {blind.succs} with h = 0.")


@contextmanager
def plain_errors() -> Iterator[None]:
    """Exit with one line for an unwritten method or a missing file. Bugs keep their traceback."""
    try:
        yield
    except NotImplementedError as error:
        method = traceback.extract_tb(error.__traceback__)[-1].name
        sys.exit(f"DC.{method} in dc.py is still to write")
    except BrokenPipeError:  # the output went to a program, such as head, that has seen enough
        sys.exit()
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "dc":
            sys.exit("Cannot find dc.py")
        require_word_list()
        raise


def require_word_list() -> None:
    try:
        with gzip.open(WORD_LIST, "rt", encoding="utf-8-sig") as lines:
            for _, rarity in map(str.split, filter(str.strip, lines)):
                float(rarity)
    except (OSError, EOFError) as error:
        sys.exit(f"Cannot read the word list: {error}")
    except ValueError as error:
        sys.exit(f"Each line of the word list must hold a word and its rarity: {error}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word1")
    parser.add_argument("word2")
    parser.add_argument("cost", nargs="?", default="steps", help=" | ".join(COSTS))
    parser.add_argument("--trace", action="store_true", help="print each word that A* expands")
    args = parser.parse_intermixed_args()
    with plain_errors():
        (trace if args.trace else dcsolver)(args.word1, args.word2, args.cost)


if __name__ == "__main__":
    main()
