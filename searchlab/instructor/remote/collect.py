"""Clones or fetches everyone's repository, and records what was there and when."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from searchlab.errors import Refused
from searchlab.instructor import clock
from searchlab.instructor.facts.decisions import Collection, Decision, Push, Sighting
from searchlab.instructor.facts.people import Person
from searchlab.instructor.facts.record import Edit
from searchlab.instructor.facts.sightings import (
    Collections,
    Sightings,
    short_name,
    without_secrets,
)
from searchlab.instructor.git import clones
from searchlab.instructor.git.command import Remote, Tips
from searchlab.instructor.git.commits import ancestors
from searchlab.instructor.remote.github import API, HOST, GitHub
from searchlab.instructor.remote.outcomes import Outcomes
from searchlab.instructor.remote.pushes import first_pushed
from searchlab.instructor.store.folder import file_name
from searchlab.instructor.store.term import Term

REASON = "collected"  # what the record says of each entry that a collection adds


class Repository(NamedTuple):
    """A student's or a group's repository, and what earlier collections saw there."""

    owner: str
    url: str
    sightings: Sightings
    last_look: datetime | None

    @property
    def last_head(self) -> str:
        """The commit at which its default branch was last seen, or "" if it never was."""
        heads = self.sightings.heads(without_secrets(self.url))
        return heads[-1] if heads else ""


class Fetched(NamedTuple):
    """What came of fetching one repository."""

    was_read: bool
    outcome: str
    for_the_record: list[Decision]
    problem: str


class Collected(NamedTuple):
    """What came of fetching them all."""

    outcomes: Outcomes
    never_reached: set[str]  # the owners whose repository no collection has ever read

    @property
    def has_reached_nobody(self) -> bool:
        """Whether every fetch failed, as it does with a wrong address or credential."""
        return bool(self.never_reached) and not self.outcomes.by_outcome

    @property
    def not_made_yet(self) -> list[str]:
        """The owners who seem to have no repository. That shows only if some other was reached."""
        return [] if self.has_reached_nobody else sorted(self.never_reached)


def collect(
    term: Term, folder: Path, pattern: str, *, api: str, jobs: int, scratch: Path
) -> Collected:
    """Bring the clones in `folder` up to date, and add to the record what is new in each.

    `pattern` is the repositories' address, with {username} or {group} in it.
    """
    outcomes = Outcomes()
    repositories = _repositories(term, pattern, outcomes)
    if not api and HOST.match(pattern):
        api = API
    urls = [repository.url for repository in repositories.values()]
    github = GitHub(api, urls[0]) if api and urls else None
    collector = Collector(folder, term.folder.repositories, scratch, github)

    started = clock.now()
    read: list[str] = []
    decisions: list[Decision] = []
    try:
        fetches = outcomes.try_each(collector.fetch, repositories, label="Collecting", jobs=jobs)
        for owner, fetched in fetches:
            if fetched.was_read:
                read.append(owner)
            if fetched.problem:
                outcomes.fail(owner, fetched.problem)
            outcomes.add(owner, fetched.outcome)
            decisions += fetched.for_the_record
    finally:  # an interrupted run still records what it saw
        names = sorted(short_name(repositories[owner].url) for owner in read)
        decisions.append(Collection(" ".join(names), started))
        term.add([Edit(decision, (), REASON) for decision in decisions], clock.now())

    unread_before = {owner for owner in repositories if not repositories[owner].last_look}
    return Collected(outcomes, never_reached=unread_before.difference(read))


@dataclass(frozen=True)
class Collector:
    """Fetches repositories into one folder of clones. Threads may share it."""

    folder: Path
    copies: Path  # where the term keeps every commit, in case a clone is deleted
    scratch: Path
    github: GitHub | None

    def fetch(self, repository: Repository) -> Fetched:
        folder = self._clone_folder(repository)
        objects = folder / ".git/objects"
        copy = self.copies / f"{file_name(repository.owner)}-{short_name(repository.url)}"
        with clones.open_or_start(folder, repository.url) as repo:
            clones.share_objects(source=copy, target=objects)
            remote = Remote(repo, repository.url, self.scratch)
            try:
                tips = remote.fetch()
            except Refused as why:
                if not _restore(remote, repository.last_head):
                    clones.discard_if_empty(Path(repo.path))
                    raise
                outcome = "Kept as last collected"
                return Fetched(was_read=False, outcome=outcome, for_the_record=[], problem=str(why))

            fetched_at = clock.now()
            new = ancestors(repo, tips.branches.values(), stop_at=repository.sightings.first)
            decisions: list[Decision] = []
            problem = ""
            try:
                decisions += self._pushes(repository, remote, tips)
            except (Refused, OSError, ValueError) as why:
                problem = f"The times of its pushes are not known. {why}"
            if new or (tips.head and tips.head != repository.last_head):
                seen = _sighting(repository, tips.head, new, fetched_at)
                decisions.append(replace(seen, lacks_pushes=bool(problem)))

            clones.share_objects(source=objects, target=copy)
            try:
                if tips.head:
                    clones.check_out(remote, tips)
                else:
                    _restore(remote, repository.last_head)
            except Refused as why:
                problem = str(why)

        if new:
            outcome = "New commits"
        elif tips.head:
            outcome = "Unchanged"
        else:
            outcome = "Empty"
        return Fetched(was_read=True, outcome=outcome, for_the_record=decisions, problem=problem)

    def _clone_folder(self, repository: Repository) -> Path:
        """Where its clone goes. One that another tool has made, under git's usual name, is used."""
        usual = self.folder / Path(repository.url.removesuffix(".git")).name
        if repository.owner in usual.name.lower() and usual.is_dir():
            return usual
        return self.folder / file_name(repository.owner)

    def _pushes(self, repository: Repository, remote: Remote, tips: Tips) -> list[Push]:
        """Its pushes according to GitHub, which is asked only if some commit has no push yet."""
        if not self.github:
            return []
        if not ancestors(remote.clone, tips.branches.values(), stop_at=repository.sightings.pushed):
            return []
        pushes = first_pushed(remote, self.github.pushes(repository.url))
        return [Push(repository.owner, time, commits) for time, commits in pushes]


