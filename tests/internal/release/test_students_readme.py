"""The students' README mentions only what their release has, and its commands and samples hold."""

import re
import shlex

import pytest

from searchlab.course import ROOT, load_course
from searchlab.deliverable import Deliverable, deliverables
from searchlab.files import write_tree
from searchlab.instructor.release.build import in_order_of_due_date
from searchlab.instructor.release.readme import readme

from .. import forked
from ..helpers import code_blocks, searchlab, short_word_lists

GUIDE = ROOT / "docs/students.md"
TOPICS = re.compile(
    r"`h`|dogcat|boggle|questions\.md|hidden|quiz|explore|analyze|packet"
    r"|Actions|Codespace|Classroom 50|on Gradescope|nbgrader|<!--"
)
# What to add to a model solution, to make the mistake that the README shows.
MISTAKES = {
    "dogcat": ("dc.py", "right = DC.actions\nDC.actions = lambda p, word: [word, *right(p, word)]"),
    "boggle": ("boggle.py", "good = possibleMoves\npossibleMoves = lambda p, b: good(p, b) | {p}"),
}


def topics(name, part, format):
    parts = in_order_of_due_date(deliverables(load_course(), [name], part))
    return set(TOPICS.findall(readme(parts, format)))


def assert_shows(printed, sample):
    """Each line of the sample is printed, as far as its `...`. A stub's line numbers may move."""
    printed, sample = (re.sub(r"at line \d+", "at line N", text) for text in (printed, sample))
    for line in sample.splitlines():
        assert line.removesuffix("...") in printed


def test_it_mentions_only_the_assignments_that_were_released():
    both_have = {"quiz", "explore", "nbgrader"}
    written = {"questions.md", "analyze", "hidden"}
    assert topics("boggle", "1", "nbgrader") == both_have | {"boggle", "packet"}
    assert topics("boggle", "2", "nbgrader") == both_have | written | {"boggle", "packet"}
    assert topics("dogcat", "", "nbgrader") == both_have | written | {"dogcat", "`h`"}


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("github", {"Actions", "Codespace"}),
        ("classroom50", {"Classroom 50", "Codespace"}),
        ("gradescope", {"on Gradescope"}),  # by which `update` knows such a release
        ("nbgrader", {"nbgrader"}),
    ],
)
def test_it_mentions_only_its_own_platform_and_the_commands_that_apply(
    format, expected, monkeypatch
):
    monkeypatch.setattr(
        Deliverable, "has_module", lambda *_: False
    )  # an assignment of checks alone
    assert topics("boggle", "1", format) == expected | {"boggle"}


def test_its_commands_run_on_a_fresh_release_and_print_what_it_shows(students_copy, tmp_path):
    write_tree(tmp_path, students_copy)
    for session in code_blocks(tmp_path / "README.md", "console"):
        command, _, sample = session.partition("\n")
        assert_shows(searchlab(*command.split()[2:], cwd=tmp_path).stdout, sample)

    write_tree(tmp_path, short_word_lists())
    text = students_copy["README.md"].decode()
    text = text.replace("explore NAME", "explore dogcat").replace("check ID", "check dogcat/loads")
    commands = set(re.findall(r"(?m)(?:^|`)searchlab (\w+ [^`\n]+)", text))
    commands.remove("grade --watch")  # which never ends, and has tests of its own
    assert len(commands) >= 8
    for command in sorted(commands - {"quiz --practice"}):  # and that needs code that runs
        done = searchlab(*shlex.split(command), cwd=tmp_path)
        assert done.returncode in (0, 1), (command, done.stderr)


@pytest.mark.parametrize("name", MISTAKES)
def test_its_sample_failures_are_what_the_grader_prints(name, tmp_path):
    module, mistake = MISTAKES[name]
    model = (ROOT / module).read_text(encoding="utf-8")
    (tmp_path / module).write_text(f"{model}\n{mistake}\n", encoding="utf-8")
    (sample,) = [block for block in code_blocks(GUIDE, "text") if f"--check {name}/" in block]
    check = sample.split()[-1]
    assert_shows(forked.searchlab("grade", tmp_path, "--check", check).stdout, sample)
