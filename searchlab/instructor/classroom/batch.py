"""Grades the versions that have no result yet, side by side, saving each as soon as it exists."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from tqdm import tqdm

from searchlab.deliverable import Deliverable
from searchlab.errors import GraderError
from searchlab.instructor.classroom import deadlines, totals
from searchlab.instructor.classroom.intake import Intake
from searchlab.instructor.classroom.listing import Listing, Version, Work
from searchlab.instructor.classroom.results import Store
from searchlab.options import Options
from searchlab.result import Result
from searchlab.snapshot import Snapshot
from searchlab.worker import sandbox

SECOND_PASS = 10  # times the usual time


class Job(NamedTuple):
    intake: Intake
    work: Work
    version: Version

    @property
    def place(self) -> tuple[Listing, Work, Version]:
        return self.intake.listing, self.work, self.version

    @property
    def key(self) -> tuple[str, str, str]:
        return self.intake.listing.key, self.work.owner, self.version.fingerprint


def run(
    works: list[tuple[Intake, Work]],
    store: Store,
    shards: list[Store],
    options: Options,
    at_once: int,
) -> list[str]:
    """Return what stopped any from being graded.

    It takes two rounds, since a first version's result can show that later ones cannot win.
    """
    problems: list[str] = []
    tried: set[tuple[str, str, str]] = set()
    for first_round in (True, False):
        jobs = {job.key: job for job in _jobs(works, store, first_round) if job.key not in tried}
        tried |= jobs.keys()
        for job in jobs.values():
            for result in filter(None, (shard.get(*job.place) for shard in shards)):
                store.put(*job.place, result)
        pending = [job for job in jobs.values() if not _is_done(store(*job.place))]
        if first_round:
            print(f"{len(pending)} to grade, {len(jobs) - len(pending)} unchanged.", flush=True)
        elif pending:
            print(f"{len(pending)} later versions to grade as well.", flush=True)
        for job, outcome in _grade(pending, options, at_once) if pending else ():
            if isinstance(outcome, GraderError):
                problems.append(f"{job.work.owner}: {outcome}")
                continue
            store.put(*job.place, outcome)
            for error in outcome.errors[:1]:
                problems.append(f"{job.work.owner} was not graded on {job.key[0]}: {error}")
    return problems


def _jobs(works: list[tuple[Intake, Work]], store: Store, only_sure: bool) -> Iterator[Job]:
    for intake, work in works:
        for member in work.members:
            terms = deadlines.terms(intake.listing, [work.owner, member], intake.record)
            for version in totals.candidates(intake.listing, work, terms, store, only_sure):
                yield Job(intake, work, version)


def _is_done(result: Result | None) -> bool:
    """A result from outside the sandbox is done again once there is one."""
    return result is not None and result.sandbox in (sandbox.kind(), "bubblewrap")


def _grade(
    jobs: list[Job], options: Options, at_once: int
) -> Iterator[tuple[Job, Result | GraderError]]:
    from searchlab.instructor.apart import grade_each, warm_up  # slow, and a rerun needs none of it

    for deliverable in {job.key[0]: job.intake.deliverable for job in jobs}.values():
        warm_up(deliverable, options)
    gradings = {
        number: partial(
            grade_patiently, job.intake.deliverable, job.intake.snapshots[job.key[1:]], options
        )
        for number, job in enumerate(jobs)
    }
    for number, outcome in tqdm(grade_each(gradings, at_once), "Grading", len(jobs)):
        yield jobs[number], outcome


def grade_patiently(deliverable: Deliverable, snapshot: Snapshot, options: Options) -> Result:
    """Work that is too slow to check gets a second pass, with more time."""
    from searchlab.judge.grade import grade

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
