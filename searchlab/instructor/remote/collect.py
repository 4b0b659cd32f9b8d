"""Clones or fetches everyone's repository, and records what was there and when."""

import re
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from searchlab.errors import Refused
from searchlab.feedback import printable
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
from searchlab.instructor.remote.everyone import Everyone
from searchlab.instructor.remote.github import API, HOST, GitHub
from searchlab.instructor.remote.pushes import first_pushed
from searchlab.instructor.store.folder import file_name
from searchlab.instructor.store.term import Term

WHY = "collected"


class Repository(NamedTuple):
    owner: str
    url: str
    seen: Sightings
    last_look: datetime | None

    @property
    def last_head(self) -> str:
        return "".join(self.seen.heads(without_secrets(self.url))[-1:])


class Fetched(NamedTuple):
    was_read: bool
    outcome: str
    found: list[Decision]
    problem: str = ""


def collect(
    term: Term, folder: Path, pattern: str, api: str, jobs: int, scratch: Path
) -> tuple[Everyone, set[str]]:
    """What became of each student or group, and which of them have never had a repository."""
    everyone, collections, repositories = Everyone(jobs), Collections(term.record), {}
    for person in term.people.sorted():
        try:
            if person.enrolled:
                owner, url = _address(person, pattern)
                seen = Sightings(term.record, owner)
                repositories[owner] = Repository(owner, url, seen, collections.last_look(url))
        except Refused as why:
            everyone.failures[person.id] = str(why)
    api = api or (API if HOST.match(pattern) else "")
    github = GitHub(api, next(iter(repositories.values())).url) if api and repositories else None
    collector = Collector(folder, term.folder.repositories, scratch, github)
    started, read, found = clock.now(), dict[str, str](), list[Decision]()
    try:
        for owner, fetched in everyone.each("Collecting", collector.collect, repositories):
            if fetched.was_read:
                read[owner] = short_name(repositories[owner].url)
            if fetched.problem:
                everyone.failures[owner] = printable(without_secrets(fetched.problem), 600)
            everyone.outcomes[fetched.outcome].append(owner)
            found += fetched.found
    finally:
        found.append(Collection(" ".join(sorted(read.values())), started))
        term.add([Edit(what, (), WHY) for what in found], clock.now())
    return everyone, {id for id, own in repositories.items() if not (own.last_look or id in read)}


class Collector(NamedTuple):
    folder: Path
    kept: Path  # where a copy of every commit goes
    scratch: Path
    github: GitHub | None

    def collect(self, repository: Repository) -> Fetched:
        owner, url, seen, last_look = repository
        folder = self._folder(owner, url)
        objects, kept = folder / ".git/objects", self.kept / f"{file_name(owner)}-{short_name(url)}"
        with clones.open_or_start(folder, url) as repo:
            clones.share_objects(kept, objects)
            remote = Remote(repo, url, self.scratch)
            try:
                tips = remote.fetch()
            except Refused as why:
                return self._fall_back(remote, repository.last_head, str(why))
            new = tuple(sorted(ancestors(repo, tips.branches.values(), seen.first)))
            found: list[Decision] = []
            problem = ""
            if new or (tips.head and tips.head != repository.last_head):
                address = without_secrets(url)
                found.append(Sighting(owner, address, clock.now(), tips.head, new, last_look))
            try:
                if self.github and ancestors(repo, tips.branches.values(), seen.pushed):
                    pushes = first_pushed(remote, self.github.pushes(url))
                    found += [Push(owner, time, commits) for time, commits in pushes]
            except (Refused, OSError, ValueError) as why:
                problem = f"The times of its pushes are not known. {why}"
            clones.share_objects(objects, kept)
            try:
                if tips.head:
                    clones.check_out(remote, tips)
                else:
                    _restore(remote, repository.last_head)
            except Refused as why:
                problem = str(why)
        outcome = "New commits" if new else "Unchanged" if tips.head else "Empty"
        return Fetched(True, outcome, found, problem)

    def _folder(self, owner: str, url: str) -> Path:
        as_git_names_it = self.folder / Path(url.removesuffix(".git")).name
        is_cloned_already = owner in as_git_names_it.name.lower() and as_git_names_it.is_dir()
        return as_git_names_it if is_cloned_already else self.folder / file_name(owner)

    def _fall_back(self, remote: Remote, last_head: str, why: str) -> Fetched:
        if not _restore(remote, last_head):
            clones.discard(Path(remote.clone.path))
            raise Refused(why)
        return Fetched(False, "Kept as last collected", [], why)


def _restore(remote: Remote, last_head: str) -> bool:
    """Whether the clone has files. The repository may be gone, so a new clone gets its last."""
    if b"HEAD" in remote.clone.refs.as_dict():
        return True
    if not (last_head and last_head.encode() in remote.clone):
        return False
    clones.check_out(remote, Tips({"main": last_head}, "main", {}))
    return True


def _address(person: Person, pattern: str) -> tuple[str, str]:
    """Whose repository it is, and where. A student with no group stands in for one."""
    username = (person.detail("username", "github_username") or person.id).removeprefix("@")
    group = "-".join(person.details["group"].split()) if person.group else username
    for field, name in (("{username}", username), ("{group}", group)):
        if field in pattern and not re.fullmatch(r"\w[\w.@-]*", name):
            raise Refused(f"{name!r} cannot be part of a repository's address.")
    owner = person.id if "{username}" in pattern else person.group or person.id
    return owner, pattern.replace("{username}", username).replace("{group}", group)
