"""Checks on what A* finds with the student's problem."""

from contextlib import suppress

import pytest

from searchlab.errors import Failure, TooSlow
from searchlab.judge.checks import once

from . import oracle
from .cases import arrows, each_cost, known_puzzles, number, to_solve
from .ladders import expect_optimal, solve


@each_cost
def test_optimal(student, options, remark, cost):
    """A* finds a cheapest ladder, or reports that there is none"""
    expect_optimal(*searches(student, options, cost), remark)


@each_cost
def test_deltas(student, options, cost):
    """No delta is above 0 on the ladders found"""
    runs = [run for run in searches(student, options, cost)[0] if len(run.ladder) > 1]
    if not runs:
        raise Failure("A* found no ladder, so there are no deltas.", follows=f"optimal-{cost}")
    terms, misleading_h = runs[0].footing.terms, runs[0].footing.misleading_h
    if student.allow_for(*misleading_h) or (not terms.steady and student.allow_for(*terms.faults)):
        return
    for run in sorted(runs, key=lambda run: len(run.ladder)):
        true, own = run.prices(), run.prices(terms)
        for i, h in reversed(list(enumerate(run.h_values[:-1]))):
            if (delta := h - max(sum(own[i:]), sum(true[i:]))) > oracle.TOLERANCE:
                raise Failure(
                    f"On {arrows(run.ladder)}, the delta at {run.ladder[i]!r} is +{number(delta)}:",
                    f"h is {number(h)} there, but the rest costs {number(h - delta)}.",
                    hint="a positive delta is a place where h overestimates.",
                    try_it=run.command(),
                    follows=f"optimal-{cost}",
                )
    student.allow_for(*terms.faults)


@each_cost
@pytest.mark.needs("h-admissible-{cost}")
@pytest.mark.needs("optimal-{cost}")
def test_h_savings(student, options, remark, cost):
    """How much work does h save?"""
    runs, known = searches(student, options, cost)[0], known_puzzles(cost)
    guided = [run for run in runs if run.ladder and run.puzzle in known][:3]
    with suppress(TooSlow):
        if blind := solve(student, [run.puzzle for run in guided], 0.005, use_h=False, least=0):
            with_h, without = (
                sum(r.expanded for r in both[: len(blind)]) for both in (guided, blind)
            )
            remark(
                f"On {len(blind)} ladders A* expanded {with_h:,} nodes with it, "
                f"and {without:,} with h = 0."
            )


@once
def searches(student, options, cost):
    """The runs, and how many were planned. The quick ones are the floor."""
    quick, others = to_solve(options.seed, cost)
    puzzles = quick + others
    return solve(student, puzzles, share=0.035, least=len(quick) or 1), len(puzzles)
