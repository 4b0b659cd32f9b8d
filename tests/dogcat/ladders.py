"""Runs A* on the student's problem, and judges the ladders that it finds."""

import itertools
import math
from collections.abc import Callable
from typing import NamedTuple

from searchlab.errors import Failure
from searchlab.worker.student import Student

from . import oracle, probe
from .cases import arrows, number
from .probe import Puzzle


class Run(NamedTuple):
    puzzle: Puzzle
    ladder: list[str]  # empty if A* found none
    total: float
    h_values: list[float]
    expanded: int

    def prices(self) -> list[float]:
        """The true price of each step; NaN for one that is not allowed."""
        prices = oracle.step_prices(self.puzzle[2])
        return [prices.get(a, {}).get(b, math.nan) for a, b in itertools.pairwise(self.ladder)]

    def command(self) -> str:
        return f"python dcsolve.py {' '.join(self.puzzle)}"


def solve(student: Student, puzzles: list[Puzzle], share: float, use_h: bool = True) -> list[Run]:
    """A run for each puzzle, or for the first few if the code is slow."""
    answers = list(student.stream(probe.solutions, puzzles, use_h, share=share))
    return [Run(puzzle, *answer) for puzzle, answer in zip(puzzles, answers)]


def expect_optimal(runs: list[Run], planned: int, remark: Callable[[str], None]) -> None:
    """Any cheapest ladder will do."""
    wrong = [(run, flaw) for run in runs if (flaw := _flaw(run))]
    if wrong:
        run, (what, hint) = min(wrong, key=lambda w: (len(w[0].puzzle[0]), len(w[0].ladder)))
        start, goal, _ = run.puzzle
        least = oracle.true_cost(*run.puzzle)
        best = "There is no ladder between them."
        if math.isfinite(least):
            best = f"The best is {arrows(oracle.best_ladder(*run.puzzle))}, at {number(least)}."
        raise Failure(
            f"From {start!r} to {goal!r}, A* {what}.",
            best,
            f"{len(wrong)} of the {len(runs)} searches went wrong; this is the simplest.",
            hint=hint,
            try_it=run.command(),
        )
    if len(runs) < planned:
        remark(f"Your code is slow, so only {len(runs)} of the {planned} searches were run.")


def _flaw(run: Run) -> tuple[str, str] | None:
    """What A* did wrong, and a hint."""
    start, goal, _ = run.puzzle
    least, price = oracle.true_cost(*run.puzzle), sum(run.prices())
    found = f"found {arrows(run.ladder[:20])}"
    if not run.ladder:
        hint = "does actions offer every step, and is goal_test true at the goal?"
        return ("found no ladder", hint) if math.isfinite(least) else None
    if (run.ladder[0], run.ladder[-1]) != (start, goal):
        return f"{found}, which does not join them", "look at __init__ and goal_test."
    if math.isnan(price):
        return f"{found}, which has an illegal step", "look at actions and result."
    if not abs(run.total - price) <= oracle.TOLERANCE * len(run.ladder):
        what = f"{found} and put its cost at {number(run.total)}, but it costs {number(price)}"
        return what, "look at path_cost."
    if price > least + oracle.TOLERANCE:
        hint = "A* is optimal only if h never overestimates, and actions and path_cost are right."
        return f"{found}, which costs {number(price)}", hint
    return None
