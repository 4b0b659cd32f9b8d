"""The `searchlab` command. Each subcommand imports what it needs only when it runs."""

import argparse
import io
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

from searchlab.course import Course, load_course
from searchlab.errors import GraderError, UsageError

FULL_MARKS, BELOW_FULL_MARKS, TROUBLE, INTERRUPTED = 0, 1, 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows console cannot show every letter
            stream.reconfigure(errors="backslashreplace")
    args = parser().parse_args(argv)
    try:
        course = load_course(args.course).choose(args.assignment, args.part)
        status: int = args.run(course, args)
        return status
    except (UsageError, GraderError) as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except ModuleNotFoundError as error:
        problem = (
            f"{args.command} needs {error.name}. In the folder with pyproject.toml, run: "
            f'pip install -e ".[{args.extra}]"'
        )
    except KeyboardInterrupt:
        print("searchlab: interrupted", file=sys.stderr)
        return INTERRUPTED
    except Exception:
        problem = f"a fault of the grader's own, not of the work graded.\n{traceback.format_exc()}"
    print(f"searchlab: {problem}", file=sys.stderr)
    return TROUBLE


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser("searchlab", description="Grade the course's assignments.")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(run: object, extra: str, part_required: bool = False) -> argparse.ArgumentParser:
        name = run.__name__.replace("_", "-")
        sub = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
        sub.set_defaults(run=run, extra=extra)
        sub.add_argument("--assignment", action="append", metavar="NAME", help="only this one")
        sub.add_argument("--part", required=part_required, metavar="N", help="only this part")
        sub.add_argument("--course", type=Path, metavar="FILE", help="use this for course.toml")
        return sub

    sub = command(grade, "dev")
    sub.add_argument("dir", nargs="?", type=Path, default=Path(), metavar="DIR")
    sub.add_argument("--json", type=Path, metavar="FILE", help="also write the result here")
    sub.add_argument("--seed", type=int, default=0, metavar="N", help="for other generated cases")
    sub.add_argument("--exhaustive", action="store_true", help="every case, with no time limit")
    sub.add_argument("--check", action="append", default=[], metavar="ID", help="only this check")
    return top


def grade(course: Course, args: argparse.Namespace) -> int:
    """Grade the work in DIR, by default the current folder."""
    from searchlab.judge import grade, plugin
    from searchlab.writers import text

    options = plugin.Options(args.seed, args.exhaustive, tuple(args.check))
    result = grade.grade(course, args.dir, options)
    print(text.render(result), end="")
    if args.json:
        result.save(args.json)
    if result.errors:
        return TROUBLE
    return FULL_MARKS if result.score == result.max_score else BELOW_FULL_MARKS
