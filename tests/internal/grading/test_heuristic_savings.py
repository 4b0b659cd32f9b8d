"""A course may pay for the work that a heuristic saves, if it is admissible."""

import pytest

from searchlab.course import ROOT, load_course

from ..examples.priced import H, dogcat, first_in
from ..helpers import course_with, graded, lost, slow

STRONGER_H = """
    def h(self, node):
        wrong = sum(a != b for a, b in zip(node.state, self.goal))
        ends = [self.goal, node.state][: max(0, wrong - 1)] if self.cost == "frequency" else []
        nearest = ([dictionary[self.result(w, a)] for a in self.actions(w)] for w in ends)
        return super().h(node) + sum(min(rarities, default=0) for rarities in nearest)
"""
DAWDLING_H = """
    def h(self, node):
        if node.state in ("cwm", "unau") and self.cost == "frequency":
            __import__("time").sleep(%s * (self.goal in "cat duck pill warm tail gold zap bird"))
        return super().h(node)
"""
HIDDEN_SEARCH = """
    def __init__(self, *arguments):
        super().__init__(*arguments)
        if (self.initial, self.goal) == ("fish", "bird"):
            search.uniform_cost_search(self), search.uniform_cost_search(self)
"""


def savings(tmp_path, work, points):
    """The row for frequency, after only the checks that it needs."""
    course = course_with(tmp_path / "course.toml", **{"h-savings-frequency": points})
    rows = [f"{name}-frequency" for name in ("h-admissible", "optimal", "h-savings")]
    course.write_text(f"{course.read_text()}[assignments.dogcat.parts.q]\nchecks = {rows}\n")
    done, result = graded(work.write(tmp_path), "--part", "q", "--course", course)
    assert not result["errors"], done.stdout
    return result["checks"][-1]


@pytest.mark.parametrize(
    ("estimate", "score", "nodes"),
    [
        slow("int(node.state != self.goal)", 0, 4997),
        ("sum(map(str.__ne__, node.state, self.goal))", 2, 3828),
        slow("500 * (node.state == 'cwm')", 0, None),
        slow("500 * (node.state, self.goal).__eq__(('unau', 'duck'))", 0, None),
    ],
)
def test_given_points_an_admissible_h_is_paid_by_par(estimate, score, nodes, tmp_path):
    row = savings(tmp_path, dogcat("h", swap=first_in(H, f"return {estimate}")), points=4)
    assert (row["score"], row["figures"].get("Nodes (frequency)")) == (score, nodes)


@pytest.mark.slow
def test_the_best_known_count_is_real(tmp_path):
    row = savings(tmp_path, dogcat("stronger", methods=STRONGER_H), points=4)
    best = load_course().assignments["dogcat"].settings["best_known"]["frequency"]
    assert (row["score"], row["figures"]["Nodes (frequency)"]) == (4, best)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pause", "score", "said"), [(1.3, 4, "(met)"), (6, 0, "goals (h at every word)")]
)
def test_the_proof_of_a_paid_h_has_a_floor(pause, score, said, tmp_path):
    row = savings(tmp_path, dogcat("dawdling", methods=DAWDLING_H % pause), points=4)
    assert row["score"] == score and said in row["message"], row["message"]


def test_a_search_hidden_in_the_heuristic_shows_in_its_time(tmp_path):
    row = savings(tmp_path, dogcat("hidden", methods=HIDDEN_SEARCH), points=4)
    assert "took about" in row["message"] and row["figures"]["Seconds in h (frequency)"] > 0.05


def test_the_model_meets_every_par(tmp_path):
    points = {f"h-savings-{cost}": 2 for cost in ("steps", "scrabble", "frequency")}
    (tmp_path / "dc.py").write_bytes((ROOT / "dc.py").read_bytes())
    course = course_with(tmp_path / "course.toml", **points)
    course.write_text(f"{course.read_text()}[assignments.dogcat.parts.q]\nchecks = {[*points]}\n")
    _, result = graded(tmp_path, "--part", "q", "--course", course)
    assert result["score"] == 6 and not lost(result)
