"""What follows from DOGCAT's settings and word list: see instructor/release/refresh.py."""

import itertools
import math
import zlib
from collections.abc import Callable

from searchlab.course import ROOT
from searchlab.writeup.passages import Run, console, table

from . import oracle
from .cases import known_puzzles
from .probe import WORD_LIST
from .rules import RULES, VALUE


def letters_worth() -> dict[int, str]:
    return {n: "".join(x for x in VALUE if VALUE[x] == n) for n in sorted(set(VALUE.values()))}


def optima() -> str:
    lines = []
    for start, goal, _ in known_puzzles("steps"):
        costs = (oracle.true_cost(start, goal, cost) for cost in oracle.COSTS)
        least = ", ".join(f"{cost:.7g}" if math.isfinite(cost) else "-1" for cost in costs)
        lines.append(f'    ("{start}", "{goal}"): ({least}),')
    return "\n".join(["{", *lines, "}"])


def costs(run: Run) -> str:
    def example(cost: str, ladder: str) -> str:
        prices = [oracle.step_prices(cost)[a][b] for a, b in itertools.pairwise(ladder.split())]
        return f"{ladder}: {' + '.join(f'{n:.8g}' for n in prices)} = {sum(prices):.8g}"

    return table(
        ["Cost", "A step costs", "Example"],
        ["`steps`", 1, example("steps", "dog cog cot cat")],
        [
            "`scrabble`",
            "the value of the letter that it brings in",
            example("scrabble", "dog cog cot cat"),
        ],
        [
            "`frequency`",
            "1 plus the rarity of the word that it arrives at",
            example("frequency", "dog jog jot cot cat"),
        ],
    )


def letter_values(run: Run) -> str:
    groups = (" ".join(letters.upper()) for letters in letters_worth().values())
    return table(["Letters", *groups], ["Value", *letters_worth()])


def pars(run: Run) -> str:
    return table(
        ["Nodes expanded", *(f"`{cost}`" for cost in oracle.COSTS)],
        ["Pars", *(", then ".join(map(str, RULES.pars.get(c, ["none"]))) for c in oracle.COSTS)],
        ["Best known", *(RULES.best_known.get(cost, "") for cost in oracle.COSTS)],
    )


def dctest(run: Run) -> str:
    command, *lines = run("dctest.py")
    return console([command, *lines[:7], "...", *lines[16:19], "..."])


CONSTANTS: dict[tuple[str, str], Callable[[], str]] = {
    ("dc.py", "LETTERS_WORTH"): lambda: repr(letters_worth()).replace("'", '"'),
    ("dctest.py", "CHECKSUM"): lambda: str(zlib.crc32((ROOT / WORD_LIST).read_bytes())),
    ("dctest.py", "OPTIMA"): optima,
}
PASSAGES: dict[str, Callable[[Run], str]] = {
    "costs": costs,
    "letter values": letter_values,
    "dcsolve": lambda run: console(
        *(
            run(f"dcsolve.py {case}")
            for case in ("dog cat", "bear duck scrabble", "bear duck frequency")
        )
    ),
    "trace": lambda run: console(run("dcsolve.py dog cat scrabble --trace")),
    "dctest": dctest,
    "pars": pars,
}
