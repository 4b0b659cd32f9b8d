"""Asks the student's h about the planned pairs.

Nothing here rests on another check's verdict, so a second worker can begin on it at once.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from searchlab.judge.checks import once
from searchlab.kits.search.asking import Batch, ask_estimates
from searchlab.kits.search.cases import puzzle_for
from searchlab.kits.search.kit import kit_of
from searchlab.kits.search.pairs import SAMPLE_BATCH, Pairs, Plan, in_turns, plan
from searchlab.kits.search.space import Numbers, Space
from searchlab.worker.pace import Floor
from searchlab.worker.student import Student

SLOW_SECONDS = 50e-6  # for a call of h, above which there may not be time for all the tight pairs

# Each stage ends when this share of the time limit has gone since the sample was done.
FIRST_TIGHT_SHARE = 0.15
SECOND_TIGHT_SHARE = 0.05
SWEEP_SHARE = 0.1

Answered = list[tuple[Pairs, Numbers]]  # h at each pair, or at the first few


@dataclass
class Estimates:
    """The values of the student's h, from each stage of the plan."""

    sample: Answered
    tight: Answered = field(default_factory=list)
    swept: list[tuple[Space, int, Numbers]] = field(default_factory=list)  # h at every state
    is_complete: bool = True  # False if h was too slow for all that was planned

    @property
    def is_usable(self) -> bool:
        """Whether h gives a number at least half the time, both at goals and away from them."""
        for pairs, h in self.sample:
            for values in (h[pairs.is_at_goal], h[~pairs.is_at_goal]):
                if np.isnan(values).sum() > len(values) / 2:
                    return False
        return True


@once
def estimates(student: Student, cost: str) -> Estimates:
    """h at the whole sample and then, while time lasts, at the tight pairs and the sweep."""
    kit, options = kit_of(student), student.options
    planned = plan(kit, options.seed, cost)
    if cost == kit.costs[0]:  # so that either worker starts from the same place
        student.reload()
    started = time.monotonic()
    answers = estimates_at_sample(student, cost)
    seconds = time.monotonic() - started
    if answers.is_usable and not (options.exhaustive or options.at_a_glance):
        calls = sum(len(h) for _, h in answers.sample)
        _add_later_stages(student, answers, planned, is_slow=seconds > SLOW_SECONDS * calls)
    return answers


def estimates_at_sample(
    student: Student, cost: str, *, reload_each_goal: bool = False
) -> Estimates:
    """h at the whole sample. Code that is too slow for that fails."""
    sample = plan(kit_of(student), student.options.seed, cost).sample
    batches = sum(len(pairs.batches) for pairs in sample)
    floor = Floor(batches, share=0.1, unit="calls of h", each=SAMPLE_BATCH)
    return Estimates(_ask(student, sample, share=0, floor=floor, reload_each_goal=reload_each_goal))


def h_at_every_state(
    student: Student, goals: list[tuple[Space, int]], *, share: float, floor: Floor | None = None
) -> Iterator[tuple[Space, int, Numbers]]:
    """For each goal, h at the listed states of its space. Slow code stops short."""
    kit = kit_of(student)
    batches = [Batch(space, [(kit.call(puzzle_for(space, goal)), None)]) for space, goal in goals]
    for h, (space, goal) in zip(ask_estimates(student, batches, share=share, floor=floor), goals):
        yield space, goal, h


def _add_later_stages(
    student: Student, answers: Estimates, planned: Plan, *, is_slow: bool
) -> None:
    used_before = student.budget.used

    def left_of(share: float) -> float:
        return share - (student.budget.used - used_before) / student.limits.seconds

    # All code is asked the same pairs in the same order. Slow code only has less time for the last.
    stages = [
        (planned.fewest_tight, FIRST_TIGHT_SHARE),
        (planned.tight, SECOND_TIGHT_SHARE if is_slow else FIRST_TIGHT_SHARE),
    ]
    for stage, share in stages:
        answered = _ask(student, stage, share=left_of(share)) if left_of(share) > 0 else []
        answers.tight += answered
        if not answered or any(len(h) < len(pairs) for pairs, h in answered):
            answers.is_complete = False

    goals = planned.swept_goals
    if left_of(SWEEP_SHARE) > 0:
        answers.swept = list(h_at_every_state(student, goals, share=left_of(SWEEP_SHARE)))
    if len(answers.swept) < len(goals):
        answers.is_complete = False


def _ask(
    student: Student,
    stage: list[Pairs],
    *,
    share: float,
    floor: Floor | None = None,
    reload_each_goal: bool = False,
) -> Answered:
    """h at the pairs of one stage."""
    batches = in_turns(stage)
    replies = ask_estimates(
        student, batches, share=share, floor=floor, reload_each_goal=reload_each_goal
    )
    values = {pairs.space: [np.zeros(0)] for pairs in stage}
    for h, batch in zip(replies, batches):
        values[batch.space].append(h)
    return [(pairs, np.concatenate(values[pairs.space])) for pairs in stage]
