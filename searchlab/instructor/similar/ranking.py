"""Scores each pair by what it shares that is rare in the class."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from searchlab.files import Tree
from searchlab.instructor.similar.fingerprints import Fingerprints, fingerprints

LITTLE = 100  # fingerprints; a side counts as at least so many, or two scraps would look alike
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
    """The likest first. Likeness is a cosine, with each fingerprint weighed by its rarity."""
    own = [program.hashes - starter.hashes for program in programs]
    counts = Counter(hash for hashes in own for hash in hashes)
    columns = {hash: column for column, hash in enumerate(counts)}
    cells = np.array([(row, columns[h]) for row, hashes in enumerate(own) for h in hashes], int)
    rows, places = cells.reshape(-1, 2).T
    # What only one has weighs no more than what two share, or a little padding would hide a copy.
    weights = np.log((len(own) + 1) / np.maximum(2, list(counts.values()))) / np.log(
        (len(own) + 1) / 2
    )
    matrix = csr_array((weights[places], (rows, places)), shape=(len(own), len(columns)))
    overlap = (matrix @ matrix.T).toarray()
    sizes = np.sqrt(np.maximum(overlap.diagonal(), LITTLE))
    likeness = overlap / np.outer(sizes, sizes)

    given = Counter(answer for program in programs for answer in program.wrong_answers)
    unusual = {answer for answer, n in given.items() if 2 <= n <= max(2, UNUSUAL * len(own))}
    odd = [program.wrong_answers & unusual for program in programs]
    scores = (
        (float(likeness[a, b]) + FOR_WRONG_ANSWERS * bool(odd[a] & odd[b]), a, b)
        for b in range(len(own))
        for a in range(b)
        if programs[a].team != programs[b].team
    )
    for score, a, b in sorted(scores, key=lambda scored: -scored[0])[:most]:
        rare = {hash for hash in own[a] & own[b] if counts[hash] <= max(2, len(own) / 2)}
        if score > 0:
            sides = programs[a], programs[b]
            yield Pair(score, float(likeness[a, b]), sides, sorted(odd[a] & odd[b]), rare)
