"""The checks that only DOGCAT has: on the arguments of DC, and on its name."""

from functools import partial

import pytest

from searchlab.errors import Failure
from searchlab.judge.checks import for_each, in_parts, some, trying
from searchlab.kits.search.cases import first_puzzle
from searchlab.kits.search.kit import kit_of
from searchlab.kits.search.problem import expect_accepted
from searchlab.kits.search.space import Puzzle

from . import probe
from .rules import COSTS

SEEDED = 5  # problems in each space


@pytest.mark.about("__init__")
def test_arguments(student, rng):
    """DC accepts good arguments and rejects bad ones"""
    kit = kit_of(student)
    initial, goal, cost = kit.arguments(first_puzzle(kit))
    spaces = kit.spaces_for(cost)

    def expect_rejected(arguments, why):
        if not student.call(probe.rejects, arguments):
            raise Failure(
                f"DC{arguments!r} was accepted, but {why}.",
                hint="check the arguments in __init__, and raise ValueError for a bad one.",
                try_it=student.command("import dc", f"p = dc.DC{arguments!r}", "print('accepted')"),
                printed=student.printed,
            )

    def expect_not_a_word(case):
        letters, word = case
        expect_rejected((letters, word, cost), f"{letters!r} is not in the dictionary")
        expect_rejected((word, letters, cost), f"{letters!r} is not in the dictionary")

    def accepts_good_ones():
        for_each(student, some_puzzles(kit, rng), partial(expect_accepted, student))

    def rejects_other_words():
        for space in spaces:
            word = space.states[0]
            seeded = ["".join(rng.choices("qxaeiost", k=len(word))) for _ in range(SEEDED)]
            others = [one for one in ["q" * len(word), *seeded] if one not in space.number]
            for_each(student, [(letters, word) for letters in others], expect_not_a_word)

    def rejects_unequal_lengths():
        for word in (space.states[0] for space in spaces):
            if len(word) != len(initial):
                expect_rejected((initial, word, cost), "the words differ in length")
                expect_rejected((word, goal, cost), "the words differ in length")

    def rejects_other_costs():
        for unknown in ("distance", "xyz"):
            expect_rejected((initial, goal, unknown), f"{unknown!r} is not one of the three costs")

    def keeps_the_defaults():
        usual = initial, goal, cost
        if usual != ("dog", "cat", "steps"):
            return
        with trying(student.command("import dc", "print(vars(dc.DC()))")):
            bare, full = (student.call(probe.settings, given) for given in ([], usual))
            if bare != full:
                raise Failure(
                    f"DC() should be the same as DC{usual}, but it holds {some(bare)}.",
                    hint="keep the default values of __init__'s parameters.",
                )

    in_parts(
        accepts_good_ones,
        rejects_other_words,
        rejects_unequal_lengths,
        rejects_other_costs,
        keeps_the_defaults,
    )


def test_repr(student, rng):
    """repr names both words and the cost"""
    kit = kit_of(student)

    def expect(puzzle):
        arguments = kit.arguments(puzzle)
        with trying(kit.try_it(student, puzzle, "repr(p)"), student=student):
            label = student.call(probe.label, arguments)
            if missing := [part for part in arguments if part not in label.lower()]:
                raise Failure(
                    f"repr(DC{arguments!r}) is {label[:80]!r}, which leaves out {some(missing)}.",
                    hint=f"dc({','.join(arguments)}) would do.",
                )

    for_each(student, some_puzzles(kit, rng), expect)


def some_puzzles(kit, rng):
    """The handout's first under each cost, the ends of the word list, and then seeded ones."""
    start, goal, _ = kit.arguments(first_puzzle(kit))
    puzzles = [kit.puzzle(start, goal, cost) for cost in COSTS]
    puzzles += [Puzzle(space, 0, space.listed - 1) for space in kit.spaces]
    for space in [space for space in kit.spaces if space.listed > 1] * SEEDED:
        puzzles.append(Puzzle(space, *rng.sample(range(space.listed), 2)))
    return puzzles
