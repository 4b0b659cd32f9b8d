"""Grades whatever has changed, in parallel, saving each result as soon as it exists."""

import hashlib
import os
import re
import secrets
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import quote

import msgspec
from tqdm import tqdm

from searchlab import questions
from searchlab.course import PACKAGE, ROOT, Course
from searchlab.deliverable import Deliverable, deliverables
from searchlab.errors import GraderError, UsageError
from searchlab.files import Tree, digest, read_tree, write_whole
from searchlab.instructor.classroom.roster import Person
from searchlab.judge.apart import grade_each, warm_up
from searchlab.judge.grade import grade
from searchlab.judge.scoring import rubric
from searchlab.options import Options
from searchlab.result import Result
from searchlab.snapshot import Folder, Snapshot
from searchlab.submission import Submission, changed_files, collect
from searchlab.worker import sandbox

SEED_FILE = "seed.txt"
SECOND_PASS = 10  # times the usual time


class Record(msgspec.Struct):
    """What is stored for one student and assignment."""

    fingerprint: str  # of everything that the result depends on
    result: Result
    version: int = 1


@dataclass
class Job:
    person: Person
    deliverable: Deliverable
    snapshot: Snapshot
    submission: Submission
    fingerprint: str
    path: Path

    @property
    def assignment(self) -> str:
        return self.deliverable.name

    def stored(self, path: Path | None = None) -> Result | None:
        """The saved result, unless it is out of date or damaged."""
        try:
            record = msgspec.json.decode((path or self.path).read_bytes(), type=Record)
        except (OSError, msgspec.DecodeError):
            return None
        return record.result if record.fingerprint == self.fingerprint else None

    def is_done(self) -> bool:
        """A result from outside the sandbox is done again once there is one."""
        result = self.stored()
        return (
            result is not None
            and not result.errors
            and result.sandbox in (sandbox.kind(), "bubblewrap")
        )

    def store(self, result: Result) -> None:
        write_whole(
            self.path, msgspec.json.format(msgspec.json.encode(Record(self.fingerprint, result)))
        )


def file_name(id: str) -> str:
    """An id as a file name that is safe anywhere."""
    return quote(id, safe="@").replace(".", "%2E", id.startswith("."))


def secret_seed(out: Path, shards: list[Path]) -> int:
    """The seed kept in `out`: at first the shards', or $SEARCHLAB_SEED, or a new one."""
    files = [shard / SEED_FILE for shard in shards] + list(out.glob(SEED_FILE))
    given = {str(path): path.read_text(encoding="utf-8-sig") for path in files}
    if os.environ.get("SEARCHLAB_SEED"):
        given["SEARCHLAB_SEED"] = os.environ["SEARCHLAB_SEED"]
    for source, text in given.items():
        if not re.fullmatch("[0-9]{1,18}", text.strip()):
            raise UsageError(f"The seed in {source} is not a whole number of up to 18 digits.")
    if len(seeds := set(map(int, given.values()))) > 1:
        raise UsageError(
            f"The seeds differ among {', '.join(given)}. Give every shard the same SEARCHLAB_SEED."
        )
    if not (out / SEED_FILE).exists():
        out.mkdir(parents=True, exist_ok=True)
        write_whole(out / SEED_FILE, b"%d\n" % (seeds.pop() if seeds else secrets.randbits(48)))
    return int((out / SEED_FILE).read_text(encoding="utf-8-sig"))


def plan(course: Course, listed: list[Person], out: Path, options: Options) -> list[Job]:
    """A job for each student and assignment, if they handed in anything for it."""
    jobs = []
    for deliverable in deliverables(course):
        name, assignment = deliverable.name, deliverable.assignment
        grader = _grader_fingerprint(course, name, options)
        for person in listed:
            if not person.folder:
                continue
            snapshot = Folder(person.folder)
            submission = collect(snapshot, assignment, course.limits)
            written = questions.answers(snapshot, course.limits)
            answered = any(written[key].answer for key in written.keys() & assignment.written)
            if answered or not submission.absent:
                extras = (
                    str(submission.fault),
                    submission.notes,
                    changed_files(snapshot, [assignment]),
                )
                path = out / "results" / name / f"{file_name(person.id)}.json"
                fingerprint = _hash(submission.files | submission.data, grader, extras)
                jobs.append(Job(person, deliverable, snapshot, submission, fingerprint, path))
    return jobs


def merge(jobs: list[Job], out: Path, shards: list[Path]) -> None:
    for job in jobs:
        for shard in shards:
            if result := job.stored(shard / job.path.relative_to(out)):
                job.store(result)


def run(jobs: list[Job], options: Options, at_once: int) -> list[str]:
    """Grade the jobs that need it, and return what stopped any from being graded."""
    pending = [job for job in jobs if not job.is_done()]
    print(f"{len(pending)} to grade, {len(jobs) - len(pending)} unchanged.", flush=True)
    for deliverable in {job.assignment: job.deliverable for job in pending}.values():
        warm_up(deliverable, options)
    gradings = {
        number: partial(grade_patiently, job.deliverable, job.snapshot, options)
        for number, job in enumerate(pending)
    }
    crashes = []
    tqdm.monitor_interval = 0  # a process that forks should have no threads
    results = grade_each(gradings, at_once)
    for number, result in tqdm(results, "Grading", len(pending), disable=not pending):
        if isinstance(result, GraderError):
            crashes.append(f"{pending[number].person.id}: {result}")
        else:
            pending[number].store(result)
    return crashes


def grade_patiently(deliverable: Deliverable, snapshot: Snapshot, options: Options) -> Result:
    """Work that is too slow to check gets a second pass, with more time."""
    result, limits = grade(deliverable, snapshot, **vars(options)), deliverable.limits
    if any(check.too_slow for check in result.checks):
        patient = deliverable.with_limits(
            seconds=limits.seconds * SECOND_PASS, call_seconds=limits.call_seconds * SECOND_PASS
        )
        result = grade(patient, snapshot, **vars(options))
        result.notes.append(
            f"{deliverable.assignment.module} was too slow to check in the usual time, "
            f"so it was graded with {SECOND_PASS} times as much."
        )
    return result


def _grader_fingerprint(course: Course, name: str, options: Options) -> str:
    """The checks, the grader and the settings. Not deadlines or questions: they need no regrade."""
    assignment = course.assignments[name]
    files = read_tree(ROOT, f"tests/{name}", f"tests/hidden/{name}", *assignment.support)
    files |= read_tree(PACKAGE, "worker", "judge", "submission.py", "source.py", "errors.py")
    return _hash(
        files, rubric(course.choose([name])), course.limits, options.seed, options.exhaustive
    )


def _hash(files: Tree, *settings: object) -> str:
    listing = sorted((name, digest(content)) for name, content in files.items())
    return hashlib.sha256(repr((listing, settings)).encode()).hexdigest()
