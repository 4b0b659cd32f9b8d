"""The instructor's subcommands. Each imports what it needs only when it runs."""

import argparse
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from searchlab.course import load_course
from searchlab.errors import UsageError
from searchlab.instructor.term.target import Target

Add = Callable[..., object]
OUT = "the term's folder, if you are not in it"
CLONES = "a folder of clones, or an LMS's download"
PUSH = "do it, and not just say what would be done"


def add_commands(command: Callable[[Callable[..., bool]], Add]) -> None:
    add = command(init)
    add("out", nargs="?", type=Path, metavar="OUT", help="the folder to make")
    add("--roster", type=Path, metavar="FILE", help="from an LMS or Classroom 50")
    add("--url", metavar="PATTERN", help="each repository's, with {username} or {group} in it")
    add("--from", dest="download", type=Path, metavar="DIR", help=f"or {CLONES}")
    add("--api", metavar="URL", help="GitHub's API, for a server other than github.com")
    add("--canvas", metavar="COURSE_URL", help="take the class from it, with CANVAS_TOKEN")

    add = command(sync)
    add("out", nargs="?", type=Path, metavar="OUT", help=OUT)
    add("--jobs", type=count, metavar="N", help="how many to grade at once")

    add = command(status)
    add("out", nargs="?", type=Path, metavar="OUT", help=OUT)
    add("--json", action="store_true", help="the same, for a program to read")

    add = command(mark)
    add("out", nargs="?", type=Path, metavar="OUT", help=OUT)
    add("--port", type=port, default=8471, metavar="N", help="8471 unless given; 0 for any")
    add("--host", default="127.0.0.1", metavar="H", help="listen here, not on loopback")
    add("--marker", action="extend", nargs="+", metavar="NAME", help="print a link for each")
    add("--no-browser", action="store_true", help="do not open the first link")
    add("--merge", type=Path, metavar="COPY", help="take in the marks made on a copy, and stop")

    add = command(return_)
    add("out", nargs="?", type=Path, metavar="OUT", help=OUT)
    add("--push", action="store_true", help=PUSH)
    add("--to", type=Path, metavar="DIR", help="to the origin of each clone here, not the term's")
    add("--zip", type=Path, metavar="FILE", help="or in this zip, for Canvas or Moodle")
    add("--canvas", action="store_true", help="or to the term's Canvas course, with the totals")
    add("--overwrite", action="store_true", help="even over grades that others entered in Canvas")
    add("--jobs", type=count, default=8, metavar="N", help="how many at once (8)")

    add = command(accept)
    add("out", nargs="?", type=Path, metavar="OUT", help=OUT)
    add("--student", action="extend", nargs="+", default=[], metavar="ID", help="only for these")

    add = command(history)
    add("out", nargs="?", type=Path, metavar="OUT", help=OUT)
    add("student", metavar="STUDENT")

    add = command(release)
    add("folder", type=Path, metavar="OUT")
    add("--format", choices=["github", "classroom50", "gradescope", "nbgrader"], default="github")
    add("--seed", type=int, default=0, metavar="N", help="for Gradescope or nbgrader to use")

    command(refresh)

    add = command(new)
    add("name", metavar="NAME", help="for the module and the assignment, such as maze")
    add(
        "--like", default="starter", metavar="EXAMPLE", help="or eightpuzzle: a folder in examples/"
    )

    add = command(update)
    add("folder", nargs="?", type=Path, metavar="DIR", help=f"the students' clones, or {OUT}")
    add("--push", action="store_true", help=PUSH)
    add("--jobs", type=count, default=8, metavar="N", help="how many at once (8)")

    add = command(similar)
    add("folder", nargs="?", type=Path, metavar="DIR", help=f"{CLONES}, if not the term's work")
    add("--out", type=Path, help=OUT)
    add("--archive", type=Path, action="extend", nargs="+", default=[], metavar="PAST")
    add("--roster", type=Path, metavar="FILE", help="for the groups, if the term has none yet")

    add = command(collect)
    add("folder", nargs="?", type=Path, metavar="DIR", help="for the clones, if not the term's own")
    add("--out", type=Path, help=OUT)
    add("--roster", type=Path, metavar="FILE")
    add("--url", metavar="PATTERN", help="with {username} or {group} in it")
    add("--api", metavar="URL", help="GitHub's API, for a server other than github.com")
    add("--jobs", type=count, default=8, metavar="N", help="how many at once (8)")

    add = command(grade_class)
    add("folder", nargs="?", type=Path, metavar="DIR", help=CLONES)
    add("--out", type=Path, help=OUT)
    add("--roster", type=Path, metavar="FILE", help="from an LMS or Classroom 50")
    add("--jobs", type=count, metavar="N", help="how many to grade at once")
    add("--exhaustive", action="store_true", help="every case from now on, however long it takes")
    add("--shard", type=shard, metavar="I/N", help="grade only this share, and export nothing")
    add("--merge", type=Path, nargs="+", default=[], metavar="SHARD", help="take their results")


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def port(text: str) -> int:
    if not 0 <= int(text) < 2**16:
        raise ValueError
    return int(text)


def shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"{text!r} should be like 2/4, counting from 1")
    return int(match[1]), int(match[2])


def init(
    target: Target,
    roster: Path | None,
    url: str | None,
    download: Path | None,
    api: str | None,
    canvas: str | None,
) -> bool:
    """Make a term's folder, which remembers the course, the roster and where the work is."""
    from searchlab.instructor.term.commands import init

    if canvas:
        from searchlab.instructor.canvas.taking import checked_link

        canvas = checked_link(canvas)
    return init(target, roster, url, download, api, canvas)


def sync(target: Target, jobs: int | None) -> bool:
    """Collect, grade whatever is stale, take in edits and write the exports."""
    from searchlab.instructor.term.sync import Grading, sync

    return sync(target, Grading(jobs), _from_canvas)


def _from_canvas(*arguments: Any) -> Any:
    from searchlab.instructor.canvas.taking import take

    return take(*arguments)


def status(target: Target, json: bool) -> bool:
    """Say where the term is, and what to do next."""
    from searchlab.instructor.term.commands import show_status

    show_status(target, json)
    return True


def mark(
    target: Target,
    port: int,
    host: str,
    marker: list[str] | None,
    no_browser: bool,
    merge: Path | None,
) -> bool:
    """Mark the written answers, review the class and settle disputes, in a browser."""
    if merge:
        from searchlab.instructor.term import commands

        return commands.merge(target, merge)
    from searchlab.instructor.term.serving import open_for_marking
    from searchlab.instructor.web.serve import serve

    serve(*open_for_marking(target), host, port, marker, browse=not no_browser)
    return True


def return_(
    target: Target,
    push: bool,
    to: Path | None,
    zip: Path | None,
    canvas: bool,
    overwrite: bool,
    jobs: int,
) -> bool:
    """Give each student whose total is final their feedback."""
    from searchlab.instructor.term.returning import give_back

    if canvas:
        from searchlab.instructor.canvas.sending import send

        return give_back(target, to, zip, push, jobs, partial(send, push=push, overwrite=overwrite))
    if overwrite:
        raise UsageError("--overwrite is for --canvas.")
    return give_back(target, to, zip, push, jobs)


def accept(target: Target, student: list[str]) -> bool:
    """Let returned totals change as `status` says that newer work or settings would change them."""
    from searchlab.instructor.term.commands import accept

    return accept(target, student)


def history(target: Target, student: str) -> bool:
    """Explain a student's totals line by line, with every decision behind them."""
    from searchlab.instructor.term.commands import show_history

    show_history(target, student)
    return True


def release(target: Target, folder: Path, format: str, seed: int) -> bool:
    """Write the students' copy to OUT, with no solutions in it."""
    from searchlab.instructor.release.command import release
    from searchlab.instructor.term.opening import course_file_in_force

    file = course_file_in_force(target.course_file)
    release(load_course(file).choose(target.assignments, target.part), file, folder, format, seed)
    return True


def refresh(target: Target) -> bool:
    """Rewrite the model solutions' tables and the handouts' samples to agree with course.toml."""
    from searchlab.instructor.release.refresh import refresh
    from searchlab.instructor.term.opening import course_file_in_force

    refresh(
        load_course(course_file_in_force(target.course_file)).choose(
            target.assignments, target.part
        )
    )
    return True


def new(target: Target, name: str, like: str) -> bool:
    """Add a small working search assignment to the course, for you to make your own."""
    from searchlab.instructor.release.new import new
    from searchlab.instructor.term.course_file import checked, default_course_file

    new(name, like, checked(target.course_file or default_course_file()))
    return True


def update(target: Target, folder: Path | None, push: bool, jobs: int) -> bool:
    """Bring a new release into the students' repositories, and keep all that they wrote."""
    from searchlab.instructor.term.updating import update_repositories

    return update_repositories(target, folder, push, jobs)


def similar(target: Target, folder: Path | None, archive: list[Path], roster: Path | None) -> bool:
    """Rank pairs of programs that are alike, for a person to look at."""
    from searchlab.instructor.similar.command import similar

    return similar(target, folder, archive, roster)


def collect(
    target: Target,
    folder: Path | None,
    roster: Path | None,
    url: str | None,
    api: str | None,
    jobs: int,
) -> bool:
    """Fetch everyone's repository and note when each commit was first seen, but grade nothing."""
    from searchlab.instructor.term.sync import collect_only

    return collect_only(target, folder, roster, url, api, jobs)


def grade_class(
    target: Target,
    folder: Path | None,
    roster: Path | None,
    jobs: int | None,
    exhaustive: bool,
    shard: tuple[int, int] | None,
    merge: list[Path],
) -> bool:
    """Do what sync does, on the work in DIR."""
    from searchlab.instructor.term.sync import Grading, sync

    return sync(
        target, Grading(jobs, exhaustive, shard, tuple(merge)), _from_canvas, folder, roster
    )
