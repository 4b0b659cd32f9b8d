"""What the student's actions and result do at every state, set beside the true steps."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from searchlab.errors import Failure, Fault
from searchlab.judge.checks import once, some
from searchlab.kits.search import probe
from searchlab.kits.search.asking import ONE_ANSWER, Offer, ask_steps, only_in_company, shown_by
from searchlab.kits.search.cases import Job, every_state
from searchlab.kits.search.kit import Search, kit_of, typed
from searchlab.kits.search.space import Puzzle, State
from searchlab.worker.pace import Floor
from searchlab.worker.student import Student

FLOOR = Floor(1024, share=0.1, unit="calls of actions")
FLOOR_FOR_OTHER_COSTS = FLOOR._replace(cases=64, share=0.05)
JOBS_FOR_OTHER_COSTS = 24
JUDGEABLE = 0.25  # the share of the true steps that must be offered, to say anything of them
COSTS_THE_SHARE = {"missing": 3 / 8, "illegal": 3 / 8, "itself": 2 / 8}


class Mistake(NamedTuple):
    """A state whose steps are not the true ones."""

    puzzle: Puzzle
    number: int
    missing: list[State]
    extra: list[State]
    actions_failed: bool
    result_failed: bool  # for some action it raised, or gave what no action could lead to
    stays_put: bool  # there are several actions, and each leads back to the state itself

    @property
    def state(self) -> State:
        return self.puzzle.space.states[self.number]

    @property
    def bulk(self) -> int:
        """How many steps a reader must go through, beyond the dozen that anyone takes in."""
        return max(int(self.puzzle.space.step_counts[self.number]) - 12, 0)


@dataclass
class Moves:
    tried: int = 0  # states, under the first cost
    wrong: list[Mistake] = field(default_factory=list)  # the simplest first
    true: Counter[str] = field(default_factory=Counter)  # steps from those states, by their kind
    missing: Counter[str] = field(default_factory=Counter)
    extra: int = 0  # other than to the state itself

    def offers(self, share: float) -> bool:
        """Whether at least this share of the true steps is there, for each kind of state."""
        return all(self.missing[kind] <= (1 - share) * true for kind, true in self.true.items())

    @property
    def never_moves(self) -> bool:
        return self.missing == +self.true and any(mistake.stays_put for mistake in self.wrong)


@once
def moves(student: Student) -> Moves:
    """Every state under one cost, and a sample under any others, which should change nothing."""
    kit, found = kit_of(student), Moves()
    for cost in kit.costs:
        jobs = every_state(kit, student.options.seed, "steps", cost)
        if cost == kit.costs[0]:
            offers = ask_steps(student, jobs, share=0.15, floor=FLOOR)
            found.tried = sum(len(offer.asked) for offer in offers)
        else:
            jobs = jobs[:JOBS_FOR_OTHER_COSTS]
            offers = ask_steps(student, jobs, share=0.01, floor=FLOOR_FOR_OTHER_COSTS)
        for offer in offers:
            kind, mistakes = kit.kind_of(offer.space), _mistakes(kit, offer)
            found.true[kind] += int(offer.space.step_counts[offer.asked].sum())
            found.missing[kind] += sum(len(mistake.missing) for mistake in mistakes)
            found.extra += sum(len(set(one.extra) - {one.state}) for one in mistakes)
            found.wrong += mistakes
    found.wrong.sort(key=lambda one: (kit.kind_of(one.puzzle.space), one.bulk, one.number))
    return found


def expect_actions(student: Student, remark: Callable[[str], None]) -> None:
    kit, found = kit_of(student), moves(student)
    wrong = found.wrong
    if student.deliverable.checks.get("result"):  # which will be charged for these
        wrong = [mistake for mistake in wrong if not mistake.result_failed]
        if found.never_moves or not (wrong or found.offers(JUDGEABLE)):
            what = f"result gives no {kit.state_word}s, so actions cannot be judged."
            raise Failure(what, follows="result")
        if found.wrong and not wrong:
            remark("Where result goes wrong, actions was not judged.")
    if wrong:
        kinds = {
            "missing": any(one.missing or one.actions_failed for one in wrong),
            "illegal": any(set(one.extra) - {one.state} or one.result_failed for one in wrong),
            "itself": any(one.state in one.extra for one in wrong),
        }
        failure = _explain_actions(student, wrong)
        if found.offers(JUDGEABLE):
            failure.share = 1 - sum(COSTS_THE_SHARE[kind] for kind in kinds if kinds[kind])
        raise failure
    spaces = kit.spaces_for(kit.costs[0])
    if found.tried < sum(space.listed for space in spaces):
        remark(f"Your code is slow, so only {found.tried:,} {kit.state_word}s were tried.")
    elif partly_listed := [space for space in spaces if space.listed < len(space.states)]:
        radius = min(space.radius for space in partly_listed)
        remark(
            f"There are too many {kit.state_word}s to list, so the checks use "
            f"{found.tried:,} of them: those within a cost of about {radius:g} of a goal."
        )


def expect_results(student: Student) -> None:
    kit, found = kit_of(student), moves(student)
    is_stuck = found.never_moves
    for mistake in found.wrong:
        if mistake.result_failed or (is_stuck and mistake.extra):
            state, at = mistake.state, kit.quoted(mistake.state)
            pairs = f"[(a, p.result({typed(state)}, a)) for a in p.actions({typed(state)})]"
            with shown_by(student, mistake.puzzle, pairs):
                for result in _asked_alone(student, mistake).extra:
                    why = "is where it began" if is_stuck else kit.why_not_a_result(state, result)
                    if why:
                        what = f"One of the actions at {at} has the result {kit.quoted(result)}"
                        raise Failure(f"{what}, which {why}.")
            raise only_in_company(f"result went wrong for one of the actions at {at}.")
    if not found.offers(JUDGEABLE):
        raise Failure("actions offers too few steps for result to be tried.", follows="actions")


def _mistakes(kit: Search, offer: Offer) -> list[Mistake]:
    space, source, target = offer.space, offer.source, offer.target
    # If the model has actions that change nothing, a student may have them or not.
    may_stay = bool((space.source == space.target).any())
    is_missing = np.isin(space.source, offer.asked) & (space.source != space.target)
    rows = space.rows_of(source, target)
    is_missing[rows[rows >= 0]] = False
    is_legal = (rows >= 0) | ((source == target) & may_stay)

    missing: dict[int, list[State]] = {}
    for state, to in zip(space.source[is_missing].tolist(), space.target[is_missing].tolist()):
        missing.setdefault(state, []).append(space.states[to])
    extra: dict[int, list[State]] = {}
    strangers, no_result = iter(offer.strangers), set()
    for state, to in zip(source[~is_legal].tolist(), target[~is_legal].tolist()):
        if to == probe.FAILED:
            no_result.add(state)
        else:
            result = next(strangers) if to == probe.STRANGER else space.states[to]
            extra.setdefault(state, []).append(result)

    failed, counts = set(offer.failed.tolist()), np.bincount(source, minlength=space.listed)
    mistakes = []
    for number in sorted({*missing, *extra, *no_result, *failed}):
        state, illegal = space.states[number], extra.get(number, [])
        is_odd = number in no_result or any(kit.why_not_a_result(state, to) for to in illegal)
        mistakes.append(
            Mistake(
                offer.puzzles[number],
                number,
                missing.get(number, []),
                extra=list(dict.fromkeys(illegal)),
                actions_failed=number in failed,
                result_failed=is_odd,
                stays_put=1 < counts[number] == illegal.count(state),
            )
        )
    return mistakes


def _asked_alone(student: Student, mistake: Mistake) -> Mistake:
    """The same question to a module that has been asked nothing else. An exception is raised."""
    jobs = [Job(mistake.puzzle, [mistake.number])]
    (offer,) = ask_steps(student, jobs, share=1, floor=ONE_ANSWER, forgiving=False)
    return (_mistakes(kit_of(student), offer) or [mistake._replace(missing=[], extra=[])])[0]


def _explain_actions(student: Student, wrong: list[Mistake]) -> Fault:
    kit, first = kit_of(student), wrong[0]
    state, puzzle = typed(first.state), first.puzzle
    expression = f"[p.result({state}, a) for a in p.actions({state})]"
    if first.actions_failed:
        expression = f"list(itertools.islice(p.actions({state}), {probe.MOST_ACTIONS}))"
    call = f"{kit.given(puzzle)}, actions({kit.quoted(first.state)})"
    places = len({mistake.state for mistake in wrong})
    count = (
        f"It goes wrong at {places:,} {kit.state_word}s; this is the simplest."
        if places > 1
        else ""
    )
    try:
        with shown_by(student, puzzle, expression):
            alone = _asked_alone(student, first)
            if alone.missing or alone.extra:
                due = len(puzzle.space.steps_from(first.number).keys() - {first.number})
                missing, extra = (
                    sorted(map(kit.name, own)) for own in (alone.missing, alone.extra)
                )
                raise Failure(
                    f"{call} should lead to {due} {kit.state_word}{'' if due == 1 else 's'}.",
                    f"Missing: {some(missing)}." if missing else "",
                    f"Should not be there: {some(extra)}." if extra else "",
                    count,
                    hint=_hint(kit, alone, wrong),
                )
    except Fault as fault:
        return fault
    return only_in_company(f"{call} went wrong.", count)


def _hint(kit: Search, example: Mistake, wrong: list[Mistake]) -> str:
    if example.state in example.extra:
        return f"an action that leaves the {kit.state_word} as it was is not a move."
    lost = [(one.puzzle, one.state, to) for one in wrong[:500] for to in one.missing]
    return kit.hint_for_steps(lost, example.extra)
