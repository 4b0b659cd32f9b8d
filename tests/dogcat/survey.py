"""Asks the student's h about a great many words and goals."""

import itertools
import math
import os
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
from tqdm import tqdm

from searchlab.judge.checks import once
from searchlab.options import Options
from searchlab.worker.pace import Floor
from searchlab.worker.student import Student

from . import oracle, probe
from .cases import puzzle_for, unpack
from .estimates import Estimate as Estimate
from .estimates import Survey as Survey
from .oracle import TOLERANCE, Numbers
from .plan import FLOOR, plan
from .probe import Puzzle
from .terms import Terms, own_terms

GOALS = 200  # of each length, so that every word meets this many
SLOW_SECONDS = 50e-6  # for a call of h, above which there may not be time for all the neighbors
GOALS_ONCE_REFUTED = 10  # enough for the other checks on h


@once
def survey(student: Student, options: Options, cost: str) -> Survey:
    """The sample, which is the floor. Then, while time lasts, ever more of the other pairs."""
    terms = own_terms(student, cost) or Terms(oracle.step_prices(cost))
    planned = plan(options.seed)
    found = _sample(student, Survey(cost, terms), options)
    if (found.worst or found.at_goal) and "independent" in student.charged:
        alone = _sample(student, Survey(cost, terms, afresh=True), options)
        if not (alone.worst or alone.at_goal):
            return alone
    if not found.usable:
        return found
    if options.exhaustive:
        found.pairs = found.inadmissible = 0  # the sample's will come again
        _sweep_on_every_core(student, found, planned.goals, options.cores or os.cpu_count() or 1)
        return found
    started = student.budget.used

    def left_of(share: float) -> float:
        return max(0, share - (student.budget.used - started) / student.limits.seconds)

    stages = planned.neighbors_in_two_goes if found.is_slow else [planned.neighbors]
    for pairs, share in zip(stages, (0.15, 0.05)):
        h = (
            _estimates(student, pairs.jobs(cost), left_of(share))
            if left_of(share)
            else np.array([])
        )
        found.compare_pairs(pairs, h)
        found.complete &= len(h) == len(pairs.words)
    goals = planned.goals[: (GOALS_ONCE_REFUTED if found.worst else GOALS) * len(oracle.graphs())]
    done = sum(_sweep(student, found, goals, left_of(0.1), threading.Lock())) if left_of(0.1) else 0
    found.complete &= done == len(goals)
    return found


def at_every_word(
    student: Student, goals: list[str], cost: str, share: float, floor: Floor | None = None
) -> Iterator[tuple[str, Numbers]]:
    """For each goal, h at the words of its graph. Slow code stops short."""
    jobs = [(puzzle_for(goal, cost), None) for goal in goals]
    every_word = {len(graph.words[0]): graph.words for graph in oracle.graphs()}
    answers = student.stream(
        probe.estimates, jobs, every_word, True, share=share, planned=len(jobs), floor=floor
    )
    for packed, goal in zip(answers, goals):
        yield goal, np.asarray(unpack(packed, len(every_word[len(goal)])))


def _sample(student: Student, found: Survey, options: Options) -> Survey:
    pairs = plan(options.seed).sample
    started = time.monotonic()
    h = _estimates(student, pairs.jobs(found.cost), share=0, required=True, afresh=found.afresh)
    found.is_slow = time.monotonic() - started > SLOW_SECONDS * len(h)
    found.compare_pairs(pairs, h)
    lengths = np.array(list(map(len, pairs.goals)))
    for length in np.unique(lengths).tolist():
        away, there = (h[(lengths == length) & (pairs.at_goal == at)] for at in (False, True))
        found.tried[length], found.positive[length] = len(away), int(np.sum(away > TOLERANCE))
        found.usable &= all(2 * np.isnan(values).sum() <= len(values) for values in (away, there))
    return found


def _estimates(
    student: Student,
    jobs: list[tuple[Puzzle, list[str]]],
    share: float,
    required: bool = False,
    afresh: bool = False,
) -> Numbers:
    h: list[float] = []
    floor = FLOOR._replace(cases=len(jobs)) if required else None
    answers = student.stream(
        probe.estimates, jobs, {}, True, afresh, share=share, planned=len(jobs), floor=floor
    )
    for packed, (_, words) in zip(answers, jobs):
        h += unpack(packed, len(words))
    return np.array(h, np.float64)


def _sweep(
    student: Student, found: Survey, goals: list[str], share: float, lock: threading.Lock
) -> Iterator[int]:
    """Try every word for these goals, and yield how many goals each batch had."""
    answers = at_every_word(student, goals, found.cost, share)
    while batch := list(itertools.islice(answers, 32)):
        for length in {len(goal) for goal, _ in batch}:
            names, rows = zip(*(answer for answer in batch if len(answer[0]) == length))
            with lock:
                found.compare_goals(list(names), np.array(rows))
        yield len(batch)


def _sweep_on_every_core(student: Student, found: Survey, goals: list[str], cores: int) -> None:
    lock, give_up = threading.Lock(), threading.Event()
    goals = sorted(goals, key=len)  # so that each core gets as many of each length

    def sweep(core: int) -> None:
        with closing(student.twin()) as twin:
            for count in _sweep(twin, found, goals[core::cores], math.inf, lock):
                progress.update(count)
                if give_up.is_set():
                    return

    progress = tqdm(desc=f"h ({found.cost})", total=len(goals), file=sys.stderr, unit="goal")
    with progress, ThreadPoolExecutor(cores) as pool:
        try:
            list(pool.map(sweep, range(cores)))
        finally:
            give_up.set()
