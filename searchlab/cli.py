"""The `searchlab` command. Each subcommand imports what it needs only when it runs."""

import argparse
import importlib
import io
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from searchlab.course import PACKAGE, Course, load_course
from searchlab.errors import GraderError, UsageError
from searchlab.options import Options

SUCCESS, FALLS_SHORT, TROUBLE, INTERRUPTED = 0, 1, 2, 130
MOST_QUESTIONS = 12
HAS_INSTRUCTORS_HALF = (PACKAGE / "instructor").is_dir()


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows console cannot show every letter
            stream.reconfigure(errors="backslashreplace")
    args = parser().parse_args(argv)
    try:
        status: int = args.run(args)
        return status
    except (UsageError, GraderError) as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        if "No usable temporary directory" in problem:
            problem = "No temporary folder has room. Make some, or name another folder in TMPDIR."
    except ModuleNotFoundError as error:
        install = f'pip install -e ".{args.extra}"'
        problem = f"{args.command} needs {error.name}. Where pyproject.toml is, run: {install}"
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

    def subcommand(
        start: Callable[..., int], extra: str, run: Callable[..., Any], part_required: bool = False
    ) -> Callable[..., object]:
        name = run.__name__.strip("_").replace("_", "-")
        sub = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
        sub.set_defaults(run=partial(start, run), extra=extra)
        sub.add_argument("--assignment", action="append", metavar="NAME", help="only this one")
        sub.add_argument("--part", required=part_required, metavar="N", help="only this part")
        sub.add_argument("--course", type=Path, metavar="FILE", help="other settings")
        return sub.add_argument

    command, for_reports = (
        partial(subcommand, _for_a_student, extra) for extra in ("", "[report]")
    )

    add = command(grade)
    add("dir", nargs="?", type=Path, default=Path(), metavar="DIR")
    add("--json", type=Path, metavar="FILE", help="also write the result here")
    add("--seed", type=int, default=0, metavar="N", help="for other generated cases")
    add("--exhaustive", action="store_true", help="every case, however long it takes")
    add("--check", action="append", default=[], metavar="ID", help="only this check")
    add("--watch", action="store_true", help="grade again each time that you save")
    add("--platform", choices=["github", "classroom50", "gradescope"], help="report as it expects")

    add = command(try_)
    add("name", metavar="ASSIGNMENT")
    add("statements", metavar="PYTHON")
    add("--dir", type=Path, default=Path(), metavar="DIR", help="the work, if it is not here")

    add = command(explore)
    add("name", metavar="ASSIGNMENT")
    add("case", nargs="*", metavar="ARGUMENT", help="what to run it on, as its handout shows")
    add("--dir", type=Path, default=Path(), metavar="DIR", help="the work, if it is not here")
    add("--out", type=Path, metavar="FILE", help="the page (explore-ASSIGNMENT.html)")

    add = for_reports(analyze)
    add("dir", nargs="?", type=Path, default=Path(), metavar="DIR")
    add("--out", type=Path, required=True, help="the folder for the tables and plots")
    add("--seconds", type=seconds, default=90, metavar="S", help="the limit on one run (90)")

    add = for_reports(packet, part_required=True)
    add("dir", nargs="?", type=Path, default=Path(), metavar="DIR")
    add("--name", required=True, help="your name, for the cover sheet")
    add("--out", type=Path, required=True, metavar="FILE.pdf")
    add("--board", type=Path, action="append", metavar="FILE", help="run this, not the course's")
    add("--font", type=Path, metavar="FILE.ttf", help="for letters that the usual font lacks")
    add("--seconds", type=seconds, default=90, metavar="S", help="the limit on one run (90)")

    add = subcommand(_quiz_for_either, "[instructor]", quiz)
    whose = "the term's folder or, with --practice, " if HAS_INSTRUCTORS_HALF else ""
    add("out", nargs="?", type=Path, metavar="DIR", help=f"{whose}the work, if it is not here")
    add("--practice", action="store_true", help="ask me about my own code, in the terminal")
    add("--questions", type=questions, default=5, metavar="N", help="how many (5)")
    add("--seed", type=int, metavar="N", help="with --practice, the same questions as before")

    if HAS_INSTRUCTORS_HALF:
        from searchlab.instructor.commands import add_commands

        add_commands(partial(subcommand, _for_an_instructor, "[instructor]"))
    return top


