"""What people read: the class report, a page for each question, and each student's feedback."""

import statistics
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import jinja2

from searchlab import questions
from searchlab.course import Course
from searchlab.files import write_whole
from searchlab.instructor.classroom.batch import file_name
from searchlab.instructor.classroom.grades import Grade
from searchlab.result import Check, printable
from searchlab.writers import text

MOST_FAILURES_SHOWN = 8
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
    finalize=lambda value: (
        "" if value is None else f"{value:g}" if isinstance(value, float) else value
    ),
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals["text"] = text
TEMPLATES.filters |= {"printable": printable, "file_name": file_name}


class Summary(NamedTuple):
    """How the class did on one assignment's checks."""

    title: str
    scores: list[float]
    out_of: int
    tenths: list[int]  # how many scores fall in each tenth of the range
    failures: list[tuple[int, Check]]  # how many failed, and a typical failure
    median: float


def write(out: Path, course: Course, grades: list[Grade], warnings: list[str]) -> None:
    originals = questions.originals(course.limits)
    for name in course.assignments:
        own = [grade for grade in grades if grade.assignment == name]
        for key, points in course.points(name, "written").items():
            question = originals.get(key, questions.Entry(key, "", ""))
            page = out / "answers" / f"{name}-{key}.html"
            _render(
                "answers.html",
                page,
                id=f"{name}/{key}",
                question=question,
                points=points,
                grades=own,
            )
    for person in {grade.person.id: grade.person for grade in grades}.values():
        own = [grade for grade in grades if grade.person is person]
        page = out / "feedback" / f"{file_name(person.id)}.txt"
        _render("feedback.txt", page, course=course, person=person, grades=own, for_student=True)
    summaries = [_summary(course, name, grades) for name in course.assignments]
    _render(
        "report.html",
        out / "report.html",
        course=course,
        grades=grades,
        summaries=summaries,
        warnings=warnings,
    )


def _summary(course: Course, name: str, grades: list[Grade]) -> Summary:
    own = [grade for grade in grades if grade.assignment == name]
    scores = [grade.automatic for grade in own if grade.automatic is not None]
    out_of = sum(own[0].checks.values())
    tenths = Counter(max(0, min(9, int(10 * score / (out_of or 1)))) for score in scores)
    failed = [
        c for grade in own if grade.result for c in grade.result.checks if c.status == "failed"
    ]
    failures = [
        (count, _typical([check for check in failed if check.id == id]))
        for id, count in Counter(check.id for check in failed).most_common(MOST_FAILURES_SHOWN)
    ]
    median = statistics.median(scores or [0])
    return Summary(
        course.heading(name), scores, out_of, [tenths[i] for i in range(10)], failures, median
    )


def _typical(failures: list[Check]) -> Check:
    """The commonest message with the commonest hint: examples vary, but a hint names the fault."""

    def hint(check: Check) -> str:
        return check.feedback.hint or check.message

    hints, messages = Counter(map(hint, failures)), Counter(check.message for check in failures)
    return max(failures, key=lambda check: (hints[hint(check)], messages[check.message]))


def _render(template: str, path: Path, **values: object) -> None:
    write_whole(path, TEMPLATES.get_template(template).render(values).encode("utf-8", "replace"))
