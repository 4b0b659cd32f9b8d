"""The `searchlab` command. Each subcommand imports what it needs only when it runs."""

import argparse
import importlib
import io
import re
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path

from searchlab.course import PACKAGE, ROOT, Course, load_course
from searchlab.errors import GraderError, UsageError
from searchlab.options import Options

SUCCESS, FALLS_SHORT, TROUBLE, INTERRUPTED = 0, 1, 2, 130
Command = Callable[[Course, argparse.Namespace], int]


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows console cannot show every letter
            stream.reconfigure(errors="backslashreplace")
    args = parser().parse_args(argv)
    try:
        status: int = args.run(load_course(args.course).choose(args.assignment, args.part), args)
        return status
    except (UsageError, GraderError) as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}" if error.filename else str(error)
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

    def command(
        run: Command, extra: str = "", part_required: bool = False
    ) -> Callable[..., object]:
        name = run.__name__.strip("_").replace("_", "-")
        sub = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
        sub.set_defaults(run=run, extra=extra)
        sub.add_argument("--assignment", action="append", metavar="NAME", help="only this one")
        sub.add_argument("--part", required=part_required, metavar="N", help="only this part")
        default = ROOT / "course.toml"
        sub.add_argument(
            "--course", type=Path, default=default, metavar="FILE", help="other settings"
        )
        return sub.add_argument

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

    add = command(analyze, "[report]")
    add("dir", nargs="?", type=Path, default=Path(), metavar="DIR")
    add("--out", type=Path, required=True, help="the folder for the tables and plots")
    add("--seconds", type=seconds, default=90, metavar="S", help="the limit on one run (90)")

    add = command(packet, "[report]", part_required=True)
    add("dir", nargs="?", type=Path, default=Path(), metavar="DIR")
    add("--name", required=True, help="your name, for the cover sheet")
    add("--out", type=Path, required=True, metavar="FILE.pdf")
    add("--board", type=Path, action="append", metavar="FILE", help="run this, not the course's")
    add("--font", type=Path, metavar="FILE.ttf", help="for letters that the usual font lacks")
    add("--seconds", type=seconds, default=90, metavar="S", help="the limit on one run (90)")

    if (PACKAGE / "instructor").is_dir():
        add = command(release, "[instructor]")
        add("out", type=Path, metavar="OUT")
        add(
            "--format",
            choices=["github", "classroom50", "gradescope", "nbgrader"],
            default="github",
        )
        add("--seed", type=int, default=0, metavar="N", help="for Gradescope or nbgrader to use")

        command(refresh, "[instructor]")

        add = command(grade_class, "[instructor]")
        add("dir", type=Path, metavar="DIR", help="a folder of clones, or an LMS's download")
        add("--out", type=Path, required=True, help="the folder for results, marks and exports")
        add("--roster", type=Path, metavar="FILE", help="from an LMS or Classroom 50")
        add("--jobs", type=int, metavar="N", help="how many to grade at once")
        add("--exhaustive", action="store_true", help="every case, however long it takes")
        add("--shard", type=shard, metavar="I/N", help="grade only this share, and export nothing")
        add("--merge", type=Path, nargs="+", default=[], metavar="SHARD", help="take their results")

        add = command(mark, "[instructor]")
        add("out", type=Path, metavar="OUT")
        add("--port", type=port, default=8471, metavar="N", help="8471 unless given; 0 for any")
        add("--host", default="127.0.0.1", metavar="H", help="listen here, not on loopback")
        add("--marker", action="extend", nargs="+", metavar="NAME", help="print a link for each")
        add("--no-browser", action="store_true", help="do not open the first link")
        add("--merge", type=Path, metavar="COPY", help="take in the marks made on a copy, and stop")

        add = command(history, "[instructor]")
        add("out", type=Path, metavar="OUT")
        add("student", metavar="STUDENT")

        add = command(collect, "[instructor]")
        add("dir", type=Path, metavar="DIR", help="the folder for the clones")
        add("--out", type=Path, required=True, help="the folder that grade-class will use")
        add("--roster", type=Path, required=True, metavar="FILE")
        add("--url", required=True, metavar="PATTERN", help="with {username} or {group} in it")
        add("--api", metavar="URL", help="GitHub's API, for a server other than github.com")
        add("--jobs", type=int, default=8, metavar="N", help="how many at once (8)")

        add = command(update, "[instructor]")
        add("dir", type=Path, metavar="DIR", help="the students' clones")
        add("--push", action="store_true", help="do it, and not just say what would be done")
        add("--jobs", type=int, default=8, metavar="N", help="how many at once (8)")

        add = command(return_, "[instructor]")
        add("out", type=Path, metavar="OUT")
        add("--to", type=Path, metavar="DIR", help="to a branch of the origin of each clone here")
        add("--push", action="store_true", help="do it, and not just say what would be done")
        add("--zip", type=Path, metavar="FILE", help="or in a zip for Canvas or Moodle")
        add("--jobs", type=int, default=8, metavar="N", help="how many at once (8)")

        add = command(similar, "[instructor]")
        add("dir", type=Path, metavar="DIR", help="a folder of clones, or an LMS's download")
        add("--out", type=Path, required=True, help="the folder that grade-class uses")
        add("--archive", type=Path, action="extend", nargs="+", default=[], metavar="PAST")
        add("--roster", type=Path, metavar="FILE", help="for the groups, if OUT has none yet")
    return top