def _for_a_student(run: Callable[..., int], args: argparse.Namespace) -> int:
    file = args.course
    if HAS_INSTRUCTORS_HALF:
        from searchlab.instructor.term.course_file import checked, default_course_file

        file = checked(file or default_course_file())
    return run(load_course(file).choose(args.assignment, args.part), args)


def _for_an_instructor(run: Callable[..., bool], args: argparse.Namespace) -> int:
    """The flags that are the command's own become its keywords."""
    from searchlab.instructor.term.target import Target

    flags = {k: v for k, v in vars(args).items() if k not in ("run", "command", "extra")}
    shared = (flags.pop(name, None) for name in ("out", "course", "assignment", "part"))
    return SUCCESS if run(Target(*shared), **flags) else TROUBLE


def _quiz_for_either(run: Callable[..., int], args: argparse.Namespace) -> int:
    if args.practice or not HAS_INSTRUCTORS_HALF:
        return _for_a_student(run, args)
    from searchlab.instructor.quiz.command import quiz
    from searchlab.instructor.term.target import Target

    if args.seed is not None:
        raise UsageError("A class's quiz follows the term's seed. --seed is for --practice.")
    target = Target(args.out, args.course, args.assignment, args.part)
    return SUCCESS if quiz(target, args.questions) else TROUBLE


def questions(text: str) -> int:
    if not 1 <= int(text) <= MOST_QUESTIONS:
        raise argparse.ArgumentTypeError(f"must be from 1 to {MOST_QUESTIONS}")
    return int(text)


def seconds(text: str) -> float:
    if not float(text) > 0:
        raise ValueError
    return float(text)


def grade(course: Course, args: argparse.Namespace) -> int:
    """Grade the work in DIR, by default the current folder."""
    from searchlab.judge.grade import asked_about, grade_folder
    from searchlab.writeup.watch import watch

    def once(course: Course) -> int:
        ids = tuple(id for id in args.check if id.partition("/")[0] in course.assignments)
        result = grade_folder(course, args.dir, Options(args.seed, args.exhaustive, ids))
        writer = importlib.import_module(f"searchlab.writers.{args.platform or 'text'}")
        writer.publish(result, args.dir, course)
        if args.json:
            result.save(args.json)
        if result.errors:
            return TROUBLE
        return SUCCESS if result.score == result.max_score else FALLS_SHORT

    course = asked_about(course, args.check)
    if args.watch:
        return watch(course, args.dir, Options(args.seed, only=tuple(args.check)), once)
    return once(course)


def try_(course: Course, args: argparse.Namespace) -> int:
    """Run some Python with your module loaded as the grader loads it."""
    from searchlab.writeup.bench import try_out

    finished = try_out(course.choose([args.name]), args.name, args.dir, args.statements)
    return SUCCESS if finished else FALLS_SHORT


def explore(course: Course, args: argparse.Namespace) -> int:
    """Write a page on which to watch your own code search."""
    from searchlab.writeup.explore import explore

    out = args.out or Path(f"explore-{args.name}.html")
    explore(course.choose([args.name]), args.name, args.case, args.dir, out)
    return SUCCESS


def analyze(course: Course, args: argparse.Namespace) -> int:
    """Run the work in DIR, and write tables and plots for the written questions."""
    from searchlab.writeup.analyze import analyze

    return SUCCESS if analyze(course, args.dir, args.out, args.seconds) else FALLS_SHORT


def packet(course: Course, args: argparse.Namespace) -> int:
    """Build the PDF to hand in: cover sheet, answers, runs and code."""
    from searchlab.writeup.packet import packet

    whole = packet(course, args.dir, args.name, args.out, args.board, args.font, args.seconds)
    return SUCCESS if whole else FALLS_SHORT


def quiz(course: Course, args: argparse.Namespace) -> int:
    """Ask each student about their own code, on paper or, with --practice, in the terminal."""
    from searchlab.quiz.practice import practise

    practise(course, args.out or Path(), args.questions, args.seed)
    return SUCCESS
