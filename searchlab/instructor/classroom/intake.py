"""Finds, for one deliverable, each version of each student's work that could count."""

import hashlib
from contextlib import closing
from functools import partial
from typing import NamedTuple

from searchlab import questions
from searchlab.course import PACKAGE
from searchlab.deliverable import Deliverable
from searchlab.errors import Failure
from searchlab.files import Tree, digest, read_tree
from searchlab.instructor.classroom import deadlines, owners
from searchlab.instructor.classroom.commits import Clone, Commit, origin_of
from searchlab.instructor.classroom.downloads import Delivery
from searchlab.instructor.classroom.kept import Kept
from searchlab.instructor.classroom.listing import Listing, Version, Work
from searchlab.instructor.classroom.record import Record
from searchlab.instructor.classroom.roster import Directory
from searchlab.instructor.classroom.sightings import Sightings
from searchlab.instructor.classroom.starter import Starter
from searchlab.instructor.classroom.timeline import MOST_LATE_DAYS as MOST_LATE_DAYS
from searchlab.instructor.classroom.timeline import Timeline
from searchlab.options import Options
from searchlab.snapshot import Folder, Snapshot
from searchlab.submission import collect

GRADER = ["worker", "judge", "submission.py", "source.py", "errors.py", "feedback.py"]


class Reading(NamedTuple):
    """What one snapshot holds for the deliverable."""

    version: Version
    files: Tree  # by their paths, with plain line endings
    is_empty: bool
    lost_headings: list[str]

    @property
    def work(self) -> object:
        return self.files, self.version.answers


