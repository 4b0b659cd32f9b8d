"""Builds the tables that are the same for every student, before grade-class starts on them."""

from searchlab.options import Options

from . import oracle
from .cases import dealt, to_solve
from .plan import plan


def warm_up(options: Options) -> None:
    planned = plan(options.seed)
    for cost in oracle.COSTS:
        for pairs in (planned.sample, planned.neighbors):
            pairs.jobs(cost)
            pairs.ceilings(cost)
        for purpose in ("successors", "prices"):
            dealt(options.seed, purpose, cost)
        quick, others = to_solve(options.seed, cost)
        for puzzle in quick + others:
            oracle.true_cost(*puzzle)
