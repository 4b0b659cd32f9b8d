"""Evidence for DOGCAT's written questions, from the student's own dc.py."""

import numpy as np
from tqdm import tqdm

from searchlab.options import Options
from searchlab.worker.student import Student
from searchlab.writeup.analyze import Evidence

from . import oracle
from .cases import known_puzzles, new_puzzles
from .ladders import solve
from .survey import Estimate, at_every_word, survey


def ladders(cost: str) -> list[tuple[str, str, str]]:
    return known_puzzles(cost) or new_puzzles(Options().rng("analysis"), cost, 4)


def h_against_truth(student: Student, evidence: Evidence) -> None:
    rows = []
    for cost in tqdm(oracle.COSTS, "h against the true cost", unit="cost"):
        # A few goals, and any for which the grader finds an overestimate.
        suspects = sorted(survey(student, Options(), cost).worst, key=Estimate.complexity)[:2]
        goals = [e.goal for e in suspects] + [goal for _, goal, _ in ladders(cost)[:4]]
        for goal, h in at_every_word(student, list(dict.fromkeys(goals)), cost, share=1):
            words = zip(oracle.graph(len(goal)).words, h.tolist(), oracle.true_costs(goal, cost))
            rows += [
                (cost, goal, w, round(e, 6), round(t, 6)) for w, e, t in words if np.isfinite(t)
            ]
    evidence.table("dogcat-heuristic", ["cost", "goal", "word", "h", "true_cost"], rows)

    title = "h against the true cost: a point above the diagonal is an overestimate"
    with evidence.plots("dogcat-heuristic", title, len(oracle.COSTS)) as plots:
        for plot, cost in zip(plots, oracle.COSTS):
            h, truth = np.array([row[3:] for row in rows if row[0] == cost]).T
            over = h > truth + oracle.TOLERANCE
            plot.scatter(truth[~over], h[~over], s=6, label=f"admissible ({np.sum(~over):,})")
            plot.scatter(
                truth[over], h[over], s=20, c="red", marker="x", label=f"too high ({over.sum():,})"
            )
            plot.axline((0, 0), slope=1, color="gray", linewidth=1, label="h = true cost")
            plot.set(title=cost, xlabel="true cost to the goal", ylabel="h")
            plot.set_ylim(top=max(truth.max(), h[np.isfinite(h)].max(initial=0)) * 1.05)
            plot.legend(loc="upper left", fontsize="small")


def nodes_expanded(student: Student, evidence: Evidence) -> None:
    rows = []
    for cost in tqdm(oracle.COSTS, "Nodes expanded", unit="cost"):
        guided, blind = (solve(student, ladders(cost), 1, use_h) for use_h in (True, False))
        rows += [(cost, *a.puzzle[:2], a.expanded, b.expanded) for a, b in zip(guided, blind)]
    evidence.table("dogcat-nodes", ["cost", "start", "goal", "with_h", "with_h_zero"], rows)

    with evidence.plots("dogcat-nodes", "Nodes that A* expands", len(oracle.COSTS)) as plots:
        for plot, cost in zip(plots, oracle.COSTS):
            _, starts, goals, with_h, without = zip(*(row for row in rows if row[0] == cost))
            places = np.arange(len(starts))
            plot.barh(places - 0.2, with_h, 0.4, label="your h")
            plot.barh(places + 0.2, without, 0.4, label="h = 0")
            plot.set_yticks(places, [f"{start}-{goal}" for start, goal in zip(starts, goals)])
            plot.set(title=cost, xscale="log", xlabel="nodes expanded (log scale)", xlim=(1, None))
            plot.invert_yaxis()
        plots[0].figure.legend(*plots[0].get_legend_handles_labels(), loc="outside right upper")


STUDIES = [h_against_truth, nodes_expanded]
