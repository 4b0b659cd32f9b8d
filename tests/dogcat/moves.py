"""What the student's actions and result do at every word, set beside the true steps."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from searchlab.errors import Fault
from searchlab.judge.checks import once
from searchlab.options import Options
from searchlab.worker.pace import Floor
from searchlab.worker.student import Student

from . import oracle, probe
from .cases import dealt, simplest, try_it
from .probe import Puzzle

FLOOR = Floor(1024, share=0.1, unit="calls of actions")
FLOOR_FOR_OTHER_COSTS = FLOOR._replace(cases=64, share=0.05)


class Row(NamedTuple):
    puzzle: Puzzle
    word: str
    leads_to: list[str | None] | None  # None where a call failed

    @property
    def missing(self) -> list[str]:
        return sorted(set(oracle.neighbors(self.word)).difference(self.leads_to or ()))

    @property
    def extra(self) -> list[str]:
        return sorted(set(filter(None, self.leads_to or ())) - set(oracle.neighbors(self.word)))

    def has_odd_result(self) -> bool:
        """What only result can be blamed for. Which words come out is down to actions."""
        return any(to is None or changes(self.word, to) > 1 for to in self.leads_to or ())


@dataclass
class Moves:
    words: int = 0  # how many were tried
    wrong: list[Row] = field(default_factory=list)  # the simplest first
    true: Counter[int] = field(default_factory=Counter)  # steps from those words, by word length
    missing: Counter[int] = field(default_factory=Counter)
    extra: Counter[int] = field(default_factory=Counter)  # other than to the word itself

    def offers(self, share: float) -> bool:
        """Whether at least this share of the true steps is there, for each word length."""
        return all(self.missing[n] <= (1 - share) * true for n, true in self.true.items())


@once
def moves(student: Student, options: Options) -> Moves:
    """Every word under one cost, and a sample under the others, which should change nothing."""
    found = Moves()
    for cost in oracle.COSTS:
        jobs = dealt(options.seed, "successors", cost)
        share, floor = 0.15, FLOOR
        if found.words:
            jobs = [(puzzle, words[:50]) for puzzle, words in jobs[8:16] or jobs]
            share, floor = 0.01, FLOOR_FOR_OTHER_COSTS
        asked = [(puzzle, word) for puzzle, words in jobs for word in words]
        answers = student.stream(
            probe.successors, jobs, True, share=share, planned=len(asked), floor=floor
        )
        for (_, got), question in zip(answers, asked):
            row = Row(*question, got)
            found.words += cost == oracle.COSTS[0]
            true, length = oracle.step_prices(cost)[row.word].keys(), len(row.word)
            found.true[length] += len(true)
            if row.leads_to is None or true != set(row.leads_to):
                found.wrong.append(row)
                found.missing[length] += len(row.missing)
                found.extra[length] += len(set(row.extra) - {row.word})
    found.wrong.sort(key=lambda row: simplest(row.word))
    return found


def asked_alone(student: Student, row: Row) -> Row:
    """The same question to a module that has been asked nothing else. An exception is raised."""
    jobs = [(row.puzzle, [row.word])]
    ((_, got),) = student.stream(probe.successors, jobs, share=1, planned=1, floor=FLOOR)
    return row._replace(leads_to=got)


@contextmanager
def shown_by(student: Student, puzzle: Puzzle, expression: str) -> Iterator[None]:
    """Load the module afresh, and give any fault in this block the command for this expression."""
    student.reload()
    try:
        yield
    except Fault as fault:
        fault.try_it = try_it(puzzle, expression, student)
        fault.printed = fault.printed or student.printed
        raise


def changes(word: str, other: str) -> int:
    return sum(old != new for old, new in zip(word, other))
