"""What a marker sees beside the answers on the heuristic: the student's h, measured."""

from collections.abc import Iterator, Sequence
from functools import partial

from searchlab.worker.student import Student

from . import oracle, probe
from .cases import first_puzzle, known_puzzles, number, unpack
from .plan import FLOOR
from .survey import survey


def along_a_ladder(cost: str, student: Student) -> Iterator[Sequence[object]]:
    start, goal, _ = known_puzzles(cost)[1] if known_puzzles(cost)[1:] else first_puzzle()
    found, ladder = survey(student, student.options, cost), oracle.best_ladder(start, goal, cost)
    jobs = [((start, goal, cost), ladder)]
    (packed,) = student.stream(probe.estimates, jobs, {}, True, share=0.01, planned=1, floor=FLOOR)
    yield f"Toward {goal}", *ladder
    yield "Their h", *map(number, unpack(packed, len(ladder)))
    yield "True cost", *(number(oracle.true_cost(word, goal, cost)) for word in ladder)
    yield "Too high", f"for {found.inadmissible:,} of the {found.pairs:,} pairs tried"
    yield "Above 0", f"for {found.positive.total():,} of a sample of {found.tried.total():,}"


TABLES = {f"h under the {cost} cost": partial(along_a_ladder, cost) for cost in oracle.COSTS}
