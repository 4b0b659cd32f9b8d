"""The verdicts on a problem as a whole: it can be made, knows its goal, and affects no other."""

import random
from contextlib import suppress
from functools import partial

from searchlab.errors import Failure, Fault
from searchlab.judge.checks import for_each, once, trying
from searchlab.kits.search import probe
from searchlab.kits.search.cases import first_puzzle, puzzle_for
from searchlab.kits.search.kit import kit_of
from searchlab.kits.search.space import Puzzle, State
from searchlab.kits.search.text import typed, typed_as_a_copy
from searchlab.worker.inside.messages import Exact
from searchlab.worker.pace import interfered
from searchlab.worker.student import Student

KNOWN_GOALS = 4
SEEDED_GOALS = 2  # in each space


def expect_loads(student: Student) -> None:
    """Fail unless the module imports with no trouble, and its class makes a problem."""
    kit = kit_of(student)
    import_it = f"python -c \"import {kit.module}; print('It loads.')\""
    with trying("" if student.submission.fault else import_it):
        student.loads_cleanly()
    puzzle = first_puzzle(kit)
    expect_accepted(student, puzzle)
    setup = "; ".join(kit.setup_for("p.initial", puzzle))
    with trying(f'python -c "{setup}; print(p.initial)"'):
        student.loads_cleanly()  # __init__ may have been the one to look for a file


def expect_accepted(student: Student, puzzle: Puzzle) -> None:
    """Fail unless the class takes this puzzle's arguments, and keeps its initial state."""
    kit = kit_of(student)
    command = partial(kit.print_command, student, puzzle, "getattr(p, 'initial', None)")
    with trying(command, student=student):
        is_right, initial = student.call(probe.initial_state, Exact(kit.call(puzzle)))
        if not is_right:
            raise Failure(
                f"The search starts from self.initial, "
                f"but {kit.label(puzzle)} has {initial} there.",
                hint="search.Problem.__init__ stores the initial state and the goal.",
                cause="no initial state",
            )


# goal_test


def expect_goal_test(student: Student, rng: random.Random) -> None:
    """Fail unless goal_test is right at every state, for some known and some seeded goals."""
    kit = kit_of(student)
    puzzles = kit.known_puzzles(kit.costs[0])[:KNOWN_GOALS]
    for space in kit.spaces:
        goals = rng.sample(range(len(space.goals)), min(SEEDED_GOALS, len(space.goals)))
        puzzles += [puzzle_for(space, goal) for goal in goals]
    for_each(student, puzzles, partial(_expect_right_goals, student))


@once
def goal_test_mostly_works(student: Student) -> bool:
    """Whether goal_test knows a goal when it meets one, and takes few other states for one."""
    for puzzle in kit_of(student).contrasting_puzzles():
        try:
            accepted = _accepted_as_goals(student, puzzle)
        except Fault:
            return False
        true_goals = set(puzzle.space.goals[puzzle.goal])
        if true_goals and not true_goals & accepted:
            return False
        if len(accepted - true_goals) > max(puzzle.space.listed / 2, 1):
            return False
    return True


def _expect_right_goals(student: Student, puzzle: Puzzle) -> None:
    true_goals = set(puzzle.space.goals[puzzle.goal])
    accepted = _accepted_as_goals(student, puzzle)
    if accepted - true_goals:
        raise _explain_goal_test(student, puzzle, min(accepted - true_goals), is_a_goal=False)
    if true_goals - accepted:
        raise _explain_goal_test(student, puzzle, min(true_goals - accepted), is_a_goal=True)


def _accepted_as_goals(student: Student, puzzle: Puzzle) -> set[int]:
    """The numbers of the listed states for which goal_test is true."""
    kit, space = kit_of(student), puzzle.space
    goal = space.states[min(space.goals[puzzle.goal], default=0)]
    with trying(partial(kit.print_command, student, puzzle, f"p.goal_test({typed(goal)})")):
        call, states = Exact(kit.call(puzzle)), Exact(space.listed_states)
        accepted = set(student.call(probe.goals_among, call, states))
    if not all(0 <= number < space.listed for number in accepted):
        raise interfered()
    return accepted


