"""Checks on the DC class as a whole: making one, naming it, and knowing its goal."""

from contextlib import suppress

import pytest
from hypothesis import strategies as st

from searchlab.errors import Failure
from searchlab.judge.checks import for_all, for_each, in_parts, some, trying
from searchlab.worker.pace import interfered

from . import oracle, probe
from .cases import first_puzzle, known_puzzles, puzzles, try_it

IMPORT_IT = "python -c \"import dc; print('It loads.')\""


@pytest.mark.after_any
def test_loads(student):
    """dc.py loads, and DC(...) makes a problem"""
    with trying("" if student.submission.fault else IMPORT_IT):
        student.loads_cleanly()
    expect_accepted(student, first_puzzle())
    with trying(try_it(first_puzzle(), "p.initial")):
        student.loads_cleanly()  # __init__ may have been the one to look for a file


@pytest.mark.about("__init__")
def test_arguments(student, rng):
    """DC accepts good arguments and rejects bad ones"""
    initial, goal, cost = first_puzzle()

    def accepts_good_ones():
        expect_accepted(student, (initial, goal, cost))
        for_all(student, rng, puzzles(), lambda puzzle: expect_accepted(student, puzzle))

    def expect_rejected(puzzle, why):
        if not student.call(probe.rejects, puzzle):
            raise Failure(
                f"DC{puzzle!r} was accepted, but {why}.",
                hint="check the arguments in __init__, and raise ValueError for a bad one.",
                try_it=try_it(puzzle, "'accepted'", student),
                printed=student.printed,
            )

    def expect_not_a_word(letters):
        if letters not in oracle.rarities():
            word, why = oracle.graph(len(letters)).words[0], f"{letters!r} is not in the dictionary"
            expect_rejected((letters, word, cost), why)
            expect_rejected((word, letters, cost), why)

    def rejects_other_words():
        for length in (len(graph.words[0]) for graph in oracle.graphs()):
            letters = st.lists(st.sampled_from("qxaeiost"), min_size=length, max_size=length)
            for_all(student, rng, letters.map("".join), expect_not_a_word, examples=10)

    def rejects_unequal_lengths():
        for word in (graph.words[0] for graph in oracle.graphs()):
            if len(word) != len(initial):
                expect_rejected((initial, word, cost), "the words differ in length")
                expect_rejected((word, goal, cost), "the words differ in length")

    def rejects_other_costs():
        for unknown in ("distance", "xyz"):
            expect_rejected((initial, goal, unknown), f"{unknown!r} is not one of the three costs")

    def keeps_the_defaults():
        if (initial, goal) != ("dog", "cat"):
            return
        with trying(student.command("import dc", "print(vars(dc.DC()))")):
            bare, full = (student.call(probe.settings, given) for given in ([], first_puzzle()))
            if bare != full:
                raise Failure(
                    f"DC() should be the same as DC{first_puzzle()}, but it holds {some(bare)}.",
                    hint="keep the default values of __init__'s parameters.",
                )

    in_parts(
        accepts_good_ones,
        rejects_other_words,
        rejects_unequal_lengths,
        rejects_other_costs,
        keeps_the_defaults,
    )


def test_goal_test(student, rng):
    """goal_test is true for the goal, and for no other word"""

    def expect(puzzle):
        goal = puzzle[1]
        with trying(try_it(puzzle, f"p.goal_test({goal!r})", student)):
            accepted = student.call(probe.goals_among, puzzle, oracle.graph(len(goal)).words)
        if others := (oracle.graph(len(goal)).index.keys() & accepted) - {goal}:
            student.call(probe.goals_among, puzzle, [min(others)])
            raise Failure(
                f"With goal {goal!r}, goal_test({min(others)!r}) should be False, but is not.",
                try_it=try_it(puzzle, f"p.goal_test({min(others)!r})", student),
                printed=student.printed,
            )
        if goal not in accepted:
            same_object = student.call(probe.accepts_own_goal, puzzle)
            raise Failure(
                f"With goal {goal!r}, goal_test({goal!r}) should be True, but is not.",
                hint="compare words with ==, not `is`." if same_object else "",
                try_it=try_it(puzzle, f"p.goal_test({goal.upper()!r}.lower())", student),
                printed=student.printed,
            )

    for_each(student, known_puzzles("steps")[:4] or [first_puzzle()], expect)
    for_all(student, rng, puzzles(), expect, examples=22)


