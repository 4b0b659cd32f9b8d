"""How much work an h saves on the course's fixed problems, and what it costs to work out."""

from collections.abc import Callable

from searchlab.errors import Failure, GraderError
from searchlab.kits.search.heuristic import prove
from searchlab.kits.search.kit import Search, kit_of, row
from searchlab.kits.search.searches import allowances, expect_optimal, solve
from searchlab.kits.search.survey import survey
from searchlab.worker.student import Student

LEAST_SECONDS = 0.05  # a shorter time is mostly noise, and would differ from run to run


def expect_savings(
    student: Student, cost: str, remark: Callable[[str], None], figures: dict[str, float]
) -> None:
    """Unless the check has points, it only reports, and slow code gets no report."""
    kit, is_paid = kit_of(student), bool(student.deliverable.checks[row("h-savings", cost)])
    puzzles = kit.timed_puzzles(cost)
    if is_paid and not (puzzles and kit.pars_for(cost)):
        raise GraderError("It has points, but no pars, or no problem to count the nodes on.")
    for check in allowances(student, cost).checks:
        raise Failure(f"Nodes are not counted until {check} passes.", follows=check)
    student.reload()  # so that whatever h has remembered is paid for again
    share, least = (0.1, len(puzzles)) if is_paid else (0.02, 0)
    runs = solve(student, puzzles, share, least=least, timed=True)
    if not runs or len(runs) < len(puzzles):
        return
    expect_optimal(student, runs, len(runs), remark)
    if is_paid:  # these goals are public, so an h could be made to cheat for them alone
        found = survey(student, cost)
        prove(student, found, [(puzzle.space, puzzle.goal) for puzzle in puzzles])
        for puzzle, _ in found.simplest_first(found.too_high)[:1]:
            at = kit.quoted(puzzle.space.states[puzzle.start])
            what = f"{kit.given(puzzle)}, h overestimates at {at}, so its savings do not count."
            raise Failure(what, see_it=kit.explore_it(puzzle))

    nodes = sum(run.expanded for run in runs)
    seconds = max(LEAST_SECONDS, float(f"{sum(run.seconds for run in runs):.1g}"))
    suffix = f" ({cost})" if cost else ""
    figures |= {f"Nodes{suffix}": nodes, f"Seconds in h{suffix}": seconds}
    took = f"{'about' if seconds > LEAST_SECONDS else 'under'} {seconds:g} s"
    report = (
        f"On {len(runs)} fixed problems A* expanded {nodes:,} nodes, "
        f"and h and __init__ took {took}."
    )
    pars, share = _against_par(kit, nodes, cost)
    if is_paid and share < 1:
        hint = f"the nearer h is to the true cost, the fewer {kit.state_word}s A* expands."
        raise Failure(report, pars, hint=hint, see_it=kit.explore_it(puzzles[0]), share=share)
    remark(f"{report}\n{pars}".strip())


def _against_par(kit: Search, nodes: int, cost: str) -> tuple[str, float]:
    """In words, and as the share of the pars that this count meets."""
    pars, sentences = sorted(kit.pars_for(cost), reverse=True), []
    if pars:
        listed = (f"{par:,} ({'met' if nodes <= par else 'not met'})" for par in pars)
        sentences.append(f"Pars: {', '.join(listed)}.")
    if kit.best_known(cost):
        sentences.append(f"The best known is {kit.best_known(cost):,}.")
    return " ".join(sentences), sum(nodes <= par for par in pars) / len(pars) if pars else 1