def _explain_goal_test(
    student: Student, puzzle: Puzzle, number: int, *, is_a_goal: bool
) -> Failure:
    kit = kit_of(student)
    state, call = puzzle.space.states[number], Exact(kit.call(puzzle))
    hint, argument = "", typed(state)
    if is_a_goal and student.call(probe.accepts_own_goal, call, Exact(state)):
        hint = f"compare {kit.state_word}s with ==, not `is`."
        argument = typed_as_a_copy(state)
    student.call(probe.goals_among, call, Exact([state]))  # for what it prints
    return Failure(
        f"{kit.with_goal(puzzle)}, goal_test({kit.quoted(state)}) "
        f"should be {is_a_goal}, but is not.",
        hint=hint,
        try_it=kit.print_command(student, puzzle, f"p.goal_test({argument})"),
        printed=student.printed,
    )


# Independence


def expect_independent(student: Student) -> None:
    """Fail if a problem's answers depend on which other problems have been used."""
    kit = kit_of(student)
    puzzles = kit.contrasting_puzzles()
    calls = Exact([kit.call(puzzle) for puzzle in puzzles])
    questions = [_questions(puzzle, puzzles[0], "p") for puzzle in puzzles]
    forward = list(range(len(puzzles)))
    backward = forward[::-1]

    first_answers: dict[tuple[int, int], str] = {}
    for order in (forward + forward, backward + backward):
        student.reload()
        replies = student.call(probe.answers, calls, order, questions)
        if [len(answers) for answers in replies] != [len(questions[which]) for which in order]:
            raise interfered()
        for which, answers in zip(order, replies):
            for number, answer in enumerate(answers):
                if first_answers.setdefault((which, number), answer) != answer:
                    raise _explain_dependence(student, puzzles[which], puzzles, number)


def _questions(puzzle: Puzzle, first: Puzzle, p: str) -> list[str]:
    """Python expressions that use each method of the problem whose variable is named `p`.

    They are about the states near both ends of this puzzle and of the first, so that the
    problems have states in common.
    """
    near: list[State] = []
    for space, start, goal in (first, puzzle):
        for end in [start, *space.goals[goal][:1]]:
            near += [space.states[end], *space.next_states(end)[:2]]
    states = [typed(state) for state in dict.fromkeys(near) if puzzle.space.lists(state)]

    questions = [f"{p}.initial"]
    for state in states:
        actions = f"itertools.islice({p}.actions({state}), {probe.MOST_ACTIONS})"
        questions += [
            f"bool({p}.goal_test({state}))",
            f"{p}.h(search.Node({state}))",
            f"sorted(({p}.result({state}, a) for a in {actions}), key=repr)",
            f"max({p}.path_cost(0, {state}, a, {p}.result({state}, a)) for a in {actions})",
        ]
    return questions


def _explain_dependence(
    student: Student, puzzle: Puzzle, puzzles: list[Puzzle], number: int
) -> Failure:
    """The failure for the puzzle's question of this number, with two problems that show it."""
    kit = kit_of(student)
    about_p = _questions(puzzle, puzzles[0], "p")[number]
    about_q = _questions(puzzle, puzzles[0], "q")[number]
    imports, make_p = kit.setup_for(about_p, puzzle)
    varies = Failure(f"With p = {kit.label(puzzle)}, {about_p} is not the same each time.")
    try:
        alone = student.evaluate([imports, make_p], about_p)
    except Failure:
        return varies

    for other in puzzles:
        use_q = [f"q = {kit.module}.{kit.label(other)}", about_q]
        for statements in ([imports, make_p, *use_q], [imports, *use_q, make_p]):
            with suppress(Failure):  # the other problem may not have this state
                together = student.evaluate(statements, about_p)
                if together != alone:
                    return Failure(
                        f"With p = {kit.label(puzzle)} alone, {about_p} is {alone[:80]}.",
                        f"Once {kit.label(other)} has been used too, it is {together[:80]}.",
                        hint="keep what belongs to one problem on self, not in a global, a "
                        "class attribute, a default argument or a cache that problems share.",
                        try_it=student.command(*statements, f"print({about_p})"),
                    )
    return varies
