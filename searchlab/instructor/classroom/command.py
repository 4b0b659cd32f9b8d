"""The steps of grading a class, in order."""

import argparse
import os
import sys
from pathlib import Path

from searchlab.course import Course, load_course
from searchlab.deliverable import deliverables
from searchlab.errors import UsageError
from searchlab.instructor.classroom import batch, downloads, owners, results, roster, summary
from searchlab.instructor.classroom.intake import Intake
from searchlab.instructor.classroom.lock import alone_in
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
    with alone_in(args.out) as staging:
        term = Term(args.out, load_course(args.course))
        seed = results.secret_seed(args.out, args.merge)
        options = Options(seed, args.exhaustive, cores=1, evidence=True)
        term.notices.grading = []
        intakes = _take_in(term, course, args, listed, options, staging)
        if sandbox.kind() == "none":
            print(f"{'!' * 79}\n{NO_SANDBOX}\n{'!' * 79}", file=sys.stderr)
            term.notices.grading.append(NO_SANDBOX)
        works = [(intake, work) for intake in intakes for work in intake.listing.works]
        if args.shard:
            number, shards = args.shard
            works = works[number - 1 :: shards]
        shards = list(map(results.Store, args.merge))
        term.problems += batch.run(works, term.store, shards, options, args.jobs or _jobs())
        if not args.shard:
            term.notices.grading += term.problems + term.notes
            grades = term.publish([intake.listing for intake in intakes])
            term.notes += summary.moved(args.out, grades)
            term.notes += summary.lines(args.out, grades, term.people.sorted())
    term.report()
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
    intakes = [Intake(one, options, record, term.kept) for one in deliverables(course)]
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
