"""Builds the student's copy in memory. A file gets in only by being named here."""

import gzip
import json
import math
import re
import tomllib
from pathlib import Path, PurePosixPath

import jinja2
import tomlkit

from searchlab import questions
from searchlab.course import PACKAGE, ROOT, Course
from searchlab.deliverable import TABLE, deliverables
from searchlab.errors import UsageError
from searchlab.files import Tree, digest, read_tree
from searchlab.instructor.release import markers, refresh
from searchlab.instructor.release.refresh import master_text as master_text
from searchlab.instructor.wording import counted
from searchlab.submission import MANIFEST

WORKFLOW = ".github/workflows/classroom.yml"
WORD_LISTS = "docs/wordlists.md"
NEVER_RELEASED = ("make_table.py", "handout.py")  # of the files beside an assignment's checks
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    undefined=jinja2.StrictUndefined,
    keep_trailing_newline=True,
    trim_blocks=True,
)


def students_copy(course: Course, settings: Path, format: str = "github") -> Tree:
    """`settings` is the course.toml that `course` came from."""
    modules = [assignment.module for assignment in course.assignments.values()]
    provided = [name for a in course.assignments.values() for name in a.support + a.extras]
    checks = ["tests/__init__.py", "tests/conftest.py"]
    for name in modules + provided:
        if not (ROOT / name).exists():
            raise UsageError(f"{settings} names {name}, which is not in {ROOT}.")
    tree = read_tree(ROOT, *modules, *provided, *checks, "LICENSE")
    if any(name in master_text(WORD_LISTS) for name in provided if not name.endswith(".py")):
        tree |= read_tree(ROOT, WORD_LISTS)  # which has their terms
    for name in course.assignments:
        tree |= read_tree(ROOT, f"docs/{name}.svg") | _checks(name)
    for assignment in course.assignments.values():
        markers.require_in_functions(
            assignment.module, master_text(assignment.module), assignment.given
        )
    fresh = {name: text.decode() for name, text in refresh.refreshed(course).items()}
    for name in tree:
        if name.endswith((".py", ".md")):
            tree[name] = markers.strip(name, fresh.get(name) or master_text(name)).encode()

    for deliverable in deliverables(course):
        if table := deliverable.make_table():
            tree[f"tests/{deliverable.name}/{TABLE}"] = gzip.compress(table, 6, mtime=0)

    texts = {
        "README.md": render(
            "README.md", course=course, dates=in_order_of_due_date(course), guide=_guide(format)
        ),
        ".gitignore": render("gitignore"),
        "pyproject.toml": _project(),
        "course.toml": _settings(course, settings),
        **{f"docs/{name}.md": _handout(course, name, fresh) for name in course.assignments},
        **_questions(course),
    }
    if format == "github":  # Classroom 50 has a workflow of its own, and the others need none
        drawn = [one.name for one in deliverables(course) if one.module("explore")]
        minutes = 5 + round(3 * len(modules) * course.limits.seconds / 60)
        texts[WORKFLOW] = render("classroom.yml", minutes=minutes, drawn=drawn)
    tree |= {name: text.encode() for name, text in texts.items()} | _grader()
    theirs = [*modules, questions.FILE, "README.md", ".gitignore"]
    digests = {
        name: digest(content) for name, content in sorted(tree.items()) if name not in theirs
    }
    return tree | {MANIFEST: json.dumps(digests, indent=1).encode()}


def with_hidden_checks(course: Course, tree: Tree) -> Tree:
    """The student's copy as a private grader: every check, and still no solution."""
    for name in course.assignments:
        tree = tree | _checks(name) | read_tree(ROOT, f"tests/hidden/{name}")
    return tree | read_tree(ROOT, "tests/hidden/__init__.py")


def requirements() -> bytes:
    return "\n".join(
        [*tomllib.loads(master_text("pyproject.toml"))["project"]["dependencies"], ""]
    ).encode()


def render(template: str, **values: object) -> str:
    return TEMPLATES.get_template(f"{template}.jinja").render(values)


def _checks(name: str) -> Tree:
    files = read_tree(ROOT, f"tests/{name}")
    return {path: files[path] for path in files if PurePosixPath(path).name not in NEVER_RELEASED}


def _grader() -> Tree:
    shared = [p.name for p in PACKAGE.iterdir() if p.name not in ("instructor", "course_files")]
    return {f"searchlab/{name}": content for name, content in read_tree(PACKAGE, *shared).items()}


def _guide(format: str) -> str:
    """docs/students.md, less its title, and with this platform's way of handing in."""
    guide = master_text("docs/students.md").partition("\n")[2].strip()
    if format != "github":
        own = f"## Hand in\n\n{render('hand_in.md', format=format)}\n"
        guide = re.sub(r"(?s)## Hand in\n\n.*?\n\n", lambda _: own, guide, count=1)
    return guide


def in_order_of_due_date(course: Course) -> list[tuple[str, Course]]:
    """Each assignment or, if it has them, each of its parts. The first due comes first."""
    found = [
        (name, course.choose([name], part))
        for name, own in course.assignments.items()
        for part in ([own.part] if own.part or not own.parts else list(own.parts))
    ]
    return sorted(
        found, key=lambda one: due.timestamp() if (due := one[1].due(one[0])) else math.inf
    )


def _handout(course: Course, name: str, fresh: dict[str, str]) -> str:
    notices = []
    for _, one in in_order_of_due_date(course.choose([name])):
        due = one.due(name)
        when = f"{due:%A %d %B %Y, %H:%M} ({course.timezone})" if due else "as your instructor says"
        notices.append(f"**{one.heading(name)} is due {when}.**")
    if percent := course.late.percent_per_day:
        notices.append(f"Late work loses {percent:g}% for each day or part of one.")
    if (last_day := course.late.last_day) is not None:
        notices.append(f"Work that is more than {counted(last_day, 'day')} late does not count.")
    title, _, body = markers.strip(file := f"docs/{name}.md", fresh[file]).partition("\n")
    return "\n".join([title, "", *notices, body])


def _questions(course: Course) -> dict[str, str]:
    wanted = [key for name in course.assignments for key in course.points(name, "written")]
    if not wanted:
        return {}
    markers.require_around_answers(text := master_text(questions.FILE))
    text = markers.strip(questions.FILE, text)
    sections = questions.sections(text)
    if missing := [key for key in wanted if key not in sections]:
        raise UsageError(f"{questions.FILE} has no heading for {', '.join(missing)}.")
    preamble = questions.HEADING.split(text, maxsplit=1)[0]
    return {questions.FILE: preamble + "".join(sections[key] for key in wanted)}


def _project() -> str:
    """pyproject.toml, less what only the master copy needs."""
    project = tomlkit.parse(master_text("pyproject.toml"))
    for tool in ("ruff", "mypy", "importlinter"):
        project["tool"].pop(tool, None)
    for extra in ("instructor", "dev"):
        project["project"]["optional-dependencies"].pop(extra, None)
    return re.sub(r"\n{3,}", "\n\n", tomlkit.dumps(project))


def _settings(course: Course, path: Path) -> str:
    """The chosen assignments' settings, written afresh so that no private comment comes along."""
    table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    table["assignments"] = {
        name: table["assignments"][name] | ({"part": a.part} if a.part else {})
        for name, a in course.assignments.items()
    }
    return tomlkit.dumps(table)
