"""The class's answers to one question, in the order that a marker meets them."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from searchlab import questions
from searchlab.instructor.classroom.grades import Grade
from searchlab.instructor.classroom.listing import Listing, Version, Work, marked_as
from searchlab.instructor.classroom.record import Decision, Record, Subject
from searchlab.instructor.classroom.rubrics import REMARKED
from searchlab.instructor.classroom.totals import is_flagged
from searchlab.writeup import markup


@dataclass(eq=False)
class Answer:
    subject: Subject
    listing: Listing
    work: Work
    version: Version
    counts_in: dict[tuple[str, str], Grade] = field(default_factory=dict)
    likeness: str = ""  # the same for answers that look the same

    @property
    def id(self) -> str:
        """It stays the same all term, and does not say whose answer this is."""
        return hashlib.sha256(repr(tuple(self.subject)).encode()).hexdigest()[:12]

    @property
    def text(self) -> str:
        return self.version.answers.get(self.subject.about, "")

    @property
    def stray(self) -> str:
        return self.version.stray if self.version.stray != self.text else ""

    @property
    def is_blank(self) -> bool:
        """Text under no question may be the missing answer, so a person has to look at that."""
        return not (self.text or self.stray)


class Pile:
    """It is kept up to date a student at a time, so a large class is as quick as a small one."""

    def __init__(self, id: str, asked: questions.Entry, record: Record) -> None:
        self.id, self.asked, self.record = id, asked, record
        self.key, self.page = id.partition("/")[2], id.replace("/", "-")
        self.out_of = 0
        self.answers: dict[Subject, Answer] = {}  # of every version, whether it counts or not
        self.by_id: dict[str, Answer] = {}
        self.order: list[Answer] = []
        self.unmarked: set[Answer] = set()
        self.flagged: set[Answer] = set()
        self.marked_by: dict[Answer, str] = {}
        self.tally: Counter[str] = Counter()  # of marked_by
        self._place: dict[Answer, int] = {}
        self._counting: dict[tuple[str, str], Answer] = {}
        self._alike: defaultdict[str, dict[Answer, None]] = defaultdict(dict)

    @property
    def size(self) -> int:
        return len(self.unmarked) + len(self.marked_by)

    def fill(self, grades: list[Grade]) -> "Pile":
        for grade in grades:
            self.take(grade)
        for grade in grades:  # a mark can make another version the one that counts
            for version in [*grade.work.versions, *grade.work.pinned.values()]:
                self._answer(grade.listing, grade.work, version)
        self.by_id = {answer.id: answer for answer in self.answers.values()}
        self.order = sorted(self.answers.values(), key=lambda a: (a.likeness, a.id))
        self._place = {answer: place for place, answer in enumerate(self.order)}
        return self

    def take(self, grade: Grade) -> None:
        """Note this student's grade as it now is."""
        self.out_of, whose = grade.listing.questions[self.id], (grade.person.id, grade.listing.key)
        if earlier := self._counting.pop(whose, None):
            del earlier.counts_in[whose]
            self._sort(earlier)
        if grade.version:
            answer = self._counting[whose] = self._answer(grade.listing, grade.work, grade.version)
            answer.counts_in[whose] = grade
            if answer.version is not grade.version:
                answer.listing, answer.work = grade.listing, grade.work
                self._file(answer, grade.version)
            self._sort(answer)

    def counting(self) -> list[Answer]:
        return [answer for answer in self.order if answer.counts_in]

    def blanks(self) -> list[Answer]:
        return [a for a in self.unmarked if a.is_blank and self.is_untouched(a)]

    def is_untouched(self, answer: Answer) -> bool:
        return not any(d.points is not None or d.comment for d in self._decided(answer))

    def twins(self, answer: Answer) -> list[Answer]:
        return [
            twin for twin in self._alike[answer.likeness] if twin is not answer and twin.counts_in
        ]

    def marked_together(self, answer: Answer) -> list[Answer]:
        """Its twins, less those that somebody has marked otherwise."""
        same = self._decided(answer)
        return [a for a in self.twins(answer) if self._decided(a) == same or self.is_untouched(a)]

    def marked_otherwise(self, answer: Answer) -> Answer | None:
        same = self._decided(answer)
        marked = (twin for twin in self.twins(answer) if twin in self.marked_by)
        return next((twin for twin in marked if self._decided(twin) != same), None)

    def after(
        self, answer: Answer | None, wanted: Callable[[Answer], bool], step: int = 1
    ) -> Answer | None:
        """The next such answer, going round past the end."""
        start, count = self._place[answer] if answer else -1, len(self.order)
        others = (self.order[(start + step * n) % count] for n in range(1, count + (not answer)))
        return next(filter(wanted, others), None)

    def neighbor(self, answer: Answer, step: int) -> Answer | None:
        def is_new(other: Answer) -> bool:
            is_same = other.likeness == answer.likeness
            return bool(other.counts_in) and not (
                is_same and self._decided(other) == self._decided(answer)
            )

        return self.after(answer, is_new, step)

    def _decided(self, answer: Answer) -> list[Decision]:
        return self.record.decisions(answer.subject)

    def _answer(self, listing: Listing, work: Work, version: Version) -> Answer:
        of = marked_as(version.answers.get(self.id, ""), listing.questions[self.id])
        if (subject := Subject("mark", work.owner, self.id, of)) not in self.answers:
            self.answers[subject] = Answer(subject, listing, work, version)
            self._file(self.answers[subject], version)
        return self.answers[subject]

    def _file(self, answer: Answer, version: Version) -> None:
        """Many students' figures have the same name, so the pictures are compared too."""
        self._alike[answer.likeness].pop(answer, None)
        answer.version = version
        figures = [version.figures.get(link) for link in markup.figure_links(answer.text)]
        looks = answer.subject.of, answer.text.split(), figures, answer.stray * (not answer.text)
        answer.likeness = hashlib.sha256(ascii(looks).encode()).hexdigest()
        self._alike[answer.likeness][answer] = None

    def _sort(self, answer: Answer) -> None:
        self.unmarked.discard(answer)
        self.flagged.discard(answer)
        if answer in self.marked_by:
            self.tally[self.marked_by.pop(answer)] -= 1
        if not answer.counts_in:
            return
        if is_flagged(self.record, answer.subject):
            self.flagged.add(answer)
        if self.record.decision(answer.subject).points is None:
            self.unmarked.add(answer)
        else:
            self.marked_by[answer] = marker_of(self.record, answer.subject)
            self.tally[self.marked_by[answer]] += 1


def marker_of(record: Record, subject: Subject) -> str:
    """Whoever last judged the answer itself, which changing the rubric is not."""
    entries = (e for e in reversed(record.history(subject)) if e.subject == subject)
    return next((entry.who for entry in entries if entry.why != REMARKED), "")
