"""The steps of grading a class, in order."""

import argparse
import json
import os
import sys
from pathlib import Path

from searchlab.course import Course, load_course
from searchlab.errors import UsageError
from searchlab.files import write_whole
from searchlab.instructor.classroom import (
    batch,
    deadlines,
    exports,
    marks,
    pages,
    roster,
)
from searchlab.instructor.classroom.grades import Grade, assemble
from searchlab.options import Options
from searchlab.result import printable
from searchlab.worker import sandbox

SCORES_FILE = "scores.json"  # as last reported, to tell whose have moved
NO_SANDBOX = (
    "WARNING: THERE IS NO SANDBOX. Student code runs as you: it can read the solutions and the "
    "seed, change your files and use the network. Use Linux with bubblewrap."
)


def grade_class(course: Course, args: argparse.Namespace) -> bool:
    """Whether all went well. Whatever did not is printed, and the rest is still exported."""
    if args.jobs is not None and args.jobs < 1:
        raise UsageError("--jobs must be at least 1.")
    out: Path = args.out
    people = roster.people(args.dir, args.roster, out)
    options = Options(batch.secret_seed(out, args.merge), args.exhaustive, cores=1)
    jobs = batch.plan(course, people, out, options)
    if not jobs:
        modules = " or ".join(assignment.module for assignment in course.assignments.values())
        raise UsageError(f"No subfolder of {args.dir} has {modules}.")
    if not args.assignment:  # one that nobody handed in has not been set yet
        course = course.choose(sorted({job.assignment for job in jobs}))
    if args.shard:
        number, shards = args.shard
        jobs = jobs[number - 1 :: shards]
    warnings = [NO_SANDBOX] if sandbox.kind() == "none" else []
    for warning in warnings:
        print(f"{'!' * 79}\n{warning}\n{'!' * 79}", file=sys.stderr)

    batch.merge(jobs, out, args.merge)
    problems = batch.run(jobs, options, args.jobs or os.cpu_count() or 1)
    for job in jobs:
        if (result := job.stored()) and result.errors:
            problems.append(
                f"{job.person.id} was not graded on {job.assignment}: {result.errors[0]}"
            )
    if not args.shard:
        from searchlab.instructor.classroom import gradebook  # nbgrader takes seconds to import

        grades = _grades(course, load_course(args.course), people, jobs, out, problems)
        notes = gradebook.update(out, course, grades)
        exports.write(out, course, grades)
        pages.write(out, course, grades, warnings + problems + notes)
        print(*map(printable, [*notes, *_moved(out, grades), *_summary(out, grades)]), sep="\n")
    for problem in problems:
        print(f"Problem: {printable(problem)}", file=sys.stderr)
    return not problems


def _grades(
    course: Course,
    whole_course: Course,
    people: list[roster.Person],
    jobs: list[batch.Job],
    out: Path,
    problems: list[str],
) -> list[Grade]:
    """The sheets are read against the whole course, since they may have other assignments' rows."""
    entered = marks.read_marks(out, whole_course, people, problems)
    overrides = deadlines.read_overrides(out, whole_course, people, problems)
    by_owner = {(job.person.id, job.assignment): job for job in jobs}
    grades = [
        assemble(
            course,
            name,
            person,
            by_owner.get(key),
            entered,
            overrides.get(key, deadlines.Override()),
        )
        for person in people
        for name in course.assignments
        for key in [(person.id, name)]
    ]
    blanks = [
        (grade.person, id, most)
        for grade in grades
        for id, most in grade.questions.items()
        if grade.handed_in and (grade.person.id, id) not in entered
    ]
    marks.add_rows(out, sorted(blanks, key=lambda row: row[1]))  # in the order of the answer pages
    return grades


def _moved(out: Path, grades: list[Grade]) -> list[str]:
    path = out / SCORES_FILE
    before = json.loads(path.read_bytes()) if path.exists() else {}
    now = {
        f"{grade.person.id} {grade.assignment}": {
            "automatic": grade.automatic,
            "late penalty": grade.penalty,
            "total": grade.total,
        }
        for grade in grades
    }
    write_whole(path, json.dumps(before | now, indent=1).encode())
    lines = []
    for key, scores in now.items():
        moves = [
            f"{part} {_shown(old)} -> {_shown(scores[part])}"
            for part, old in before.get(key, {}).items()
            if old != scores[part]
        ]
        lines += [f"Moved: {key}: {', '.join(moves)}"] if moves else []
    return lines or ["No score moved."] * bool(before)


def _summary(out: Path, grades: list[Grade]) -> list[str]:
    groups = {
        "No submission": [g for g in grades if not g.handed_in],
        "Not on the roster, so left out of the LMS files": [
            g for g in grades if not g.person.enrolled
        ],
        "Late": [g for g in grades if g.lateness.days],
    }
    lines = [
        f"{label}: {', '.join(f'{g.person.id} ({g.assignment})' for g in group)}"
        for label, group in groups.items()
        if group
    ]
    if any(g.lateness.clock == deadlines.COMMIT_CLOCK for g in grades):
        lines.append(
            f"Lateness is by the {deadlines.COMMIT_CLOCK}, unless {deadlines.FILE} says otherwise."
        )
    if undated := sum(g.handed_in and not g.lateness.submitted for g in grades):
        lines.append(f"Submissions with no git history, taken as on time: {undated}")
    if unmarked := sum(len(g.unmarked) for g in grades if g.handed_in):
        lines.append(
            f"Unmarked answers: {unmarked}. Those totals are blank. Read {out / 'answers'}, "
            f"fill in {out / marks.FILE}, and run this again."
        )
    return [
        *lines,
        f"Open {out / 'report.html'}. Import {out / 'canvas.csv'} or {out / 'moodle.csv'}.",
    ]


def _shown(score: float | None) -> str:
    return "none" if score is None else f"{score:g}"
