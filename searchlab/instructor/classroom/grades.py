"""One student's grade on one assignment: the result, the marks and the lateness, put together."""

from dataclasses import dataclass, field

from searchlab import questions
from searchlab.course import Course
from searchlab.instructor.classroom.batch import Job
from searchlab.instructor.classroom.deadlines import Lateness, Override, lateness
from searchlab.instructor.classroom.history import History, read_history
from searchlab.instructor.classroom.marks import Key, Mark
from searchlab.instructor.classroom.roster import Person
from searchlab.judge.scoring import rubric
from searchlab.result import Question, Result


@dataclass
class Grade:
    person: Person
    assignment: str
    checks: dict[str, int]  # the points of each check and question, by id
    questions: dict[str, int]
    handed_in: bool = False
    result: Result | None = None  # None if there is no submission, or the grader failed
    history: History = field(default_factory=History)
    lateness: Lateness = field(default_factory=Lateness)
    answers: dict[str, str] = field(default_factory=dict)
    marks: dict[str, Mark] = field(default_factory=dict)
    adjustment: float = 0  # what a person added to or took from the checks, in nbgrader

    @property
    def automatic(self) -> float | None:
        return self.result.score + self.adjustment if self.result else None

    @property
    def unmarked(self) -> list[str]:
        return [id for id in self.questions if self.marks.get(id, Mark()).points is None]

    @property
    def marked_so_far(self) -> float:
        return sum(mark.points or 0 for mark in self.marks.values())

    @property
    def written(self) -> float | None:
        return None if self.unmarked or not self.handed_in else self.marked_so_far

    @property
    def penalty(self) -> float | None:
        """Of what has been earned so far."""
        if self.automatic is None:
            return None
        return round((self.automatic + self.marked_so_far) * self.lateness.percent / 100, 2)

    @property
    def total(self) -> float | None:
        """None until there is nothing left to mark."""
        if self.automatic is None or self.written is None:
            return None
        return round(self.automatic + self.written - (self.penalty or 0), 2)

    @property
    def out_of(self) -> int:
        return sum(self.checks.values()) + sum(self.questions.values())

    @property
    def status(self) -> str:
        if not self.handed_in:
            state = "no submission"
        elif not self.result:
            state = "grader error"
        else:
            state = "needs marking" if self.unmarked else "graded"
        return state if self.person.enrolled else f"not on roster; {state}"


def assemble(
    course: Course,
    name: str,
    person: Person,
    job: Job | None,
    marks: dict[Key, Mark],
    override: Override,
) -> Grade:
    written = {f"{name}/{key}": points for key, points in course.points(name, "written").items()}
    grade = Grade(person, name, rubric(course.choose([name])), written)
    if not job:
        return grade
    folder, keys = job.submission.folder, list(course.points(name, "written"))
    grade.handed_in = True
    grade.marks = {id: marks.get((person.id, id), Mark()) for id in written}
    grade.answers = _answers(course, name, job)
    grade.history = read_history(folder, job.submission.as_handed_in(), keys)
    grade.lateness = lateness(course, name, override, grade.history.last_changed)
    if (result := job.stored()) and not result.errors:
        # Answers can change without a regrade, so the stored list of them may be stale.
        titles = {question.id: question.title for question in result.written}
        result.written = [
            Question(id, titles.get(id, id), points, bool(grade.answers[id]))
            for id, points in written.items()
        ]
        grade.result = result
    return grade


def _answers(course: Course, name: str, job: Job) -> dict[str, str]:
    """If none of the headings is there, the whole file stands for every answer."""
    text = questions.read_text(job.submission.folder, course.limits)
    entries = questions.parse(text, questions.originals(course.limits))
    fallback = "" if entries else text.strip()
    return {
        f"{name}/{key}": entries[key].answer if key in entries else fallback
        for key in course.points(name, "written")
    }
