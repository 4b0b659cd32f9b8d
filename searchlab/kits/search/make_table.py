"""Walks the model solution, and lists its states, steps and prices."""

import math
from contextlib import closing
from typing import Any

import numpy as np

from searchlab.deliverable import Deliverable
from searchlab.errors import Fault, GraderError
from searchlab.kits.search import probe
from searchlab.kits.search.kit import Search, load_kit
from searchlab.kits.search.space import Space, State, as_state
from searchlab.submission import Submission
from searchlab.worker.inside.messages import Exact
from searchlab.worker.inside.tracing import is_plain
from searchlab.worker.student import Student

Row = tuple[State, bool, list[tuple[State, float]]]


def make_table(deliverable: Deliverable) -> list[dict[str, Any]]:
    """A space for each of the kit's settings. A mistake of the author's is a GraderError."""
    kit, module = load_kit(deliverable), deliverable.assignment.module
    _require_instances(kit)
    if not deliverable.model:
        raise GraderError(f"The model solution, {module}, is missing or has no solution markers.")
    unhurried = deliverable.with_limits(seconds=math.inf)
    submission = Submission(deliverable.root, deliverable.model)
    model = Student(unhurried.course, deliverable.name, submission, root=deliverable.root)
    try:
        with closing(model):
            model.loads_cleanly()
            return [_space(kit, model, setting).as_table() for setting in kit.settings]
    except Fault as fault:
        fault.try_it = ""
        raise GraderError(f"The model solution, {module}, cannot be walked.\n{fault}") from None


def _require_instances(kit: Search) -> None:
    where = f"tests/{kit.deliverable.name}/kit.py"
    if not (kit.problem and kit.instances):
        raise GraderError(f"{where} must name the `problem` and give some `instances`.")
    for instance in kit.instances:
        if not (isinstance(instance, tuple | list) and instance and is_plain(instance[0])):
            raise GraderError(
                f"{where}: {instance!r} is not a tuple of arguments that begins with a state. "
                "A state is a string, a number, or a plain tuple of such values."
            )
        try:
            kit.show(instance[0])
        except Exception as error:
            raise GraderError(f"{where}: show({instance[0]!r}) raised {error!r}.") from None


def _space(kit: Search, model: Student, setting: tuple[Any, ...]) -> Space:
    starts = [one[0] for one in kit.instances if repr(tuple(one[1:])) == repr(setting)]
    call = kit.problem, (starts[0], *setting)
    starts_there, initial = model.call(probe.initial_state, Exact(call))
    if not starts_there:
        raise GraderError(
            f"{kit.problem}'s first argument must be its initial state. "
            f"It was given {starts[0]!r}, and starts from {initial}."
        )
    space = _from_rows(_walk(model, call, starts, kit.most_states))
    if space.listed == len(space.states):
        return space

    space = _from_rows(_walk(model, call, [], kit.most_states))
    costs = space.costs_to(0)[: space.listed]
    if not space.goals[0] or not np.isfinite(costs).all():
        raise GraderError(f"{kit.problem}.goal_test is false for self.goal, with {call[1]!r}.")
    space.radius = float(costs.max())
    for start in starts:
        if space.number.get(start, math.inf) >= space.listed:
            raise GraderError(
                f"The instance that starts at {kit.name(start)} is too far from its goal, or has "
                f"no path to it. The table has the nearest {space.listed:,} states, which reach "
                f"to a cost of {space.radius:g}. Choose a nearer start, or raise `most_states` "
                f"in tests/{kit.deliverable.name}/kit.py."
            )
    return space


def _walk(model: Student, call: probe.Call, starts: list[State], most: int) -> list[Row]:
    rows = model.stream(probe.walk, Exact(call), Exact(starts), most, share=1)
    return [
        (as_state(state), is_goal, [(as_state(to), price) for to, price in steps])
        for state, is_goal, steps in rows
    ]


def _from_rows(rows: list[Row]) -> Space:
    number = {state: n for n, (state, _, _) in enumerate(rows)}
    source, target, price = [], [], []
    for n, (_, _, steps) in enumerate(rows):
        for to, own_price in steps:
            source.append(n)
            target.append(number.setdefault(to, len(number)))
            price.append(own_price)
    goal = [n for n, (_, is_goal, _) in enumerate(rows) if is_goal]
    nowhere = np.zeros(0, np.intp)
    unjoined = Space(list(number), nowhere, nowhere, np.zeros(0), [goal], listed=len(rows))
    return unjoined.with_steps(
        np.array(source, np.intp), np.array(target, np.intp), np.array(price)
    )
