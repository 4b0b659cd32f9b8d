"""Builds the student's copy in memory. A file gets in only by being named here."""

import gzip
import json
import math
import re
import tomllib
from dataclasses import replace
from pathlib import Path, PurePosixPath

import tomlkit

from searchlab.course import PACKAGE, ROOT
from searchlab.deliverable import TABLE, Deliverable
from searchlab.errors import UsageError
from searchlab.files import Tree, digest, read_tree
from searchlab.instructor.release import markers, refresh
from searchlab.instructor.release.readme import readme
from searchlab.instructor.release.refresh import master_text
from searchlab.instructor.release.rendering import render
from searchlab.instructor.wording import counted
from searchlab.work import questions
from searchlab.work.submission import MANIFEST

WORKFLOW = ".github/workflows/classroom.yml"
DEV_CONTAINER = ".devcontainer/devcontainer.json"
WORD_LISTS = "docs/wordlists.md"
# Besides their code and answers, students may change these without being warned.
FREE_TO_EDIT = ("README.md", ".gitignore", DEV_CONTAINER)
# These stand beside an assignment's checks, and work out its answers.
NEVER_RELEASED = ("make_table.py", "handout.py")


def students_copy(deliverables: list[Deliverable], settings: Path, format: str = "github") -> Tree:
    """The files that students get. `settings` is the course.toml that the deliverables are from."""
    _require_named_files(deliverables, settings)
    for deliverable in deliverables:
        module = deliverable.assignment.module
        markers.require_in_functions(module, master_text(module), deliverable.assignment.given)

    refreshed = refresh.refreshed(deliverables)
    texts = {
        "README.md": readme(in_order_of_due_date(deliverables), format),
        ".gitignore": render("gitignore"),
        "pyproject.toml": _students_pyproject(),
        "course.toml": _students_settings(deliverables, settings),
    }
    for deliverable in deliverables:
        name = f"docs/{deliverable.name}.md"
        texts[name] = _with_deadlines(deliverable, markers.strip(name, refreshed[name].decode()))
    if question_ids := [id for deliverable in deliverables for id in deliverable.written]:
        texts[questions.FILE] = _blank_questions(question_ids)
    texts |= _platform_files(deliverables, format)

    tree = _without_solutions(_course_files(deliverables), refreshed)
    tree |= _tables(deliverables)
    tree |= {name: text.encode() for name, text in texts.items()}
    tree |= _grader()
    tree[MANIFEST] = _manifest(tree, deliverables)
    return tree


def with_hidden_checks(deliverables: list[Deliverable], tree: Tree) -> Tree:
    """The student's copy as a private grader: every check, and still no solution."""
    grader = dict(tree)
    for deliverable in deliverables:
        grader |= _checks(deliverable)  # with any HIDDEN TESTS that were stripped from them
        grader |= read_tree(ROOT, f"tests/hidden/{deliverable.name}")
    return grader | read_tree(ROOT, "tests/hidden/__init__.py")


def requirements() -> bytes:
    """A requirements.txt of the libraries that grading needs."""
    libraries = tomllib.loads(master_text("pyproject.toml"))["project"]["dependencies"]
    return "".join(f"{library}\n" for library in libraries).encode()


def in_order_of_due_date(deliverables: list[Deliverable]) -> list[Deliverable]:
    """The deliverables, the first due first. A whole assignment with parts is listed as those."""
    parts = []
    for deliverable in deliverables:
        if deliverable.part or not deliverable.assignment.parts:
            parts.append(deliverable)
        else:
            parts += [replace(deliverable, part=part) for part in deliverable.assignment.parts]
    return sorted(parts, key=lambda part: part.due.timestamp() if part.due else math.inf)


def _require_named_files(deliverables: list[Deliverable], settings: Path) -> None:
    for deliverable in deliverables:
        assignment = deliverable.assignment
        for name in [assignment.module, *assignment.support, *assignment.extras]:
            if not (ROOT / name).exists():
                raise UsageError(f"{settings} names {name}, which is not in {ROOT}.")


def _course_files(deliverables: list[Deliverable]) -> Tree:
    """The files that are copied from the master, with the solutions still in them."""
    tree = read_tree(ROOT, "tests/__init__.py", "tests/conftest.py", "LICENSE")
    for deliverable in deliverables:
        assignment = deliverable.assignment
        provided = assignment.support + assignment.extras
        tree |= read_tree(ROOT, assignment.module, *provided, f"docs/{deliverable.name}.svg")
        tree |= _checks(deliverable)
        data_files = [name for name in provided if not name.endswith(".py")]
        if any(name in master_text(WORD_LISTS) for name in data_files):
            tree |= read_tree(ROOT, WORD_LISTS)  # which has the terms that they are shared under
    return tree