def seconds(text: str) -> float:
    if not float(text) > 0:
        raise ValueError
    return float(text)


def port(text: str) -> int:
    if not 0 <= int(text) < 2**16:
        raise ValueError
    return int(text)


def shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"{text!r} should be like 2/4, counting from 1")
    return int(match[1]), int(match[2])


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
    return watch(course, args.dir, once) if args.watch else once(course)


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


def release(course: Course, args: argparse.Namespace) -> int:
    """Write the students' copy to OUT, with no solutions in it."""
    from searchlab.instructor.release.command import release

    _warn_if_edits_go_unread(args.course)
    release(course, args.course, args.out, args.format, args.seed)
    return SUCCESS


def refresh(course: Course, args: argparse.Namespace) -> int:
    """Rewrite the model solutions' tables and the handouts' samples to agree with course.toml."""
    from searchlab.instructor.release.refresh import refresh

    refresh(course)
    return SUCCESS


def grade_class(course: Course, args: argparse.Namespace) -> int:
    """Grade everyone's work in DIR, take in the marks, and write the exports."""
    from searchlab.instructor.classroom.command import grade_class

    _warn_if_edits_go_unread(args.course)
    return SUCCESS if grade_class(course, args) else TROUBLE


def mark(course: Course, args: argparse.Namespace) -> int:
    """Mark the written answers, review the class and settle disputes, in a browser."""
    if args.merge:
        from searchlab.instructor.classroom.merging import merge

        return SUCCESS if merge(course, args.out, args.merge) else TROUBLE
    from searchlab.instructor.web.serve import serve

    serve(course, args.out, args.host, args.port, args.marker, not args.no_browser)
    return SUCCESS


def history(course: Course, args: argparse.Namespace) -> int:
    """Explain a student's totals line by line, with every decision behind them."""
    from searchlab.instructor.classroom.history import history

    print(history(course, args.out, args.student))
    return SUCCESS


def collect(course: Course, args: argparse.Namespace) -> int:
    """Clone or fetch everyone's repository, and record when each commit was first seen."""
    from searchlab.instructor.remote.collect import collect

    went_well = collect(args.dir, args.out, args.roster, args.url, args.api, args.jobs)
    return SUCCESS if went_well else TROUBLE


def update(course: Course, args: argparse.Namespace) -> int:
    """Bring a new release into the students' repositories, and keep all that they wrote."""
    from searchlab.instructor.remote.update import update

    _warn_if_edits_go_unread(args.course)
    asked = course if args.assignment or args.part else None
    return SUCCESS if update(args.dir, asked, args.course, args.push, args.jobs) else TROUBLE


def return_(course: Course, args: argparse.Namespace) -> int:
    """Give each student whose total is final their feedback."""
    from searchlab.instructor.remote.handback import Handback

    if bool(args.to) == bool(args.zip) or (args.zip and args.push):
        raise UsageError("Give either --to DIR, perhaps with --push, or --zip FILE.")
    ready = Handback(course, load_course(args.course), args.out, args.part, args.jobs)
    went_well = ready.to_zip(args.zip) if args.zip else ready.to_repositories(args.to, args.push)
    return SUCCESS if went_well else TROUBLE


def similar(course: Course, args: argparse.Namespace) -> int:
    """Rank pairs of programs that are alike, for a person to look at."""
    from searchlab.instructor.similar.command import similar

    similar(course, args.dir, args.out, args.archive, args.roster)
    return SUCCESS


def _warn_if_edits_go_unread(settings: Path) -> None:
    """A plain install has its own copy of the course, which edits in the checkout do not reach."""
    if settings == ROOT / "course.toml" and Path("course.toml").is_file() and Path.cwd() != ROOT:
        print(f"Using the course in {ROOT}, not the one in this folder.", file=sys.stderr)
