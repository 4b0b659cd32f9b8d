"""The steps and prices that later checks go by: the student's, once a mistake has cost points.

A marker who finds one price wrong takes a few marks for it, and then reads on as if it were right.
"""

from typing import NamedTuple

import numpy as np

from searchlab.errors import Fault
from searchlab.judge.checks import once
from searchlab.kits.search.kit import kit_of
from searchlab.kits.search.prices import price_list
from searchlab.kits.search.space import Space
from searchlab.kits.search.steps import compare_steps
from searchlab.kits.search.text import check_name
from searchlab.worker.student import Student


class Rules(NamedTuple):
    """The steps and prices by which to judge h and A*."""

    spaces: dict[Space, Space]  # for each true space, the student's. Empty if they are the same.
    failed_checks: list[str]  # those that took points for the difference
    are_fully_known: bool = True  # these are all the steps that A* will meet, whatever the goal

    def version_of(self, true_space: Space) -> Space:
        return self.spaces.get(true_space, true_space)


TRUE_RULES = Rules(spaces={}, failed_checks=[])


def failed_step_checks(student: Student, cost: str) -> list[str]:
    """The checks on steps and prices that have taken points."""
    checks = ("result", "actions", check_name("path-cost", cost))
    return [check for check in checks if check in student.charged]


@once
def rules_to_judge_by(student: Student, cost: str) -> Rules | None:
    """The true rules, or the student's if a difference has cost points.

    It is None if the student's are too far from the true ones to be of use.
    """
    failed_checks = failed_step_checks(student, cost)
    if not failed_checks:
        return TRUE_RULES
    least_share = kit_of(student).least_share_of_steps
    try:
        steps = compare_steps(student)
        has_too_many = steps.illegal_steps > (1 - least_share) * steps.true_steps.total()
        if has_too_many or not steps.has_share_of_true_steps(least_share):
            return None
        prices = price_list(student, cost)
        if prices.ignores_the_cost:
            return None
    except Fault:
        return None
    for true_space, students_space in prices.students_spaces.items():
        if len(students_space.price) < least_share * len(true_space.price):
            return None
    return Rules(prices.students_spaces, failed_checks, prices.is_fully_known)


def true_steps_at_students_prices(student: Student, cost: str) -> Rules:
    """The rules for h when the student's steps are of no use. A price is still charged once."""
    check = check_name("path-cost", cost)
    try:
        if check not in student.charged or not compare_steps(student).can_be_judged:
            return TRUE_RULES
        prices = price_list(student, cost)
        if prices.ignores_the_cost:
            return TRUE_RULES
    except Fault:
        return TRUE_RULES

    spaces = {}
    for space, students_space in prices.students_spaces.items():
        price = students_space.price_of(space.source, space.target)
        price = np.where(np.isnan(price), space.price, price)
        spaces[space] = space.with_steps(space.source, space.target, price)
    return Rules(spaces, [check], are_fully_known=False)
