"""What an author says about a search assignment, and the words and commands that follow from it."""

import ast
import itertools
import math
import random
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from searchlab.deliverable import Deliverable
from searchlab.errors import GraderError, UsageError
from searchlab.kits.search.space import Puzzle, Space, State
from searchlab.quiz.topics import Purpose
from searchlab.worker.student import Student

Call = tuple[str, tuple[Any, ...]]  # the name of the student's class, and its arguments
LONGEST_SETTING = 70  # characters, to spell out in a sentence
_kits: dict[object, "Search"] = {}


class Search:
    """An assignment's kit.py has a subclass of this, named Kit. docs/authors.md shows one."""

    problem = ""  # the name of the class that students complete
    instances: Sequence[tuple[Any, ...]] = ()  # its arguments. The first is the initial state.
    most_states = 10_000  # to list for one instance
    pars: Mapping[str, Sequence[int]] | Sequence[int] = ()  # nodes expanded, for h-savings

    state_word, path_word = "state", "path"
    # A* is run on a student's own steps only if they are at least this share of the true ones.
    least_share_of_steps = 0.25

    def show(self, state: State) -> str:
        """A state in a few characters on one line, for messages and pictures."""
        return str(state)

    # Hints. Each is given the smallest example, and names only a cause that it has checked.

    def hint_for_steps(self, lost: list[tuple[Puzzle, State, State]], extra: list[State]) -> str:
        """`lost` has many of the missing steps, and `extra` the example's illegal next states."""
        return ""

    def hint_for_price(self, puzzle: Puzzle, state: State, next_state: State) -> str:
        """For a step whose price is wrong when the cost so far is 0."""
        return ""

    def hint_for_estimate(self, puzzle: Puzzle, h: dict[State, float]) -> str:
        """For an h that is too high at the puzzle's start. `h` has it at states near the goal."""
        return ""

    # The rest is for an assignment that makes its own table, as DOGCAT does.

    def __init__(self, deliverable: Deliverable) -> None:
        self.deliverable = deliverable
        self.module = deliverable.assignment.module.removesuffix(".py")
        self._trouble: GraderError | None = None

    @cached_property
    def spaces(self) -> list[Space]:
        try:
            if not self._trouble:
                return list(map(Space.from_table, self.deliverable.table))
        except GraderError as error:
            self._trouble = error  # every check asks, and one walk is enough to know
        raise self._trouble

    @cached_property
    def costs(self) -> list[str]:
        return list(dict.fromkeys(space.cost for space in self.spaces))

    def spaces_for(self, cost: str) -> list[Space]:
        return [space for space in self.spaces if space.cost == cost]

    @cached_property
    def settings(self) -> list[tuple[Any, ...]]:
        """The different arguments that follow the initial state. Each has a space of its own."""
        return list({repr(tuple(one[1:])): tuple(one[1:]) for one in self.instances}.values())

    def arguments(self, puzzle: Puzzle) -> tuple[Any, ...]:
        return puzzle.space.states[puzzle.start], *self.settings[self.spaces.index(puzzle.space)]

    def known_puzzles(self, cost: str) -> list[Puzzle]:
        """The author's own instances."""
        spaces = dict(zip(map(repr, self.settings), self.spaces))
        puzzles = []
        for start, *rest in self.instances:
            space = spaces[repr(tuple(rest))]
            puzzles.append(Puzzle(space, space.number[start], 0))
        return puzzles

    def timed_puzzles(self, cost: str) -> list[Puzzle]:
        """Those on which the nodes that A* expands are counted."""
        return self.known_puzzles(cost)

    def unlike_puzzles(self) -> list[Puzzle]:
        """A few that would disturb each other, if anything lasted from one to the next."""
        by_space = {puzzle.space: puzzle for puzzle in self.known_puzzles(self.costs[0])}
        return list(dict.fromkeys([*by_space.values(), *self.known_puzzles(self.costs[0])]))[:4]

    def telling_goals(self, space: Space, rng: random.Random) -> list[int]:
        """The goals to try h for: the first at a sample of states, and the last at every one."""
        return list(range(len(space.goals)))

    def pars_for(self, cost: str) -> Sequence[int]:
        return self.pars.get(cost, ()) if isinstance(self.pars, Mapping) else self.pars

    def best_known(self, cost: str) -> int:
        """The fewest nodes that any h is known to expand, or 0."""
        return 0

    def kind_of(self, space: Space) -> str:
        """What to call its states. Code must be sound for each kind, not just on the whole."""
        return f"{self.state_word}s"

    def why_not_a_result(self, state: State, result: State) -> str:
        """Why no action at all could lead there, if that is so. Then `result` is at fault."""
        return ""

    def puzzle_from(self, typed_arguments: list[str]) -> Puzzle:
        """The puzzle that `explore` is asked for: an instance's number, and perhaps a start."""
        known = self.known_puzzles(self.costs[0])
        number, *start = typed_arguments or ["1"]
        if start[1:] or not (number.isdecimal() and 1 <= int(number) <= len(known)):
            raise UsageError(
                f"Give the number of an instance, from 1 to {len(known)}, "
                f"and then perhaps another {self.state_word} to start from."
            )
        puzzle = known[int(number) - 1]
        return puzzle._replace(start=self._state_named(start[0], puzzle.space)) if start else puzzle

    def typed_arguments(self, puzzle: Puzzle) -> str:
        """What `puzzle_from` takes for this puzzle."""
        known = self.known_puzzles(puzzle.space.cost)
        if puzzle in known:
            return str(known.index(puzzle) + 1)
        return f'{self._instance_with(puzzle.space)} "{typed(puzzle.space.states[puzzle.start])}"'

    def solve_it(self, student: Student, puzzle: Puzzle) -> str:
        """A command that runs A* on the puzzle."""
        steps = "[(n.state, n.path_cost, p.h(n)) for n in end.path()]"
        return student.command(
            *self.making(puzzle, "search."),
            "end = search.astar_search(p)",
            f"print(end and {steps})",
        )

    def purposes(self, rng: random.Random) -> list[Purpose]:
        """More things for a quiz to ask "which line" about."""
        return []

    # Words and commands

    def call(self, puzzle: Puzzle) -> Call:
        return self.problem, self.arguments(puzzle)

    def label(self, puzzle: Puzzle) -> str:
        """The call that makes the puzzle, as it would be typed."""
        return f"{self.problem}({', '.join(map(typed, self.arguments(puzzle)))})"

    def name(self, state: State) -> str:
        """`show`, made safe for a state that a student's code has invented."""
        with suppress(Exception):
            return " / ".join(str(self.show(state)).splitlines())[:60]
        return repr(state)[:60]

    def quoted(self, state: State) -> str:
        """A state as a sentence has it."""
        name = self.name(state)
        return repr(name) if name == state else name

    def arrows(self, path: Sequence[State]) -> str:
        names = list(map(self.name, path))
        return " -> ".join([*names[:6], "...", *names[-3:]] if names[20:] else names)

    def goal_of(self, puzzle: Puzzle) -> str:
        space = puzzle.space
        ends = space.goals[puzzle.goal]
        return self.quoted(space.states[ends[0]]) if len(ends) == 1 else "a goal"

    def setting_of(self, puzzle: Puzzle) -> str:
        """The arguments after the start, unless the goal alone says which instance is meant."""
        goals = {tuple(space.states[n] for n in space.goals[0]) for space in self.spaces}
        if not self.settings or (len(goals) == len(self.spaces) and set(map(len, goals)) == {1}):
            return ""
        rest = ", ".join(map(repr, self.arguments(puzzle)[1:]))
        if len(rest) > LONGEST_SETTING:
            return f"instance {self._instance_with(puzzle.space)} of kit.py"
        return f"{self.problem}(..., {rest})" if rest else f"{self.problem}(...)"

    def given(self, puzzle: Puzzle) -> str:
        """The start of a sentence about one problem, if its start does not matter."""
        return f"With {self.setting_of(puzzle) or f'goal {self.goal_of(puzzle)}'}"

    def route(self, puzzle: Puzzle) -> str:
        """Such as "From dog to cat"."""
        space, setting = puzzle.space, self.setting_of(puzzle)
        ends = space.goals[puzzle.goal]
        goal = self.name(space.states[ends[0]]) if len(ends) == 1 else "a goal"
        route = f"From {self.name(space.states[puzzle.start])} to {goal}"
        return f"{route}, with {setting}" if setting else route

    def making(self, puzzle: Puzzle, expression: str = "") -> list[str]:
        """Statements after which p is the problem, and the expression has what it needs."""
        needed = [name for name in ("itertools", "search") if f"{name}." in expression]
        imports = f"import {', '.join([self.module, *needed])}"
        return [imports, f"p = {self.module}.{self.label(puzzle)}"]

    def try_it(self, student: Student, puzzle: Puzzle, expression: str) -> str:
        """A command that prints an expression, in which p is the problem."""
        return student.command(*self.making(puzzle, expression), f"print({expression})")

    def explore_it(self, puzzle: Puzzle) -> str:
        return f"searchlab explore {self.deliverable.name} {self.typed_arguments(puzzle)}"

    def _instance_with(self, space: Space) -> int:
        return [puzzle.space for puzzle in self.known_puzzles(space.cost)].index(space) + 1

    def _state_named(self, text: str, space: Space) -> int:
        for number, state in enumerate(space.states[: space.listed]):
            if self.name(state) == text:
                return number
        with suppress(ValueError, SyntaxError, TypeError, KeyError):
            if (number := space.number[ast.literal_eval(text)]) < space.listed:
                return number
        where = f"within {space.radius:g} of the goal" if space.radius < math.inf else "there"
        raise UsageError(f"{text} is not one of the {self.state_word}s {where}.")


