"""Shares out a student's slip days among their deliverables, to gain the most for the term."""

from collections.abc import Sequence


def share_out(prospects: Sequence[Sequence[float]], allowance: int) -> list[int]:
    """How many to spend on each. `prospects[d][n]` is deliverable d's total with n of them.

    Of ways that gain the same, it takes the one that spends fewest, and spends them earliest.
    """
    plans: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}  # the best, by the days spent
    for totals in prospects:
        longer: dict[int, tuple[float, list[int]]] = {}
        for spent, (so_far, plan) in plans.items():
            for days, total in enumerate(totals[: allowance - spent + 1]):
                option = (round(so_far + total, 2), [*plan, days])
                longer[spent + days] = max(option, longer.get(spent + days, option))
        plans = longer
    _, plan = max((plans[spent] for spent in sorted(plans)), key=lambda option: option[0])
    return plan
