"""Only code that could tell equal strings apart is tried a second time."""

import ast

import pytest

from searchlab.course import ROOT
from searchlab.work.source import compares_with_is


@pytest.mark.parametrize(
    ("code", "could"),
    [
        ("cost is 'steps'", True),
        ("'steps' is not cost", True),
        ("0 < n and [c for c in COSTS if c is cost]", True),
        ("a == b is COSTS[0]", True),
        ("cost == 'steps'  # is it?", False),
        ("goal is None or found is not True", False),
    ],
)
def test_any_is_counts_but_the_usual_ones(code, could):
    assert compares_with_is(ast.parse(code)) == could


def test_the_model_is_tried_once():
    assert not compares_with_is(ast.parse((ROOT / "dc.py").read_bytes()))
