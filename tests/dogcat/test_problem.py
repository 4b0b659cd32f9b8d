"""Checks on the DC class as a description of the game: its moves, its goal and its costs."""

import itertools

import pytest
from hypothesis import strategies as st

from searchlab.errors import Failure
from searchlab.judge.checks import for_all, once, some, trying

from . import oracle, probe
from .cases import (
    each_cost,
    first_puzzle,
    jobs_for_every_word,
    number,
    puzzles,
    simplest,
    try_it,
)

RUNNING_TOTALS = [0, 10.25]


@pytest.mark.after_any
def test_loads(student):
    """dc.py loads, and DC(...) makes a problem"""
    with trying('python -c "import dc"'):
        student.loads_cleanly()
    expect_accepted(student, first_puzzle())


@pytest.mark.about("__init__")
def test_arguments(student, rng):
    """DC accepts good arguments and rejects bad ones"""
    initial, goal, cost = first_puzzle()
    expect_accepted(student, (initial, goal, cost))
    for_all(student, rng, puzzles(), lambda puzzle: expect_accepted(student, puzzle))

    def expect_rejected(puzzle, why):
        if not student.call(probe.rejects, puzzle):
            raise Failure(
                f"DC{puzzle!r} was accepted, but {why}.",
                hint="check the arguments in __init__, and raise ValueError for a bad one.",
                try_it=try_it(puzzle, "'accepted'"),
            )

    def expect_not_a_word(letters):
        if letters not in oracle.rarities():
            word, why = oracle.graph(len(letters)).words[0], f"{letters!r} is not in the dictionary"
            expect_rejected((letters, word, cost), why)
            expect_rejected((word, letters, cost), why)

    for graph in oracle.graphs():
        length = len(graph.words[0])
        letters = st.lists(st.sampled_from("qxaeiost"), min_size=length, max_size=length)
        for_all(student, rng, letters.map("".join), expect_not_a_word, examples=10)
        if length != len(initial):
            expect_rejected((initial, graph.words[0], cost), "the words differ in length")
            expect_rejected((graph.words[0], goal, cost), "the words differ in length")
    for unknown in ("distance", "xyz"):
        expect_rejected((initial, goal, unknown), f"{unknown!r} is not one of the three costs")

    if (initial, goal) == ("dog", "cat"):
        bare, full = (student.call(probe.settings, given) for given in ([], [initial, goal, cost]))
        if bare != full:
            raise Failure(
                f"DC() should be the same as DC('dog', 'cat', 'steps'), but it holds {some(bare)}.",
                hint="keep the default values of __init__'s parameters.",
                try_it='python -c "import dc; print(dc.DC())"',
            )


def test_actions(student, options, remark):
    """actions offers every one-letter change to another word, and nothing else"""
    table = successors(student, options)
    wrong = [row for row in table if set(row[2]) != set(oracle.neighbors(row[1]))]
    if wrong:
        puzzle, word, got = min(wrong, key=lambda row: simplest(row[1]))
        expected = oracle.neighbors(word)
        missing, extra = sorted(set(expected) - set(got)), sorted(set(got) - set(expected))
        raise Failure(
            f"With goal {puzzle[1]!r}, actions({word!r}) should lead to {len(expected)} words.",
            missing and f"Missing: {some(missing)}.",
            extra and f"Should not be there: {some(extra)}.",
            f"It goes wrong at {len({row[1] for row in wrong}):,} word(s); this is the simplest.",
            hint=hint_for_actions(word, puzzle[1], missing, extra),
            try_it=try_it(puzzle, f"[p.result({word!r}, a) for a in p.actions({word!r})]"),
        )
    if (tried := len({word for _, word, _ in table})) < len(oracle.rarities()):
        remark(f"Your code is slow, so only {tried:,} words were tried.")


def test_result(student, options):
    """result returns the word with one letter changed"""
    if not any(got for _, _, got in successors(student, options)):
        raise Failure("actions never offers an action, so result could not be tried.")


def test_goal_test(student, rng):
    """goal_test is true for the goal, and for no other word"""

    def expect(puzzle):
        goal = puzzle[1]
        with trying(try_it(puzzle, f"p.goal_test({goal!r})")):
            accepted = student.call(probe.goals_among, puzzle, oracle.graph(len(goal)).words)
        if accepted != [goal]:
            word = next((word for word in accepted if word != goal), goal)
            raise Failure(
                f"With goal {goal!r}, goal_test({word!r}) should be {word == goal}, but is not.",
                hint="return whether the whole word equals the goal, using ==, not `is`.",
                try_it=try_it(puzzle, f"p.goal_test({word.upper()!r}.lower())"),
            )

    expect(first_puzzle())
    for_all(student, rng, puzzles(), expect, examples=25)


def test_repr(student, rng):
    """repr names both words and the cost"""

    def expect(puzzle):
        with trying(try_it(puzzle, "repr(p)")):
            label = student.call(probe.label, puzzle)
            if missing := [part for part in puzzle if part not in label.lower()]:
                raise Failure(
                    f"repr(DC{puzzle!r}) is {label[:80]!r}, which leaves out {some(missing)}.",
                    hint=f"dc({','.join(puzzle)}) would do.",
                )

    for cost in oracle.COSTS:
        expect((*first_puzzle()[:2], cost))
    for_all(student, rng, puzzles(), expect, examples=20)


