"""Asks the student's h about the planned pairs. Nothing here rests on another check's verdict."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from searchlab.judge.checks import once
from searchlab.kits.search.asking import Batch, ask_estimates
from searchlab.kits.search.cases import puzzle_for
from searchlab.kits.search.kit import by_turns, kit_of
from searchlab.kits.search.pairs import SAMPLE_BATCH, Pairs, plan
from searchlab.kits.search.space import Numbers, Space
from searchlab.worker.pace import Floor
from searchlab.worker.student import Student

FLOOR = Floor(0, share=0.1, unit="calls of h", each=SAMPLE_BATCH)  # the whole sample
SLOW_SECONDS = 50e-6  # for a call of h, above which there may not be time for all the tight pairs

Answered = list[tuple[Pairs, Numbers]]  # h at each pair, or at the first few


@dataclass
class Estimates:
    sample: Answered
    tight: Answered = field(default_factory=list)
    swept: list[tuple[Space, int, Numbers]] = field(default_factory=list)  # h at every state
    is_complete: bool = True  # False if h was too slow for all that was planned

    @property
    def is_usable(self) -> bool:
        """Whether h gives numbers, by and large, both at goals and away from them."""
        groups = (h[pairs.is_at_goal == at] for pairs, h in self.sample for at in (False, True))
        return all(2 * np.isnan(group).sum() <= len(group) for group in groups)


@once
def estimates(student: Student, cost: str) -> Estimates:
    """The sample, which is the floor. Then, while time lasts, the tight pairs and the sweep."""
    planned = plan(kit_of(student), student.options.seed, cost)
    if cost == kit_of(student).costs[0]:  # so that either worker starts from the same place
        student.reload()
    started = time.monotonic()
    found = sample(student, cost)
    is_slow = time.monotonic() - started > SLOW_SECONDS * sum(len(h) for _, h in found.sample)
    if not found.is_usable or student.options.exhaustive or student.options.at_a_glance:
        return found
    used_before = student.budget.used

    def left_of(share: float) -> float:
        return share - (student.budget.used - used_before) / student.limits.seconds

    stages = [planned.fewest_tight, planned.tight] if is_slow else [planned.tight]
    for stage, share in zip(stages, (0.15, 0.05)):
        answered = _ask(student, stage, left_of(share)) if left_of(share) > 0 else []
        found.tight += answered
        found.is_complete &= bool(answered) and all(len(h) == len(p.goal) for p, h in answered)
    if left_of(0.1) > 0:
        found.swept = list(at_every_state(student, planned.goals, left_of(0.1)))
    found.is_complete &= len(found.swept) == len(planned.goals)
    return found


def sample(student: Student, cost: str, afresh: bool = False) -> Estimates:
    """With `afresh`, the module is loaded again for each goal."""
    pairs = plan(kit_of(student), student.options.seed, cost).sample
    floor = FLOOR._replace(cases=sum(len(own.batches) for own in pairs))
    return Estimates(_ask(student, pairs, share=0, floor=floor, afresh=afresh))


def at_every_state(
    student: Student, goals: list[tuple[Space, int]], share: float, floor: Floor | None = None
) -> Iterator[tuple[Space, int, Numbers]]:
    """For each goal, h at the listed states of its space. Slow code stops short."""
    kit = kit_of(student)
    batches: list[Batch] = [
        (space, [(kit.call(puzzle_for(space, goal)), None)]) for space, goal in goals
    ]
    for h, (space, goal) in zip(ask_estimates(student, batches, share=share, floor=floor), goals):
        yield space, goal, h


def _ask(
    student: Student,
    stage: list[Pairs],
    share: float,
    floor: Floor | None = None,
    afresh: bool = False,
) -> Answered:
    """The spaces take turns, so that slow code meets each."""
    batches = by_turns(*(pairs.batches for pairs in stage))
    values = {pairs.space: [np.zeros(0)] for pairs in stage}
    answers = ask_estimates(student, batches, share=share, floor=floor, afresh=afresh)
    for h, (space, _) in zip(answers, batches):
        values[space].append(h)
    return [(pairs, np.concatenate(values[pairs.space])) for pairs in stage]