def kit_of(student: Student) -> Search:
    if Search not in student.memo:
        student.memo[Search] = load_kit(student.deliverable)
    kit: Search = student.memo[Search]
    return kit


def load_kit(deliverable: Deliverable) -> Search:
    """The assignment's kit. One serves a whole class, until the model or the settings change."""
    kind = getattr(deliverable.module("kit"), "Kit", None)
    if not (isinstance(kind, type) and issubclass(kind, Search)):
        raise GraderError(f"tests/{deliverable.name}/kit.py must define class Kit(Search).")
    key = kind, deliverable.root, *deliverable.model.values()
    if key not in _kits:
        _kits[key] = kind(deliverable)
    return _kits[key]


def row(check: str, cost: str) -> str:
    """A check's name in course.toml."""
    return f"{check}-{cost}" if cost else check


def typed(value: object) -> str:
    """Python for the value, which any shell leaves alone between double quotes."""
    return re.sub(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""", _typed_string, repr(value))


def _typed_string(literal: re.Match[str]) -> str:
    letters = (
        f"\\x{ord(letter):02x}" if letter in "\"'\\$`!%" else repr(letter)[1:-1]
        for letter in ast.literal_eval(literal[0])
    )
    return f"'{''.join(letters)}'"


def number(value: float) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".") if math.isfinite(value) else str(value)


def by_turns(*hands: Iterable[Any]) -> list[Any]:
    """One from each, then another from each, and so on."""
    return [item for turn in itertools.zip_longest(*hands) for item in turn if item is not None]
