"""`searchlab grade-class` runs real work, from a folder of clones to the files that come out."""

import csv
import gzip
import os
import re
import shutil
import sys
import time
from contextlib import suppress

import psutil
import pytest
import yaml
from nbgrader.api import Gradebook

from searchlab.course import ROOT
from searchlab.instructor.store.results import Results

from .. import forked
from ..helpers import (
    commit_all,
    course_with,
    edit,
    example,
    graded,
    needs_bash,
    quick_course,
    refusal,
    run,
    searchlab,
    slowed,
)
from ..school import ON_TIME

MARKUP = "<img src=x onerror=document.title='hacked'>"
ROSTER = f"""Student,ID,SIS User ID,SIS Login ID,Section
"One, Jr., Zoë",11,u1,student01,A
=1+1,12,u2,student02,A
{MARKUP},13,u3,student03,B
Student Four,14,u4,student04,B
"""
WORK = {  # 11, 6, 9 and 10 points of 11
    "student01": ("inconsistent-h", "2021-03-04T12:00:00-05:00"),
    "student02": ("goal-test-uses-is", "2021-03-06T12:00:00-05:00"),
    "student03": ("repr-raises", ON_TIME),
    "student99": ("accepts-any-initial-word", ON_TIME),
}


class Classroom:
    """Four students' clones, and the copy of the project that grades them."""

    def __init__(self, folder, master):
        self.folder, self.master = folder, master
        self.out, self.clones = folder / "out", folder / "hw-submissions"
        self.commits = {}
        quick_course(folder / "course.toml")
        (folder / "roster.csv").write_text(ROSTER, encoding="utf-8")
        for student, (name, date) in WORK.items():
            clone = example(name).write(self.clones / f"hw-{student}")
            (clone / "questions.md").write_text(f"## D1\nBy {student} {MARKUP}")
            self.commits[student] = commit_all(clone, date=date)

    def arguments(self, out=None):
        files = ["--roster", self.folder / "roster.csv", "--course", self.folder / "course.toml"]
        return ["grade-class", self.clones, "--out", out or self.out, *files]

    def start(self, *more):
        return forked.started(*self.arguments(), *more, cwd=self.master)

    def grade(self, *more, status=0, **options):
        done = searchlab(*self.arguments(), *more, cwd=self.master, **options)
        assert done.returncode == status, done.stderr
        return done

    def rows(self, name):
        with open(self.out / name, encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def column(self, name, file="grades.csv"):
        return [row[name] for row in self.rows(file)]

    def mark(self, marks):
        rows = [
            {**row, "mark": marks.get(row["student"], row["mark"]), "comment": "Well put"}
            for row in self.rows("marks.csv")
        ]
        with open(self.out / "marks.csv", "w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.out / 'gradebook.db'}")


@pytest.fixture
def classroom(tmp_path, small_master):
    return Classroom(tmp_path, small_master)


def kill_after_the_first_result(classroom):
    with classroom.start("--jobs", "1") as run:
        while not Results(classroom.out / "state/results.db").load([]).scores:
            assert run.process.is_alive()
            time.sleep(0.02)
        grader = psutil.Process(run.process.pid)
        for process in [grader, *grader.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def test_a_term_of_grading(classroom, master):
    kill_after_the_first_result(classroom)
    seed = (classroom.out / "seed.txt").read_text().strip()
    done = classroom.grade()
    assert "3 to grade, 1 unchanged" in done.stdout
    assert classroom.column("automatic") == ["11", "6", "9", "", "10"]
    assert classroom.column("total") == [""] * 5
    assert classroom.column("status")[2:] == [
        "needs marking",
        "no submission",
        "not on roster; needs marking",
    ]
    assert classroom.column("commit")[:3] == list(classroom.commits.values())[:3]
    assert "commit date" in classroom.column("clock")[0]

    # Marks, one of them out of range. student02 is two days late.
    classroom.mark({"student01": "4", "student02": "2.5", "student03": "5", "student99": "0"})
    done = classroom.grade(status=2)
    assert "0 to grade" in done.stdout
    assert "row 2: '5' is not a number from 0 to 4" in done.stderr
    assert classroom.column("total") == ["19", "8.8", "", "", "10"]
    forked.nbgrader("export", "--to", "export.csv", cwd=classroom.out)
    assert {"19.0", "8.8"} < set(classroom.column("score", "export.csv"))

    # An extension, a corrected mark, and a score changed in nbgrader.
    classroom.mark({"student03": "1"})
    with (classroom.out / "extensions.csv").open("a") as file:
        file.write("student02,dogcat,2021-03-05\n")
    with classroom.gradebook() as book:
        book.find_grade("D2", "dogcat", "dogcat-partq", "student01").manual_score = 3
        book.db.commit()
    assert (
        "Moved: student02 dogcat-partq: late penalty 2.2 -> 1.1, total 8.8 -> 9.9"
        in classroom.grade().stdout
    )
    assert classroom.column("total") == ["18", "9.9", "11", "", "10"]

    # One student's fix regrades that student. A changed check regrades everyone.
    shutil.copy(ROOT / "dc.py", classroom.clones / "hw-student03")
    assert "1 to grade" in classroom.grade().stdout
    edit(
        master / "tests/dogcat/test_problem.py",
        "        if not student.call(probe.rejects, arguments):",
        "        if False:",
    )
    done = classroom.grade()
    assert "4 to grade" in done.stdout
    assert [line for line in done.stdout.splitlines() if "Moved" in line] == [
        "Moved: student99 dogcat-partq: automatic 10 -> 11, total 10 -> 11"
    ]

    assert classroom.column("DOGCAT, Part q", "canvas.csv") == ["19", "18", "9.9", "13"]
    assert classroom.column("ID", "canvas.csv") == ["", "11", "12", "13"]
    assert classroom.column("DOGCAT, Part q", "moodle.csv") == ["18", "9.9", "13"]
    assert classroom.column("name")[:2] == ["One, Jr., Zoë", "'=1+1"]
    with classroom.gradebook() as book:
        submissions = sorted(
            book.assignment_submissions("dogcat-partq"), key=lambda s: s.student_id
        )
        assert [s.score - s.late_submission_penalty for s in submissions] == [18, 9.9, 13, 11]
        assert book.find_comment("D1", "dogcat", "dogcat-partq", "student02").comment == "Well put"
    feedback = (classroom.out / "feedback" / "student02.txt").read_text(encoding="utf-8")
    for shown in ("9.9/19", "D1: 2.5/4  Well put", "(extended)", "0/3  A* finds", "goal_test("):
        assert shown in feedback
    assert seed not in feedback
    page = (classroom.out / "students" / "student02.html").read_text(encoding="utf-8")
    assert re.search(r'class="here">.*goal_test', page)
    assert (classroom.out / "seed.txt").read_text().strip() == seed


def test_two_runs_at_once_take_turns(classroom):
    with classroom.start() as one, classroom.start() as other:
        runs = [one.finished(), other.finished()]
    said = "".join(run.stdout for run in runs)
    assert [run.returncode for run in runs] == [0, 0]
    assert "Waiting" in said and "4 to grade" in said and "0 to grade" in said


def test_no_sandbox_and_a_broken_check_are_both_loud(classroom, master):
    edit(
        master / "tests/dogcat/kit.py",
        "        return self._in_the_list(KNOWN_PAIRS",
        "        1 / 0\n        return self._in_the_list(KNOWN_PAIRS",
    )
    done = classroom.grade(status=2, env={"SEARCHLAB_SANDBOX": "none"})
    assert "THERE IS NO SANDBOX" in done.stderr and "student01 was not graded" in done.stderr
    assert classroom.column("automatic") == [""] * 5
    assert classroom.column("status")[0] == "grader error"


CARELESS_CHECK = """
import os

SEEN = set()


@pytest.fixture(autouse=True)
def careless(student):
    SEEN.add(student)
    assert len(SEEN) == 1
    if b"# student03" in student.submission.files["dc.py"]:
        os._exit(9)
"""


def test_neither_a_global_nor_a_crash_in_a_check_reaches_the_next_student(classroom, master):
    with (master / "tests/dogcat/test_problem.py").open("a", encoding="utf-8") as file:
        file.write(CARELESS_CHECK)
    with (classroom.clones / "hw-student03/dc.py").open("a", encoding="utf-8") as file:
        file.write("# student03\n")
    done = classroom.grade("--jobs", "1", status=2)
    assert "student03 was not graded on dogcat-partq: Grading ended with status 9" in done.stderr
    assert classroom.column("automatic") == ["11", "6", "9", "", "10"]  # 9 for an earlier version
    assert (classroom.column("status")[2], classroom.column("total")[2]) == ("grader error", "")


def test_work_that_is_too_slow_gets_a_second_pass(tmp_path):
    course = quick_course(tmp_path / "course.toml")
    edit(course, "\nseconds = 60", "\nseconds = 3")
    folder = slowed(example("inconsistent-h"), "__repr__", 0.15).write(
        tmp_path / "class" / "student01"
    )
    _, first = graded(folder, "--assignment", "dogcat", "--course", course)
    assert "dogcat/repr" in [check["id"] for check in first["checks"] if check["too_slow"]]
    done = searchlab("grade-class", folder.parent, "--out", tmp_path / "out", "--course", course)
    assert done.returncode == 0, done.stderr
    feedback = (tmp_path / "out" / "feedback" / "student01.txt").read_text(encoding="utf-8")
    assert "11/11" in feedback and "10 times as much" in feedback


def test_a_class_can_be_graded_exhaustively(master, tmp_path):
    (master / "words34.txt.gz").write_bytes(gzip.compress(b"cat 1\ncot 2\ncog 3\ndog 4\n"))
    example("inconsistent-h").write(tmp_path / "class" / "student01")
    command = ["grade-class", tmp_path / "class", "--out", tmp_path / "out"]
    assert searchlab(*command, "--exhaustive", cwd=master).returncode == 0
    assert "All 16 pairs" in (tmp_path / "out/feedback/student01.txt").read_text(encoding="utf-8")


@needs_bash
def test_shards_merged_by_the_workflows_steps_equal_a_single_run(classroom, master):
    jobs = yaml.safe_load((ROOT / ".github/workflows/grade-class.yml").read_text())["jobs"]
    collect, grade, merge = (
        next(s["run"] for s in jobs[job]["steps"] if "\nsearchlab " in f"\n{s.get('run')}")
        for job in jobs
    )
    shutil.copy(classroom.folder / "course.toml", master)
    for clone in shutil.copytree(classroom.clones, master / "school").iterdir():
        clone.rename(f"{clone}.git")
    env = {"PREFIX": "hw", "ASSIGNMENT": "dogcat", "SEARCHLAB_SEED": "12345", "HAS_SEED": "true"}
    env |= {"GITHUB_SERVER_URL": master.as_uri(), "ORGANIZATION": "school", "GITHUB_API_URL": ""}

    def step(script, **more):
        aliases = f'searchlab() {{ "{sys.executable}" -m searchlab "$@"; }}\n'
        aliases += "gh() { basename -s .git school/*; }\n"
        return run("bash", "-ec", aliases + script, cwd=master, env=env | more)

    assert "New commits: student01, student02, student03, student99" in step(collect).stdout
    shutil.copytree(master / "grades", master / "single")
    for number in (1, 2):
        assert "2 to grade" in step(grade, SHARD=f"{number}/2").stdout
        os.renames(master / "shard", master / "shards" / f"shard-{number}")
    assert "0 to grade" in step(merge, SEARCHLAB_SEED="").stdout
    command = ["grade-class", "hw-submissions", "--out", "single"]
    assert "4 to grade" in searchlab(*command, cwd=master, env=env).stdout
    exports = ["*.csv", "*.html", "lms/*", "feedback/*", "students/*", "answers/*"]
    for path in (path for pattern in exports for path in (master / "single").glob(pattern)):
        merged = master / "grades" / path.relative_to(master / "single")
        assert path.read_bytes() == merged.read_bytes(), path.name
    assert "seeds differ" in refusal(step(merge, SEARCHLAB_SEED="1"))


@pytest.mark.slow
def test_a_students_page_shows_the_function_at_fault_and_what_a_failure_blocked(
    small_master, tmp_path
):
    course = course_with(tmp_path / "course.toml")
    part_2 = "[assignments.boggle.parts.2]\n"
    edit(course, part_2, f"{part_2}written = []\n")  # or the markers' tables take most of the time
    example("path-is-never-restored").write(tmp_path / "class/student01")
    example("syntax-error").write(tmp_path / "class/student01")
    command = ["grade-class", tmp_path / "class", "--out", tmp_path / "out", "--course", course]
    assert searchlab(*command, cwd=small_master).returncode == 0
    page = (tmp_path / "out/students/student01.html").read_text(encoding="utf-8")
    card = page[page.index('id="boggle-part2/dead-ends"') :]
    assert re.search(r'class="nf">(\w+)', card)[1] == re.search(r"a call of (\w+)", card)[1]
    assert re.search(r"It also blocked \d+ checks, worth 78 points", page)
