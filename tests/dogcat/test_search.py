"""Checks on what A* finds with the student's problem."""

import pytest

from searchlab.errors import Failure
from searchlab.judge.checks import once

from . import oracle
from .cases import arrows, each_cost, known_puzzles, new_puzzles, number
from .ladders import expect_optimal, solve


@each_cost
def test_optimal(student, options, remark, cost):
    """A* finds a cheapest ladder, or reports that there is none"""
    expect_optimal(searches(student, options, cost), len(puzzles(options, cost)), remark)


@each_cost
def test_deltas(student, options, cost):
    """No delta is above 0 on the ladders found"""
    runs = [run for run in searches(student, options, cost) if len(run.ladder) > 1]
    if not runs:
        raise Failure("A* found no ladder at all, so there are no deltas to look at.")
    for run in sorted(runs, key=lambda run: len(run.ladder)):
        prices = run.prices()
        for i, h in reversed(list(enumerate(run.h_values[: len(prices)]))):
            if (delta := h - sum(prices[i:])) > oracle.TOLERANCE:
                raise Failure(
                    f"On {arrows(run.ladder)}, the delta at {run.ladder[i]!r} is +{number(delta)}:",
                    f"h is {number(h)} there, but the rest costs {number(h - delta)}.",
                    hint="a positive delta is a place where h overestimates.",
                    try_it=run.command(),
                )


@each_cost
@pytest.mark.needs("optimal-{cost}")
def test_h_savings(student, options, remark, cost):
    """How much work does h save?"""
    guided = [run for run in searches(student, options, cost) if run.ladder][:4]
    if not guided:
        return
    blind = solve(student, [run.puzzle for run in guided], share=0.005, use_h=False)
    with_h, without = (sum(run.expanded for run in runs[: len(blind)]) for runs in (guided, blind))
    remark(
        f"On {len(blind)} ladders A* expanded {with_h:,} nodes with it, and {without:,} with h = 0."
    )


def puzzles(options, cost):
    """Known and new ones by turns, so that slow code still meets both."""
    known, new = known_puzzles(cost), new_puzzles(options.rng(f"ladders {cost}"), cost, 6)
    return (
        [puzzle for pair in zip(known, new) for puzzle in pair]
        + known[len(new) :]
        + new[len(known) :]
    )


@once
def searches(student, options, cost):
    return solve(student, puzzles(options, cost), share=0.035)
