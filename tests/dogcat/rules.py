"""DOGCAT's settings in course.toml. The defaults are for a file that has none."""

import string
from typing import Annotated

from msgspec import Meta, Struct, field

from searchlab.course import Size
from searchlab.deliverable import settings

COSTS = ("steps", "scrabble", "frequency")
Cost = Annotated[str, Meta(pattern="^(steps|scrabble|frequency)$")]
Pair = Annotated[str, Meta(pattern="^[a-z]+ [a-z]+$")]
USUAL_VALUES = {"aeioulnstr": 1, "dg": 2, "bcmp": 3, "fhvwy": 4, "k": 5, "jx": 6, "qz": 10}


class Rules(Struct, forbid_unknown_fields=True):
    letter_values: dict[str, Annotated[int, Meta(ge=1, le=100)]] = field(
        default_factory=USUAL_VALUES.copy
    )
    ladders: tuple[Pair, ...] = ("dog cat", "bear duck", "kit zap")  # on which nodes are counted
    pars: dict[Cost, list[Size]] = {}
    best_known: dict[Cost, Size] = {}

    def __post_init__(self) -> None:
        listed = "".join(self.letter_values).lower()
        for letter in string.ascii_lowercase + listed:
            if letter not in string.ascii_lowercase:
                raise ValueError(f"letter_values has {letter!r}, which is not a letter")
            if (times := listed.count(letter)) != 1:
                raise ValueError(f"letter_values must have {letter!r} once, not {times} times")


RULES = settings("dogcat", Rules)
VALUE = {letter: n for letters, n in RULES.letter_values.items() for letter in letters.lower()}
