"""Checks on the steps of the game: which there are, where they lead and what they cost."""

import itertools
import math

from searchlab.errors import Failure, Fault
from searchlab.judge.checks import some

from . import oracle, probe
from .cases import each_cost, number, only_in_company, simplest, unpack
from .moves import asked_alone, changes, moves, shown_by
from .terms import FLOOR, price_list

JUDGEABLE = (
    0.25  # the share of the true steps that must be offered, for anything to be said of them
)
COSTS_THE_SHARE = {"missing": 3 / 8, "illegal": 3 / 8, "itself": 2 / 8}


def test_actions(student, options, remark):
    """actions offers every one-letter change to another word, and nothing else"""
    found = moves(student, options)
    wrong = found.wrong
    if student.deliverable.checks.get("result"):  # which will be charged for these
        wrong = [row for row in wrong if not row.has_odd_result()]
        if never_moves(found) or not (wrong or found.offers(JUDGEABLE)):
            raise Failure("result gives no words, so actions cannot be judged.", follows="result")
        if not wrong and found.wrong:
            remark("Where result goes wrong, actions was not judged.")
    if wrong:
        kinds = {
            "missing": any(row.missing or row.leads_to is None for row in wrong),
            "illegal": any(set(row.extra) - {row.word} for row in wrong),
            "itself": any(row.word in row.extra for row in wrong),
        }
        failure = explain_actions(student, wrong)
        if found.offers(JUDGEABLE):
            failure.share = 1 - sum(COSTS_THE_SHARE[kind] for kind in kinds if kinds[kind])
        raise failure
    if found.words < len(oracle.rarities()):
        remark(f"Your code is slow, so only {found.words:,} words were tried.")


def test_result(student, options):
    """result returns the word with one letter changed"""
    found = moves(student, options)
    stuck = never_moves(found)
    odd = [row for row in found.wrong if row.has_odd_result() or (stuck and row.extra)]
    for row in odd[:1]:
        word = row.word
        with shown_by(
            student, row.puzzle, f"[(a, p.result({word!r}, a)) for a in p.actions({word!r})]"
        ):
            for to in asked_alone(student, row).extra:
                if changes(word, to) > 1 or stuck:
                    raise Failure(
                        f"One of the actions at {word!r} has the result {to!r}, "
                        "which is not one letter away.",
                        hint="an action changes exactly one position.",
                    )
        raise only_in_company(f"result went wrong for one of the actions at {word!r}.")
    if not found.offers(JUDGEABLE):
        raise Failure("actions offers too few steps for result to be tried.", follows="actions")


@each_cost
def test_path_cost(student, options, remark, cost):
    """path_cost adds the price of the step to the total so far"""
    if not moves(student, options).offers(JUDGEABLE):
        raise Failure("There are too few legal steps for path_cost to be tried.", follows="actions")
    found = price_list(student, cost)
    if found.wrong:
        call = min(found.wrong, key=lambda call: (call.c, simplest(call.word, call.to)))
        failure = explain_price(student, found, call)
        mispriced = call.c == 0
        unpriced = 2 * sum(math.isnan(call.gave) for call in found.wrong) > found.tried
        if not (unpriced or found.ignores_the_cost or (mispriced and found.drops_the_total)):
            failure.share = 0.5  # for the price or for the running total, whichever is right
        raise failure
    if found.tried < len(found.rows):
        raise Failure("There are too few legal steps for path_cost to be tried.", follows="actions")
    if len(found.rows) < len(found.true):
        remark(f"Your code is slow, so only the steps from {len(found.rows):,} words were tried.")


def never_moves(found):
    """Whether there are actions, but each leads back to its own word."""
    back = [row for row in found.wrong if row.leads_to and set(row.leads_to) == {row.word}]
    return found.missing == +found.true and any(len(row.leads_to) > 1 for row in back)


def explain_actions(student, wrong):
    row = wrong[0]
    word, goal = row.word, row.puzzle[1]
    expression = f"[p.result({word!r}, a) for a in p.actions({word!r})]"
    if row.leads_to is None:
        expression = f"list(itertools.islice(p.actions({word!r}), {probe.MOST_ACTIONS}))"
    count = f"It goes wrong at {len({row.word for row in wrong}):,} word(s); this is the simplest."
    try:
        with shown_by(student, row.puzzle, expression):
            row = asked_alone(student, row)
            if row.missing or row.extra:
                raise Failure(
                    f"With goal {goal!r}, actions({word!r}) should lead to "
                    f"{len(oracle.neighbors(word))} words.",
                    f"Missing: {some(row.missing)}." if row.missing else "",
                    f"Should not be there: {some(row.extra)}." if row.extra else "",
                    count,
                    hint=hint_for_actions(row, wrong),
                )
    except Fault as fault:
        return fault
    return only_in_company(f"With goal {goal!r}, actions({word!r}) went wrong.", count)


def hint_for_actions(row, wrong):
    """Only what is true of every missing step."""
    if row.word in row.extra:
        return "putting back the letter that was there is not a move."
    if any(to not in oracle.rarities() for to in row.extra):
        return "every word on a ladder must be in the dictionary."
    lost = [
        (i, new, old == row.puzzle[1][i])
        for row in wrong[:500]
        for to in row.missing
        for i, (old, new) in enumerate(zip(row.word, to))
        if old != new
    ]
    if len(lost) < 10:
        return ""
    positions, letters, matched = map(set, zip(*lost))
    if matched == {True}:
        return "a letter that already matches the goal may have to change on the way."
    if len(letters) <= 2:
        return f"the missing steps bring in {' or '.join(sorted(letters)).upper()}."
    return f"the missing steps change position {min(positions)}." if len(positions) == 1 else ""


def explain_price(student, found, call):
    puzzle, c, word, to, gave = call
    what = (
        f"With c = {c}, the step {word} -> {to} should give {number(c + found.true[word][to])}, "
        f"but path_cost gives {number(gave)}."
    )
    count = (
        f"It is wrong in {len(found.wrong):,} of the {found.tried:,} calls tried; "
        "this is the simplest."
    )
    steps = f"for a in p.actions({word!r}) if p.result({word!r}, a) == {to!r}"
    try:
        with shown_by(student, puzzle, f"[p.path_cost({c}, {word!r}, a, {to!r}) {steps}]"):
            forgiving = not math.isnan(gave)
            ((_, results, packed),) = student.stream(
                probe.step_costs,
                [(puzzle, [word])],
                [c],
                forgiving,
                share=1,
                planned=1,
                floor=FLOOR,
            )
            if (to, number(gave)) in zip(results, map(number, unpack(packed, len(results)))):
                raise Failure(what, count, hint=hint_for_path_cost(*call[:4]))
    except Fault as fault:
        return fault
    return only_in_company(what, count)


def hint_for_path_cost(puzzle, c, word, to):
    if c:
        return "c is the cost of the ladder so far. Add the step's price to it, unrounded."
    (letter,) = itertools.compress(to, map(str.__ne__, word, to))
    return {
        "steps": "every step costs 1.",
        "scrabble": f"the step brings in {letter.upper()}: look it up in the handout's own table.",
        "frequency": f"a step costs 1 plus the rarity of the new word, here {to!r}.",
    }[puzzle[2]]
