"""Works out what is the same for every student, before a class is graded."""

from searchlab.deliverable import Deliverable
from searchlab.kits.search.cases import every_state, to_solve
from searchlab.kits.search.kit import load_kit
from searchlab.kits.search.pairs import plan
from searchlab.options import Options


def warm_up(deliverable: Deliverable, options: Options) -> None:
    kit = load_kit(deliverable)
    for cost in kit.costs:
        planned = plan(kit, options.seed, cost)
        for pairs in planned.sample + planned.tight:
            for remembered in ("batches", "is_at_goal", "true_ceilings"):
                getattr(pairs, remembered)
        for space, goal in planned.goals:
            space.costs_to(goal)
        for purpose in ("steps", "prices"):
            every_state(kit, options.seed, purpose, cost)
        to_solve(kit, options.seed, cost)
