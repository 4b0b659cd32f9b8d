"""Checks on the heuristic, h."""

import math

import pytest

from searchlab.errors import Failure

from . import oracle, probe
from .cases import arrows, each_cost, number, puzzle_for, try_it
from .survey import Estimate, survey

LEAST_SHARE_POSITIVE = 0.05
HINTS = {
    "steps": "what is the most that one step can achieve?",
    "scrabble": "which letters is every ladder to the goal sure to pay for?",
    "frequency": "which word's rarity is every ladder to the goal sure to pay for?",
}


@each_cost
def test_h_admissible(student, options, remark, cost):
    """h never overestimates the cost to the goal"""
    found = survey(student, options, cost)
    if found.worst:
        word, goal, h = estimate = min(found.worst, key=Estimate.complexity)
        if math.isnan(h) or h < 0:
            why, hint = "which no ladder could cost", "an estimate is a number from 0 up."
        else:
            ladder, least = oracle.best_ladder(word, goal, cost), oracle.true_cost(word, goal, cost)
            why, hint = f"but {arrows(ladder)} costs only {number(least)}", HINTS[cost]
        raise explain(
            student,
            estimate,
            cost,
            hint,
            f"With goal {goal!r}, h({word!r}) = {number(h)}, {why}.",
            f"That happens for {found.inadmissible:,} of the {found.pairs:,} pairs tried; "
            "this is the simplest.",
        )
    if not found.complete:
        remark(f"Your code is slow, so h was checked on fewer goals: {found.pairs:,} pairs in all.")
    elif options.exhaustive:
        remark(f"All {found.pairs:,} pairs were checked.")


@each_cost
def test_h_zero_at_goal(student, options, cost):
    """h is 0 at the goal"""
    if wrong := survey(student, options, cost).at_goal:
        _, goal, h = estimate = min(wrong, key=Estimate.complexity)
        line = f"With goal {goal!r}, h({goal!r}) = {number(h)}, but it should be 0."
        raise explain(student, estimate, cost, "at the goal, nothing is left to pay.", line)


@each_cost
def test_h_not_trivial(student, options, cost):
    """h is more than the trivial estimate, 0"""
    found = survey(student, options, cost)
    for length, tried in sorted(found.tried.items()):
        if found.positive[length] < LEAST_SHARE_POSITIVE * tried:
            word, goal, _ = puzzle = puzzle_for(oracle.graph(length).words[0], cost)
            raise Failure(
                f"For {length}-letter words, h is above 0 for {found.positive[length]:,} of the "
                f"{tried:,} pairs tried. It should be for at least {LEAST_SHARE_POSITIVE:.0%}.",
                hint=f"from {word!r} to {goal!r}, what must be paid whichever way you go? "
                "(And ++n does not add 1 in Python.)",
                try_it=try_it(puzzle, f"p.h(search.Node({word!r}))"),
            )


@each_cost
@pytest.mark.needs("h-admissible-{cost}")
def test_h_consistent(student, options, remark, cost):
    """Is h consistent?"""
    if drops := survey(student, options, cost).drops:
        before, after = drops[0]
        price = oracle.step_prices(cost)[before.word][after.word]
        remark(
            f"No. With goal {before.goal!r}, h falls from {number(before.h)} to {number(after.h)} "
            f"on the step {before.word} -> {after.word}, which costs {number(price)}."
        )
        remark("That costs no points, but A* may have to expand a word more than once.")
    else:
        remark("Yes, on every step tried.")


def explain(student, estimate, cost, hint, *lines):
    """A failure whose command really shows it: h may depend on more than it should."""
    word, goal, h = estimate

    def again(puzzle):
        student.call(probe.load)
        (packed,) = student.stream(probe.estimates, [(puzzle, [word])], {}, share=1)
        return str(float(probe.unpack(packed)[0])) == str(float(h))  # as text, so NaN equals NaN

    expression = f"p.h(search.Node({word!r}))"
    if word != goal and again((word, goal, cost)):
        return Failure(*lines, hint=hint, try_it=try_it((word, goal, cost), expression))
    if again(puzzle := puzzle_for(goal, cost)):
        hint = hint if word == goal else "h should look at node.state, not at self.initial."
        return Failure(*lines, hint=hint, try_it=try_it(puzzle, expression))
    return Failure(
        *lines,
        hint="asked this alone, h gives another answer. Does it remember earlier problems?",
        try_it="python dctest.py, and compare a line with python dcsolve.py alone",
    )