def _repositories(term: Term, pattern: str, outcomes: Outcomes) -> dict[str, Repository]:
    """The repositories of those who are enrolled, by owner. A student with no address fails."""
    collections = Collections(term.record)
    repositories = {}
    for person in term.people.sorted():
        if not person.enrolled:
            continue
        try:
            owner, url = _owner_and_url(person, pattern)
        except Refused as why:
            outcomes.fail(person.id, str(why))
            continue
        sightings = Sightings(term.record, owner)
        repositories[owner] = Repository(owner, url, sightings, collections.last_look(url))
    return repositories


def _owner_and_url(person: Person, pattern: str) -> tuple[str, str]:
    """Who owns a student's repository, and its address. One with no group stands in for one."""
    username = (person.detail("username", "github_username") or person.id).removeprefix("@")
    group = "-".join(person.details["group"].split()) if person.group else username
    for field, name in (("{username}", username), ("{group}", group)):
        if field in pattern and not re.fullmatch(r"\w[\w.@-]*", name):
            raise Refused(
                f"{name!r} cannot be part of a repository's address. Correct it in the roster."
            )
    is_a_groups = person.group and "{username}" not in pattern
    owner = person.group if is_a_groups else person.id
    return owner, pattern.replace("{username}", username).replace("{group}", group)


def _sighting(repository: Repository, head: str, new_commits: set[str], time: datetime) -> Sighting:
    return Sighting(
        student=repository.owner,
        url=without_secrets(repository.url),
        time=time,
        head=head,
        commits=tuple(sorted(new_commits)),
        after=repository.last_look,
    )


def _restore(remote: Remote, last_head: str) -> bool:
    """Give a new clone the files that were last collected, and return whether it has any."""
    if b"HEAD" in remote.clone.refs.as_dict():
        return True
    if not (last_head and last_head.encode() in remote.clone):
        return False
    clones.check_out(remote, Tips(branches={"main": last_head}, default="main", feedback={}))
    return True