def test_independent(student):
    """One problem leaves no trace in another"""
    initial, goal, _ = first_puzzle()
    six = [(*pair, cost) for pair in ((initial, goal), (goal, initial)) for cost in oracle.COSTS]
    words = [initial, goal, *oracle.neighbors(initial)[:2], *oracle.neighbors(goal)[:2]]
    seen = {}
    for order in ([0, 1, 2, 3, 4, 5, 0], [5, 4, 3, 2, 1, 0, 5]):
        if seen:
            student.call(probe.load)  # to forget all that came before
        for which, answers in zip(order, student.call(probe.behavior, six, order, words)):
            for question, answer in answers.items():
                if (earlier := seen.setdefault((which, question), answer)) != answer:
                    raise Failure(
                        f"With DC{six[which]!r}, {question} is {earlier} at one time and",
                        f"{answer} at another, depending on which problems were used before.",
                        hint="keep what belongs to one problem on self, not in a global, a class "
                        "attribute, a default argument or a cache that ignores goal and cost.",
                        try_it="python dctest.py, and compare a line with python dcsolve.py alone",
                    )


@each_cost
def test_path_cost(student, rng, remark, cost):
    """path_cost adds the price of the step to the total so far"""
    jobs, prices = jobs_for_every_word(rng, cost), oracle.step_prices(cost)
    wrong, tried, words_done = [], 0, 0
    for word, results, costs in student.stream(probe.step_costs, jobs, RUNNING_TOTALS, share=0.025):
        words_done += 1
        for to, c, got in zip(results, itertools.cycle(RUNNING_TOTALS), probe.unpack(costs)):
            if to in prices[word]:  # if not, that is for the check on actions
                tried += 1
                if not abs(got - c - prices[word][to]) <= oracle.TOLERANCE:
                    wrong.append((c, word, to, got))
    if wrong:
        c, word, to, got = min(wrong, key=lambda w: (w[0], simplest(w[1], w[2])))
        call = f"p.path_cost({c}, {word!r}, a, {to!r})"
        raise Failure(
            f"With c = {c}, the step {word} -> {to} should give {number(c + prices[word][to])}, "
            f"but path_cost gives {number(got)}.",
            f"It is wrong in {len(wrong):,} of the {tried:,} calls tried; this is the simplest.",
            hint=hint_for_path_cost(cost, c, word, to),
            try_it=try_it(
                next(puzzle for puzzle, words in jobs if word in words),
                f"[{call} for a in p.actions({word!r}) if p.result({word!r}, a) == {to!r}]",
            ),
        )
    if not tried:
        raise Failure("actions leads to no legal step, so path_cost could not be tried.")
    if words_done < len(prices):
        remark(f"Your code is slow, so only the steps from {words_done:,} words were tried.")


def expect_accepted(student, puzzle):
    with trying(try_it(puzzle, "p.initial")):
        if (initial := student.call(probe.initial_state, puzzle)) != puzzle[0]:
            raise Failure(
                f"The search starts from self.initial, but DC{puzzle!r} has {initial!r} there.",
                hint="search.Problem.__init__ stores the initial state and the goal.",
                cause="no initial state",
            )


@once
def successors(student, options):
    """Rows of a problem, a word and the words it leads to: for every word, and a sample again."""
    table = []
    for cost, share in zip(oracle.COSTS, (0.15, 0.01, 0.01)):
        jobs = jobs_for_every_word(options.rng(f"successors {cost}"), cost)
        if table:  # the cost should make no difference
            jobs = [(puzzle, words[:50]) for puzzle, words in jobs]
        asked = [(puzzle, word) for puzzle, words in jobs for word in words]
        answers = list(student.stream(probe.successors, jobs, share=share))
        table += [(puzzle, word, got) for (puzzle, word), (_, got) in zip(asked, answers)]
    expect_one_letter_changes(table)
    return table


def expect_one_letter_changes(table):
    """What only result can be blamed for. Which words come out is down to actions."""
    odd = [(row, to) for row in table for to in set(row[2]).difference(oracle.neighbors(row[1]))]
    stuck = all(to == word for _, word, got in table for to in got)
    odd = [(row, to) for row, to in odd if stuck or sum(a != b for a, b in zip(row[1], to)) > 1]
    if odd:
        (puzzle, word, _), to = min(odd, key=lambda pair: (simplest(pair[0][1]), pair[1]))
        raise Failure(
            f"One of the actions at {word!r} has the result {to!r}, which is not one letter away.",
            hint="an action changes exactly one position; str.replace may change several, or none.",
            try_it=try_it(puzzle, f"[(a, p.result({word!r}, a)) for a in p.actions({word!r})]"),
            culprit="result",
        )


def hint_for_actions(word, goal, missing, extra):
    if word in extra:
        return "putting back the letter that was there is not a move."
    if extra:
        return "every word on a ladder must be in the dictionary."
    if all(a == g for other in missing for a, b, g in zip(word, other, goal) if a != b):
        return "a letter that already matches the goal may have to change on the way."
    return "does every position get its turn with every letter from a to z?"


def hint_for_path_cost(cost, c, word, to):
    if c:
        return "c is the cost of the ladder so far. Add the step's price to it, unrounded."
    (letter,) = (new for old, new in zip(word, to) if old != new)
    return {
        "steps": "every step costs the same.",
        "scrabble": f"the step brings in {letter.upper()}: look it up in the handout's own table.",
        "frequency": f"a step costs 1 plus the rarity of the new word, here {to!r}.",
    }[cost]
