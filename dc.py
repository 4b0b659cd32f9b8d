"""DOGCAT: turn one word into another, a letter at a time, as cheaply as possible.

The rules are in docs/dogcat.md. Try your work with `python dcsolve.py dog cat`.
"""

import gzip
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import search

dict_file = "words34.txt.gz"

# Every legal word, with its rarity: near 0 for "the", near 19 for a word that nobody uses.
with gzip.open(Path(__file__).parent / dict_file, "rt", encoding="utf-8-sig") as lines:
    dictionary: dict[str, float] = {
        word.lower(): float(rarity) for word, rarity in map(str.split, filter(str.strip, lines))
    }

# Tables and helper functions of your own can go here.
### BEGIN SOLUTION
COSTS = ("steps", "scrabble", "frequency")
LETTERS_WORTH = {1: "aeioulnstr", 2: "dg", 3: "bcmp", 4: "fhvwy", 5: "k", 6: "jx", 10: "qz"}
LETTER_VALUE = {letter: value for value, letters in LETTERS_WORTH.items() for letter in letters}


def blanked(word: str) -> list[str]:
    """The word with each letter blanked in turn: _og, d_g, do_."""
    return [word[:i] + "_" + word[i + 1 :] for i in range(len(word))]


def find_neighbors(words: Iterable[str]) -> dict[str, list[str]]:
    """For each word, the words one letter away: those that fit one of its blanked patterns."""
    fitting: dict[str, list[str]] = {}
    neighbors: dict[str, list[str]] = {word: [] for word in words}
    for word in neighbors:
        for pattern in blanked(word):
            earlier = fitting.setdefault(pattern, [])
            for other in earlier:
                neighbors[other].append(word)
            neighbors[word] += earlier
            earlier.append(word)
    return neighbors


NEIGHBORS = find_neighbors(dictionary)
### END SOLUTION


class DC(search.Problem):
    """A word ladder as a search problem. A state is a word, as a lower-case string."""

    def __init__(self, initial: str = "dog", goal: str = "cat", cost: str = "steps") -> None:
        """Set up the problem of getting from initial to goal. The search reads self.initial.

        Raise ValueError if a word is not in the dictionary, if the two differ in length,
        or if cost is not 'steps', 'scrabble' or 'frequency'.
        """
        ### BEGIN SOLUTION
        for word in (initial, goal):
            if word not in dictionary:
                raise ValueError(f"{word!r} is not in {dict_file}")
        if len(initial) != len(goal):
            raise ValueError(f"{initial!r} and {goal!r} differ in length")
        if cost not in COSTS:
            raise ValueError(f"the cost must be one of {', '.join(COSTS)}, not {cost!r}")
        super().__init__(initial, goal)
        self.cost = cost
        # Each letter of the goal, with its position and the least that bringing it in can cost.
        self.goal_letters = [
            (i, letter, LETTER_VALUE[letter] if cost == "scrabble" else 1)
            for i, letter in enumerate(goal)
        ]
        ### END SOLUTION

    def actions(self, state: str) -> Iterable[Any]:
        """One action for each other dictionary word that is a single letter away from state.

        What an action looks like is up to you: only your result and path_cost will see it.
        """
        ### BEGIN SOLUTION
        return NEIGHBORS[state]  # an action is simply the word to move to
        ### END SOLUTION

    def result(self, state: str, action: Any) -> str:
        """The word that comes of applying one of actions(state) to state."""
        ### BEGIN SOLUTION
        return str(action)
        ### END SOLUTION

    def goal_test(self, state: str) -> bool:
        """Whether the ladder is finished when it reaches state."""
        ### BEGIN SOLUTION
        return bool(state == self.goal)
        ### END SOLUTION

    def path_cost(self, c: float, state1: str, action: Any, state2: str) -> float:
        """The cost of the whole ladder up to state2, given that it cost c up to state1.

        The price of the step depends on this problem's cost: docs/dogcat.md has the three rules.
        """
        ### BEGIN SOLUTION
        if self.cost == "steps":
            return c + 1
        if self.cost == "scrabble":
            for old, new in zip(state1, state2):
                if old != new:
                    return c + LETTER_VALUE[new]
        return c + 1 + dictionary[state2]
        ### END SOLUTION

    def h(self, node: search.Node) -> float:
        """An estimate of the cost from node.state to the goal, under this problem's cost.

        It must be 0 at the goal and never more than the true cost. Always 0 does not count.
        """
        ### BEGIN SOLUTION
        word, estimate = node.state, 0
        for i, letter, price in self.goal_letters:
            if word[i] != letter:  # each wrong position takes a step of its own
                estimate += price
        if estimate and self.cost == "frequency":  # and the last step pays the goal's rarity
            return estimate + dictionary[self.goal]
        return estimate
        ### END SOLUTION

    def __repr__(self) -> str:
        """A label that names both words and the cost, such as dc(dog,cat,steps)."""
        ### BEGIN SOLUTION
        return f"dc({self.initial},{self.goal},{self.cost})"
        ### END SOLUTION
