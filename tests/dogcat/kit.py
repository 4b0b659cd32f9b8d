"""DOGCAT on the search kit: its problems, the goals that tell most, and its hints."""

import random
import string
from collections.abc import Iterable

import numpy as np

from searchlab.errors import UsageError
from searchlab.kits.search import Search
from searchlab.kits.search.cases import first_puzzle
from searchlab.kits.search.pairs import SAMPLE_GOALS
from searchlab.kits.search.space import TOLERANCE, Puzzle, Space
from searchlab.quiz.topics import Experiment, Purpose
from searchlab.worker.student import Student

from .probe import WORD_LIST
from .rules import COSTS, RULES
from .words import rarities

# The handout's runs, then the pairs in dctest.py.
KNOWN_PAIRS = ["dog cat", "bear duck", "kit zap", "ask why", "face pill", "icky poop"]
KNOWN_PAIRS += ["quiz kook", "quad zoom", "icky murk", "oozy aqua"]


class Kit(Search):
    problem = "DC"
    pars = RULES.pars
    state_word, path_word = "word", "ladder"
    least_share_of_steps = 0.75

    def puzzle(self, start: str, goal: str, cost: str) -> Puzzle:
        (space,) = (space for space in self.spaces_for(cost) if start in space.number)
        return Puzzle(space, space.number[start], space.number[goal])

    def arguments(self, puzzle: Puzzle) -> tuple[str, str, str]:
        space, start, goal = puzzle
        return space.states[start], space.states[goal], space.cost

    def known_puzzles(self, cost: str) -> list[Puzzle]:
        return self._in_the_list(KNOWN_PAIRS, cost)

    def timed_puzzles(self, cost: str) -> list[Puzzle]:
        return self._in_the_list(RULES.ladders, cost)

    def unlike_puzzles(self) -> list[Puzzle]:
        one, other, _ = self.arguments(first_puzzle(self))
        return [self.puzzle(*pair, cost) for pair in ((one, other), (other, one)) for cost in COSTS]

    def telling_goals(self, space: Space, rng: random.Random) -> list[int]:
        """Seeded words that have every letter among them, then the extremes of the list."""
        well_joined = np.flatnonzero(space.step_counts > 1).tolist() or list(range(space.listed))
        pool = rng.sample(well_joined, len(well_joined))
        lengths = self.spaces_for(space.cost)  # which share out the alphabet
        unseen = set(string.ascii_lowercase[lengths.index(space) :: len(lengths)])
        goals = []
        for _ in range(min(SAMPLE_GOALS, len(pool))):
            novel = (
                number
                for least in range(min(2, len(unseen)), -1, -1)
                for number in pool
                if len(unseen.intersection(space.states[number])) >= least
            )
            goals.append(next(novel))
            pool.remove(goals[-1])
            unseen -= set(space.states[goals[-1]])
        commonest, rarest = min(well_joined), max(well_joined)
        costs = space.costs_to(commonest)
        remotest = int(np.argmax(np.where(np.isfinite(costs), costs, 0)))
        loneliest, busiest = int(space.step_counts.argmin()), int(space.step_counts.argmax())
        return [*goals, commonest, rarest, remotest, loneliest, busiest]

    def best_known(self, cost: str) -> int:
        return RULES.best_known.get(cost, 0)

    def kind_of(self, space: Space) -> str:
        return f"{len(space.states[0])}-letter words"

    def why_not_a_result(self, state: str, result: str) -> str:
        is_near = (
            isinstance(result, str)
            and len(state) == len(result)
            and len(changes(state, result)) <= 1
        )
        return "" if is_near else "is not one letter away"

    def hint_for_steps(self, lost: list[tuple[Puzzle, str, str]], extra: list[str]) -> str:
        """Only what is true of every missing step."""
        if any(word not in rarities() for word in extra):
            return "every word on a ladder must be in the dictionary."
        places, letters, had_matched = set(), set(), set()
        for puzzle, word, to in lost:
            for place in changes(word, to):
                places.add(place)
                letters.add(to[place])
                had_matched.add(word[place] == self.arguments(puzzle)[1][place])
        if len(lost) < 10:
            return ""
        if had_matched == {True}:
            return "a letter that already matches the goal may have to change on the way."
        if len(letters) <= 2:
            return f"the missing steps bring in {' or '.join(sorted(letters)).upper()}."
        return f"the missing steps change position {min(places)}." if len(places) == 1 else ""

    def hint_for_price(self, puzzle: Puzzle, state: str, next_state: str) -> str:
        """The rule for this step."""
        letter = next_state[changes(state, next_state)[0]].upper()
        return {
            "steps": "every step costs 1.",
            "scrabble": f"the step brings in {letter}: look it up in the handout's own table.",
            "frequency": f"a step costs 1 plus the rarity of the new word, here {next_state!r}.",
        }[puzzle.space.cost]

    def hint_for_estimate(self, puzzle: Puzzle, h: dict[str, float]) -> str:
        beside = [word for word in puzzle.space.next_states(puzzle.goal) if word in h]
        less_rarity = [h[word] - rarities()[word] for word in beside]
        if len(beside) > 2 and max(less_rarity) - min(less_rarity) < TOLERANCE:
            return (
                "beside the goal, h rises and falls with the rarity of the word that it is at. "
                "That was paid on the way in: which word's rarity is still to pay?"
            )
        return ""

    def puzzle_from(self, typed_arguments: list[str]) -> Puzzle:
        match [argument.lower() for argument in typed_arguments]:
            case []:
                start, goal, cost = *self.arguments(first_puzzle(self))[:2], "frequency"
            case [start, goal]:
                cost = "steps"
            case [start, goal, cost] if cost in COSTS:
                pass
            case _:
                raise UsageError(f"Give two words, and then perhaps {' or '.join(COSTS)}.")
        for word in (start, goal):
            if not self._has(word):
                raise UsageError(f"{word!r} is not a word in {WORD_LIST}.")
        if len(start) != len(goal):
            raise UsageError(f"{start!r} and {goal!r} are not the same length.")
        return self.puzzle(start, goal, cost)

    def typed_arguments(self, puzzle: Puzzle) -> str:
        return " ".join(self.arguments(puzzle))

    def solve_it(self, student: Student, puzzle: Puzzle) -> str:
        if student.imports_plainly and "repr" not in student.charged:
            return f"python dcsolve.py {self.typed_arguments(puzzle)}"
        return super().solve_it(student, puzzle)

    def purposes(self, rng: random.Random) -> list[Purpose]:
        word, other = self.spaces[0].states[0], self.spaces[-1].states[0]
        refusals = {
            "a word that is not in the dictionary": ("q" * len(word), word, COSTS[0]),
            "two words of different lengths": (word, other, COSTS[0]),
            "a cost that is not one of the three": (word, word, "miles"),
        }
        return [
            Purpose(
                f"makes DC refuse {what}",
                Experiment(f"DC{arguments} is not None"),
                f"DC{arguments} is accepted",
            )
            for what, arguments in refusals.items()
        ]

    def _has(self, word: str) -> bool:
        return any(word in space.number for space in self.spaces_for(COSTS[0]))

    def _in_the_list(self, pairs: Iterable[str], cost: str) -> list[Puzzle]:
        """An instructor may have replaced the word list with one that lacks some."""
        words = map(str.split, pairs)
        return [self.puzzle(a, b, cost) for a, b in words if self._has(a) and self._has(b)]


def changes(word: str, other: str) -> list[int]:
    """The places where two words differ."""
    return [place for place, letters in enumerate(zip(word, other)) if len(set(letters)) > 1]
