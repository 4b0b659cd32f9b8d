"""Brings the master's files up to date with course.toml, by each assignment's handout.py.

A handout.py has two dicts of functions:

    CONSTANTS   by (file, name): gives the source of that top-level name's value
    PASSAGES    by name: gives the text between `<!-- name -->` and `<!-- end -->`, in the handout
                or in a model answer
"""

import ast
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from searchlab.course import ROOT, Course
from searchlab.deliverable import Deliverable
from searchlab.files import Tree, read_tree, write_tree, write_whole
from searchlab.instructor.release import markers
from searchlab.work import questions

PASSAGE = re.compile(
    r"(?s)<!-- (?!end )(?P<name>[a-z][a-z0-9 -]*) -->\n(?P<text>.*?)\n<!-- end -->"
)
TIMING = re.compile(r"(?<=time:)[\d.]+|[\d.]+(?= seconds)")  # which differs from run to run
# The start of a sample of a student's first grading.
FIRST_SCORE = re.compile(
    r"(?m)^(?P<command>\$ searchlab grade (?P<name>\w+)(?: --part (?P<part>\w+))?)\n.*: 0/\d+$"
)


def refresh(deliverables: list[Deliverable]) -> None:
    """Rewrite each file of the master that disagrees with the settings, and say which."""
    fresh = refreshed(deliverables) | _refreshed_answers(deliverables)
    stale = [name for name, content in fresh.items() if content.decode() != master_text(name)]
    for name in stale:
        write_whole(ROOT / name, fresh[name])
    print(f"Rewrote {', '.join(stale)}." if stale else "Everything agrees with course.toml.")


def refreshed(deliverables: list[Deliverable]) -> Tree:
    """The code and the handouts as they follow from the settings. Nothing is written."""
    tree = refreshed_code(deliverables)
    for deliverable in deliverables:
        assignment = deliverable.assignment
        files = read_tree(ROOT, assignment.module, *assignment.support, *assignment.extras)
        handout = f"docs/{deliverable.name}.md"
        with tempfile.TemporaryDirectory() as scratch:
            write_tree(Path(scratch), files | tree)  # for the commands that a passage runs
            rewrite = partial(_refreshed_passage, deliverable, handout, Path(scratch))
            text = PASSAGE.sub(rewrite, master_text(handout))
        tree[handout] = with_true_totals(text, deliverable.course).encode()
    return tree


def refreshed_code(deliverables: list[Deliverable]) -> Tree:
    """The Python files that have CONSTANTS, with the values that follow from the settings."""
    texts: dict[str, str] = {}
    for deliverable in deliverables:
        handout = deliverable.module("handout")
        if not handout:
            continue
        for (file, name), make_value in handout.CONSTANTS.items():
            if (ROOT / file).exists():
                text = texts.get(file) or master_text(file)
                texts[file] = _with_value(file, text, name, make_value())
    return {file: text.encode() for file, text in texts.items()}


def with_true_totals(text: str, course: Course) -> str:
    """The text, with this course's title and points in each sample of a first grading."""

    def first_score(old: re.Match[str]) -> str:
        assignment = course.assignments.get(old["name"])
        if not assignment or old["part"] not in (None, *assignment.parts):
            return old[0]
        graded = Deliverable(course, old["name"], old["part"] or assignment.part)
        visible = [points for row, points in graded.checks.items() if row not in assignment.hidden]
        return f"{old['command']}\n{graded.title}: 0/{sum(visible)}"

    return FIRST_SCORE.sub(first_score, text)


def master_text(name: str) -> str:
    """The text of one of the master copy's files, with Unix line endings."""
    return questions.decode((ROOT / name).read_bytes()) + "\n"


def _refreshed_answers(deliverables: list[Deliverable]) -> Tree:
    """questions.md, with the passages in these deliverables' model answers worked out again."""
    text = master_text(questions.FILE)
    sections = questions.sections(text)
    for deliverable in deliverables:
        rewrite = partial(_refreshed_passage, deliverable, questions.FILE, ROOT)
        for id in sections.keys() & deliverable.assignment.written:
            text = text.replace(sections[id], PASSAGE.sub(rewrite, sections[id]))
    return {questions.FILE: text.encode()}


def _with_value(file: str, text: str, name: str, new_value: str) -> str:
    """The file's text, with new source for the value that it assigns to this name."""
    old = _value_assigned(markers.parse(file, text), name)
    if old is None:
        return text
    lines = text.encode().split(b"\n")  # ast counts columns in bytes
    first = old.lineno - 1
    last = (old.end_lineno or old.lineno) - 1
    before = lines[first][: old.col_offset]
    after = lines[last][old.end_col_offset :]
    lines[first : last + 1] = [before + new_value.encode() + after]
    return b"\n".join(lines).decode()


def _value_assigned(module: ast.Module, name: str) -> ast.expr | None:
    for statement in module.body:
        if not isinstance(statement, ast.Assign | ast.AnnAssign):
            continue
        if statement.value and re.match(rf"{name}\b", ast.unparse(statement)):
            return statement.value
    return None


def _refreshed_passage(
    deliverable: Deliverable, file: str, folder: Path, old: re.Match[str]
) -> str:
    """The passage worked out again, with its comments. If that fails, it stays as it is."""
    handout = deliverable.module("handout")
    passages = handout.PASSAGES if handout else {}
    name = old["name"]
    try:
        text = passages[name](partial(_terminal_lines, folder))
    except (LookupError, subprocess.SubprocessError):  # another word list may lack the words
        print(f"Warning: '{name}' in {file} could not be worked out again.", file=sys.stderr)
        return old[0]
    if TIMING.sub("", text) == TIMING.sub("", old["text"]):
        return old[0]
    return f"<!-- {name} -->\n{text}\n<!-- end -->"


def _terminal_lines(folder: Path, command: str) -> list[str]:
    """What a terminal shows for `python COMMAND`, run in the folder."""
    arguments = [sys.executable, "-X", "utf8", *command.split()]
    done = subprocess.run(
        arguments, cwd=folder, capture_output=True, encoding="utf-8", check=True, timeout=60
    )
    return [f"$ python {command}", *done.stdout.rstrip().splitlines()]
