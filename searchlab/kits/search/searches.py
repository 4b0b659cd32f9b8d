"""Runs A* on the student's problem, and judges the paths that it finds."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from searchlab.errors import Failure, Fault, GraderError
from searchlab.judge.checks import once
from searchlab.kits.search import probe
from searchlab.kits.search.cases import to_solve
from searchlab.kits.search.kit import Search, kit_of, number, row
from searchlab.kits.search.own_rules import OwnRules, faults_in_steps, own_rules
from searchlab.kits.search.problem import goal_test_mostly_works
from searchlab.kits.search.space import TOLERANCE, Puzzle, Space, State, as_state
from searchlab.kits.search.survey import survey
from searchlab.worker.inside.messages import Exact
from searchlab.worker.inside.tracing import is_plain
from searchlab.worker.pace import Floor, interfered
from searchlab.worker.student import Student

FLOOR = Floor(1, share=0.1, unit="searches")


class Allowances(NamedTuple):
    """What a search under one cost may not be charged for again."""

    rules: OwnRules
    excused: dict[str, list[str]]  # what probe.solutions works around, and the checks that paid

    @property
    def checks(self) -> list[str]:
        return list(itertools.chain(*self.excused.values()))


class Run(NamedTuple):
    puzzle: Puzzle
    path: list[State]  # empty if A* found none
    g: list[float]  # along the path
    h: list[float]
    expanded: int
    seconds: float  # in __init__ and, if the run was timed, in h


@once
def allowances(student: Student, cost: str) -> Allowances:
    """Raises a Failure that names the check to wait for, if A* has no chance on this code."""
    if not (rules := own_rules(student, cost)):
        raise _waiting_for(faults_in_steps(student, cost)[0])
    checks_on_h = (row("h-admissible", cost), row("h-zero-at-goal", cost))
    misleading_h = [name for name in checks_on_h if name in student.charged]
    excused = {"path_cost": rules.faults, "h": misleading_h}
    if "goal-test" in student.charged:
        if not goal_test_mostly_works(student):
            raise _waiting_for("goal-test")
        excused["goal_test"] = ["goal-test"]
    if misleading_h or "independent" in student.charged:
        try:
            found = survey(student, cost)
        except Fault:
            found = None
        if misleading_h and not (found and found.is_usable):
            raise _waiting_for(misleading_h[0])
        excused["memory"] = ["independent"] if found and found.afresh else []
    return Allowances(rules, {what: checks for what, checks in excused.items() if checks})


def solve(
    student: Student,
    puzzles: list[Puzzle],
    share: float,
    *,
    use_h: bool = True,
    least: int = 1,
    timed: bool = False,
) -> list[Run]:
    """A run for each puzzle or, if the code is slow, for the first `least` or more."""
    runs: list[Run] = []
    if puzzles:
        allowances(student, puzzles[0].space.cost)
        try:
            floor = FLOOR._replace(cases=least)
            runs.extend(_runs(student, puzzles, share, use_h, floor, timed))
        except Failure as failure:
            failure.try_it = ""  # a node in a search has more to it than its state
            for puzzle in puzzles[len(runs) :]:
                _raise_if_it_fails_alone(student, puzzle, use_h)
            raise
    return runs


@once
def visible_runs(student: Student, cost: str) -> tuple[list[Run], int]:
    """The runs, and how many were planned. The quick ones are the floor."""
    quick, others = to_solve(kit_of(student), student.options.seed, cost)
    return solve(student, quick + others, share=0.035, least=len(quick) or 1), len(quick + others)


def expect_optimal(
    student: Student, runs: list[Run], planned: int, remark: Callable[[str], None]
) -> None:
    """Any cheapest path will do."""
    if not runs:
        raise GraderError("There is no problem for A* to solve.")
    kit, allowed = kit_of(student), allowances(student, runs[0].puzzle.space.cost)
    flawed = [run for run in runs if flaw(kit, run.puzzle, run.path, run.g)]
    if wrong := [run for run in flawed if not _is_excused(run, allowed)]:
        run = min(wrong, key=lambda run: (kit.kind_of(run.puzzle.space), len(run.path)))
        puzzle, found = run.puzzle, kit.arrows(run.path) or f"no {kit.path_word}"
        raise Failure(
            f"{kit.route(puzzle)}, A* found {found}.",
            flaw(kit, puzzle, run.path, run.g),
            truth(kit, puzzle),
            f"{len(wrong)} of the {len(runs)} searches went wrong; this is the simplest.",
            try_it=_command(student, puzzle),
            see_it=kit.explore_it(puzzle),
            printed=_printed_in(student, puzzle),
        )
    student.allow_for(*allowed.checks)
    if len(runs) < planned:
        remark(f"Your code is slow, so only {len(runs)} of the {planned} searches were run.")


def expect_no_positive_delta(student: Student, cost: str) -> None:
    """A delta is by how much h exceeds the cost of the rest of a path that A* has found."""
    kit, optimal = kit_of(student), row("optimal", cost)
    runs = [run for run in visible_runs(student, cost)[0] if len(run.path) > 1]
    if not runs:
        raise Failure(f"A* found no {kit.path_word}, so there are no deltas.", follows=optimal)
    rules, excused = allowances(student, cost)
    if student.allow_for(*excused.get("h", [])):
        return
    student.allow_for(*rules.faults)
    for run in sorted(runs, key=lambda run: len(run.path)) if rules.is_steady else ():
        space = run.puzzle.space
        own, true = prices(rules.of(space), run.path), space.costs_to(run.puzzle.goal)
        for i, h in reversed(list(enumerate(run.h[:-1]))):
            rest = sum(own[i:])  # NaN past the edge of the table, and then nothing is above it
            if h > rest + TOLERANCE and h > true[space.number[run.path[i]]] + TOLERANCE:
                at = kit.quoted(run.path[i])
                raise Failure(
                    f"On {kit.arrows(run.path)}, the delta at {at} is +{number(h - rest)}:",
                    f"h is {number(h)} there, but the rest costs {number(rest)}.",
                    try_it=_command(student, run.puzzle),
                    see_it=kit.explore_it(run.puzzle),
                    follows=optimal,
                )


def prices(space: Space, path: Sequence[State]) -> list[float]:
    """The price of each step of the path, or NaN for one that the space does not have."""
    numbers = [space.number.get(state) for state in path]
    return [
        math.nan if here is None or there is None else space.steps_from(here).get(there, math.nan)
        for here, there in itertools.pairwise(numbers)
    ]


def flaw(kit: Search, puzzle: Puzzle, path: Sequence[State], g: Sequence[float]) -> str:
    """The first thing that is wrong with a search's answer by the true rules, if anything is."""
    space, least = puzzle.space, puzzle.least_cost
    if not path:
        return "But there is one." if math.isfinite(least) else ""
    if path[0] != space.states[puzzle.start]:
        return f"It does not begin at {kit.quoted(space.states[puzzle.start])}."
    true = prices(space, path)
    for i, price in enumerate(true):
        if space.number[path[i]] >= space.listed:
            return (
                f"It strays more than {number(space.radius)} from the goal, so it is no cheapest."
            )
        if math.isnan(price):
            return f"The step {kit.arrows(path[i : i + 2])} is not allowed."
    if space.number[path[-1]] not in space.goals[puzzle.goal]:
        return f"It ends at {kit.quoted(path[-1])}, which is not the goal."
    by_the_rules = f"By the rules it costs {number(sum(true))}"
    verdict = "is not the least" if sum(true) > least + TOLERANCE else "is the least"
    for i, price in enumerate(true):
        if not abs(g[i + 1] - g[i] - price) <= 2 * TOLERANCE:
            return (
                f"On the step {kit.arrows(path[i : i + 2])}, which costs {number(price)}, "
                f"path_cost takes the total from {number(g[i])} to {number(g[i + 1])}. "
                f"{by_the_rules} in all, which {verdict}."
            )
    return f"{by_the_rules}, which {verdict}." if sum(true) > least + TOLERANCE else ""


