"""The flags that several of the instructor's commands have."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from searchlab.cli import flags
from searchlab.cli.command import Command, command
from searchlab.cli.flags import PATH
from searchlab.cli.status import SUCCESS, TROUBLE

out = click.argument("out", required=False, type=PATH, metavar="[OUT]")
out_as_a_flag = click.option(
    "--out", type=PATH, metavar="OUT", help="The term's folder, if you are not in it."
)
folder = click.argument("folder", required=False, type=PATH, metavar="[DIR]")
roster = click.option("--roster", type=PATH, metavar="FILE", help="From an LMS or Classroom 50.")
groups = click.option(
    "--groups",
    type=click.Choice(["old", "new"]),
    help="If you are asked: which groups did the work that was due.",
)
url = click.option(
    "--url", metavar="PATTERN", help="Each repository's, with {username} or {group} in it."
)
api = click.option("--api", metavar="URL", help="GitHub's API, on a server other than github.com.")
push = click.option("--push", is_flag=True, help="Do it. Without this, it says what it would do.")
graders = click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="How many to grade at once."
)
connections = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    default=8,
    show_default=True,
    metavar="N",
    help="How many repositories to reach at once.",
)


def narrowing(function: Callable[..., bool]) -> Callable[..., bool]:
    """Give a command --assignment and --part."""
    return flags.assignment(flags.part(function))


def instructors_command(*examples: str) -> Callable[[Callable[..., bool]], Command]:
    """Make a function a command, with --course. The function returns whether all went well.

    Its first parameter is a Target, which holds OUT, --course, --assignment and --part.
    """

    def make(function: Callable[..., bool]) -> Command:
        @functools.wraps(function)
        def run(
            course_file: Path | None,
            out: Path | None = None,
            assignments: tuple[str, ...] = (),
            part: str = "",
            **its_own: Any,
        ) -> int:
            from searchlab.instructor.term.target import Target

            went_well = function(Target(out, course_file, assignments, part), **its_own)
            return SUCCESS if went_well else TROUBLE

        return flags.course(command(*examples, extra="instructor")(run))

    return make
