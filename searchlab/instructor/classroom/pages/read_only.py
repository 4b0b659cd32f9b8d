"""Writes the pages as files, and each student's feedback."""

from pathlib import Path

from msgspec.structs import replace

from searchlab.files import write_whole
from searchlab.instructor.classroom.grades import Grade
from searchlab.instructor.classroom.kept import Kept
from searchlab.instructor.classroom.pages.site import Site
from searchlab.instructor.classroom.record import Record
from searchlab.instructor.classroom.results import Store, file_name
from searchlab.result import Question
from searchlab.writers import text


def write(
    out: Path,
    grades: list[Grade],
    record: Record,
    warnings: list[str],
    store: Store | None = None,
    show_hidden: str = "scores",
) -> None:
    site = Site(grades, record, store or Store(out), Kept(out), warnings, show_hidden)
    written = set()

    def put(name: str, page: str) -> None:
        written.add(out / name)
        write_whole(out / name, page.encode("utf-8", "replace"))

    if not (out / "nbgrader_config.py").exists():
        put("nbgrader_config.py", 'c.ExportPlugin.to = "nbgrader.csv"  # not over grades.csv\n')
    put("report.html", site.class_page())
    for pile in site.piles.values():
        put(f"answers/{pile.page}.html", site.question_page(pile))
    for student, own in site.by_student.items():
        put(f"students/{file_name(student)}.html", site.student_page(student))
        put(f"feedback/{file_name(student)}.txt", feedback(site, own))
    for stale in {*out.glob("feedback/*.txt"), *out.glob("students/*.html")} - written:
        stale.unlink()


def feedback(site: Site, grades: list[Grade], whose: str = "") -> str:
    def checks_of(grade: Grade) -> str:
        """With the list of answers brought up to date, since those need no regrade."""
        assert grade.result
        marks = grade.marks.items()
        written = [Question(id, id, line.out_of, bool(line.answer)) for id, line in marks]
        return text.render(replace(grade.result.for_student(site.show_hidden), written=written))

    whose = whose or grades[0].person.name or grades[0].person.id
    return site.render("feedback.txt", grades=grades, whose=whose, checks_of=checks_of)