def test_repr(student, rng):
    """repr names both words and the cost"""

    def expect(puzzle):
        with trying(try_it(puzzle, "repr(p)", student), student=student):
            label = student.call(probe.label, puzzle)
            if missing := [part for part in puzzle if part not in label.lower()]:
                raise Failure(
                    f"repr(DC{puzzle!r}) is {label[:80]!r}, which leaves out {some(missing)}.",
                    hint=f"dc({','.join(puzzle)}) would do.",
                )

    for_each(student, [(*first_puzzle()[:2], cost) for cost in oracle.COSTS], expect)
    for_all(student, rng, puzzles(), expect, examples=20)


def test_independent(student):
    """One problem leaves no trace in another"""
    initial, goal, _ = first_puzzle()
    six = [(*pair, cost) for pair in ((initial, goal), (goal, initial)) for cost in oracle.COSTS]
    words = list(
        dict.fromkeys([initial, goal, *oracle.neighbors(initial)[:2], *oracle.neighbors(goal)[:2]])
    )
    questions = ["{p}.initial", *(q.format(w=repr(w), p="{p}") for w in words for q in QUESTIONS)]
    seen = {}
    for order in ([0, 1, 2, 3, 4, 5, 0], [5, 4, 3, 2, 1, 0, 5]):
        student.reload()
        replies = student.call(probe.behavior, six, order, words)
        if [len(answers) for answers in replies] != [len(questions)] * len(order):
            raise interfered()
        for which, answers in zip(order, replies):
            for question, answer in zip(questions, answers.values()):
                if seen.setdefault((which, question), answer) != answer:
                    raise explain_trace(student, six[which], six, question)


QUESTIONS = [  # what probe.behavior asks about each word, in its order
    "{p}.goal_test({w})",
    "{p}.h(search.Node({w}))",
    "sorted({p}.result({w}, a) for a in {p}.actions({w}))",
    "max({p}.path_cost(0, {w}, a, {p}.result({w}, a)) for a in {p}.actions({w}))",
]


def explain_trace(student, puzzle, others, question):
    """Find two problems that are enough to show it."""
    hint = (
        "keep what belongs to one problem on self, not in a global, a class attribute, "
        "a default argument or a cache that ignores goal and cost."
    )
    start, mine, asked = "import dc, search", f"p = dc.DC{puzzle!r}", question.format(p="p")
    with suppress(Failure):
        alone = student.evaluate([start, mine], asked)
        for other in others:
            theirs = [f"q = dc.DC{other!r}", question.format(p="q")]
            for statements in ([start, mine, *theirs], [start, *theirs, mine]):
                if (together := student.evaluate(statements, asked)) != alone:
                    return Failure(
                        f"With p = DC{puzzle!r} alone, {asked} is {alone[:80]}.",
                        f"Once DC{other!r} has been used too, it is {together[:80]}.",
                        hint=hint,
                        try_it=student.command(*statements, f"print({asked})"),
                    )
    return Failure(
        f"With p = DC{puzzle!r}, {asked} is not the same each time that it is asked.", hint=hint
    )


def expect_accepted(student, puzzle):
    with trying(lambda: try_it(puzzle, "p.initial", student), student=student):
        if (initial := student.call(probe.initial_state, puzzle)) != puzzle[0]:
            raise Failure(
                f"The search starts from self.initial, but DC{puzzle!r} has {initial!r} there.",
                hint="search.Problem.__init__ stores the initial state and the goal.",
                cause="no initial state",
            )