def _checks(deliverable: Deliverable) -> Tree:
    files = read_tree(ROOT, f"tests/{deliverable.name}")
    return {
        path: content
        for path, content in files.items()
        if PurePosixPath(path).name not in NEVER_RELEASED
    }


def _without_solutions(tree: Tree, refreshed: Tree) -> Tree:
    """The files with their marked regions stripped. A refreshed file is used where there is one."""
    stripped = dict(tree)
    for name in tree:
        if name.endswith((".py", ".md")):
            text = refreshed[name].decode() if name in refreshed else master_text(name)
            stripped[name] = markers.strip(name, text).encode()
    return stripped


def _tables(deliverables: list[Deliverable]) -> Tree:
    """The answers that each make_table.py works out, which go out in its place."""
    tables = {}
    for deliverable in deliverables:
        if table := deliverable.make_table():
            path = f"tests/{deliverable.name}/{TABLE}"
            tables[path] = gzip.compress(table, compresslevel=6, mtime=0)
    return tables


def _grader() -> Tree:
    """The searchlab package, less all that only instructors get."""
    names = [path.name for path in PACKAGE.iterdir() if path.name != "course_files"]
    return {
        f"searchlab/{name}": content
        for name, content in read_tree(PACKAGE, *names).items()
        if "instructor" not in PurePosixPath(name).parts
    }


def _platform_files(deliverables: list[Deliverable], format: str) -> dict[str, str]:
    """What a repository on GitHub needs: a Codespace, and a workflow that grades each push."""
    files = {}
    if format in ("github", "classroom50"):
        files[DEV_CONTAINER] = render("devcontainer.json")
    if format == "github":  # Classroom 50 has a workflow of its own
        grading_seconds = len(deliverables) * deliverables[0].limits.seconds
        files[WORKFLOW] = render(
            "classroom.yml",
            minutes=5 + round(3 * grading_seconds / 60),
            drawn=[each.name for each in deliverables if each.has_module("explore")],
        )
    return files


def _manifest(tree: Tree, deliverables: list[Deliverable]) -> bytes:
    """The digest of each file that students should leave alone, by which `grade` warns them."""
    modules = [deliverable.assignment.module for deliverable in deliverables]
    editable = {*modules, questions.FILE, *FREE_TO_EDIT}
    digests = {name: digest(tree[name]) for name in sorted(tree) if name not in editable}
    return json.dumps(digests, indent=1).encode()


def _with_deadlines(deliverable: Deliverable, handout: str) -> str:
    """The handout, with its due dates and the rules for late work under its title."""
    course = deliverable.course
    notices = []
    for part in in_order_of_due_date([deliverable]):
        if part.due:
            when = f"{part.due:%A %d %B %Y, %H:%M} ({course.timezone})"
        else:
            when = "as your instructor says"
        notices.append(f"**{part.title} is due {when}.**")
    late = course.late
    if late.percent_per_day:
        notices.append(f"Late work loses {late.percent_per_day:g}% for each day or part of one.")
    if late.last_day is not None:
        days = counted(late.last_day, "day")
        notices.append(f"Work that is more than {days} late does not count.")
    title, _, body = handout.partition("\n")
    return "\n".join([title, "", *notices, body])


def _blank_questions(ids: list[str]) -> str:
    """questions.md with only these questions, and without the model answers."""
    with_answers = master_text(questions.FILE)
    markers.require_around_answers(with_answers)
    blank = markers.strip(questions.FILE, with_answers)
    sections = questions.sections(blank)
    if missing := [id for id in ids if id not in sections]:
        raise UsageError(f"{questions.FILE} has no heading for {', '.join(missing)}.")
    preamble = questions.HEADING.split(blank, maxsplit=1)[0]
    return preamble + "".join(sections[id] for id in ids)


def _students_pyproject() -> str:
    """pyproject.toml, less what only the master copy needs."""
    pyproject = tomlkit.parse(master_text("pyproject.toml"))
    for tool in ("ruff", "mypy", "importlinter"):
        pyproject["tool"].pop(tool, None)
    for extra in ("instructor", "dev"):
        pyproject["project"]["optional-dependencies"].pop(extra, None)
    return re.sub(r"\n{3,}", "\n\n", tomlkit.dumps(pyproject))


def _students_settings(deliverables: list[Deliverable], path: Path) -> str:
    """course.toml with only these assignments, written afresh so that no comment comes along."""
    settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    released = {}
    for deliverable in deliverables:
        assignment = settings["assignments"][deliverable.name]
        if deliverable.part:
            assignment["part"] = deliverable.part
        released[deliverable.name] = assignment
    settings["assignments"] = released
    return tomlkit.dumps(settings)
