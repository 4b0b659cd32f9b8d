"""Runs A* on the student's problem, and judges the ladders that it finds."""

import itertools
import math
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from searchlab.errors import Failure, Fault
from searchlab.judge.checks import once
from searchlab.worker.pace import Floor, interfered
from searchlab.worker.student import Student

from . import oracle, probe
from .cases import arrows, explore_it, first_puzzle, number
from .oracle import TOLERANCE
from .probe import Puzzle
from .survey import survey
from .terms import Terms, faults_in_steps, own_terms

FLOOR = Floor(1, share=0.1, unit="searches")


class Footing(NamedTuple):
    """What a search under one cost may not be charged for again."""

    student: Student
    terms: Terms
    misleading_h: list[str]  # the checks on h that have been charged
    excused: dict[str, list[str]]  # what probe.solutions works around, and the checks that paid


class Run(NamedTuple):
    puzzle: Puzzle
    ladder: list[str]  # empty if A* found none
    total: float
    h_values: list[float]
    expanded: int
    footing: Footing

    def prices(self, terms: Terms | None = None) -> list[float]:
        """The price of each step, by default the true one; NaN for one that is not allowed."""
        prices = terms.prices if terms else oracle.step_prices(self.puzzle[2])
        return [prices.get(a, {}).get(b, math.nan) for a, b in itertools.pairwise(self.ladder)]

    def command(self) -> str:
        student, excused = self.footing.student, list(self.footing.excused)
        if student.imports_plainly and not excused and "repr" not in student.charged:
            return f"python dcsolve.py {' '.join(self.puzzle)}"
        search = f"probe.solutions(code, [{self.puzzle}], True, {excused})"
        return student.command(f"print(*{search})", in_worker=True)


def solve(
    student: Student, puzzles: list[Puzzle], share: float, use_h: bool = True, least: int = 1
) -> list[Run]:
    """A run for each puzzle or, if the code is slow, for the first `least` or more."""
    if not puzzles:
        return []
    basis = footing(student, puzzles[0][2])
    answers = student.stream(
        probe.solutions,
        *(puzzles, use_h, list(basis.excused)),
        share=share,
        planned=len(puzzles),
        floor=FLOOR._replace(cases=least),
    )
    runs: list[Run] = []
    try:
        for answer, puzzle in zip(answers, puzzles):
            runs.append(Run(puzzle, *answer, basis))
    except Failure as failure:
        failure.try_it = ""  # a node in a search has more to it than its word
        for puzzle in puzzles[len(runs) :]:
            _raise_if_it_fails_alone(Run(puzzle, [], 0, [], 0, basis), use_h)
        raise
    if any(len(run.ladder) != len(run.h_values) for run in runs):
        raise interfered()
    return runs


def _raise_if_it_fails_alone(run: Run, use_h: bool) -> None:
    student, excused = run.footing.student, list(run.footing.excused)
    student.reload()
    try:
        list(student.stream(probe.solutions, [run.puzzle], use_h, excused, share=0.01, planned=1))
    except Failure as failure:
        failure.try_it = run.command()
        raise


def footing(student: Student, cost: str) -> Footing:
    """Raises a Failure that names the check to wait for, if A* has no chance on this code."""
    if not (terms := own_terms(student, cost)):
        raise _waiting_for(faults_in_steps(student, cost)[0])
    checks_on_h = (f"h-admissible-{cost}", f"h-zero-at-goal-{cost}")
    misleading_h = [name for name in checks_on_h if name in student.charged]
    excused = {"steps": terms.faults, "h": misleading_h}
    if "goal-test" in student.charged:
        if not _goal_test_mostly_works(student):
            raise _waiting_for("goal-test")
        excused["goal_test"] = ["goal-test"]
    if misleading_h or "independent" in student.charged:
        try:
            found = survey(student, student.options, cost)
        except Fault:
            found = None
        if misleading_h and not (found and found.usable):
            raise _waiting_for(misleading_h[0])
        excused["memory"] = ["independent"] if found and found.afresh else []
    return Footing(student, terms, misleading_h, {k: v for k, v in excused.items() if v})


def expect_optimal(runs: list[Run], planned: int, remark: Callable[[str], None]) -> None:
    """Any cheapest ladder will do."""
    wrong = [(run, flaw) for run in runs if (flaw := _flaw(run)) and not _is_excused(run)]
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
            see_it=explore_it(run.puzzle),
            printed=_printed_in(run),
        )
    for run in runs[:1]:
        run.footing.student.allow_for(*itertools.chain(*run.footing.excused.values()))
    if len(runs) < planned:
        remark(f"Your code is slow, so only {len(runs)} of the {planned} searches were run.")


def _printed_in(run: Run) -> list[str] | None:
    student, excused = run.footing.student, list(run.footing.excused)
    if any(b"print" in source for source in student.submission.files.values()):
        with suppress(Fault):
            list(
                student.stream(probe.solutions, [run.puzzle], True, excused, share=0.01, planned=1)
            )
            return student.printed
    return None


def _flaw(run: Run) -> tuple[str, str] | None:
    """What A* did wrong by the true steps and prices, and a hint."""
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
    if not abs(run.total - price) <= TOLERANCE * len(run.ladder):
        what = f"{found} and put its cost at {number(run.total)}, but it costs {number(price)}"
        return what, "look at path_cost."
    if price > least + TOLERANCE:
        hint = "A* is optimal only if h never overestimates, and actions and path_cost are right."
        return f"{found}, which costs {number(price)}", hint
    return None


def _is_excused(run: Run) -> bool:
    """Whether the run is as good as the faults that are already charged allow."""
    (start, goal, _), terms = run.puzzle, run.footing.terms
    if run.ladder and (run.ladder[0], run.ladder[-1]) != (start, goal):
        return False
    if not terms.steady:
        return True
    least, price = terms.least(start, goal), sum(run.prices(terms))
    if not run.ladder:
        return math.isinf(least)
    # An h that is right for the true prices may be too high for the student's own.
    rest = terms.costs_to(goal) if terms.faults else None
    cheaper = rest is not None and (rest < oracle.true_costs(goal, run.puzzle[2]) - TOLERANCE).any()
    may_stray = bool(run.footing.misleading_h or cheaper)
    adds_up = abs(run.total - price) <= TOLERANCE * len(run.ladder)
    return adds_up and (may_stray or price <= least + TOLERANCE)


@once
def _goal_test_mostly_works(student: Student) -> bool:
    start, goal, cost = first_puzzle()
    words = oracle.graph(len(goal)).words
    with suppress(Fault):
        accepted = {
            b: student.call(probe.goals_among, (a, b, cost), words)
            for a, b in [(start, goal), (goal, start)]
        }
        return all(b in found and len(found) < len(words) / 20 for b, found in accepted.items())
    return False


def _waiting_for(check: str) -> Failure:
    return Failure(f"A* cannot be run until {check} passes.", follows=check)
