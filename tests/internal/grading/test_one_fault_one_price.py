"""A fault always costs something, and is charged once."""

import itertools
import random
import textwrap
import warnings
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchlab.errors import Failure
from searchlab.judge.outcome import Outcome, explain_once
from searchlab.judge.scoring import partial_credit

from ..helpers import (
    example,
    graded,
    verdict,
)
from .faults import COMMON_FAULTS


def test_a_check_waits_for_its_prerequisite_in_one_line(tmp_path):
    checks = ["--check", "dogcat/h-admissible-steps", "--check", "dogcat/h-consistent-steps"]
    first, second = graded(example("h-is-negative").write(tmp_path), *checks)[1]["checks"]
    assert (second["status"], second["message"]) == ("skipped", f'Fix "{first["title"]}" first.')


ONCE_COLLIDED = [
    (example("h-is-negative"), example("cache-that-ignores-the-goal")),
    (example("eights-in-both"), example("actions-skips-the-dictionary")),
    (example("prints-while-wrong"), example("possible-moves-keeps-own-tile")),
]


def together(one, other):
    """A submission with both faults, or None if their edits get in each other's way."""
    if (one.assignment, one.base) != (other.assignment, other.base) or one is other:
        return None
    if one.saved_as or other.saved_as or (one.methods and other.methods):
        return None
    if any(old in theirs or theirs in old for old in one.swap for theirs in other.swap):
        return None
    both = replace(
        one,
        name=f"{one.name}+{other.name}",
        swap=one.swap | other.swap,
        add=textwrap.dedent(one.add) + "\n" + textwrap.dedent(other.add),
        methods=one.methods or other.methods,
        part="",
    )
    try:
        with warnings.catch_warnings(action="ignore"):  # Python remarks on some of these faults
            compile(both.source(), both.name, "exec")
    except (AssertionError, SyntaxError):
        return None
    return both


def drawn_pairs(seed, count):
    # Answers that are hard-coded for our boards are no fault that stays apart from another.
    faults = [one for one in COMMON_FAULTS if one.name != "answers-only-the-fixed-boards"]
    pairs = list(itertools.combinations(faults, 2))
    random.Random(seed).shuffle(pairs)
    return list(itertools.islice((pair for pair in pairs if together(*pair)), count))


@pytest.mark.slow
@pytest.mark.parametrize(
    "pair", ONCE_COLLIDED + drawn_pairs(seed=1, count=20), ids=lambda p: together(*p).name
)
def test_a_pair_of_faults_costs_no_more_than_its_two_prices(pair, tmp_path_factory):
    def price(work):
        _, result = verdict(replace(work, part=""), tmp_path_factory.mktemp("work"))
        assert not result["errors"]
        return result["max_score"] - result["score"]

    assert 0 < price(together(*pair)) <= sum(map(price, pair))


@given(st.integers(0, 20), st.floats(0, 1))
def test_a_fault_always_costs_a_point(points, share):
    assert 0 <= partial_credit(points, share) <= max(points - 1, 0)


def test_checks_never_wait_for_each_other_in_a_circle():
    faults = {
        "a": Failure(follows="b"),
        "b": Failure(follows="a", cause="x"),
        "c": Failure(cause="x"),
    }
    outcomes = {name: Outcome("hw", name, name, fault=fault) for name, fault in faults.items()}
    explain_once(outcomes)
    assert {outcome.first_to_fix().name for outcome in outcomes.values()} == {"b"}
