"""Checks on the heuristic, h."""

import math

import pytest

from searchlab.errors import Failure

from . import oracle, probe
from .cases import (
    arrows,
    each_cost,
    explore_it,
    number,
    only_in_company,
    puzzle_for,
    try_it,
    unpack,
)
from .moves import shown_by
from .plan import FLOOR, plan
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
        failure = explain(
            student,
            estimate,
            cost,
            hint,
            f"With goal {goal!r}, h({word!r}) = {number(h)}, {why}.",
            f"That happens for {found.inadmissible:,} of the {found.pairs:,} pairs tried; "
            "this is the simplest.",
        )
        failure.see_it = explore_it((word, goal, cost)) if failure.try_it and h > 0 else ""
        raise failure
    allow_for_earlier_faults(student, found)
    if not found.complete:
        remark(f"Your code is slow, so h was checked on fewer goals: {found.pairs:,} pairs in all.")
    elif options.exhaustive:
        remark(f"All {found.pairs:,} pairs were checked.")


@each_cost
def test_h_zero_at_goal(student, options, cost):
    """h is 0 at the goal"""
    found = survey(student, options, cost)
    if found.at_goal:
        _, goal, h = estimate = min(found.at_goal, key=Estimate.complexity)
        line = f"With goal {goal!r}, h({goal!r}) = {number(h)}, but it should be 0."
        raise explain(student, estimate, cost, "at the goal, nothing is left to pay.", line)
    student.allow_for(*["independent"] * found.afresh)


@each_cost
def test_h_not_trivial(student, options, cost):
    """h is more than the trivial estimate, 0"""
    found = survey(student, options, cost)
    for length, tried in sorted(found.tried.items()):
        if found.positive[length] < LEAST_SHARE_POSITIVE * tried:
            sample = plan(options.seed).sample
            goal = next(goal for goal in sample.goals if len(goal) == length)
            words = [w for w, g in zip(sample.words, sample.goals) if g == goal != w][:5]
            plus_plus = b"++" in student.submission.files[student.assignment.module]
            raise Failure(
                f"For {length}-letter words, h is above 0 for {found.positive[length]:,} of the "
                f"{tried:,} pairs tried. It should be for at least {LEAST_SHARE_POSITIVE:.0%}.",
                hint=f"from {words[0]!r} to {goal!r}, what must be paid whichever way you go?"
                + " (And ++n does not add 1 in Python.)" * plus_plus,
                try_it=try_it(
                    puzzle_for(goal, cost), f"[p.h(search.Node(w)) for w in {words}]", student
                ),
                follows="" if found.usable else f"h-admissible-{cost}",
            )


@each_cost
@pytest.mark.needs("h-admissible-{cost}")
def test_h_consistent(student, options, remark, cost):
    """Is h consistent?"""
    found = survey(student, options, cost)
    if found.drops and not found.on_own_terms:
        before, after = found.drops[0]
        price = oracle.step_prices(cost)[before.word][after.word]
        remark(
            f"No. With goal {before.goal!r}, h falls from {number(before.h)} to {number(after.h)} "
            f"on the step {before.word} -> {after.word}, which costs {number(price)}."
        )
        remark("That costs no points, but A* may have to expand a word more than once.")
    elif found.complete and not (found.on_own_terms or found.afresh):
        remark("Yes, on every step tried.")


def allow_for_earlier_faults(student, found):
    student.allow_for(*found.terms.faults * found.on_own_terms, *["independent"] * found.afresh)


def explain(student, estimate, cost, hint, *lines):
    """A failure whose command really shows it: h may depend on more than it should."""
    word, goal, h = estimate
    natural, asked = (word, goal, cost), puzzle_for(goal, cost)
    for puzzle in [asked] if word == goal else [natural, asked]:
        try:
            with shown_by(student, puzzle, f"p.h(search.Node({word!r}))"):
                jobs = [(puzzle, [word])]
                (packed,) = student.stream(
                    probe.estimates, jobs, {}, share=1, planned=1, floor=FLOOR
                )
                if number(unpack(packed, 1)[0]) == number(h):  # as text, so that NaN equals NaN
                    raise Failure(*lines, hint=hint)
        except Failure as failure:
            return failure
        hint = "h gives another answer if the problem starts at that word. Only node.state matters."
    return only_in_company(*lines)
