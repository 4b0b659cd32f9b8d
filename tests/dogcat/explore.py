"""`searchlab explore dogcat WORD WORD [COST]`: records the student's search, and their h."""

import math

from searchlab.errors import Fault, UsageError
from searchlab.worker.student import Student
from searchlab.writeup.explore import Page

from . import oracle, probe
from .cases import first_puzzle
from .probe import Puzzle
from .survey import at_every_word

SEARCHES = {"A*": True, "uniform-cost search": False}  # whether each uses h


def gather(student: Student, arguments: list[str]) -> Page:
    start, goal, cost = puzzle = _puzzle(arguments)
    stops: dict[str, Fault] = {}
    searches = []
    for name, use_h in SEARCHES.items():
        ladder, steps = None, []
        try:
            try:
                seconds = student.limits.call_seconds / 2  # so that the worker lives to tell
                ladder = student.call(probe.record_search, puzzle, use_h, seconds)
            finally:
                steps = student.call(probe.recorded)
        except Fault as fault:
            stops[name] = fault
        searches.append({"ladder": ladder, "steps": steps})

    words, truth, estimates = oracle.graph(len(goal)).words, oracle.true_costs(goal, cost), []
    try:
        for _, h in at_every_word(student, [goal], cost, share=1):
            estimates = list(zip(words, h.tolist(), truth.tolist()))
    except Fault as fault:
        stops["the plot of h"] = fault
    least = oracle.true_cost(*puzzle)
    best = oracle.best_ladder(*puzzle) if math.isfinite(least) else []
    facts = {"start": start, "goal": goal, "least": least, "best": best}
    facts |= {"searches": searches, "estimates": estimates, "tolerance": oracle.TOLERANCE}
    return Page(f"From {start} to {goal}, by the {cost} cost", facts, stops)


def _puzzle(arguments: list[str]) -> Puzzle:
    match [argument.lower() for argument in arguments]:
        case []:
            return *first_puzzle()[:2], "frequency"
        case [start, goal]:
            cost = "steps"
        case [start, goal, cost] if cost in oracle.COSTS:
            pass
        case _:
            raise UsageError(f"Give two words, and then perhaps {' or '.join(oracle.COSTS)}.")
    for word in (start, goal):
        if word not in oracle.rarities():
            raise UsageError(f"{word!r} is not a word in {probe.WORD_LIST}.")
    if len(start) != len(goal):
        raise UsageError(f"{start!r} and {goal!r} are not the same length.")
    return start, goal, cost
