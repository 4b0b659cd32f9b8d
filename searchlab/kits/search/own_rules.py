"""The steps and prices that later checks go by: the student's own, once a fault in them is charged.

A marker who finds one price wrong takes a few marks for it, and then reads on as if it were right.
"""

from typing import NamedTuple

from searchlab.errors import Fault
from searchlab.judge.checks import once
from searchlab.kits.search.kit import kit_of, row
from searchlab.kits.search.prices import price_list
from searchlab.kits.search.space import Space
from searchlab.kits.search.steps import moves
from searchlab.worker.student import Student


class OwnRules(NamedTuple):
    spaces: dict[Space, Space]  # for each true space, the student's. Empty if they are the same.
    faults: list[str]  # the checks that charged for the difference
    is_steady: bool = True  # these are all that A* will meet, whatever the goal

    def of(self, space: Space) -> Space:
        return self.spaces.get(space, space)


TRUE_RULES = OwnRules({}, [])


def faults_in_steps(student: Student, cost: str) -> list[str]:
    return [
        name for name in ("result", "actions", row("path-cost", cost)) if name in student.charged
    ]


@once
def own_rules(student: Student, cost: str) -> OwnRules | None:
    """The true rules if no fault in them has been charged. None if the student's are of no use."""
    if not (faults := faults_in_steps(student, cost)):
        return TRUE_RULES
    least = kit_of(student).least_share_of_steps
    try:
        offered = moves(student)
        if not offered.offers(least) or offered.extra > (1 - least) * offered.true.total():
            return None
        found = price_list(student, cost)
        if found.ignores_the_cost:
            return None
    except Fault:
        return None
    if any(len(own.price) < least * len(true.price) for true, own in found.own.items()):
        return None
    return OwnRules(found.own, faults, found.is_steady)
