"""The verdicts on h, each with its smallest example."""

import ast
import math
from collections.abc import Callable

import numpy as np

from searchlab.errors import Failure, Fault
from searchlab.judge.checks import some
from searchlab.kits.search.asking import asking_alone, depends_on_earlier_calls, h_at
from searchlab.kits.search.cases import puzzle_for
from searchlab.kits.search.estimates import h_at_every_state
from searchlab.kits.search.kit import Search, kit_of
from searchlab.kits.search.pairs import Pairs, plan
from searchlab.kits.search.space import TOLERANCE, Puzzle, Space, State
from searchlab.kits.search.survey import Estimate, Survey, survey_h
from searchlab.kits.search.text import check_name, format_number, typed
from searchlab.work import source
from searchlab.worker.pace import Floor
from searchlab.worker.student import Student

LEAST_SHARE_ABOVE_ZERO = 0.05
STATES_FOR_A_HINT = 60  # near the goal, at which h is asked again to find a cause


def expect_admissible(student: Student, cost: str, remark: Callable[[str], None]) -> None:
    """Fail unless h is a number from 0 up to the true cost, wherever it was tried."""
    survey = survey_h(student, cost)
    if survey.too_high:
        raise _explain_inadmissible(student, survey)
    if survey.used_students_rules:
        student.allow_for(*survey.rules.failed_checks)
    if survey.reloaded_each_goal:
        student.allow_for("independent")

    pairs = f"{survey.pairs_tried:,} pairs"
    if not survey.is_complete:
        remark(f"Your code is slow, so h was checked on fewer goals: {pairs} in all.")
    elif student.options.exhaustive:
        remark(f"All {pairs} were checked.")


def expect_zero_at_goal(student: Student, cost: str) -> None:
    survey = survey_h(student, cost)
    if survey.not_zero_at_goal:
        example = survey.simplest_first(survey.not_zero_at_goal)[0]
        lines = [f"{_describe(survey.kit, example)}, but it should be 0."]
        raise _explain(student, example, lines, hint="at the goal, nothing is left to pay.")
    if survey.reloaded_each_goal:
        student.allow_for("independent")


def expect_not_trivial(student: Student, cost: str) -> None:
    """Fail if h is 0 nearly everywhere, for any kind of state."""
    kit, survey = kit_of(student), survey_h(student, cost)
    for pairs in plan(kit, student.options.seed, cost).sample:
        kind = kit.kind_of(pairs.space)
        if survey.above_zero[kind] < LEAST_SHARE_ABOVE_ZERO * survey.sampled[kind]:
            raise _explain_trivial(student, survey, pairs)


def expect_consistent(student: Student, cost: str, remark: Callable[[str], None]) -> None:
    """Fail if h falls by more than a step costs. With no points for that, only say so."""
    kit, survey = kit_of(student), survey_h(student, cost)
    has_points = student.deliverable.checks[check_name("h-consistent", cost)] > 0
    if has_points and not survey.reloaded_each_goal:
        sweep_goals(student, survey, plan(kit, student.options.seed, cost).swept_goals[:1])

    if survey.used_students_rules:
        student.allow_for(*survey.rules.failed_checks)
    elif survey.inconsistent_step:
        before, after = survey.inconsistent_step
        space, state, goal = before.puzzle
        step = [before.puzzle.start_state, after.puzzle.start_state]
        price = space.steps_from(state)[after.puzzle.start]
        what = (
            f"No. {kit.with_goal(before.puzzle)}, h falls from {format_number(before.h)} to "
            f"{format_number(after.h)} on the step {kit.arrows(step)}, "
            f"which costs only {format_number(price)}."
        )
        if has_points:
            raise Failure(what, try_it=_print_h(student, puzzle_for(space, goal), step))
        remark(what)
        remark(f"You lose no points for that, but A* may expand a {kit.state_word} more than once.")
    elif survey.is_complete and not survey.reloaded_each_goal:
        remark("Yes, on every step tried.")


def sweep_goals(student: Student, survey: Survey, goals: list[tuple[Space, int]]) -> None:
    """Add h at every state to the survey, for any of these goals that it had no time for."""
    goals = [goal for goal in dict.fromkeys(goals) if goal not in survey.swept_goals]
    if not goals:
        return
    floor = Floor(len(goals), share=0.25, unit=f"goals (h at every {survey.kit.state_word})")
    for space, goal, h in h_at_every_state(student, goals, share=0.025, floor=floor):
        survey.add_sweep(space, goal, h)


