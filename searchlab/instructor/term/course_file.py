"""Which course.toml to use, and whether this install is the course that its user is editing."""

from pathlib import Path

from searchlab.course import ROOT, load_course
from searchlab.errors import UsageError
from searchlab.files import digest, read_tree

NAME = "course.toml"


def default_course_file() -> Path:
    """That of the master copy which the command is run in, or else the installed one."""
    master = _master_around(Path.cwd()) or ROOT
    if master != ROOT:
        _require_installed(master, [NAME])
    return master / NAME


def checked(course_file: Path) -> Path:
    """The file, unless it or the current folder is in a master copy whose edits would go unread."""
    for folder in (Path.cwd(), course_file.resolve().parent):
        master = _master_around(folder)
        if master and master != ROOT:
            _require_installed(master, [])
    return course_file


def _master_around(folder: Path) -> Path | None:
    for one in [folder, *folder.parents]:
        if (one / NAME).is_file() and (one / "searchlab" / "instructor").is_dir():
            return one.resolve()
    return None


def _require_installed(master: Path, also: list[str]) -> None:
    names = [*also, "marking.toml", "questions.md"]
    for name, own in load_course().assignments.items():
        names += [own.module, *own.support, *own.extras]
        names += [f"tests/{name}", f"tests/hidden/{name}", f"docs/{name}.md"]
    here, installed = (
        {name: digest(content) for name, content in read_tree(root, *names).items()}
        for root in (master, ROOT)
    )
    edited = sorted(name for name, _ in here.items() ^ installed.items())
    if edited:
        raise UsageError(
            f"{master / edited[0]} differs from the course that is installed, in {ROOT}, so your "
            f'edits would go unread. In {master}, run: pip install -e ".[instructor]"'
        )
