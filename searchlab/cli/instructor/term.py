"""The commands that run a term. OUT is the term's folder, which inside it may be left out."""

from __future__ import annotations

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from searchlab.cli.command import Several
from searchlab.cli.flags import PATH, assignment
from searchlab.cli.instructor import flags
from searchlab.cli.instructor.flags import instructors_command
from searchlab.errors import UsageError

if TYPE_CHECKING:
    from datetime import datetime

    from searchlab.instructor.facts.rules import Rules
    from searchlab.instructor.store.term import Term
    from searchlab.instructor.term.report import Report
    from searchlab.instructor.term.roster_changes import WhichGroups
    from searchlab.instructor.term.target import Target


@instructors_command(
    "searchlab init ../grades --roster roster.csv --from ../downloads",
    'searchlab init ../grades --roster roster.csv --url "git@github.com:ORG/ai-{username}"',
)
@flags.out
@flags.roster
@flags.url
@click.option(
    "--from", "download", type=PATH, metavar="DIR", help="Or clones, or an LMS's download."
)
@click.option("--canvas", metavar="COURSE_URL", help="Take the class from it, with CANVAS_TOKEN.")
@flags.api
@flags.narrowing
def init(
    target: Target,
    roster: Path | None,
    url: str | None,
    download: Path | None,
    canvas: str | None,
    api: str | None,
) -> bool:
    """Make a term's folder, OUT, or change its settings.

    It remembers the course, the roster and where the work is, so later commands need no flags.
    """
    from searchlab.instructor.term.init import init

    if canvas:
        from searchlab.instructor.canvas.taking import checked_link

        canvas = checked_link(canvas)
    return init(target, roster=roster, url=url, download=download, api=api, canvas=canvas)


@instructors_command("searchlab sync")
@flags.out
@flags.groups
@flags.graders
@flags.narrowing
def sync(target: Target, groups: WhichGroups, jobs: int | None) -> bool:
    """Collect the work, grade what is new, and write the grades.

    It also takes in your edits to the sheets. OUT is the term's folder, if you are not in it.
    """
    from searchlab.instructor.term.sync import Grading, sync

    return sync(target, Grading(jobs), _take_from_canvas, groups=groups)


def _take_from_canvas(
    term: Term, wanted: list[Rules], scratch: Path, now: datetime, groups: WhichGroups
) -> Report:
    """Canvas's libraries are slow to import, so only a term that uses it does."""
    from searchlab.instructor.canvas.taking import take

    return take(term, wanted, scratch, now, groups)


@instructors_command("searchlab status")
@flags.out
@click.option("--json", "as_json", is_flag=True, help="The same, for a program to read.")
@flags.narrowing
def status(target: Target, as_json: bool) -> bool:
    """Say where the term is, and what to do next.

    OUT is the term's folder, if you are not in it.
    """
    from searchlab.instructor.term.showing import show_status

    show_status(target, as_json=as_json)
    return True


@instructors_command("searchlab mark", "searchlab mark --marker ta01 ta02")
@flags.out
@click.option("--marker", "markers", cls=Several, metavar="NAME...", help="Print a link for each.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8471,
    show_default=True,
    metavar="N",
    help="Listen on this port, or on any if it is 0.",
)
@click.option("--host", default="127.0.0.1", metavar="H", help="Listen here, not on loopback.")
@click.option("--no-browser", is_flag=True, help="Do not open the first link.")
@click.option("--merge", type=PATH, metavar="COPY", help="Take in a copy's marks, and stop.")
def mark(
    target: Target,
    markers: tuple[str, ...],
    port: int,
    host: str,
    no_browser: bool,
    merge: Path | None,
) -> bool:
    """Mark written answers and review the class, in a browser.

    OUT is the term's folder, if you are not in it.
    """
    if merge:
        from searchlab.instructor.term import merging

        return merging.merge(target, merge)

    from searchlab.instructor.term.serving import open_for_marking
    from searchlab.instructor.web.serve import serve

    session, publisher = open_for_marking(target)
    serve(session, publisher, host, port, list(markers), browse=not no_browser)
    return True


