"""The kit's checks. An assignment subclasses them in a test file, and gives them points."""

import random
from collections.abc import Callable, Mapping, Sequence

import pytest

from searchlab.judge.checks import begin
from searchlab.kits.search import heuristic, paths, prices, problem, savings, searches, steps
from searchlab.kits.search.cases import new_puzzles, quick_puzzles
from searchlab.kits.search.equal_strings import again_with_typed_strings
from searchlab.kits.search.estimates import estimates
from searchlab.kits.search.kit import kit_of
from searchlab.kits.search.text import check_name
from searchlab.worker.student import Student

Remark = Callable[[str], None]
HIDDEN_PUZZLES = 6


class ForEachCost:
    """A check that takes a `cost` runs once for each of these, and has a row for each."""

    costs: Sequence[str] = ("",)
    titles: Mapping[str, str] = {}  # by a check's name, in place of its docstring

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "cost" in metafunc.fixturenames:
            ids = [cost or pytest.HIDDEN_PARAM for cost in self.costs]
            metafunc.parametrize("cost", self.costs, ids=ids)


class Checks(ForEachCost):
    """The checks that students can run. Each docstring is the title that they read."""

    @pytest.mark.after_any
    def test_loads(self, student: Student) -> None:
        """The file loads, and its class makes a problem"""
        problem.expect_loads(student)
        _begin_on_h(student)

    def test_actions(self, student: Student, remark: Remark) -> None:
        """actions and result give every legal step, and no other"""
        steps.expect_actions(student, remark)

    def test_result(self, student: Student) -> None:
        """result returns a state"""
        steps.expect_results(student)

    def test_goal_test(self, student: Student, rng: random.Random) -> None:
        """goal_test is true at a goal, and nowhere else"""
        problem.expect_goal_test(student, rng)

    def test_independent(self, student: Student) -> None:
        """Using one problem does not change another's answers"""
        problem.expect_independent(student)

    def test_path_cost(self, student: Student, remark: Remark, cost: str) -> None:
        """path_cost adds the price of the step to the total so far"""
        prices.expect_prices(student, cost, remark)
        again_with_typed_strings(student, prices.expect_prices, cost, _unsaid)

    def test_h_admissible(self, student: Student, remark: Remark, cost: str) -> None:
        """h never overestimates the cost to the goal"""
        heuristic.expect_admissible(student, cost, remark)
        again_with_typed_strings(student, heuristic.expect_admissible, cost, _unsaid)

    def test_h_zero_at_goal(self, student: Student, cost: str) -> None:
        """h is 0 at the goal"""
        heuristic.expect_zero_at_goal(student, cost)
        again_with_typed_strings(student, heuristic.expect_zero_at_goal, cost)

    def test_h_not_trivial(self, student: Student, cost: str) -> None:
        """h is a real estimate, and not just 0"""
        heuristic.expect_not_trivial(student, cost)
        again_with_typed_strings(student, heuristic.expect_not_trivial, cost)

    @pytest.mark.needs("h-admissible-{cost}")
    def test_h_consistent(self, student: Student, remark: Remark, cost: str) -> None:
        """Is h consistent?"""
        heuristic.expect_consistent(student, cost, remark)

    def test_optimal(self, student: Student, remark: Remark, cost: str) -> None:
        """A* finds a cheapest path, or reports that there is none"""
        runs, planned = searches.visible_runs(student, cost)
        paths.expect_optimal(student, runs, planned, remark)

    def test_deltas(self, student: Student, cost: str) -> None:
        """h is never above the cost of the rest of a path that A* finds"""
        paths.expect_no_positive_delta(student, cost)

    @pytest.mark.needs("h-admissible-{cost}")
    @pytest.mark.needs("optimal-{cost}")
    def test_h_savings(
        self, student: Student, remark: Remark, figures: dict[str, float], cost: str
    ) -> None:
        """How much work does h save?"""
        savings.expect_savings(student, cost, remark, figures)


class HiddenChecks(ForEachCost):
    """The checks that only the instructor runs. The term's secret seed chooses their problems."""

    def test_new_instances(
        self, student: Student, rng: random.Random, remark: Remark, cost: str
    ) -> None:
        """A* finds a cheapest path from new starts"""
        expect_new_instances(student, rng, cost, remark)


def expect_new_instances(student: Student, rng: random.Random, cost: str, remark: Remark) -> None:
    """Fail unless A* finds cheapest paths for puzzles that this `rng` chooses."""
    kit = kit_of(student)
    quick = quick_puzzles(kit, rng, cost)
    unseen = quick + new_puzzles(kit, rng, cost, HIDDEN_PUZZLES)
    runs = searches.solve(student, unseen, share=0.025, at_least=max(len(quick), 1))
    paths.expect_optimal(student, runs, len(unseen), remark)


def _unsaid(remark: str) -> None:
    """Takes the remarks of a second try, which would repeat those of the first."""


def _begin_on_h(student: Student) -> None:
    """Have a second worker start trying h: it is the longest job, and needs no other verdict."""
    checks = student.deliverable.checks
    costs = [cost for cost in kit_of(student).costs if check_name("h-admissible", cost) in checks]
    if costs and not student.options.only:
        begin(student, estimates, costs)
