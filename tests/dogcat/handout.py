"""The constants and passages that follow from DOGCAT's settings and word list.

`searchlab refresh` writes them into dc.py, dctest.py, docs/dogcat.md and the model answers.
"""

import math
import zlib
from collections.abc import Callable

import numpy as np

from searchlab.course import ROOT
from searchlab.kits.search.space import Space
from searchlab.student.passages import Run, console, table

from .kit import KNOWN_PAIRS
from .make_table import true_spaces
from .probe import WORD_LIST
from .rules import COSTS, LETTER_VALUES, RULES
from .words import rarities


def letters_worth() -> dict[int, str]:
    """The letters that have each value, the cheapest first."""
    groups = dict.fromkeys(sorted(LETTER_VALUES.values()), "")
    for letter, value in LETTER_VALUES.items():
        groups[value] += letter
    return groups


def space_of(word: str, cost: str) -> Space:
    """The space that has this word. If there is none, the LookupError tells `refresh` so."""
    for space in true_spaces():
        if space.cost == cost and word in space.number:
            return space
    raise LookupError(word)


def least_cost(start: str, goal: str, cost: str) -> str:
    """The cost of the cheapest ladder, as source code. It is -1 if there is no ladder."""
    space = space_of(goal, cost)
    least = space.costs_to(space.number[goal])[space.number[start]]
    return f"{least:.7g}" if math.isfinite(least) else "-1"


def optima() -> str:
    """The source of OPTIMA in dctest.py."""
    lines = []
    for pair in KNOWN_PAIRS:
        start, goal = pair.split()
        if start in rarities() and goal in rarities():
            least = ", ".join(least_cost(start, goal, cost) for cost in COSTS)
            lines.append(f'    ("{start}", "{goal}"): ({least}),')
    return "\n".join(["{", *lines, "}"])


def priced_ladder(ladder: str, cost: str) -> str:
    """Such as "dog cog cot cat: 3 + 1 + 1 = 5"."""
    words = ladder.split()
    prices = space_of(words[0], cost).step_prices(words)
    if math.isnan(sum(prices)):
        raise LookupError(ladder)
    return f"{ladder}: {' + '.join(f'{price:.8g}' for price in prices)} = {sum(prices):.8g}"


def costs_table(run: Run) -> str:
    rows = [
        ("steps", "1", "dog cog cot cat"),
        ("scrabble", "the value of the new letter", "dog cog cot cat"),
        ("frequency", "1 plus the rarity of the new word", "dog jog jot cot cat"),
    ]
    return table(
        ["Cost", "A step costs", "Example"],
        *([f"`{cost}`", rule, priced_ladder(ladder, cost)] for cost, rule, ladder in rows),
    )


def letter_values_table(run: Run) -> str:
    groups = letters_worth()
    spaced = [" ".join(letters.upper()) for letters in groups.values()]
    return table(["Letters", *spaced], ["Value", *groups])


def targets_table(run: Run) -> str:
    rows = []
    for cost in COSTS:
        targets = sorted(RULES.pars.get(cost, []), reverse=True)
        in_words = ", then ".join(f"at most {target:,}" for target in targets)
        rows.append([f"`{cost}`", in_words or "none", RULES.best_known.get(cost, "")])
    return table(["Cost", "Targets for the number of words expanded", "Best known"], *rows)


def dcsolve_runs(run: Run) -> str:
    cases = ("dog cat", "bear duck scrabble", "bear duck frequency")
    return console(*(run(f"dcsolve.py {case}") for case in cases))


def trace_run(run: Run) -> str:
    return console(run("dcsolve.py dog cat scrabble --trace"))


def dctest_run(run: Run) -> str:
    """The first pair, and the pair that has no ladder."""
    command, *lines = run("dctest.py")
    return console([command, *lines[:3], "...", *lines[16:19], "..."])


def there_and_back(run: Run) -> str:
    lines = []
    for start, goal, cost in (("cat", "hat", "scrabble"), ("dog", "cat", "frequency")):
        there = float(least_cost(start, goal, cost))
        back = float(least_cost(goal, start, cost))
        lines.append(
            f"- Under {cost}, {start} to {goal} costs {there:.4g}, "
            f"and {goal} to {start} costs {back:.4g}."
        )
    return "\n".join(lines)


def farthest_pair(space: Space) -> tuple[int, str, str]:
    """The most steps that any two words need, and two such words."""
    most, pair = 0, [0, 0]
    bounds = np.full(space.listed, np.inf)  # on how far any word is from each
    for word in range(space.listed):
        if bounds[word] > most:
            steps = space.costs_to(word)
            farthest = int(np.argmax(np.where(np.isfinite(steps), steps, -1)))
            bounds = np.minimum(bounds, steps + steps[farthest])
            if steps[farthest] > most:
                most, pair = int(steps[farthest]), [word, farthest]
    first, second = sorted(space.states_at(pair))
    return most, first, second


def farthest_words(run: Run) -> str:
    lines = []
    for space in true_spaces():
        if space.cost == "steps":
            steps, first, second = farthest_pair(space)
            lines.append(
                f"- Of the {space.listed:,} words of {len(first)} letters, the farthest are "
                f"{steps} steps apart, as {first} and {second} are."
            )
    return "\n".join(lines)


CONSTANTS: dict[tuple[str, str], Callable[[], str]] = {
    ("dc.py", "LETTERS_WORTH"): lambda: repr(letters_worth()).replace("'", '"'),
    ("dctest.py", "CHECKSUM"): lambda: str(zlib.crc32((ROOT / WORD_LIST).read_bytes())),
    ("dctest.py", "OPTIMA"): optima,
}
PASSAGES: dict[str, Callable[[Run], str]] = {
    "costs": costs_table,
    "letter values": letter_values_table,
    "dcsolve": dcsolve_runs,
    "trace": trace_run,
    "dctest": dctest_run,
    "targets": targets_table,
    "there and back": there_and_back,
    "farthest words": farthest_words,
}
