"""The questions that the kit asks of a search.Problem. They run in the worker, and judge nothing.

The worker is given this folder and nothing else of the kit. It knows a probe by its name here.

`search` is imported late: it is a provided file, which is not on the path until the code is loaded.
With `catch_errors`, a probe goes on past an exception, and marks that answer's place.
"""

from searchlab.kits.search.probe.astar import record_search, recorded, solutions
from searchlab.kits.search.probe.heuristic import estimates
from searchlab.kits.search.probe.model import walk
from searchlab.kits.search.probe.problems import (
    Call,
    accepts_own_goal,
    answers,
    goals_among,
    initial_state,
    make,
    pass_strings_as_typed,
)
from searchlab.kits.search.probe.transitions import FAILED, MOST_ACTIONS, UNKNOWN, steps
from searchlab.kits.search.probe.values import unpack

__all__ = [
    "FAILED",
    "MOST_ACTIONS",
    "UNKNOWN",
    "Call",
    "accepts_own_goal",
    "answers",
    "estimates",
    "goals_among",
    "initial_state",
    "make",
    "pass_strings_as_typed",
    "record_search",
    "recorded",
    "solutions",
    "steps",
    "unpack",
    "walk",
]
