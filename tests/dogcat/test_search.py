"""Checks on what A* finds with the student's problem."""

import pytest

from searchlab.errors import Failure, GraderError
from searchlab.judge.checks import once

from . import oracle, savings
from .cases import arrows, each_cost, explore_it, first_puzzle, number, to_solve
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
                    see_it=explore_it(run.puzzle),
                    follows=f"optimal-{cost}",
                )
    student.allow_for(*terms.faults)


@each_cost
@pytest.mark.needs("h-admissible-{cost}")
@pytest.mark.needs("optimal-{cost}")
def test_h_savings(student, remark, figures, cost):
    """How much work does h save?"""
    is_paid = bool(student.deliverable.checks[f"h-savings-{cost}"])
    if not (found := savings.measure(student, cost, is_paid)):
        if is_paid:
            raise GraderError("None of the ladders in course.toml is in the word list.")
        return
    figures |= {f"Nodes ({cost})": found.nodes, f"Seconds in h ({cost})": found.seconds}
    pars, share = savings.against_par(found.nodes, cost)
    if is_paid and share < 1:
        hint = "the nearer h is to the true cost, the fewer words A* expands."
        raise Failure(
            str(found), pars, hint=hint, see_it=explore_it((*first_puzzle()[:2], cost)), share=share
        )
    remark(f"{found}\n{pars}".strip())


@once
def searches(student, options, cost):
    """The runs, and how many were planned. The quick ones are the floor."""
    quick, others = to_solve(options.seed, cost)
    puzzles = quick + others
    return solve(student, puzzles, share=0.035, least=len(quick) or 1), len(puzzles)