def _explain_inadmissible(student: Student, survey: Survey) -> Failure:
    kit = survey.kit
    example = survey.simplest_first(survey.too_high)[0]
    puzzle, h = example
    if math.isnan(h) or h < 0:
        why = f"which no {kit.path_word} could cost"
        hint = "an estimate is a number from 0 up."
    else:
        why = f"but {kit.arrows(puzzle.best_path)} costs only {format_number(puzzle.least_cost)}"
        hint = _cause_of_overestimate(student, puzzle) or _way_to_find_the_cause(kit, puzzle)
    lines = [
        f"{_describe(kit, example)}, {why}.",
        f"That happens for {survey.inadmissible:,} of the {survey.pairs_tried:,} calls tried; "
        "this is the simplest.",
    ]
    failure = _explain(student, example, lines, hint=hint)
    failure.see_it = kit.explore_command(puzzle) if failure.try_it and h > 0 else ""
    return failure


def _explain_trivial(student: Student, survey: Survey, sample: Pairs) -> Failure:
    space, goal = sample.space, int(sample.goal[0])
    kind = survey.kit.kind_of(space)
    rows = (sample.goal == goal) & ~sample.is_at_goal
    hint = "look for a cost that must be paid whichever way you go to the goal."
    if _has_plus_plus(student):
        hint += " (And ++n does not add 1 in Python.)"
    return Failure(
        f"h is above 0 for {survey.above_zero[kind]:,} of the {survey.sampled[kind]:,} {kind} "
        f"tried. It must be above 0 for at least {LEAST_SHARE_ABOVE_ZERO:.0%} of them.",
        hint=hint,
        try_it=_print_h(student, puzzle_for(space, goal), space.states_at(sample.state[rows][:5])),
        follows="" if survey.is_usable else check_name("h-admissible", space.cost),
    )


def _explain(student: Student, example: Estimate, lines: list[str], *, hint: str) -> Failure:
    """A failure whose command really shows it: h may depend on more than the state and the goal."""
    space, state, goal = example.puzzle
    as_it_was_asked = puzzle_for(space, goal)
    if state in space.goals[goal]:
        attempts = [(as_it_was_asked, hint)]
    else:
        start_matters = (
            f"h gives another answer if the problem starts at that {kit_of(student).state_word}. "
            "Only node.state matters, not self.initial."
        )
        attempts = [(example.puzzle, hint), (as_it_was_asked, start_matters)]

    expression = f"p.h(search.Node({typed(space.states[state])}))"
    for puzzle, its_hint in attempts:
        try:
            with asking_alone(student, puzzle, expression):
                (again,) = h_at(student, puzzle, [state], catch_errors=False)
                if format_number(again) == format_number(example.h):  # as text, NaN equals NaN
                    raise Failure(*lines, hint=its_hint)
        except Failure as failure:
            return failure
    return depends_on_earlier_calls(*lines)


def _cause_of_overestimate(student: Student, puzzle: Puzzle) -> str:
    """A hint, if asking h again near the goal bears one out."""
    kit = kit_of(student)
    space, start, goal = puzzle
    nearest = np.argsort(space.listed_costs_to(goal), kind="stable")[:STATES_FOR_A_HINT]
    states = [start, *nearest.tolist()]
    try:
        student.reload()
        h = h_at(student, puzzle_for(space, goal), states)
        for other in kit.spaces:
            if other.cost == space.cost or other.states != space.states:
                continue
            is_the_same = h == h_at(student, puzzle_for(other, goal), states)
            if is_the_same and (np.array(h) <= other.costs_to(goal)[states] + TOLERANCE).all():
                return (
                    f"near this goal, h gives just what it gives for the {other.cost} cost, "
                    "where that is not too high. Each cost needs an estimate of its own."
                )
    except Fault:
        return ""
    return kit.hint_for_estimate(puzzle, dict(zip(space.states_at(states), h)))


def _way_to_find_the_cause(kit: Search, puzzle: Puzzle) -> str:
    prices = puzzle.space.step_prices(puzzle.best_path)
    if not prices:
        return "at the goal, nothing is left to pay."
    paid = some(map(format_number, prices))
    which = "its one step costs" if len(prices) == 1 else "its steps cost"
    return (
        f"{which} {paid}. Work out h({kit.quoted(puzzle.start_state)}) by hand, and look for "
        f"the part of it that this {kit.path_word} never pays."
    )


def _describe(kit: Search, example: Estimate) -> str:
    """Such as "With goal 'cat', h('cot') = 2"."""
    state = kit.quoted(example.puzzle.start_state)
    return f"{kit.with_goal(example.puzzle)}, h({state}) = {format_number(example.h)}"


def _print_h(student: Student, puzzle: Puzzle, states: list[State]) -> str:
    """A command that prints h at these states."""
    expression = f"[p.h(search.Node(s)) for s in {typed(states)}]"
    return kit_of(student).print_command(student, puzzle, expression)


def _has_plus_plus(student: Student) -> bool:
    """Whether the code has ++n, outside its comments and strings."""
    tree = source.parse(student.submission.files[student.assignment.module])
    if not tree:
        return False
    signs = [node for node in ast.walk(tree) if isinstance(node, ast.UnaryOp)]
    return any(ast.unparse(node).startswith("++") for node in signs)
