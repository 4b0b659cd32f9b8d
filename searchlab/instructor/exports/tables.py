"""Our own sheets of grades. A total that is not final is a blank, never a 0."""

from collections.abc import Callable, Sequence
from datetime import datetime

from searchlab.instructor.facts.people import Person
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.totals.grade import Grade

Table = list[Sequence[object]]
Student = tuple[Person, dict[str, Grade]]  # with their grades, by deliverable

COLUMNS: dict[str, Callable[[Grade], object]] = {
    "student": lambda grade: grade.person.id,
    "name": lambda grade: grade.person.name,
    "assignment": lambda grade: grade.rules.assignment,
    "status": lambda grade: grade.status,
    "automatic": lambda grade: grade.automatic,
    "written": lambda grade: grade.written,
    "late_penalty": lambda grade: grade.penalty,
    "total": lambda grade: grade.total,
    "out_of": lambda grade: grade.out_of,
    "unmarked": lambda grade: len(grade.attempt.unmarked) if grade.attempt else None,
    "days_late": lambda grade: grade.days_late if grade.submitted else None,
    "due": lambda grade: _spelled(grade.due),
    "submitted": lambda grade: _spelled(grade.submitted),
    "clock": lambda grade: grade.clock,
    "commit": lambda grade: _commit(grade),
    "part": lambda grade: grade.rules.part,
    "slip_days": lambda grade: grade.slip_days or None,
    "attention": lambda grade: " ".join(grade.attention),
    "quiz": lambda grade: grade.quiz_points,
}


def on_the_roster(grades: list[Grade]) -> list[Student]:
    """One person whom the LMS does not know would abort Moodle's whole import."""
    students: dict[str, Student] = {}
    for grade in grades:
        if grade.person.enrolled:
            students.setdefault(grade.person.id, (grade.person, {}))[1][grade.rules.key] = grade
    return list(students.values())


def grades_table(grades: list[Grade]) -> Table:
    """Every figure, for each student and deliverable."""
    return [list(COLUMNS), *([value(grade) for value in COLUMNS.values()] for grade in grades)]


def term_table(students: list[Student], deliverables: list[Rules]) -> Table:
    """A row for each student. What they are excused from is left out of their sum."""
    table: Table = [["student", "name", *(rules.key for rules in deliverables), "total", "out_of"]]
    for person, grades in students:
        cells = [_total(grades[rules.key]) for rules in deliverables]
        table.append([person.id, person.name, *cells, *term_total(list(grades.values()))])
    return table


def term_total(grades: list[Grade]) -> tuple[float | None, int]:
    """The sum of a student's totals, which is None until all are final, and what it is out of."""
    counting = [grade for grade in grades if grade.state != "excused"]
    out_of = sum(grade.out_of for grade in counting)
    if not all(grade.is_final for grade in counting):
        return None, out_of
    return round(sum(grade.total or 0 for grade in counting), 2), out_of


def scores_table(students: list[Student], deliverables: list[Rules]) -> Table:
    """Every student's points on every check and question, before any penalty."""
    out_of = {rules.key: rules.checks | rules.questions for rules in deliverables}
    for rules in deliverables:
        if rules.quiz:
            out_of[rules.key][f"{rules.assignment}/quiz"] = rules.quiz
    header: list[object] = ["student", "name"]
    possible: list[object] = ["Points Possible", ""]
    for rules in deliverables:
        header += [*out_of[rules.key], rules.key]
        possible += [*out_of[rules.key].values(), rules.out_of]
    table: Table = [header, possible]
    for person, grades in students:
        row: list[object] = [person.id, person.name]
        for key, lines in out_of.items():
            row += [*map(_points(grades[key]).get, lines), _total(grades[key])]
        table.append(row)
    return table


def _points(grade: Grade) -> dict[str, float | None]:
    points: dict[str, float | None] = {line.id: line.points for line in grade.check_lines()}
    points |= {id: answer.mark.points for id, answer in grade.answers.items()}
    points[f"{grade.rules.assignment}/quiz"] = grade.quiz_points
    for id, extra in grade.extra_credit.items():
        if points.get(id) is not None:
            points[id] = (points[id] or 0) + extra
    return points


def _total(grade: Grade) -> float | str | None:
    return "excused" if grade.state == "excused" else grade.total


def _commit(grade: Grade) -> str:
    if not grade.version:
        return ""
    commit = grade.version.commit
    return f"{commit} and uncommitted changes" if grade.version.uncommitted else commit


def _spelled(moment: datetime | None) -> str:
    return moment.isoformat(" ", "seconds") if moment else ""
