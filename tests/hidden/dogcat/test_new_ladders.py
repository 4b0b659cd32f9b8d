"""The new problems that the DOGCAT handout promises."""

from ...dogcat.cases import each_cost, new_puzzles, quick_puzzles
from ...dogcat.ladders import expect_optimal, solve


@each_cost
def test_new_ladders(student, rng, remark, cost):
    """A* finds a cheapest ladder between new pairs of words"""
    quick = quick_puzzles(rng, cost)
    unseen = quick + new_puzzles(rng, cost, each_length=10)
    runs = solve(student, unseen, share=0.025, least=len(quick) or 1)
    expect_optimal(runs, len(unseen), remark)
