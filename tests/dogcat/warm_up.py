"""Builds the tables that are the same for every student, before grade-class starts on them."""

from searchlab.options import Options

from . import oracle
from .cases import known_puzzles
from .plan import plan


def warm_up(options: Options) -> None:
    planned = plan(options.seed)
    for cost in oracle.COSTS:
        for pairs in (planned.sample, planned.neighbors):
            pairs.jobs(cost)
            pairs.ceilings(cost)
        for puzzle in known_puzzles(cost):
            oracle.true_cost(*puzzle)
