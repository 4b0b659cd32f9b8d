"""What people read: the class report, a page for each question, and each student's feedback."""

import statistics
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import jinja2
from msgspec.structs import replace

from searchlab import questions
from searchlab.course import Limits
from searchlab.files import write_whole
from searchlab.instructor.classroom.grades import Grade
from searchlab.instructor.classroom.marks import old_mark
from searchlab.instructor.classroom.record import Record
from searchlab.instructor.classroom.results import file_name
from searchlab.result import Check, Question, Result, printable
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
TEMPLATES.filters |= {"printable": printable, "file_name": file_name}


class Summary(NamedTuple):
    """How the class did on one assignment's checks."""

    title: str
    scores: list[float]
    out_of: int
    tenths: list[int]  # how many scores fall in each tenth of the range
    failures: list[tuple[int, Check]]  # how many failed, and a typical failure
    median: float


def write(out: Path, grades: list[Grade], record: Record, warnings: list[str]) -> None:
    by_student, by_deliverable, by_question = (defaultdict[str, list[Grade]](list) for _ in "123")
    for grade in grades:
        by_student[grade.person.id].append(grade)
        by_deliverable[grade.listing.key].append(grade)
        for id in grade.listing.questions:
            by_question[id].append(grade)
    originals = questions.originals(Limits())
    for id, own in by_question.items():
        key = id.partition("/")[2]
        answers = {grade.lines[id].subject: grade for grade in own if grade.version}
        _render(
            "answers.html",
            out / "answers" / f"{id.replace('/', '-')}.html",
            id=id,
            question=originals.get(key, questions.Entry(key, "", "")),
            points=own[0].listing.questions[id],
            answers=[(grade, old_mark(record, subject)) for subject, grade in answers.items()],
        )
    pages = {out / "feedback" / f"{file_name(id)}.txt": own for id, own in by_student.items()}
    for page, own in pages.items():
        _render("feedback.txt", page, person=own[0].person, grades=own, for_student=True)
    for stale in set(out.glob("feedback/*.txt")) - pages.keys():
        stale.unlink()
    _render(
        "report.html",
        out / "report.html",
        title=grades[0].listing.course.title if grades else "",
        grades=grades,
        summaries=list(map(_summary, by_deliverable.values())),
        warnings=warnings,
    )


def _shown(grade: Grade, for_student: bool) -> Result:
    """The result with its list of answers brought up to date, since those need no regrade."""
    assert grade.result
    written = [Question(id, id, line.out_of, bool(line.answer)) for id, line in grade.marks.items()]
    return replace(grade.result.for_student() if for_student else grade.result, written=written)


def _summary(own: list[Grade]) -> Summary:
    scores = [grade.automatic for grade in own if grade.automatic is not None]
    out_of = sum(own[0].listing.checks.values())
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
        own[0].listing.title, scores, out_of, [tenths[i] for i in range(10)], failures, median
    )


def _typical(failures: list[Check]) -> Check:
    """The commonest message with the commonest hint: examples vary, but a hint names the fault."""

    def hint(check: Check) -> str:
        return check.feedback.hint or check.message

    hints, messages = Counter(map(hint, failures)), Counter(check.message for check in failures)
    return max(failures, key=lambda check: (hints[hint(check)], messages[check.message]))


def _render(template: str, path: Path, **values: object) -> None:
    write_whole(
        path,
        TEMPLATES.get_template(template)
        .render(values, text=text, shown=_shown)
        .encode("utf-8", "replace"),
    )
