"""A marker's last step: what undoing it would do, and how to say so."""

from typing import NamedTuple

from searchlab.instructor.edits import rubrics
from searchlab.instructor.facts.decisions import Decision, Mark, RubricItem
from searchlab.instructor.facts.record import Record
from searchlab.instructor.web.pages.site import Site
from searchlab.instructor.wording import counted, some_of


class Step(NamedTuple):
    page: str
    before: list[Decision]
    after: list[Decision]


class Undoing(NamedTuple):
    restored: list[Decision]  # what the step changed, and nobody has changed since
    remarked: list[Mark]  # marks that have to follow a rubric which is restored
    is_whole: bool

    @property
    def changes_rubric(self) -> bool:
        return any(isinstance(what, RubricItem) for what in self.restored)

    @property
    def outcome(self) -> str:
        if self.is_whole:
            return "Undone."
        return f"{'Partly' if self.restored else 'Not'} undone: it has been changed since."


def plan(step: Step, site: Site, marker: str) -> Undoing:
    """What undoing the step would change now. It is tried on a copy of part of the record."""
    record = site.record
    restored = [old for old, new in zip(step.before, step.after) if record.rivals(new) == [new]]
    items = [what for what in step.after if isinstance(what, RubricItem)]
    if items and not any(isinstance(what, RubricItem) for what in restored):
        restored = []
    remarked: list[Mark] = []
    for id in {what.question for what in restored if isinstance(what, Mark | RubricItem)}:
        trial = Record(entry for entry in record.entries.values() if id in entry.what.subject[1:3])
        trial.add([trial.replacing(what, "").entry(marker, site.grades.now) for what in restored])
        remarked += rubrics.remarked(
            trial, id, rubrics.rubric(trial, id, site.questions[id].out_of)
        )
    return Undoing(restored, remarked, restored == step.before)


def warning(step: Step, undoing: Undoing, page_in_view: str, site: Site) -> str:
    """What it will do and to whom, or '' if the page in view shows all of that."""
    marks = {
        mark.blank(): mark
        for mark in [*undoing.restored, *undoing.remarked]
        if isinstance(mark, Mark)
    }
    # A rubric, or the 0 for all blanks, reaches answers that the page does not show.
    reaches_others = marks and (undoing.changes_rubric or step.page.startswith("/answers/"))
    if not undoing.restored or (step.page == page_in_view and not reaches_others):
        return ""
    others = (what for what in step.after if not isinstance(what, Mark))
    sentences = [f"This takes back a step where you {site.in_words(what)}" for what in others]
    if marks:
        changes = [_change(mark, site, is_named=undoing.changes_rubric) for mark in marks.values()]
        sentences.append(f"Undo changes {counted(len(marks), 'mark')}: {some_of(changes)}.")
    elif not undoing.changes_rubric:
        sentences.append(f"That was for {step.after[0].subject[1]}.")
    return " ".join(sentences)


def _change(mark: Mark, site: Site, is_named: bool) -> str:
    """A marker's own last answer stays anonymous. Marks that a rubric reaches are named."""
    question = site.questions[mark.question]
    answer = question.answers.get(mark.blank())
    whose = f"answer {answer.id[:4]}" if answer and not is_named else mark.student
    by = f" (marked by {question.marker_of(answer)})" if answer and is_named else ""
    before = site.record.current(mark.blank())
    return f"{question.key} of {whose}{by} from {_points(before)} to {_points(mark)}"


def _points(mark: Mark) -> str:
    return "unmarked" if mark.points is None else f"{mark.points:g}"
