"""Scores each pair by what it shares that is rare in the class."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from searchlab.files import Tree
from searchlab.instructor.similar.fingerprints import Fingerprints, fingerprints

LITTLE = 100  # fingerprints; a side counts as at least so many, or two scraps would look alike
NEAR_COPY = 0.7  # by the plain share of fingerprints, before any are weighed
FOR_WRONG_ANSWERS = 0.1
UNUSUAL = 0.02  # the share of a class that may have a wrong answer which is still unusual


@dataclass(eq=False)
class Program:
    name: str
    files: Tree
    team: str = ""  # two of one team are not paired, so all that is not the class's work has none
    wrong_answers: set[tuple[str, str]] = field(default_factory=set)  # a check's title, and what

    @cached_property
    def prints(self) -> dict[str, Fingerprints]:
        return {name: fingerprints(content) for name, content in self.files.items()}

    @cached_property
    def hashes(self) -> set[int]:
        return {hash for own in self.prints.values() for hash in own.hashes}


class Pair(NamedTuple):
    score: float
    likeness: float  # of the code alone, from 0 to 1
    sides: tuple[Program, Program]
    wrong_answers: list[tuple[str, str]]  # the unusual ones that both give
    shared: set[int]  # the fingerprints that both have, and most others lack


def rank(programs: list[Program], starter: Program, most: int) -> Iterator[Pair]:
    """The likest first. Likeness is a cosine, with each fingerprint weighed by its rarity.

    Near copies of one program count once toward that, or a crowd of them would hide each other.
    """
    own = [program.hashes - starter.hashes for program in programs]
    family_of = _families(programs, _likeness(own, dict.fromkeys(set().union(*own), 1.0)))
    in_family: dict[int, set[int]] = {}
    for family, hashes in zip(family_of, own):
        in_family.setdefault(family, set()).update(hashes)
    counts = Counter(hash for hashes in in_family.values() for hash in hashes)
    # What only one has weighs no more than what two share, or a little padding would hide a copy.
    size = max(len(in_family), 2) + 1
    weights = {hash: math.log(size / max(2, n), size / 2) for hash, n in counts.items()}
    likeness = _likeness(own, weights)

    given = Counter(answer for program in programs for answer in program.wrong_answers)
    unusual = {answer for answer, n in given.items() if 2 <= n <= max(2, UNUSUAL * len(own))}
    odd = [program.wrong_answers & unusual for program in programs]

    def score(a: int, b: int) -> float:
        return float(likeness[a, b]) + FOR_WRONG_ANSWERS * bool(odd[a] & odd[b])

    def is_worth_listing(a: int, b: int) -> bool:
        """Students who all copied the model are each listed with it, and not with one another."""
        source = family_of[a]
        if source == family_of[b] and not programs[source].team and source not in (a, b):
            is_explained = min(likeness[a, source], likeness[b, source]) >= NEAR_COPY
            return bool(odd[a] & odd[b]) or not is_explained
        return True

    pairs = [
        (a, b)
        for a, b in itertools.combinations(range(len(own)), 2)
        if programs[a].team != programs[b].team and score(a, b) > 0 and is_worth_listing(a, b)
    ]
    for a, b in sorted(pairs, key=lambda pair: -score(*pair))[:most]:
        rare = {hash for hash in own[a] & own[b] if counts[hash] <= max(2, len(in_family) / 2)}
        sides = programs[a], programs[b]
        yield Pair(score(a, b), float(likeness[a, b]), sides, sorted(odd[a] & odd[b]), rare)


def _likeness(own: list[set[int]], weights: dict[int, float]) -> NDArray[np.float64]:
    """The cosine of every two programs."""
    columns = {hash: column for column, hash in enumerate(weights)}
    cells = np.array([(row, columns[h]) for row, hashes in enumerate(own) for h in hashes], int)
    rows, places = cells.reshape(-1, 2).T
    values = np.array(list(weights.values()))[places]
    matrix = csr_array((values, (rows, places)), shape=(len(own), len(columns)))
    overlap = (matrix @ matrix.T).toarray()
    sizes = np.sqrt(np.maximum(overlap.diagonal(), LITTLE))
    return np.asarray(overlap / np.outer(sizes, sizes))


def _families(programs: list[Program], likeness: NDArray[np.float64]) -> list[int]:
    """For each program, the first that it is a near copy of. The model and archives go first."""
    family_of, firsts = list(range(len(programs))), list[int]()
    for number in sorted(family_of, key=lambda number: bool(programs[number].team)):
        likest = max(firsts, key=lambda first: likeness[number, first], default=number)
        if likest != number and likeness[number, likest] >= NEAR_COPY:
            family_of[number] = likest
        else:
            firsts.append(number)
    return family_of
