"""Calls the probes for steps and for h, and sets their answers in columns.

The student's code can tamper with a probe, so an answer is used only if it fits its question.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from searchlab.errors import Failure, Fault
from searchlab.kits.search import probe
from searchlab.kits.search.cases import JOB_SIZE, Job
from searchlab.kits.search.equal_strings import blame_is
from searchlab.kits.search.kit import kit_of
from searchlab.kits.search.space import Indices, Mask, Numbers, Puzzle, Space, State, as_state
from searchlab.worker.inside.messages import Exact
from searchlab.worker.inside.tracing import is_plain
from searchlab.worker.pace import Floor, interfered
from searchlab.worker.student import Student

ONE_ANSWER = Floor(1, share=0.1, unit="calls")


class Batch(NamedTuple):
    """Calls of h whose values come back together."""

    space: Space
    problems: list[tuple[probe.Call, list[int] | None]]  # each with its states, or None for all

    @property
    def size(self) -> int:
        listed = self.space.listed
        return sum(listed if states is None else len(states) for _, states in self.problems)


class StudentSteps(NamedTuple):
    """What the student's actions, result and path_cost do at some states of one space."""

    space: Space
    asked: Indices  # the states
    puzzles: dict[int, Puzzle]  # the problem that each state was put to
    actions_failed: Indices  # the states at which actions raised an exception
    unknown_states: list[State]  # for the rows whose target is probe.UNKNOWN, in their order

    # These have a row for each action. The last two are empty unless path_cost was called.
    source: Indices
    target: Indices  # or probe.FAILED, or probe.UNKNOWN
    cost_before: Numbers  # the c that path_cost was given
    cost_after: Numbers  # what it returned. NaN if it raised an exception or gave no number.

    @property
    def is_usable(self) -> Mask:
        """For each row, whether A* could take it: to a known state, at a finite cost from 0 up."""
        return (self.target >= 0) & (self.cost_after >= 0) & (self.cost_after < math.inf)


def ask_steps(
    student: Student,
    jobs: list[Job],
    *,
    share: float,
    floor: Floor,
    costs_so_far: Sequence[float] = (),
    catch_errors: bool = True,
) -> list[StudentSteps]:
    """The student's steps in each space. Slow code answers fewer jobs. `floor` counts states.

    path_cost is given the `costs_so_far` by turns. With none, it is not called.
    """
    kit = kit_of(student)
    spaces = list(dict.fromkeys(job.puzzle.space for job in jobs))
    # Jobs share one object for their call, by which the probe knows to keep its problem.
    calls = {puzzle: kit.call(puzzle) for puzzle in {job.puzzle for job in jobs}}
    requests = [
        (calls[puzzle], spaces.index(puzzle.space), states, list(costs_so_far))
        for puzzle, states in jobs
    ]
    replies = student.stream(
        probe.steps,
        Exact([space.states for space in spaces]),
        Exact(requests),
        catch_errors,
        share=share,
        planned=len(jobs),
        floor=floor._replace(cases=math.ceil(floor.cases / JOB_SIZE), each=JOB_SIZE),
    )
    answered: dict[Space, list[tuple[Job, Any]]] = {space: [] for space in spaces}
    for reply, job in zip(replies, jobs):
        answered[job.puzzle.space].append((job, reply))
    return [_in_columns(space, answered[space], costs_so_far) for space in spaces]


def ask_estimates(
    student: Student,
    batches: list[Batch],
    *,
    share: float,
    floor: Floor | None = None,
    catch_errors: bool = True,
    reload_each_goal: bool = False,
) -> Iterator[Numbers]:
    """The values of h for each batch. Slow code answers fewer. NaN stands for an exception."""
    spaces = list(dict.fromkeys(batch.space for batch in batches))
    replies = student.stream(
        probe.estimates,
        Exact([space.listed_states for space in spaces]),
        Exact([(spaces.index(batch.space), batch.problems) for batch in batches]),
        catch_errors,
        reload_each_goal,
        share=share,
        planned=len(batches),
        floor=floor,
    )
    for packed, batch in zip(replies, batches):
        yield _unpack(packed, batch.size)


