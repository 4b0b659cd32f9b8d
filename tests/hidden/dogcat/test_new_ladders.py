"""The new problems that the DOGCAT handout promises."""

import pytest

from searchlab.kits.search.checks import expect_new_instances

from ...dogcat.rules import COSTS


@pytest.mark.parametrize("cost", COSTS)
def test_new_ladders(student, rng, remark, cost):
    """A* finds a cheapest ladder between new pairs of words"""
    expect_new_instances(student, rng, cost, remark)
