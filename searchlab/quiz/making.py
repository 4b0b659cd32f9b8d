"""Makes one student's sheet.

A key counts only if a second worker, with sets in another order, agrees.
"""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from msgspec.structs import replace

from searchlab import source
from searchlab.deliverable import Deliverable
from searchlab.errors import UsageError
from searchlab.options import Options
from searchlab.quiz import changing, following
from searchlab.quiz.following import Candidate
from searchlab.quiz.laboratory import Laboratory, Observation
from searchlab.quiz.program import Program
from searchlab.quiz.sheet import Kind, Proof, Question, Sheet
from searchlab.quiz.topics import Topics
from searchlab.snapshot import Snapshot
from searchlab.submission import Submission, collect
from searchlab.worker.student import Student

SECONDS, CALL_SECONDS = 120, 5
MOST_TRIES = 4  # candidates that the second run may turn down, for one question
# What right code returns follows from the handout. So Predict teaches well, but checks little.
TO_CHECK: Sequence[Kind] = ("Trace", "Find", "Break", "Trace", "Break", "Trace", "Find", "Predict")
TO_TEACH: Sequence[Kind] = ("Predict", "Trace", "Find", "Break")
Following = Callable[[Laboratory, Observation], Iterator[Candidate]]


def make_sheet(
    deliverable: Deliverable,
    snapshot: Snapshot | None,
    seed: str,
    count: int = 5,
    order: Sequence[Kind] = TO_CHECK,
) -> Sheet:
    """The same code and seed give the same sheet. With no snapshot, it is on the rules alone."""
    declared, module = deliverable.module("quiz"), deliverable.assignment.module
    if not declared:
        raise UsageError(f"{deliverable.title} has no quiz.")
    rng = random.Random(seed)
    topics: Topics = declared.topics(deliverable, rng)
    submission = snapshot and collect(snapshot, deliverable.assignment, deliverable.limits)
    tree = source.parse(submission.files[module]) if submission and submission.files else None
    questions, lines = list[Question](), list[tuple[int, str]]()
    if submission and tree:
        program = Program(submission.files[module], tree)
        with _worker(deliverable, submission, 0) as one, _worker(deliverable, submission, 1) as two:
            examiner = Examiner(Laboratory(one, program), Laboratory(two, program), topics, rng)
            questions = [
                replace(one, lines=tuple(number for number, _ in program.listing(one.functions)))
                for one in examiner.ask(count, order)
            ]
        lines = program.listing({first for question in questions for first in question.functions})
    remark = ""
    if len(questions) < count:
        why = (
            "Too little of this work runs to ask about"
            if submission and submission.files
            else f"There is no {module}"
        )
        which = f"the last {count - len(questions)} of these are" if questions else "these are"
        remark = (
            f"{why}, so {which} on the handout's rules, and the keys to those are the rules' own."
        )
        questions += topics.rules[: count - len(questions)]
    return Sheet(module, tuple(lines), tuple(questions), remark)


class Examiner:
    """Asks each kind of question in turn, for as long as the code has any to offer."""

    def __init__(
        self, lab: Laboratory, second: Laboratory, topics: Topics, rng: random.Random
    ) -> None:
        self.lab, self.second, self.rng = lab, second, rng
        everything = [*topics.experiments, *(purpose.symptom for purpose in topics.purposes)]
        observed = lab.observe(everything)
        self.observations = observed[: len(topics.experiments)]
        self.purposes = list(zip(topics.purposes, observed[len(topics.experiments) :]))
        self.asked: list[Question] = []
        self._subjects: set[str] = set()
        self._candidates: dict[Following, list[Candidate]] = {
            way: self._in_order_of_worth(way) for way in (following.predictions, following.traces)
        }

    def ask(self, count: int, order: Sequence[Kind]) -> list[Question]:
        ways = {
            "Predict": self._predict,
            "Trace": self._trace,
            "Find": self._find,
            "Break": self._break,
        }
        for kind in itertools.cycle(order):
            if len(self.asked) == count or not ways:
                break
            if kind not in ways:
                continue
            question = ways[kind]()
            if not question:
                del ways[kind]
                if all(one.kind != kind for one in self.asked):  # keep three kinds on the sheet
                    question = self._predict()
            if question:
                self.asked.append(question)
        return self.asked

    def _predict(self) -> Question | None:
        return self._confirmed(following.predictions)

    def _trace(self) -> Question | None:
        return self._confirmed(following.traces)

    def _find(self) -> Question | None:
        elsewhere = set().union(*(seen.lines for seen in self.observations))
        while self.purposes:
            purpose, seen = self.purposes.pop(0)
            question = changing.find(self.lab, self.second, purpose, seen, elsewhere, self.rng)
            if question and question.proof.line not in self._lines_asked_about():
                return question
        return None

    def _break(self) -> Question | None:
        spared = self._lines_asked_about()
        return changing.breakage(self.lab, self.second, self.observations, spared, self.rng)

    def _lines_asked_about(self) -> set[int]:
        return {question.proof.line for question in self.asked if question.options}

    def _in_order_of_worth(self, way: Following) -> list[Candidate]:
        candidates = [one for seen in self.observations for one in way(self.lab, seen)]
        luck = {one.subject: self.rng.random() for one in candidates}
        return sorted(candidates, key=lambda one: -one.worth - 2 * luck[one.subject])

    def _confirmed(self, way: Following) -> Question | None:
        """The best candidate on a new subject that a second run, of it alone, asks just alike."""
        answers, tries = {question.answer for question in self.asked}, 0
        for candidate in self._candidates[way]:
            if candidate.subject in self._subjects or candidate.question.answer in answers:
                continue
            self._subjects.add(candidate.subject)
            if question := self._again(way, candidate):
                return question
            if (tries := tries + 1) == MOST_TRIES:
                break
        return None

    def _again(self, way: Following, candidate: Candidate) -> Question | None:
        experiment, first = candidate.experiment, replace(candidate.question, proof=Proof())
        working = experiment._replace(expression=experiment.working or "''")
        seen = self.second.observe([experiment, working])
        for again in way(self.second, seen[0]) if len(seen) == 2 else ():
            if replace(again.question, proof=Proof()) == first:
                if first.kind == "Predict" and experiment.working:
                    return replace(again.question, working=seen[1].outcome.strip("'") + ".")
                return again.question
        return None


def _worker(deliverable: Deliverable, submission: Submission, hash_seed: int) -> closing[Student]:
    course = deliverable.with_limits(seconds=SECONDS, call_seconds=CALL_SECONDS).course
    options = Options(hash_seed=hash_seed)
    student = Student(course, deliverable.name, submission, options, deliverable.root)
    student.launch()
    return closing(student)
