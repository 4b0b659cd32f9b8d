"""The steps of grading a class, in order."""

import argparse
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from searchlab.course import Course, load_course
from searchlab.deliverable import deliverables
from searchlab.errors import UsageError
from searchlab.feedback import printable
from searchlab.instructor.classroom import batch, downloads, owners, results, roster, summary
from searchlab.instructor.classroom.intake import Intake
from searchlab.instructor.classroom.record import Record
from searchlab.instructor.classroom.term import Term
from searchlab.options import Options
from searchlab.worker import sandbox

NO_SANDBOX = (
    "WARNING: THERE IS NO SANDBOX. Student code runs as you: it can read the solutions and the "
    "seed, change your files and use the network. Use Linux with bubblewrap."
)


def grade_class(course: Course, args: argparse.Namespace) -> bool:
    """Whether all went well. Whatever did not is printed, and the rest is still exported."""
    if args.jobs is not None and args.jobs < 1:
        raise UsageError("--jobs must be at least 1.")
    if not args.dir.exists():
        raise UsageError(f"{args.dir} is not a folder or a zip file.")
    listed = roster.read_roster(args.roster) if args.roster else []
    with _alone_in(args.out) as staging:
        term = Term(args.out, load_course(args.course))
        options = Options(results.secret_seed(args.out, args.merge), args.exhaustive, cores=1)
        intakes = _take_in(term, course, args, listed, options, staging)
        if sandbox.kind() == "none":
            print(f"{'!' * 79}\n{NO_SANDBOX}\n{'!' * 79}", file=sys.stderr)
            term.notes.append(NO_SANDBOX)
        works = [(intake, work) for intake in intakes for work in intake.listing.works]
        if args.shard:
            number, shards = args.shard
            works = works[number - 1 :: shards]
        shards = list(map(results.Store, args.merge))
        term.problems += batch.run(works, term.store, shards, options, args.jobs or _jobs())
        if not args.shard:
            grades = term.publish([intake.listing for intake in intakes])
            term.notes += summary.lines(args.out, grades, term.people.sorted())
    for note in term.notes:
        if note != NO_SANDBOX:
            print(printable(note, 100_000))
    for problem in term.problems:
        print(f"Problem: {printable(problem)}", file=sys.stderr)
    return not term.problems


def _take_in(
    term: Term,
    course: Course,
    args: argparse.Namespace,
    listed: list[roster.Person],
    options: Options,
    staging: Path,
) -> list[Intake]:
    download = downloads.gather(args.dir, staging, [args.out, *filter(None, [args.roster])])
    term.notes += download.notes
    term.problems += download.problems
    known = set(term.people.people)
    if listed:
        term.people = term.people.with_roster(listed)
    deliveries = owners.owners(download, term.people, term.people.people.keys() - known)
    # Extensions decide which commits to grade. They are stored later, as they are by then.
    term.extensions(record := Record.load(args.out))
    intakes = [Intake(deliverable, options, record) for deliverable in deliverables(course)]
    for intake in intakes:
        intake.take(deliveries, term.people)
    handed_in = [i for i in intakes if any(work.versions for work in i.listing.works)]
    if not handed_in:
        modules = " or ".join(assignment.module for assignment in course.assignments.values())
        raise UsageError(
            "\n".join([f"No subfolder of {args.dir} has {modules}.", *download.problems])
        )
    return intakes if args.assignment else handed_in  # nobody has the others: they are not set yet


def _jobs() -> int:
    """On Linux, waiting for a processor costs a student nothing, so no core need ever idle."""
    cores = os.cpu_count() or 1
    return cores + (cores + 1) // 2 if sys.platform == "linux" else cores


@contextmanager
def _alone_in(out: Path) -> Iterator[Path]:
    """Wait for any other run on this folder, and lend a place to unpack things."""
    out.mkdir(parents=True, exist_ok=True)
    lock, staging = filelock.FileLock(out / ".lock"), out / ".unpacked"
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        print(f"Another run is using {out}. Waiting for it to finish.", flush=True)
        lock.acquire()
    try:
        for leftover in [staging, *out.glob(".writing-*"), *out.glob("*/.writing-*")]:
            shutil.rmtree(leftover, ignore_errors=True)
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        lock.release()
