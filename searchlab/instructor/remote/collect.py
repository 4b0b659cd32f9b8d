"""`searchlab collect`: clones or fetches everyone, and records what was there and when."""

import os
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from searchlab.errors import Refused, UsageError
from searchlab.instructor.classroom import migration, roster
from searchlab.instructor.classroom.commits import ancestors
from searchlab.instructor.classroom.lock import alone_in
from searchlab.instructor.classroom.record import Decision, Record, Subject
from searchlab.instructor.classroom.results import file_name
from searchlab.instructor.classroom.roster import Directory, Person
from searchlab.instructor.classroom.sightings import Sightings, short_name, without_secrets
from searchlab.instructor.remote import clones
from searchlab.instructor.remote.everyone import Everyone
from searchlab.instructor.remote.git import Remote, Tips
from searchlab.instructor.remote.github import API, HOST, GitHub
from searchlab.instructor.remote.pushes import first_pushed

FOLDER = "repositories"
WHY = "collected"


class Source(NamedTuple):
    owner: str
    url: str
    seen: Sightings


class Haul(NamedTuple):
    was_read: bool
    outcome: str
    found: list[tuple[Subject, Decision]]
    problem: str = ""


def collect(
    folder: Path, out: Path, listed: Path, pattern: str, api: str | None, jobs: int
) -> bool:
    """Whether everyone's repository was read."""
    if set(re.findall("{.*?}", pattern)) not in (
        {"{username}"},
        {"{group}"},
        {"{username}", "{group}"},
    ):
        raise UsageError("--url must have {username} or {group} in it, and no other {field}.")
    if migration.is_needed(out):
        raise UsageError(f"{out} is of an earlier format. Run grade-class on it first.")
    if ":" not in pattern:
        pattern = os.path.abspath(pattern)
    everyone, students = Everyone(jobs), roster.read_roster(listed)
    with alone_in(out) as scratch:
        scratch.mkdir()
        people, record = Directory.load(out).with_roster(students), Record.load(out)
        people.save(out)
        sources = {}
        for person in filter(lambda person: person.enrolled, people.sorted()):
            try:
                owner, url = _address(person, pattern)
                sources[owner] = Source(owner, url, Sightings(record, owner, without_secrets(url)))
            except Refused as why:
                everyone.failures[person.id] = str(why)
        api = api or (API if HOST.match(pattern) else None)
        github = GitHub(api, next(iter(sources.values())).url) if api and sources else None
        started, read = datetime.now(UTC), []
        try:
            collector = Collector(folder, out, scratch, github)
            for owner, haul in everyone.each("Collecting", collector.collect, sources):
                read += [short_name(sources[owner].url)] * haul.was_read
                everyone.outcomes[haul.outcome].append(owner)
                everyone.failures |= {owner: haul.problem} if haul.problem else {}
                for subject, what in haul.found:
                    record.add(subject, what, [], WHY)
        finally:
            look = Decision(submitted=started, comment=" ".join(sorted(read)))
            record.add(Subject("collection", "", ""), look, [], WHY)
            record.save(out)
    return everyone.report()


class Collector(NamedTuple):
    folder: Path
    out: Path
    scratch: Path
    github: GitHub | None

    def collect(self, source: Source) -> Haul:
        owner, url, seen = source
        as_git_names_it = self.folder / Path(url.removesuffix(".git")).name
        is_cloned_already = owner in as_git_names_it.name.lower() and as_git_names_it.is_dir()
        folder = as_git_names_it if is_cloned_already else self.folder / file_name(owner)
        objects, kept = (
            folder / ".git" / "objects",
            self.out / FOLDER / f"{file_name(owner)}-{short_name(url)}",
        )
        with clones.open_or_start(folder, url) as repo:
            clones.share_objects(kept, objects)
            remote = Remote(repo, url, self.scratch)
            try:
                tips = remote.fetch()
            except Refused as why:
                return self._fall_back(remote, seen, str(why))
            new = ancestors(repo, tips.branches.values(), seen.first)
            found, problem = [], ""
            if new or tips.head != seen.last_head:
                now, commits = datetime.now(UTC), tuple(sorted(new))
                what = Decision(
                    submitted=now, after=seen.last_look, commit=tips.head, commits=commits
                )
                found.append((Subject("seen", owner, without_secrets(url)), what))
            try:
                if self.github and ancestors(repo, tips.branches.values(), seen.pushed):
                    pushes = first_pushed(remote, self.github.pushes(url))
                    found += [(Subject("pushed", owner, ""), push) for push in pushes]
            except (Refused, OSError, ValueError) as why:
                problem = f"The times of its pushes are not known. {why}"
            clones.share_objects(objects, kept)
            try:
                if tips.head:
                    clones.check_out(remote, tips)
            except Refused as why:
                problem = str(why)
        return Haul(
            True, "New commits" if new else "Unchanged" if tips.head else "Empty", found, problem
        )

    def _fall_back(self, remote: Remote, seen: Sightings, why: str) -> Haul:
        """The repository may be gone for good, so see that the last of it is there to grade."""
        has_files = b"HEAD" in remote.clone.refs.as_dict()
        if not has_files and seen.last_head and seen.last_head.encode() in remote.clone:
            clones.check_out(remote, Tips({"main": seen.last_head}, "main"))
        elif not has_files:
            clones.discard(Path(remote.clone.path))
            raise Refused(why)
        return Haul(False, "Kept as last collected", [], why)


def _address(person: Person, pattern: str) -> tuple[str, str]:
    """Whose repository it is, and where. A student with no group stands in for one."""
    username = person.details.get("username") or person.details.get("github_username") or person.id
    username = username.removeprefix("@")
    group = "-".join(person.details["group"].split()) if person.group else username
    for field, name in (("{username}", username), ("{group}", group)):
        if field in pattern and not re.fullmatch(r"\w[\w.@-]*", name):
            raise Refused(f"{name!r} cannot be part of a repository's address.")
    owner = person.id if "{username}" in pattern else person.group or person.id
    return owner, pattern.replace("{username}", username).replace("{group}", group)