def h_at(
    student: Student, puzzle: Puzzle, states: list[int], *, catch_errors: bool = True
) -> list[float]:
    """One problem's h at a few states."""
    batch = Batch(puzzle.space, [(kit_of(student).call(puzzle), states)])
    (h,) = ask_estimates(student, [batch], share=1, floor=ONE_ANSWER, catch_errors=catch_errors)
    return list(h.tolist())


@contextmanager
def asking_alone(student: Student, puzzle: Puzzle, expression: str) -> Iterator[None]:
    """A block in which the module is newly loaded, as it is when the student runs a command.

    Any fault in the block gets the command that prints this expression.
    """
    student.reload()
    try:
        yield
    except Fault as fault:
        fault.try_it = kit_of(student).print_command(student, puzzle, expression)
        fault.printed = fault.printed or student.printed
        if isinstance(fault, Failure):
            blame_is(student, fault, puzzle, expression)
        raise


def depends_on_earlier_calls(*lines: str) -> Failure:
    """The failure for a wrong answer that does not come again when it is asked for alone."""
    return Failure(
        *lines,
        "When this is the only call, your code gives another answer: earlier calls change it.",
        hint="look for something that lasts from call to call, such as a global or a cache.",
    )


def _in_columns(
    space: Space, answered: list[tuple[Job, Any]], costs_so_far: Sequence[float]
) -> StudentSteps:
    """The probe's replies to the jobs in one space, joined together."""
    asked, action_counts, targets = [], [], []
    unknown_states: list[State] = []
    puzzles: dict[int, Puzzle] = {}
    costs_before, costs_after = [np.zeros(0)], [np.zeros(0)]
    costs_by_turns = np.tile(np.array(costs_so_far, float), JOB_SIZE * probe.MOST_ACTIONS)
    for job, (job_counts, job_targets, job_unknown, packed_costs) in answered:
        if len(job_counts) != len(job.states):
            raise interfered()
        asked += job.states
        puzzles |= dict.fromkeys(job.states, job.puzzle)
        action_counts += job_counts
        targets += job_targets
        unknown_states += map(as_state, job_unknown)
        if costs_so_far:
            costs_before.append(costs_by_turns[: len(job_targets)])
            costs_after.append(_unpack(packed_costs, len(costs_before[-1])))
    if not _could_be_the_probes(space, action_counts, targets, unknown_states):
        raise interfered()

    states = np.array(asked, np.intp)
    counts = np.array(action_counts, np.intp)
    return StudentSteps(
        space,
        asked=states,
        puzzles=puzzles,
        actions_failed=states[counts == probe.FAILED],
        unknown_states=unknown_states,
        source=np.repeat(states, np.maximum(counts, 0)),
        target=np.array(targets, np.intp),
        cost_before=np.concatenate(costs_before),
        cost_after=np.concatenate(costs_after),
    )


def _could_be_the_probes(
    space: Space, action_counts: list[int], targets: list[int], unknown_states: list[State]
) -> bool:
    """Whether these replies agree with each other, and every number in them is in range."""
    return (
        all(probe.FAILED <= count < probe.MOST_ACTIONS for count in action_counts)
        and min(targets, default=0) >= probe.UNKNOWN
        and max(targets, default=0) < len(space.states)
        and len(targets) == sum(count for count in action_counts if count != probe.FAILED)
        and len(unknown_states) == targets.count(probe.UNKNOWN)
        and all(map(is_plain, unknown_states))
    )


def _unpack(packed: bytes | str, count: int) -> Numbers:
    try:
        numbers = probe.unpack(packed)
    except ValueError:
        raise interfered() from None
    if len(numbers) != count:
        raise interfered()
    return np.array(numbers, np.float64)
