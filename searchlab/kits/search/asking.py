"""Puts the kit's questions to the student's code, and sets the answers in columns."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from searchlab.errors import Failure, Fault
from searchlab.kits.search import probe
from searchlab.kits.search.cases import JOB_SIZE, Job
from searchlab.kits.search.kit import kit_of
from searchlab.kits.search.space import Indices, Numbers, Puzzle, Space, State, as_state
from searchlab.worker.inside.messages import Exact
from searchlab.worker.inside.tracing import is_plain
from searchlab.worker.pace import Floor, interfered
from searchlab.worker.student import Student

ONE_ANSWER = Floor(1, share=0.1, unit="calls")
Batch = tuple[Space, list[tuple[probe.Call, list[int] | None]]]  # None stands for every state


class Offer(NamedTuple):
    """What the student's code does at some states of one space."""

    space: Space
    asked: Indices
    puzzles: dict[int, Puzzle]  # the problem that each state was put to
    failed: Indices  # the states at which actions raised an exception
    source: Indices  # the steps, in columns
    target: Indices  # FAILED if result raised or gave no state; STRANGER for one not in the table
    strangers: list[State]  # in the order of those rows
    c: Numbers  # the cost so far that path_cost was given, if it was called
    gave: Numbers  # NaN if it raised or gave no number


def ask_steps(
    student: Student,
    jobs: list[Job],
    *,
    share: float,
    floor: Floor,
    totals: Sequence[float] = (),
    forgiving: bool = True,
) -> list[Offer]:
    """An offer for each space. Slow code answers fewer jobs. `floor` counts states."""
    kit = kit_of(student)
    spaces = list(dict.fromkeys(job.puzzle.space for job in jobs))
    calls = {puzzle: kit.call(puzzle) for puzzle in {job.puzzle for job in jobs}}
    wire = [(calls[p], spaces.index(p.space), states, list(totals)) for p, states in jobs]
    replies = student.stream(
        probe.steps,
        *(Exact([space.states for space in spaces]), Exact(wire), forgiving),
        share=share,
        planned=len(jobs),
        floor=floor._replace(cases=-(-floor.cases // JOB_SIZE), each=JOB_SIZE),
    )
    answered = list(zip(replies, jobs))
    return [
        _offer(space, [pair for pair in answered if pair[1].puzzle.space is space], totals)
        for space in spaces
    ]


def ask_estimates(
    student: Student,
    batches: list[Batch],
    *,
    share: float,
    floor: Floor | None = None,
    forgiving: bool = True,
    afresh: bool = False,
) -> Iterator[Numbers]:
    """The values of h for each batch. Slow code answers fewer. NaN stands for an exception."""
    spaces = list(dict.fromkeys(space for space, _ in batches))
    replies = student.stream(
        probe.estimates,
        Exact([space.states[: space.listed] for space in spaces]),
        Exact([(spaces.index(space), problems) for space, problems in batches]),
        *(forgiving, afresh),
        share=share,
        planned=len(batches),
        floor=floor,
    )
    for packed, (space, problems) in zip(replies, batches):
        count = sum(space.listed if states is None else len(states) for _, states in problems)
        yield _unpack(packed, count)


def h_at(
    student: Student, puzzle: Puzzle, states: list[int], forgiving: bool = True
) -> list[float]:
    """One problem's h at a few states."""
    batch: Batch = puzzle.space, [(kit_of(student).call(puzzle), states)]
    (h,) = ask_estimates(student, [batch], share=1, floor=ONE_ANSWER, forgiving=forgiving)
    return list(h.tolist())


@contextmanager
def shown_by(student: Student, puzzle: Puzzle, expression: str) -> Iterator[None]:
    """Load the module afresh, and give any fault in this block the command for this expression."""
    student.reload()
    try:
        yield
    except Fault as fault:
        fault.try_it = kit_of(student).try_it(student, puzzle, expression)
        fault.printed = fault.printed or student.printed
        raise


def only_in_company(*lines: str) -> Failure:
    """For a wrong answer that does not come again when it is asked for alone."""
    return Failure(
        *lines, "Asked this alone, your code gives another answer: earlier calls change it."
    )


def _offer(space: Space, answered: list[tuple[Any, Job]], totals: Sequence[float]) -> Offer:
    asked, counts, targets, strangers = [], [], [], []
    c, gave = [np.zeros(0)], [np.zeros(0)]
    in_turn = np.tile(np.array(totals, float), JOB_SIZE * probe.MOST_ACTIONS)
    for (own_counts, own_targets, own_strangers, packed), job in answered:
        if len(own_counts) != len(job.states):
            raise interfered()
        asked += job.states
        counts += own_counts
        targets += own_targets
        strangers += own_strangers
        if totals:
            c.append(in_turn[: len(own_targets)])
            gave.append(_unpack(packed, len(c[-1])))
    fits = min(counts, default=0) >= probe.FAILED and max(counts, default=0) < probe.MOST_ACTIONS
    fits &= min(targets, default=0) >= probe.STRANGER and max(targets, default=0) < len(
        space.states
    )
    if not fits or sum(counts) + counts.count(probe.FAILED) != len(targets):
        raise interfered()
    strangers = list(map(as_state, strangers))
    if targets.count(probe.STRANGER) != len(strangers) or not all(map(is_plain, strangers)):
        raise interfered()
    states, sizes = np.array(asked, np.intp), np.array(counts, np.intp)
    puzzles = (zip(job.states, itertools.repeat(job.puzzle)) for _, job in answered)
    return Offer(
        space,
        asked=states,
        puzzles=dict(itertools.chain(*puzzles)),
        failed=states[sizes == probe.FAILED],
        source=np.repeat(states, np.maximum(sizes, 0)),
        target=np.array(targets, np.intp),
        strangers=strangers,
        c=np.concatenate(c),
        gave=np.concatenate(gave),
    )


def _unpack(packed: bytes | str, count: int) -> Numbers:
    try:
        numbers = probe.unpack(packed)
    except ValueError:
        raise interfered() from None
    if len(numbers) != count:
        raise interfered()
    return np.array(numbers, np.float64)