@instructors_command("searchlab return --push", "searchlab return --zip feedback.zip")
@flags.out
@flags.push
@click.option("--to", type=PATH, metavar="DIR", help="To the origin of each clone in DIR.")
@click.option(
    "--zip", "zip_file", type=PATH, metavar="FILE", help="Or in this zip, for Canvas or Moodle."
)
@click.option("--canvas", is_flag=True, help="Or to the term's Canvas course, with the totals.")
@click.option("--overwrite", is_flag=True, help="Even over grades that others entered in Canvas.")
@flags.connections
@flags.narrowing
def return_(
    target: Target,
    push: bool,
    to: Path | None,
    zip_file: Path | None,
    canvas: bool,
    overwrite: bool,
    jobs: int,
) -> bool:
    """Give each student whose total is final their feedback.

    OUT is the term's folder, if you are not in it.
    """
    from searchlab.instructor.term.returning import give_back

    if canvas:
        from searchlab.instructor.canvas.sending import send

        to_canvas = partial(send, push=push, overwrite=overwrite)
        return give_back(target, to=to, zip_file=zip_file, push=push, jobs=jobs, to_lms=to_canvas)
    if overwrite:
        raise UsageError("--overwrite is for --canvas.")
    return give_back(target, to=to, zip_file=zip_file, push=push, jobs=jobs)


@instructors_command("searchlab accept --student student01")
@flags.out
@click.option("--student", "students", cls=Several, metavar="ID...", help="Only for these.")
@flags.narrowing
def accept(target: Target, students: tuple[str, ...]) -> bool:
    """Let returned totals follow newer work or settings.

    `searchlab status` lists what would change. OUT is the term's folder, if you are not in it.
    """
    from searchlab.instructor.term.accepting import accept

    return accept(target, list(students))


@instructors_command("searchlab history student01")
@click.argument("words", nargs=-1, required=True, metavar="[OUT] STUDENT")
@flags.narrowing
def history(target: Target, words: tuple[str, ...]) -> bool:
    """Explain a student's totals, with every decision behind them.

    OUT is the term's folder, if you are not in it.
    """
    from searchlab.instructor.term.showing import show_history

    *folders, student = words
    if len(folders) > 1:
        raise click.UsageError("Name one student. Put a name with spaces in quotes.")
    show_history(target._replace(out=Path(folders[0]) if folders else None), student)
    return True


@instructors_command("searchlab similar --archive ../last-year")
@flags.folder
@flags.out_as_a_flag
@click.option(
    "--archive", "archives", cls=Several, type=PATH, metavar="PAST...", help="Earlier terms' work."
)
@flags.roster
@assignment
def similar(
    target: Target, folder: Path | None, archives: tuple[Path, ...], roster: Path | None
) -> bool:
    """Rank pairs of programs that are alike, for a person to look at.

    It compares the term's work, or else the clones or the LMS's download in DIR.
    """
    from searchlab.instructor.similar.command import similar

    return similar(target, folder, list(archives), roster)


@instructors_command("searchlab collect")
@flags.folder
@flags.out_as_a_flag
@flags.roster
@flags.groups
@flags.url
@flags.api
@flags.connections
@flags.narrowing
def collect(
    target: Target,
    folder: Path | None,
    roster: Path | None,
    groups: WhichGroups,
    url: str | None,
    api: str | None,
    jobs: int,
) -> bool:
    """Fetch everyone's repository, but grade nothing.

    It notes when each commit was first seen. Given DIR, it keeps clones there.
    """
    from searchlab.instructor.term.collecting import collect_only

    return collect_only(
        target, clones=folder, roster=roster, groups=groups, url=url, api=api, jobs=jobs
    )


def _read_shard(
    context: click.Context, flag: click.Parameter, text: str | None
) -> tuple[int, int] | None:
    """2/4 as (2, 4)."""
    if text is None:
        return None
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter(f"{text!r} should be like 2/4, counting from 1.")
    return int(match[1]), int(match[2])


@instructors_command("searchlab grade-class ../clones --out ../grades")
@flags.folder
@flags.out_as_a_flag
@flags.roster
@flags.groups
@flags.graders
@click.option("--exhaustive", is_flag=True, help="Try every case from now on, however slow.")
@click.option(
    "--shard", callback=_read_shard, metavar="I/N", help="Grade this share, and export nothing."
)
@click.option(
    "--merge", "shards", cls=Several, type=PATH, metavar="SHARD...", help="Take their results."
)
@flags.narrowing
def grade_class(
    target: Target,
    folder: Path | None,
    roster: Path | None,
    groups: WhichGroups,
    jobs: int | None,
    exhaustive: bool,
    shard: tuple[int, int] | None,
    shards: tuple[Path, ...],
) -> bool:
    """Do what sync does, on the clones or the download in DIR."""
    from searchlab.instructor.term.sync import Grading, sync

    grading = Grading(jobs=jobs, exhaustive=exhaustive, shard=shard, merge=shards)
    return sync(target, grading, _take_from_canvas, source=folder, roster=roster, groups=groups)


COMMANDS = [init, sync, status, mark, return_, accept, history, similar, collect, grade_class]
