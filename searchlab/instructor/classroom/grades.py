"""One student's grade on one deliverable, and the arithmetic of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from searchlab.instructor.classroom.deadlines import Lateness
from searchlab.instructor.classroom.listing import Listing, Version, Work
from searchlab.instructor.classroom.record import Item, Subject
from searchlab.instructor.classroom.roster import Person
from searchlab.result import Result


@dataclass
class Line:
    """One check or question of a grade."""

    subject: Subject  # where a person's decision about it is, or would go
    out_of: int
    points: float | None  # None is unmarked, which is not 0
    comment: str = ""
    automatic: int | None = None  # a check's own score
    extra: float = 0
    answer: str = ""
    items: tuple[Item, ...] = ()


@dataclass
class Grade:
    """One student's, on one deliverable."""

    person: Person
    listing: Listing
    work: Work
    version: Version | None = None  # the one that counts
    result: Result | None = None
    lateness: Lateness = field(default_factory=Lateness)
    lines: dict[str, Line] = field(default_factory=dict)
    attention: list[str] = field(default_factory=list)
    on_hold: bool = False  # something under attention has to be settled first
    counted: dict[str, int] = field(default_factory=dict)  # what no earlier part has paid for
    given: float | None = None  # a person's total, for work that was not handed in
    held_for: list[str] = field(default_factory=list)  # what under attention put it on hold

    @property
    def checks(self) -> dict[str, Line]:
        return {id: line for id, line in self.lines.items() if id in self.listing.checks}

    @property
    def marks(self) -> dict[str, Line]:
        return {id: line for id, line in self.lines.items() if id not in self.listing.checks}

    @property
    def unmarked(self) -> list[str]:
        return [id for id, line in self.marks.items() if line.points is None]

    @property
    def automatic(self) -> float | None:
        return self._earned(self.checks) if self.result else None

    @property
    def written(self) -> float | None:
        return None if self.unmarked or not self.version else self._earned(self.marks)

    @property
    def penalty(self) -> float | None:
        """Of what has been earned so far."""
        return self._penalty(self.lines) if self.result else None

    @property
    def total(self) -> float | None:
        """None until there is nothing left to do."""
        return self._total(self.lines)

    @property
    def is_untimed(self) -> bool:
        return bool(self.version) and not self.lateness.submitted

    @property
    def out_of(self) -> int:
        return sum((self.listing.checks | self.listing.questions).values())

    @property
    def term_total(self) -> float | None:
        total = self._total(self.counted)
        return total if self.version or total is None else min(total, sum(self.counted.values()))

    @property
    def promise(self) -> float:
        """The total if each unmarked answer got full marks, and each blank one 0."""
        hoped = (self.lines[id].out_of for id in self.unmarked if self.lines[id].answer)
        return round((self._earned(self.lines) + sum(hoped)) * (1 - self.lateness.percent / 100), 2)

    @property
    def status(self) -> str:
        if not self.version:
            state = "no submission"
        elif not self.result:
            state = "grader error"
        else:
            state = "needs marking" if self.unmarked else "on hold" if self.on_hold else "graded"
        return state if self.person.enrolled else f"not on roster; {state}"

    def hold(self, why: str) -> None:
        self.attention.append(why)
        self.held_for.append(why)
        self.on_hold = True

    def _earned(self, ids: Iterable[str]) -> float:
        return round(sum((self.lines[id].points or 0) + self.lines[id].extra for id in ids), 6)

    def _penalty(self, ids: Iterable[str]) -> float:
        return round(self._earned(ids) * self.lateness.percent / 100, 2)

    def _total(self, ids: Iterable[str]) -> float | None:
        if not self.version:
            return None if self.on_hold else self.given
        if not self.result or self.unmarked or self.on_hold:
            return None
        return round(self._earned(ids) - self._penalty(ids), 2)
