"""What a marker sees beside the written answers: the real counts and times of the solver."""

from collections import Counter
from collections.abc import Iterator, Sequence

from searchlab.errors import Failure
from searchlab.worker.student import Student

from . import games, solver
from .trials import measure, seeded_board, with_nothing_to_load, words_by_length

BOARDS_FOR_WORDS = 5


def moves_and_time(student: Student) -> Iterator[Sequence[object]]:
    """On the first boards that `searchlab analyze` uses, so a student's figures should match."""
    yield "Board", "Cleverness", "Moves", "Seconds"
    has_switch = solver.abilities(student)[1]
    for size, clever in [(2, False), (3, False), (2, True), (3, True), (4, True)]:
        if size == 4:
            _require_speed(student)
        if (clever or has_switch) and size >= solver.habits(student).least_size:
            trial = measure(student, with_nothing_to_load(seeded_board(size, 1)), clever)
            mode = "no switch" if not has_switch else "on" if clever else "off"
            yield f"{size}x{size}, seed 1", mode, f"{trial.moves:,}", f"{trial.seconds:.4f}"
    trial = measure(student, games.SAMPLE, clever=True)
    yield "sample-4x4", "on", f"{trial.moves:,}", f"{trial.seconds:.4f} with loading"


def words(student: Student) -> Iterator[Sequence[object]]:
    _require_speed(student)
    found, points = Counter[int](), Counter[int]()
    for seed in range(1, BOARDS_FOR_WORDS + 1):
        for length, count, score in words_by_length(student, seeded_board(4, seed)):
            found[length] += count
            points[length] += score
    yield "Letters", *sorted(found)
    yield f"Words on {BOARDS_FOR_WORDS} boards of 4x4", *(found[n] for n in sorted(found))
    yield "Points", *(points[n] for n in sorted(found))


def _require_speed(student: Student) -> None:
    if student.budget.hung_in:
        raise Failure("The solver was stopped on a larger board.")


TABLES = {"Moves and time": moves_and_time, "Words by length": words}
