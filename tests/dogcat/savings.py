"""How much work an h saves on the course's fixed ladders, and what it costs to work out."""

from typing import NamedTuple

from searchlab.errors import Failure
from searchlab.worker.pace import Floor
from searchlab.worker.student import Student

from . import oracle, probe
from .cases import explore_it
from .estimates import Estimate, Survey
from .ladders import FLOOR, expect_optimal, footing, solve
from .rules import RULES
from .survey import at_every_word

LEAST_SECONDS = 0.05  # a shorter time is mostly noise, and would differ from run to run


class Savings(NamedTuple):
    ladders: int
    nodes: int
    seconds: float  # in h and __init__

    def __str__(self) -> str:
        took = f"{'about' if self.seconds > LEAST_SECONDS else 'under'} {self.seconds:g} s"
        return (
            f"On {self.ladders} fixed ladders A* expanded {self.nodes:,} nodes, "
            f"and h and __init__ took {took}."
        )


def measure(student: Student, cost: str, is_paid: bool) -> Savings | None:
    """None if the count would mean nothing, or the code is too slow and no points are at stake."""
    pairs = [pair.split() for pair in RULES.ladders]
    puzzles = [(a, b, cost) for a, b in pairs if {a, b} <= oracle.rarities().keys()]
    basis, share = footing(student, cost), 0.1 if is_paid else 0.02
    for check, *_ in basis.excused.values():
        raise Failure(f"Nodes are not counted until {check} passes.", follows=check)
    runs = solve(student, puzzles, share, least=len(puzzles) * is_paid)
    if not runs or len(runs) < len(puzzles):
        return None
    expect_optimal(runs, len(runs), remark=lambda line: None)

    student.reload()  # so that whatever h has remembered is paid for again
    floor = FLOOR._replace(cases=len(puzzles) * is_paid)
    times = list(
        student.stream(probe.time_in_h, puzzles, share=2 * share, planned=len(runs), floor=floor)
    )
    if len(times) < len(puzzles):
        return None

    # These goals are public, so an h could be made to cheat for them alone.
    found, goals = Survey(cost, basis.terms), [goal for _, goal, _ in puzzles]
    proof = Floor(len(goals), share=0.25, unit="goals (h at every word)") if is_paid else None
    for goal, h in at_every_word(student, goals, cost, share / 4, proof):
        found.compare_goals([goal], h[None])
    for word, goal, _ in sorted(found.worst, key=Estimate.complexity)[:1]:
        raise Failure(
            f"With goal {goal!r}, h overestimates at {word!r}, so its savings do not count.",
            see_it=explore_it((word, goal, cost)),
        )
    seconds = max(LEAST_SECONDS, float(f"{sum(times):.1g}"))
    return Savings(len(runs), sum(run.expanded for run in runs), seconds)


def against_par(nodes: int, cost: str) -> tuple[str, float]:
    """In words, and as the share of the pars that this count meets."""
    pars, best = sorted(RULES.pars.get(cost, []), reverse=True), RULES.best_known.get(cost, 0)
    met = sum(nodes <= par for par in pars)
    listed = ", ".join(f"{par:,} ({'met' if nodes <= par else 'not met'})" for par in pars)
    said = f"Pars: {listed}. " * bool(pars) + f"The best known is {best:,}." * bool(best)
    return said.strip(), met / len(pars) if pars else 1