def truth(kit: Search, puzzle: Puzzle) -> str:
    if not math.isfinite(puzzle.least_cost):
        return f"There is no {kit.path_word} from there to the goal."
    best = kit.arrows(puzzle.best_path)
    return f"A cheapest {kit.path_word} is {best}, at {number(puzzle.least_cost)}."


def _runs(
    student: Student,
    puzzles: list[Puzzle],
    share: float,
    use_h: bool,
    floor: Floor | None = None,
    timed: bool = False,
) -> Iterator[Run]:
    kit, excused = kit_of(student), list(allowances(student, puzzles[0].space.cost).excused)
    spaces = list(dict.fromkeys(puzzle.space for puzzle in puzzles))
    wire = [
        (kit.call(p), spaces.index(p.space), [p.space.states[n] for n in p.space.goals[p.goal]])
        for p in puzzles
    ]
    answers = student.stream(
        probe.solutions,
        Exact([space.states[: space.listed] if excused else [] for space in spaces]),
        *(Exact(wire), use_h, excused, timed),
        share=share,
        planned=len(puzzles),
        floor=floor,
    )
    for (path, g, h, expanded, seconds), puzzle in zip(answers, puzzles):
        states = list(map(as_state, path))
        if not len(states) == len(g) == len(h) or not all(map(is_plain, states)):
            raise interfered()
        yield Run(puzzle, states, g, h, expanded, seconds)


def _raise_if_it_fails_alone(student: Student, puzzle: Puzzle, use_h: bool) -> None:
    student.reload()
    try:
        list(_runs(student, [puzzle], 0.01, use_h))
    except Failure as failure:
        failure.try_it = _command(student, puzzle)
        raise


def _command(student: Student, puzzle: Puzzle) -> str:
    """None, if the grader worked around other faults: a plain search would meet those first."""
    if allowances(student, puzzle.space.cost).excused:
        return ""
    return kit_of(student).solve_it(student, puzzle)


def _printed_in(student: Student, puzzle: Puzzle) -> list[str] | None:
    if any(b"print" in source for source in student.submission.files.values()):
        with suppress(Fault):
            list(_runs(student, [puzzle], 0.01, use_h=True))
            return student.printed
    return None


def _is_excused(run: Run, allowed: Allowances) -> bool:
    """Whether the run is as good as the faults that are already charged allow."""
    (space, start, goal), rules = run.puzzle, allowed.rules
    ends = [space.number.get(state) for state in run.path[:1] + run.path[-1:]]
    if run.path and (ends[0] != start or ends[1] not in space.goals[goal]):
        return False
    if not rules.is_steady:
        return True
    own = rules.of(space)
    least, price = own.costs_to(goal)[start], sum(prices(own, run.path))
    if not run.path:
        return math.isinf(least)
    # An h that is right for the true prices may be too high for the student's own.
    is_cheaper = (own.costs_to(goal) < space.costs_to(goal) - TOLERANCE).any()
    may_stray = "h" in allowed.excused or is_cheaper
    adds_up = abs(run.g[-1] - price) <= TOLERANCE * len(run.path)
    return bool(adds_up and (may_stray or price <= least + TOLERANCE))


def _waiting_for(check: str) -> Failure:
    return Failure(f"A* cannot be run until {check} passes.", follows=check)
