"""Each walk-through in the manual works as it is written, and prints what the page shows.

On those pages, an `sh` block is run, and a `text` block is part of what the last one printed,
with `...` for a gap. Any other block goes in the last file that the paragraph before it names:
a `diff` changes that file, and the rest are added to its end.
"""

import os
import re
import runpy
import shlex
import shutil
import sys
from typing import NamedTuple
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
import tomlkit

from searchlab.course import ROOT
from searchlab.files import write_tree

from . import forked
from .helpers import code_blocks, dated_course, edit, example, needs_bash, python, short_word_lists
from .school import answers

pytestmark = needs_bash


class Block(NamedTuple):
    language: str
    text: str
    file: str  # the last that the paragraph before it names, if any


def blocks_of(page, heading):
    """The code blocks from this heading to the next `##`."""
    text = (ROOT / page).read_text(encoding="utf-8")
    section = text[text.index(f"{heading}\n") :].split("\n## ")[0]
    blocks = []
    for before, language, code in re.findall(r"(?s)(.*?)\n\n```(\w+)\n(.*?)```", section):
        paragraph = before.split("\n\n")[-1]
        files = re.findall(r"`([\w/]+\.(?:py|toml|md))`", paragraph)
        blocks.append(Block(language, code, files[-1] if files else ""))
    return blocks


class Reader:
    """Somebody who follows a page in their own master copy."""

    def __init__(self, master):
        self.master = self.folder = master
        self.env = {
            "PYTHONPATH": os.pathsep.join([str(master), os.environ["PYTHONPATH"]]),
            "PYTEST_DEBUG_TEMPROOT": str(master.parent),  # or it would clear away earlier runs
            "BROWSER": "true",
        }
        self.now = None
        self.printed = ""

    def follow(self, *blocks):
        for block, following in zip(blocks, [*blocks[1:], None]):
            if block.language == "sh":
                shows_a_failure = following and following.text.startswith("FAIL")
                self.type(block.text, status=1 if shows_a_failure else 0)
            elif block.language == "text":
                for passage in block.text.strip().split("..."):
                    assert passage in self.printed, self.printed
            elif block.language == "diff":
                self.apply(block)
            else:
                self.append(block)

    def type(self, commands, status=0):
        self.printed = ""
        for line in commands.splitlines():
            program, *arguments = shlex.split(line)
            if program == "cd":
                self.folder = (self.folder / arguments[0]).resolve()
                continue
            if program == "searchlab":
                with self.start(*arguments) as command:
                    done = command.finished()
            else:
                done = python("-m", program, *arguments, cwd=self.folder, env=self.env)
            self.printed += done.stdout + done.stderr
            assert done.returncode == status, self.printed
        return self.printed

    def start(self, *arguments):
        options = {"cwd": self.folder, "project": self.master, "now": self.now}
        return forked.started(*arguments, env=self.env, **options)

    def apply(self, diff):
        for hunk in diff.text.split("@@\n"):
            lines = hunk.splitlines(keepends=True)
            old = "".join(line[1:] for line in lines if not line.startswith("+"))
            new = "".join(line[1:] for line in lines if not line.startswith("-"))
            edit(self.master / diff.file, old, new)

    def append(self, block):
        path = self.master / block.file
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(block.text)

    def open_the_app_and_stop_it(self, command):
        with self.start(*command.split()[1:], "--port=0") as server:
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            with browser.open(server.first_printed(r"http://127\.0\.0\.1\S+")) as page:
                assert b"student03" in page.read()
            server.process.terminate()
            assert server.finished().returncode == 0


def test_a_term_takes_at_most_twelve_commands_and_eight_flags():
    blocks = blocks_of("docs/instructors.md", "## Run a term")
    text = "".join(block.text for block in blocks if block.language == "sh")
    assert len(text.splitlines()) <= 12 and len(re.findall(r" --\w", text)) <= 8


def make_the_course_quick(master):
    """Give it the page's dates, a few checks that carry all the points, and fewer words."""
    course = tomlkit.parse(dated_course(2027))
    boggle, dogcat = course["assignments"]["boggle"], course["assignments"]["dogcat"]
    boggle["checks"] = {"loads": 18, "each-word-once": 22, "dead-ends": 6}
    boggle["hidden"] = {"new-boards": 4}
    boggle["parts"]["1"]["checks"] = ["loads"]
    dogcat["checks"] = {"loads": 2, "goal-test": 69}
    dogcat["hidden"] = {"new-ladders-steps": 9}
    (master / "course.toml").write_text(tomlkit.dumps(course), encoding="utf-8")
    write_tree(master, short_word_lists())


