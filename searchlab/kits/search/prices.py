"""What the student's path_cost gives for every step, set beside the true prices."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from searchlab.errors import Failure, Fault
from searchlab.judge.checks import once
from searchlab.kits.search.asking import ONE_ANSWER, Offer, ask_steps, only_in_company, shown_by
from searchlab.kits.search.cases import Job, every_state, puzzle_for
from searchlab.kits.search.kit import kit_of, number, typed
from searchlab.kits.search.space import TOLERANCE, Puzzle, Space, cheapest_of_each, step_keys
from searchlab.kits.search.steps import JUDGEABLE, moves
from searchlab.worker.pace import Floor
from searchlab.worker.student import Student

FLOOR = Floor(256, share=0.125, unit="calls of actions, each with every step priced")
SO_FAR = 10.25  # a cost so far, which takes turns with 0
FEW_STEPS = 5000  # up to this many, each step is tried with both


class Mispricing(NamedTuple):
    """A call of path_cost. What it gave is NaN if it raised an exception."""

    puzzle: Puzzle
    c: float
    source: int
    target: int
    gave: float


class PriceList:
    """What path_cost gives for every step, under one cost."""

    def __init__(self, student: Student, cost: str) -> None:
        kit = kit_of(student)
        self.student, self.spaces = student, kit.spaces_for(cost)
        self.jobs = every_state(kit, student.options.seed, "prices", cost)
        is_small = sum(len(space.price) for space in self.spaces) <= FEW_STEPS
        rounds: list[list[float]] = [[0], [SO_FAR]] if is_small else [[0, SO_FAR]]
        self.offers = [offer for totals in rounds for offer in self._ask(self.jobs, totals)]
        self.states = sum(len(offer.asked) for offer in self.offers) // len(rounds)
        self.tried = self.wrong = self.unpriced = 0  # calls, for legal steps
        self.examples: list[Mispricing] = []  # the simplest of each offer
        for offer in self.offers:
            self._compare(offer)

    @cached_property
    def from_zero(self) -> list[Offer]:
        """Each step from a cost of 0. Other goals are used, to show if the goal matters."""
        jobs = [Job(_with_another_goal(job.puzzle), job.states) for job in self.jobs]
        return self._ask(jobs, [0])

    @cached_property
    def own(self) -> dict[Space, Space]:
        """Each true space with the student's steps and prices, as far as A* could use them."""
        own = {}
        for offer in self.from_zero:
            space = offer.space
            sound = (offer.target >= 0) & (offer.gave >= 0) & (offer.gave < math.inf)
            unasked = ~np.isin(space.source, offer.asked)
            own[space] = space.with_steps(
                np.concatenate([offer.source[sound], space.source[unasked]]),
                np.concatenate([offer.target[sound], space.target[unasked]]),
                np.concatenate([offer.gave[sound], space.price[unasked]]),
            )
        return own

    @property
    def is_steady(self) -> bool:
        """Whether `own` is all that A* will meet: every state was tried, and no goal mattered."""
        for offer in self.offers:
            own = self.own[offer.space]
            sound = (offer.target >= 0) & (offer.gave >= 0) & (offer.gave < math.inf)
            source, target = offer.source[sound], offer.target[sound]
            dearer_by = offer.gave[sound] - own.price_of(source, target)
            cheapest = cheapest_of_each(
                step_keys(source, target), offer.gave[sound] - offer.c[sound]
            )
            if len(cheapest) != len(own.price) or np.isnan(dearer_by).any():
                return False
            if (abs(dearer_by[cheapest][offer.c[sound][cheapest] == 0]) > TOLERANCE).any():
                return False
        return all(len(offer.asked) == offer.space.listed for offer in self.from_zero)

    @property
    def drops_the_total(self) -> bool:
        """Whether most calls with a cost so far gave much what they give with none."""
        dropped = calls = 0
        for offer in self.offers:
            from_zero = self.own[offer.space].price_of(offer.source, offer.target)
            had_total = (offer.c > 0) & ~np.isnan(from_zero)
            dropped += int((abs(offer.gave - from_zero)[had_total] < SO_FAR / 10).sum())
            calls += int(had_total.sum())
        return bool(dropped > calls / 2)

    @property
    def ignores_the_cost(self) -> bool:
        """Whether every step has one price, though the true ones vary."""
        own = {price for offer in self.from_zero for price in np.unique(offer.gave).tolist()}
        return len(own) == 1 and any(len(np.unique(space.price)) > 1 for space in self.spaces)

    def _ask(self, jobs: list[Job], totals: list[float]) -> list[Offer]:
        return ask_steps(self.student, jobs, share=0.025, floor=FLOOR, totals=totals)

    def _compare(self, offer: Offer) -> None:
        rows = cheapest_of_each(step_keys(offer.source, offer.target), offer.gave - offer.c)
        true = offer.space.price_of(offer.source[rows], offer.target[rows])
        rows, true = rows[~np.isnan(true)], true[~np.isnan(true)]  # the others are for actions
        wrong = rows[~(abs(offer.gave[rows] - offer.c[rows] - true) <= TOLERANCE)]
        self.tried += len(rows)
        self.wrong += len(wrong)
        self.unpriced += int(np.isnan(offer.gave[wrong]).sum())
        source, target, c = offer.source[wrong], offer.target[wrong], offer.c[wrong]
        for i in np.lexsort((source + target, c))[:1].tolist():
            step = int(source[i]), int(target[i])
            gave = float(offer.gave[wrong[i]])
            self.examples.append(Mispricing(offer.puzzles[step[0]], float(c[i]), *step, gave))


