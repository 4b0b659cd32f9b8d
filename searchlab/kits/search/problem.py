"""The verdicts on a problem as a whole: making one, knowing its goal, and keeping to itself."""

import math
import random
from contextlib import suppress

from searchlab.errors import Failure, Fault
from searchlab.judge.checks import for_each, once, trying
from searchlab.kits.search import probe
from searchlab.kits.search.cases import first_puzzle, puzzle_for
from searchlab.kits.search.kit import kit_of, typed
from searchlab.kits.search.space import Puzzle, State
from searchlab.worker.inside.messages import Exact
from searchlab.worker.pace import interfered
from searchlab.worker.student import Student

SEEDED_GOALS = 2  # in each space
QUESTIONS = [
    "bool({p}.goal_test({state}))",
    "{p}.h(search.Node({state}))",
    "sorted(({p}.result({state}, a) for a in {actions}), key=repr)",
    "max({p}.path_cost(0, {state}, a, {p}.result({state}, a)) for a in {actions})",
]


def expect_loads(student: Student) -> None:
    kit = kit_of(student)
    import_it = f"python -c \"import {kit.module}; print('It loads.')\""
    with trying("" if student.submission.fault else import_it):
        student.loads_cleanly()
    puzzle = first_puzzle(kit)
    expect_accepted(student, puzzle)
    with trying(f'python -c "{"; ".join(kit.making(puzzle))}; print(p.initial)"'):
        student.loads_cleanly()  # __init__ may have been the one to look for a file


def expect_accepted(student: Student, puzzle: Puzzle) -> None:
    kit = kit_of(student)
    with trying(
        lambda: kit.try_it(student, puzzle, "getattr(p, 'initial', None)"), student=student
    ):
        is_right, initial = student.call(probe.initial_state, Exact(kit.call(puzzle)))
        if not is_right:
            raise Failure(
                f"The search starts from self.initial, "
                f"but {kit.label(puzzle)} has {initial} there.",
                hint="search.Problem.__init__ stores the initial state and the goal.",
                cause="no initial state",
            )


def expect_goal_test(student: Student, rng: random.Random) -> None:
    kit = kit_of(student)

    def expect(puzzle: Puzzle) -> None:
        space, ends = puzzle.space, set(puzzle.space.goals[puzzle.goal])
        accepted = _goals_among(student, puzzle)
        for wrong in [*sorted(accepted - ends), *sorted(ends - accepted)][:1]:
            state, call = space.states[wrong], Exact(kit.call(puzzle))
            hint = ""
            if wrong in ends and student.call(probe.accepts_own_goal, call, Exact(state)):
                hint = f"compare {kit.state_word}s with ==, not `is`."
            student.call(probe.goals_among, call, Exact([state]))  # for what it prints
            raise Failure(
                f"{kit.given(puzzle)}, goal_test({kit.quoted(state)}) "
                f"should be {wrong in ends}, but is not.",
                hint=hint,
                try_it=kit.try_it(
                    student, puzzle, f"p.goal_test({_copy(state) if hint else typed(state)})"
                ),
                printed=student.printed,
            )

    seeded = [
        puzzle_for(space, goal)
        for space in kit.spaces
        for goal in rng.sample(range(len(space.goals)), min(SEEDED_GOALS, len(space.goals)))
    ]
    for_each(student, [*kit.known_puzzles(kit.costs[0])[:4], *seeded], expect)


@once
def goal_test_mostly_works(student: Student) -> bool:
    """Whether it knows a goal when it meets one, and takes few other states for one."""
    with suppress(Fault):
        for puzzle in kit_of(student).unlike_puzzles():
            accepted, ends = _goals_among(student, puzzle), set(puzzle.space.goals[puzzle.goal])
            most_others = max(puzzle.space.listed / 2, 1)
            if (ends and not ends & accepted) or len(accepted - ends) > most_others:
                return False
        return True
    return False


def expect_independent(student: Student) -> None:
    kit = kit_of(student)
    puzzles = kit.unlike_puzzles()
    questions = [_questions(puzzle, puzzles[0]) for puzzle in puzzles]
    about_p = [[question.replace("{p}", "p") for question in own] for own in questions]
    calls, forward = Exact(list(map(kit.call, puzzles))), list(range(len(puzzles)))
    seen: dict[tuple[int, str], str] = {}
    for order in (forward * 2, forward[::-1] * 2):
        student.reload()
        replies = student.call(probe.answers, calls, order, about_p)
        if list(map(len, replies)) != [len(questions[which]) for which in order]:
            raise interfered()
        for which, answers in zip(order, replies):
            for question, answer in zip(questions[which], answers):
                if seen.setdefault((which, question), answer) != answer:
                    raise _explain_trace(student, puzzles[which], puzzles, question)


def _goals_among(student: Student, puzzle: Puzzle) -> set[int]:
    kit, space = kit_of(student), puzzle.space
    end = typed(space.states[min(space.goals[puzzle.goal], default=0)])
    with trying(lambda: kit.try_it(student, puzzle, f"p.goal_test({end})")):
        states = Exact(space.states[: space.listed])
        found = set(student.call(probe.goals_among, Exact(kit.call(puzzle)), states))
    if not all(0 <= number < space.listed for number in found):
        raise interfered()
    return found


def _copy(state: State) -> str:
    """Python for an equal state that is another object."""
    if isinstance(state, str):
        return f"''.join(list({typed(state)}))"
    return f"tuple(list({typed(state)}))" if isinstance(state, tuple) else f"eval('{state}')"


def _questions(puzzle: Puzzle, first: Puzzle) -> list[str]:
    """About both ends of the first puzzle and of this one, as far as this one has those states."""
    near: list[State] = []
    for space, start, goal in (first, puzzle):
        for end in [start, *space.goals[goal][:1]]:
            near += [space.states[end], *space.next_states(end)[:2]]
    space = puzzle.space
    states = [typed(s) for s in dict.fromkeys(near) if space.number.get(s, math.inf) < space.listed]
    questions = ["{p}.initial"]
    for state in states:
        actions = f"itertools.islice({{p}}.actions({state}), {probe.MOST_ACTIONS})"
        questions += [one.format(p="{p}", state=state, actions=actions) for one in QUESTIONS]
    return questions


def _explain_trace(
    student: Student, puzzle: Puzzle, others: list[Puzzle], question: str
) -> Failure:
    """Find two problems that are enough to show it."""
    kit, asked = kit_of(student), question.replace("{p}", "p")
    start, mine = kit.making(puzzle, asked)
    with suppress(Failure):
        alone = student.evaluate([start, mine], asked)
        for other in others:
            theirs = [f"q = {kit.module}.{kit.label(other)}", question.replace("{p}", "q")]
            for statements in ([start, mine, *theirs], [start, *theirs, mine]):
                with suppress(Failure):  # the other problem may not have this state
                    together = student.evaluate(statements, asked)
                    if together != alone:
                        return Failure(
                            f"With p = {kit.label(puzzle)} alone, {asked} is {alone[:80]}.",
                            f"Once {kit.label(other)} has been used too, it is {together[:80]}.",
                            hint="keep what belongs to one problem on self, not in a global, a "
                            "class attribute, a default argument or a cache that problems share.",
                            try_it=student.command(*statements, f"print({asked})"),
                        )
    return Failure(f"With p = {kit.label(puzzle)}, {asked} is not the same each time it is asked.")
