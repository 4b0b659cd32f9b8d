"""A class to try grade-class on in this process. Only the running of students' code is left out."""

import csv
import io
import shutil
import zipfile
from contextlib import redirect_stderr, redirect_stdout

from searchlab import cli
from searchlab.course import ROOT
from searchlab.feedback import Feedback
from searchlab.files import write_tree
from searchlab.instructor.classroom import batch, gradebook
from searchlab.result import Check, Result, Section
from searchlab.submission import collect

from .helpers import commit_all, edit

ON_TIME, DAY_LATE, FOUR_DAYS_LATE = (f"2027-03-0{day}T12:00:00-05:00" for day in (4, 5, 8))
RIGHT, WRONG = "works = True\n", "works = False\n"
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
    '"01, Student",4101,A1,student01,1\n"02, Student",4102,A2,student02,1\n'
)


def answers(who="student01", letter="D"):
    return "".join(f"## {letter}{n}\n\nAnswer {n} of {who}.\n\n" for n in range(1, 6))


def work(code=RIGHT, who="student01"):
    return {"dc.py": code, "questions.md": answers(who)}


def as_bytes(files):
    return {
        name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()
    }


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def pretend_to_grade(jobs, options, at_once):
    """Every point for a module that is in its place and says that it works."""
    for job in jobs:
        listing, deliverable = job.intake.listing, job.intake.deliverable
        found = collect(
            job.intake.snapshots[job.key[1:]], deliverable.assignment, deliverable.limits
        )
        works = not found.fault and RIGHT.encode() in found.files[deliverable.assignment.module]
        status = "passed" if works else "failed"
        checks = [
            Check(
                *(id, id, status, points * works, points),
                hidden=id.partition("/")[2] in deliverable.assignment.hidden,
                feedback=Feedback()
                if works
                else Feedback(what=f"Example for {id}", try_it=f"show {id}"),
            )
            for id, points in listing.checks.items()
        ]
        score, most = sum(check.score for check in checks), sum(listing.checks.values())
        sections = [Section(listing.name, listing.title, score, most, 0)]
        yield (
            job,
            Result(
                score=score,
                max_score=most,
                seed=0,
                sandbox="bubblewrap",
                assignments=sections,
                checks=checks,
            ),
        )


def without_grading(patch, empty_gradebook):
    patch.setattr(batch, "_grade", pretend_to_grade)
    patch.setattr(gradebook, "_create", lambda path: shutil.copy(empty_gradebook, path))


class School:
    def __init__(self, home):
        self.home, self.out, self.source = home, home / "out", home / "class"
        self.course = shutil.copy(ROOT / "course.toml", home / "course.toml")

    def put(self, files):
        write_tree(self.home, as_bytes(files))

    def hand_in(self, student, files):
        write_tree(self.source / student, as_bytes(files))
        return self.source / student

    def commit(self, student, files, date=ON_TIME):
        return commit_all(self.hand_in(student, files), date=date)

    def set(self, old, new):
        edit(self.course, old, new)

    def run(self, *arguments):
        with redirect_stdout(io.StringIO()) as said, redirect_stderr(said):
            status = cli.main([*map(str, arguments), "--course", str(self.course)])
        assert "Traceback" not in said.getvalue(), said.getvalue()
        return status, said.getvalue()

    def grade(self, *flags, status=0):
        roster = ["--roster", path] if (path := self.home / "roster.csv").exists() else []
        got, said = self.run("grade-class", self.source, "--out", self.out, *roster, *flags)
        assert status in (None, got), said
        return said

    def mark(self, points=4, *flags):
        """Grade, give every unmarked answer these points, and grade again."""
        self.grade(*flags)
        self.save([row | {"mark": row["mark"] or points} for row in self.rows("marks.csv")])
        return self.grade(*flags)

    def text(self, name):
        return (self.out / name).read_text(encoding="utf-8-sig")

    def rows(self, name="grades.csv"):
        return list(csv.DictReader(io.StringIO(self.text(name))))

    def column(self, column, name="grades.csv"):
        return [row[column] for row in self.rows(name)]

    def save(self, rows, name="marks.csv"):
        with open(self.out / name, "w", newline="", encoding="utf-8") as file:
            sheet = csv.DictWriter(file, list(rows[0]), restval="")
            sheet.writeheader()
            sheet.writerows(rows)

    def extend(self, *rows):
        self.put(
            {"out/extensions.csv": "\n".join(["student,assignment,due,submitted,commit", *rows])}
        )