price_list = once(PriceList)


def expect_prices(student: Student, cost: str, remark: Callable[[str], None]) -> None:
    too_few = Failure("There are too few legal steps for path_cost to be tried.", follows="actions")
    if not moves(student).offers(JUDGEABLE):
        raise too_few
    found = price_list(student, cost)
    if found.examples:
        example = min(found.examples, key=lambda example: example.c)
        failure = _explain(student, found, example)
        has_both_wrong = example.c == 0 and found.drops_the_total
        if not (2 * found.unpriced > found.tried or found.ignores_the_cost or has_both_wrong):
            failure.share = 0.5  # for the price or for the running total, whichever is right
        raise failure
    if not found.tried:
        raise too_few
    if found.states < sum(space.listed for space in found.spaces):
        states = f"{found.states:,} {kit_of(student).state_word}s"
        remark(f"Your code is slow, so only the steps from {states} were tried.")


def _with_another_goal(puzzle: Puzzle) -> Puzzle:
    return puzzle_for(puzzle.space, (puzzle.goal + 1) % len(puzzle.space.goals))


def _explain(student: Student, found: PriceList, example: Mispricing) -> Fault:
    kit, (puzzle, c, source, target, gave) = kit_of(student), example
    state, to = puzzle.space.states[source], puzzle.space.states[target]
    what = (
        f"With c = {number(c)}, the step {kit.arrows([state, to])} should give "
        f"{number(c + puzzle.space.steps_from(source)[target])}, "
        f"but path_cost gives {number(gave)}."
    )
    count = (
        f"It is wrong in {found.wrong:,} of the {found.tried:,} calls tried; this is the simplest."
    )
    here, there = typed(state), typed(to)
    expression = (
        f"[p.path_cost({number(c)}, {here}, a, {there}) "
        f"for a in p.actions({here}) if p.result({here}, a) == {there}]"
    )

    def alone(total: float) -> list[str]:
        jobs, forgiving = [Job(puzzle, [source])], not math.isnan(gave)
        (offer,) = ask_steps(
            student, jobs, share=1, floor=ONE_ANSWER, totals=[total], forgiving=forgiving
        )
        return list(map(number, offer.gave[offer.target == target].tolist()))

    try:
        with shown_by(student, puzzle, expression):
            hint = kit.hint_for_price(puzzle, state, to)
            if c and number(puzzle.space.steps_from(source)[target]) in alone(0):
                hint = (
                    f"it is right when c is 0. c is the cost of the {kit.path_word} so far: "
                    "add the step's price to it, unrounded."
                )
            if number(gave) in alone(c):
                raise Failure(what, count, hint=hint)
    except Fault as fault:
        return fault
    return only_in_company(what, count)