def test_an_instructor_runs_a_term_from_release_to_returned_feedback(master, school, host):
    blocks = blocks_of("docs/instructors.md", "## Run a term")
    release, released, init, sync, status, part_1, part_2, update, dogcat = blocks
    instructor = Reader(master)
    school.out = school.home / "grades"
    boggles = {"student01": "plain", "student02": "loses-dead-ends"}

    def sync_mark_and_return(block, points, key):
        before, mark, after = block.text.splitlines()
        assert "unmarked: student01, student02" in instructor.type(before)
        school.fill_in(points)
        school.add_row("student03", key, 0, "Nothing was handed in")
        instructor.open_the_app_and_stop_it(mark)
        return instructor.type(after)

    make_the_course_quick(master)
    instructor.now = "2027-01-25T12:00:00Z"
    instructor.follow(release, released)
    host.enrol(*boggles, "student03")
    instructor.type(init.text.replace("https://github.com/ORGANIZATION/ai-", f"{host.folder}/hw-"))
    for student in [*boggles, "student03"]:
        shutil.copytree(school.home / "template", host.own(student))
        host.push(student, {}, "2027-01-26T12:00:00Z")

    for student, name in boggles.items():
        host.push(student, {"boggle.py": example(name).source()}, "2027-02-03T12:00:00Z")
    instructor.now = "2027-02-05T12:00:00Z"
    instructor.follow(sync, status, part_1)
    assert "Held back (boggle-part2, open): student01, student02" in instructor.printed
    assert "18/18" in host.show("student02", "searchlab-feedback:boggle-part1.txt")
    school.add_row("student03", "boggle-part1", 0, "Nothing was handed in")

    for student in boggles:
        host.push(student, {"questions.md": answers(student, "B")}, "2027-02-10T12:00:00Z")
    instructor.now = "2027-02-12T12:00:00Z"
    sync_mark_and_return(part_2, 9, "boggle-part2")
    returned = host.show("student02", "searchlab-feedback:boggle-part2.txt")
    assert "71/82" in returned and "Not in your report: JEON" in returned

    instructor.follow(update)
    for student in boggles:
        host.pull(student)
        assert "## D5" in (host.own(student) / "questions.md").read_text("utf-8")
        files = {
            "dc.py": example("inconsistent-h").source(),
            "questions.md": answers(student, "B") + answers(student),
        }
        host.push(student, files, "2027-03-03T12:00:00Z")
    instructor.now = "2027-03-05T12:00:00Z"
    assert "Every total has been returned" in sync_mark_and_return(dogcat, 4, "dogcat")
    assert school.column("total", "term.csv") == ["195", "189", "0"]


def test_an_author_writes_a_search_assignment(master):
    Reader(master).follow(*blocks_of("docs/authors.md", "## Write a search assignment"))


def test_an_author_adds_a_check(master):
    Reader(master).follow(*blocks_of("docs/authors.md", "## Add a check"))


def test_an_author_writes_an_assignment_that_is_not_a_search(master):
    page = "docs/authors/other-assignments.md"
    Reader(master).follow(*blocks_of(page, "# An assignment that is not a search"))


def test_a_contributor_adds_an_export_format(master):
    shutil.copytree(ROOT / "tests/internal", master / "tests/internal")
    Reader(master).follow(*blocks_of("docs/contributors.md", "## Make a first change"))


def test_an_instructor_makes_up_a_class_to_try_the_app_on(school, monkeypatch):
    *_, block = blocks_of("docs/instructors/marking.md", "# Marking in the browser")
    _, script, *arguments = block.text.splitlines()[0].split()
    (school.home / "master").mkdir()
    monkeypatch.chdir(school.home / "master")
    monkeypatch.setattr(sys, "argv", [script, *arguments])
    monkeypatch.setattr(sys, "path", sys.path.copy())  # which the script adds to
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(ROOT / script), run_name="__main__")
    school.out = school.home / "sample-grades"
    assert "Next: searchlab" in school.do("status") and school.rows("marks.csv")


@pytest.mark.parametrize(
    ("page", "test"),
    [
        ("README.md", "test_the_model_solutions_get_full_marks_both_ways"),
        ("README.md", "test_an_installed_copy_grades_and_releases"),
        ("README.md", "test_the_readme_shows_real_feedback"),
        ("docs/students.md", "test_from_a_release_to_full_marks_in_the_workflow"),
        (
            "docs/instructors/term.md",
            "test_shards_merged_by_the_workflows_steps_equal_a_single_run",
        ),
        ("docs/instructors/quizzes.md", "test_a_class_gets_sheets_and_keys_that_a_rerun"),
        ("docs/instructors/similar.md", "test_copies_come_first"),
    ],
)
def test_the_commands_of_other_pages_are_run_by_other_tests(page, test):
    sources = (path.read_text("utf-8") for path in (ROOT / "tests/internal").glob("*/test_*.py"))
    assert (ROOT / page).exists() and any(f"def {test}" in source for source in sources)


def test_the_readme_sets_up_and_tests_as_the_ci_script_does():
    script = (ROOT / ".ci/run").read_text(encoding="utf-8")
    _, to_test = code_blocks(ROOT / "README.md", "sh")
    *_, install, test = to_test.strip().split(" && ")
    assert install.removeprefix("pip install") in script and test in script