class Intake:
    def __init__(
        self, deliverable: Deliverable, options: Options, record: Record, kept: Kept | None = None
    ) -> None:
        self.deliverable, self.record, self.kept = deliverable, record, kept
        checks = {f"{deliverable.name}/{row}": n for row, n in deliverable.checks.items()}
        self.listing = Listing(
            deliverable.course.choose([deliverable.name]), deliverable.name, checks, []
        )
        self.snapshots: dict[tuple[str, str], Snapshot] = {}  # by owner and fingerprint
        self.originals = questions.originals(deliverable.limits)
        own = deliverable.assignment
        self.provided = read_tree(deliverable.root, *own.extras)
        model = read_tree(deliverable.root, own.module).get(own.module, b"")
        self.starter = Starter(model, own.given)
        # The checks, the grader and the settings. Deadlines and questions need no regrade.
        folders = (f"tests/{kind}{deliverable.name}" for kind in ("", "hidden/"))
        files = read_tree(deliverable.root, *folders, *deliverable.assignment.support)
        settings = checks, deliverable.limits, options.seed, options.exhaustive
        rules = deliverable.assignment.settings
        self.grader = _hash(files | read_tree(PACKAGE, *GRADER), settings, rules)
        deliverable.module("rules")  # a mistake in them stops the run, not each student's grading

    def take(self, deliveries: dict[str, Delivery], people: Directory) -> Listing:
        readings = {owner: self._read(Folder(d.folder)) for owner, d in deliveries.items()}
        self.listing.uploads = {id: d.return_as for id, d in deliveries.items() if d.return_as}
        for work in owners.works({owner: not r.is_empty for owner, r in readings.items()}, people):
            delivery = deliveries[work.owner]
            work.attention += delivery.attention
            work.may_be_late = delivery.may_be_late
            self._find_versions(work, delivery, readings[work.owner])
            self.listing.works.append(work)
        return self.listing

    def _find_versions(self, work: Work, delivery: Delivery, now: Reading) -> None:
        self.snapshots[work.owner, now.version.fingerprint] = Folder(delivery.folder)
        work.versions = [] if now.is_empty else [now.version]
        if now.lost_headings:
            work.attention.append(
                f"{questions.FILE} has no heading for {', '.join(now.lost_headings)}."
            )
        if now.version.stray and not all(now.version.answers.values()):
            work.attention.append(f"Some of {questions.FILE} belongs to no question.")
        if delivery.has_history and Folder(delivery.folder).has(".git"):
            try:
                with closing(Clone(delivery.folder)) as clone:
                    self._read_history(work, clone, now)
            except Exception:  # the student made this repository, and anything may be wrong with it
                now.version.time, work.deadlines = None, []
                work.versions = [] if now.is_empty else [now.version]
                work.may_be_late = "Its git history cannot be read, so its time is unknown."
                work.attention += [work.may_be_late] * now.is_empty

    def _read_history(self, work: Work, clone: Clone, now: Reading) -> None:
        readings: dict[Commit, Reading] = {}
        timeline = Timeline(clone, Sightings(self.record, work.owner, origin_of(clone.repo)))

        def read(commit: Commit) -> Reading:
            if commit not in readings:
                readings[commit] = reading = self._read(commit)
                version = reading.version
                version.commit = commit.id
                version.time, version.clock = timeline.since(commit, partial(self._has, reading))
                self.snapshots.setdefault((work.owner, version.fingerprint), commit)
            return readings[commit]

        head = read(clone.head)
        now.version.time, now.version.clock = head.version.time, head.version.clock
        now.version.commit, now.version.uncommitted = clone.head.id, now.work != head.work
        terms = [
            deadlines.terms(self.listing, [work.owner, id], self.record) for id in work.members
        ]
        work.deadlines = sorted({own.due for own in terms if own.due})
        policy = self.deliverable.course.late
        earlier = map(read, timeline.last_each_day(policy, work.deadlines))
        work.versions[:0] = [reading.version for reading in earlier if not reading.is_empty]
        if timeline.stops_short:
            work.may_be_late = "It is a shallow clone, whose history stops after the deadline."
        time, clock = head.version.time, head.version.clock
        if time and not now.is_empty:
            for due in work.deadlines[-1:]:
                if clock and policy.days(due, time) and not policy.days(due, clone.head.time):
                    work.attention.append(f"Its last commit is dated on time, but late by {clock}.")
        for pin in {own.commit for own in terms} - {""}:
            if pinned := clone.find(pin):
                work.pinned[pin] = read(pinned).version
        if clone.head_is_broken:
            work.attention.append("Its HEAD is broken, so the default branch gave the times.")
            if now.version.uncommitted:
                raise ValueError("that may not have been the branch on disk")
        for name, tip, fork in clone.other_branches():
            theirs = self._read(tip)
            if not (
                theirs.is_empty or theirs.work == now.work or (fork and self._has(theirs, fork))
            ):
                work.attention.append(f"The branch {name} has work that was not graded.")

    def _read(self, snapshot: Snapshot) -> Reading:
        submission = collect(snapshot, self.deliverable.assignment, self.deliverable.limits)
        paper = questions.read_paper(snapshot, self.deliverable.limits, self.originals)
        answers = self._answers(paper)
        files = submission.files | submission.data
        version = Version(
            _hash(files, self.grader, str(submission.fault), submission.notes), answers, paper.stray
        )
        if self.kept:
            version.code = self.kept.code(submission.files)
            version.figures = self.kept.figures(snapshot, paper.file, answers.values())
        keys = [id.partition("/")[2] for id in answers]
        answered = any(paper.entries[key].answer for key in keys if key in paper.entries)
        return Reading(
            version,
            {name: _plain(content) for name, content in submission.as_handed_in().items()},
            submission.absent and not answered,
            [key for key in keys if key not in paper.entries] if answered else [],
        )

    def _answers(self, paper: questions.Paper) -> dict[str, str]:
        """If none of the headings is there, the whole file stands for every answer."""
        fallback = questions.Entry("", "", "" if paper.entries else paper.stray)
        ids = self.listing.questions
        return {id: paper.entries.get(id.partition("/")[2], fallback).answer for id in ids}

    def _has(self, reading: Reading, commit: Commit) -> bool:
        """Whether the commit has this work. A later commit for anything else is not lateness."""
        for name, now in reading.files.items():
            try:
                then = _plain(commit.read(name, 2**20))
            except Failure:
                then = None
            if not (now == then or self._is_from_us(name, then or b"", now)):
                return False
        paper = questions.read_paper(commit, self.deliverable.limits, self.originals)
        return self._answers(paper) == reading.version.answers

    def _is_from_us(self, name: str, then: bytes, now: bytes) -> bool:
        if name in self.provided:
            return now == _plain(self.provided[name])
        is_module = name.lower().endswith(self.deliverable.assignment.module.lower())
        return is_module and self.starter.is_all_that_is_new(then, now)


def _plain(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")


def _hash(files: Tree, *settings: object) -> str:
    listing = sorted((name, digest(content)) for name, content in files.items())
    return hashlib.sha256(repr((listing, settings)).encode()).hexdigest()
