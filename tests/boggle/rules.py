"""Boggle's settings in course.toml. The defaults are for a file that has none."""

from typing import Annotated

from msgspec import Meta, Struct, field

from searchlab.course import Count
from searchlab.deliverable import settings

USUAL_POINTS = {3: 1, 5: 2, 6: 3, 7: 5, 8: 11}


class Rules(Struct, forbid_unknown_fields=True):
    word_points: dict[Annotated[int, Meta(ge=1, le=16)], Count] = field(
        default_factory=USUAL_POINTS.copy
    )


RULES = settings("boggle", Rules)
POINTS_FROM_LENGTH = dict(sorted(({1: 0} | RULES.word_points).items()))


def scoring_table() -> dict[str, int]:
    """The points for each range of lengths, by its name: '3 or 4', '5', '8 or more'."""
    table, firsts = {}, list(POINTS_FROM_LENGTH)
    for first, after in zip(firsts, firsts[1:] + firsts[:1]):
        reach = {1: "", 2: f" or {first + 1}"}.get(after - first, f" to {after - 1}")
        table[f"{first}{reach if after > first else ' or more'}"] = POINTS_FROM_LENGTH[first]
    return table
