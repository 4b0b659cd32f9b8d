"""A class to try the commands on in this process. Only running students' code is left out."""

import csv
import functools
import io
import json
import shutil
import zipfile
from contextlib import chdir, redirect_stderr, redirect_stdout

from searchlab import cli
from searchlab.feedback import Feedback
from searchlab.files import digest, read_tree, write_tree
from searchlab.instructor import clock
from searchlab.instructor.grading import batch
from searchlab.instructor.store import fingerprints, gradebook_file
from searchlab.result import Check, Result, Section
from searchlab.work import submission

from .forked import clock_set_to
from .helpers import commit_all, dated_course, edit

ON_TIME, DAY_LATE, FOUR_DAYS_LATE = (f"2021-03-0{day}T12:00:00-05:00" for day in (4, 5, 8))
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


def pretend_to_grade(tasks, at_once):
    """Every point for a module that is in its place and says that it works, or for what it lists.

    `passes = "loads repr"` earns just those checks.
    """
    for number, (deliverable, snapshot, _) in enumerate(tasks):
        own, name = deliverable.assignment, deliverable.name
        found = submission.collect(snapshot, own, deliverable.limits)
        code = "" if found.fault else found.files[own.module].decode("utf-8", "replace")
        checks = []
        for row, points in deliverable.checks.items():
            id = f"{name}/{row}"
            works = RIGHT in code or row in code.replace('"', " ").split()
            said = Feedback() if works else Feedback(what=f"Example for {id}", try_it=f"show {id}")
            status = "passed" if works else "failed"
            hidden = row in own.hidden
            checks.append(
                Check(id, id, status, points if works else 0, points, hidden=hidden, feedback=said)
            )
        score, most = sum(check.score for check in checks), sum(deliverable.checks.values())
        sections = [Section(name, deliverable.title, score, most, 0)]
        result = Result(
            score=score,
            max_score=most,
            seed=0,
            sandbox="bubblewrap",
            assignments=sections,
            checks=checks,
        )
        yield number, batch.Timed(result, 0)


# The grader's own files do not change during the tests, and every command takes their fingerprint.
REMEMBERED = {"read_tree": functools.cache(read_tree), "digest": functools.lru_cache(500)(digest)}


def without_grading(patch, empty_gradebook):
    """Leave out what is slow and the same each time: running code, and making a gradebook."""
    for name, function in REMEMBERED.items():
        patch.setattr(fingerprints, name, function, raising=False)
        patch.setattr(submission, name, function)
    patch.setattr(batch, "grade_all", pretend_to_grade)
    patch.setattr(gradebook_file, "create", lambda path: shutil.copy(empty_gradebook, path))


class School:
    """A course file, a folder of work (`source`) and a term's folder (`out`)."""

    def __init__(self, home, patch=None):
        self.home, self.out, self.source = home, home / "out", home / "class"
        self.course, self.patch = home / "course.toml", patch
        self.course.write_text(dated_course(), encoding="utf-8")

    def at(self, moment):
        """Set the clock, which then runs on."""
        self.patch.setattr(clock, "now", clock_set_to(moment))

    def put(self, files):
        write_tree(self.home, as_bytes(files))

    def hand_in(self, student, files):
        write_tree(self.source / student, as_bytes(files))
        return self.source / student

    def commit(self, student, files, date=ON_TIME):
        return commit_all(self.hand_in(student, files), date=date)

    def set(self, old, new):
        """Edit the course file."""
        edit(self.course, old, new)

    def run(self, *arguments, course=True):
        flags = ["--course", self.course] if course else []
        with redirect_stdout(io.StringIO()) as said, redirect_stderr(said):
            status = cli.main(list(map(str, [*arguments, *flags])))
        assert "Traceback" not in said.getvalue(), said.getvalue()
        return status, said.getvalue()

    def _roster_flag(self):
        path = self.home / "roster.csv"
        return ["--roster", path] if path.exists() else []

    def init(self, *flags):
        """A term on the folder of work, unless the flags give another source."""
        source = flags or ["--from", self.source]
        status, said = self.run("init", self.out, *self._roster_flag(), *source)
        assert status == 0, said

    def do(self, *arguments, status=0):
        """Run a command inside the term's folder, with no path or course file."""
        with chdir(self.out):
            got, said = self.run(*arguments, course=False)
        assert got == status, said
        return said

    def status(self, deliverable=None):
        found = json.loads(self.do("status", "--json"))
        return next((one for one in found["deliverables"] if one["id"] == deliverable), found)

    def fill_in(self, points=4):
        """Give these points to every unmarked answer in marks.csv."""
        if rows := self.rows("marks.csv"):
            self.save([row | {"mark": row["mark"] or points} for row in rows])

    def add_row(self, student, question, mark, comment=""):
        row = dict.fromkeys(self.text("marks.csv").splitlines()[0].split(","), "")
        row |= {"student": student, "question": question, "mark": mark, "comment": comment}
        self.save([*self.rows("marks.csv"), row])

    def grade(self, *flags, status=0):
        """Run `grade-class`. A status of None allows any."""
        roster = self._roster_flag()
        got, said = self.run("grade-class", self.source, "--out", self.out, *roster, *flags)
        assert status in (None, got), said
        return said

    def mark(self, points=4, *flags):
        """Grade, give every unmarked answer these points, and grade again."""
        self.grade(*flags)
        self.fill_in(points)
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
        """Replace extensions.csv with these rows."""
        self.put(
            {"out/extensions.csv": "\n".join(["student,assignment,due,submitted,commit", *rows])}
        )
