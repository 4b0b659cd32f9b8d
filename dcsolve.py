"""Solve one word ladder with A* and the DC class in dc.py.

A delta is g + h - (the solution's cost) at one word of the ladder. One above 0 proves that h
overestimates; none above 0 proves nothing about other ladders.
"""

import argparse
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import search

COSTS = ("steps", "scrabble", "frequency")


def dcsolver(initial: str = "dog", goal: str = "cat", cost: str = "steps") -> None:
    """Print the cheapest ladder from initial to goal, with its cost, time and deltas."""
    import dc  # here, so that plain_errors can explain a word list that will not load

    initial, goal, cost = initial.lower(), goal.lower(), cost.lower()
    for word in (initial, goal):
        if word not in dc.dictionary:
            sys.exit(f"{word!r} is not a word in {dc.dict_file}")
    if len(initial) != len(goal):
        sys.exit(f"{initial!r} and {goal!r} are not the same length")
    if cost not in COSTS:
        sys.exit(f"{cost!r} is not a cost: choose from {', '.join(COSTS)}")

    problem = dc.DC(initial, goal, cost)
    started = time.perf_counter()
    end = search.astar_search(problem)
    seconds = time.perf_counter() - started

    path = end.path() if end else []
    total = end.path_cost if end else -1
    ladder = " ".join(node.state for node in path) or "NO SOLUTION"
    # Adding 0.0 turns -0.0 into 0.0.
    deltas = [round(node.path_cost + problem.h(node) - total, 3) + 0.0 for node in path[:-1]]
    print(f"{problem!r} cost:{total:.2f}; time:{seconds:.3f}; solution:{ladder}; deltas:{deltas}")


@contextmanager
def plain_errors() -> Iterator[None]:
    """Exit with one line for an unwritten method or a missing file. Bugs keep their traceback."""
    try:
        yield
    except NotImplementedError as error:
        method = traceback.extract_tb(error.__traceback__)[-1].name
        sys.exit(f"DC.{method} in dc.py is still to write")
    except (OSError, EOFError) as error:
        sys.exit(f"Cannot read the word list: {error}")
    except ValueError as error:
        if "rarity" not in (traceback.extract_tb(error.__traceback__)[-1].line or ""):
            raise
        sys.exit(f"Each line of the word list must hold a word and its rarity: {error}")
    except ModuleNotFoundError as error:
        sys.exit(f"Cannot find {error.name}.py")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word1")
    parser.add_argument("word2")
    parser.add_argument("cost", nargs="?", default="steps", help=" | ".join(COSTS))
    args = parser.parse_args()
    with plain_errors():
        dcsolver(args.word1, args.word2, args.cost)


if __name__ == "__main__":
    main()
