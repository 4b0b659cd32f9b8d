"""What a marker sees beside the answers on the heuristic: the student's h, measured."""

from collections.abc import Iterator, Sequence
from functools import partial

from searchlab.kits.search.asking import h_at
from searchlab.kits.search.kit import kit_of, number
from searchlab.kits.search.survey import survey
from searchlab.worker.student import Student

SHOWN_STATES = 6


def along_a_path(cost: str, student: Student) -> Iterator[Sequence[object]]:
    kit, found = kit_of(student), survey(student, cost)
    solvable = [puzzle for puzzle in kit.known_puzzles(cost)[:2] if puzzle.best_path]
    for puzzle in solvable[-1:]:
        space, start, goal = puzzle
        path = space.best_path(start, goal)[-SHOWN_STATES:]
        yield (
            f"Toward {kit.name(space.states[path[-1]])}",
            *(kit.name(space.states[n]) for n in path),
        )
        yield "Their h", *map(number, h_at(student, puzzle, path))
        yield "True cost", *map(number, space.costs_to(goal)[path].tolist())
    yield "Too high", f"for {found.inadmissible:,} of the {found.pairs:,} pairs tried"
    yield "Above 0", f"for {found.positive.total():,} of a sample of {found.tried.total():,}"


TABLES = {"h along a cheapest path": partial(along_a_path, "")}
