"""Chooses a sheet's questions.

A key counts only if a second worker, with sets in another order, agrees.
"""

import math
import random
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from searchlab.quiz import changing, finding, following
from searchlab.quiz.following import Candidate
from searchlab.quiz.laboratory import Laboratory, Observation
from searchlab.quiz.sheet import Kind, Proof, Question
from searchlab.quiz.slips import Slip
from searchlab.quiz.topics import Topics

MOST_TRIES = 6  # candidates of one kind that the second run may turn down
FEWEST_KINDS = 3
MOST_OF_A_KIND = 0.4  # as a share of the sheet

Following = Callable[[Laboratory, Observation], Iterator[Candidate]]
Changing = Callable[[Laboratory, Slip, list[changing.Call], random.Random], Question | None]
Supply = tuple[Kind, Iterator[Question]]  # each question is made when it is asked for


class Examiner:
    """Asks each kind of question in turn, for as long as the code has any to offer."""

    def __init__(
        self, lab: Laboratory, second: Laboratory, topics: Topics, rng: random.Random
    ) -> None:
        self.lab, self.second, self.rng = lab, second, rng
        symptoms = [purpose.symptom for purpose in topics.purposes]
        observed = lab.observe([*topics.experiments, *symptoms])
        self.observations = observed[: len(topics.experiments)]
        self.purposes = list(zip(topics.purposes, observed[len(topics.experiments) :]))
        self.trials = changing.Trials(lab, self.observations, rng)
        self.asked: list[Question] = []

    def ask(self, count: int, for_practice: bool) -> list[Question]:
        """At most `count` questions.

        Break questions, and those that the handout answers, can be guessed without the code. They
        teach well but check little, so a sheet has them only if the code offers nothing else.
        """
        hard_traces, easy_traces = self._trace_candidates()
        trace: Supply = ("Trace", self._confirmed(following.traces, hard_traces))
        find: Supply = ("Find", self._finds())
        predict: Supply = ("Predict", self._with_a_slip(changing.prediction))
        break_: Supply = ("Break", self._with_a_slip(changing.breakage))
        easy_predict: Supply = ("Predict", self._plain_predictions())
        easy_trace: Supply = ("Trace", self._confirmed(following.traces, easy_traces))

        hard, easy = [trace, find, predict], [break_, easy_predict, easy_trace]
        most = math.ceil(MOST_OF_A_KIND * count)
        if for_practice:
            self._take_turns([easy_predict, trace, find, break_], count, most)
        for supplies in (hard, easy):
            self._take_turns(supplies, min(count, FEWEST_KINDS), most_of_a_kind=1)
        for supplies in (hard, easy):
            self._take_turns(supplies, count, most)
        self._take_turns(hard + easy, count, most_of_a_kind=count)
        return self.asked

    def _take_turns(self, supplies: list[Supply], count: int, most_of_a_kind: int) -> None:
        waiting = list(supplies)
        while waiting and len(self.asked) < count:
            kind, questions = waiting.pop(0)
            if sum(question.kind == kind for question in self.asked) >= most_of_a_kind:
                continue
            question = next(questions, None)
            if question:
                self.asked.append(question)
                waiting.append((kind, questions))

    def _plain_predictions(self) -> Iterator[Question]:
        candidates: list[Candidate] = []
        for seen in self.observations:
            candidates += following.predictions(self.lab, seen)
        yield from self._confirmed(following.predictions, candidates)

    def _finds(self) -> Iterator[Question]:
        for purpose, seen in self.purposes:
            question = finding.find(self.lab, self.second, purpose, seen)
            if question and not self._lines_named() & question.lines_named:
                yield question

    def _with_a_slip(self, make: Changing) -> Iterator[Question]:
        for slip, calls in self.trials:
            if slip.line not in self._lines_named():
                question = make(self.second, slip, calls, self.rng)
                if question:
                    yield question

    def _lines_named(self) -> set[int]:
        """A second question about one of these would help with the first."""
        return set().union(*(question.lines_named for question in self.asked))

    def _trace_candidates(self) -> tuple[list[Candidate], list[Candidate]]:
        """Those that take the code to answer, and those that the handout would answer too."""
        required = {seen.first_function for seen in self.observations}
        hard: list[Candidate] = []
        easy: list[Candidate] = []
        for seen in self.observations:
            for candidate in following.traces(self.lab, seen):
                is_easy = following.follows_from_the_handout(candidate, seen, required)
                (easy if is_easy else hard).append(candidate)
        return hard, easy

    def _confirmed(self, way: Following, candidates: list[Candidate]) -> Iterator[Question]:
        """The best candidate on each subject, if a second run of it alone asks just the same."""
        luck = {candidate.subject: self.rng.random() for candidate in candidates}
        ranked = sorted(candidates, key=lambda one: one.worth + 2 * luck[one.subject], reverse=True)
        subjects: set[str] = set()
        turned_down = 0
        for candidate in ranked:
            if candidate.subject in subjects or self._is_a_repeat(candidate.question):
                continue
            subjects.add(candidate.subject)
            question = self._asked_again(way, candidate)
            if question:
                yield question
            else:
                turned_down += 1
            if turned_down == MOST_TRIES:
                return

    def _is_a_repeat(self, new: Question) -> bool:
        """Whether the sheet already has its answer, or a question on the same call."""
        return any(
            new.answer == old.answer or set(new.proof.experiments) & set(old.proof.experiments)
            for old in self.asked
        )

    def _asked_again(self, way: Following, candidate: Candidate) -> Question | None:
        experiment, first = candidate.experiment, replace(candidate.question, proof=Proof())
        working = experiment._replace(expression=experiment.working or "''")
        seen = self.second.observe([experiment, working])
        if len(seen) < 2:
            return None
        for again in way(self.second, seen[0]):
            if replace(again.question, proof=Proof()) != first:
                continue
            if first.kind == "Predict" and experiment.working:
                return replace(again.question, working=seen[1].outcome.strip("'") + ".")
            return again.question
        return None
