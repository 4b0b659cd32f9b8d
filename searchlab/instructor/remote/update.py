"""`searchlab update`: brings a new release into repositories that students are working in."""

import tomllib
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from searchlab.course import Course, load_course
from searchlab.errors import Failure, Refused, UsageError
from searchlab.files import Tree, digest
from searchlab.instructor.classroom.commits import Commit
from searchlab.instructor.release.command import RECORD, audited, with_record
from searchlab.instructor.remote.everyone import Everyone
from searchlab.instructor.remote.git import Remote, Tips
from searchlab.instructor.remote.parcels import Post, post, tip
from searchlab.instructor.remote.patch import Patch, patch

MESSAGE = "Update the provided files"


class Edition(NamedTuple):
    """Which release a repository is to have."""

    parts: tuple[tuple[str, str | None], ...]  # each assignment, and its part in force
    format: str

    def of(self, whole: Course) -> Course:
        chosen = {name: replace(whole.assignments[name], part=part) for name, part in self.parts}
        return replace(whole, assignments=chosen)


class Target(NamedTuple):
    remote: Remote
    tips: Tips
    edition: Edition


def update(folder: Path, asked: Course | None, settings: Path, push: bool, jobs: int) -> bool:
    """Each repository keeps the assignments that it has, and gains those `asked` for."""
    everyone, whole = Everyone(jobs), load_course(settings)
    clones = {p.name: p for p in sorted(folder.iterdir()) if p.is_dir() and p.name[0] != "."}
    if not any((clone / ".git").exists() for clone in clones.values()):
        raise UsageError(f"{folder} has no clones in it. Run collect first.")
    with post() as ours:
        targets = dict(everyone.each("Fetching", partial(_look, ours, whole, asked), clones))
        releases = {}
        for edition in dict.fromkeys(targets[who].edition for who in sorted(targets)):
            course = edition.of(whole)
            print(f"The release of {' and '.join(map(course.heading, course.assignments))}:")
            releases[edition] = with_record(audited(course, settings, edition.format).public)

        def bring(target: Target) -> str:
            with target.remote.clone:
                return _bring(ours, target, releases[target.edition], whole, push)

        for who, outcome in everyone.each("Updating", bring, targets):
            everyone.outcomes[outcome].append(who)
    if not push:
        print("Nothing is pushed without --push.")
    return everyone.report()


def _look(ours: Post, whole: Course, asked: Course | None, folder: Path) -> Target:
    remote, tips = ours.fetch(folder)
    if not tips.head:
        raise Refused("Its repository is empty.")
    with remote.clone:
        return Target(remote, tips, _edition(tip(remote, tips.head), whole, asked))


def _edition(head: Commit, whole: Course, asked: Course | None) -> Edition:
    try:
        listed = tomllib.loads(head.read("course.toml", 1024).decode("utf-8-sig"))["assignments"]
        parts = {name: table.get("part") for name, table in listed.items()}
    except (Failure, ValueError, KeyError, AttributeError):
        raise Refused("Its course.toml is missing or damaged, so its release is unknown.") from None
    parts |= {name: own.part for name, own in asked.assignments.items()} if asked else {}
    known = tuple(
        (name, parts[name] if parts[name] in own.parts else None)
        for name, own in whole.assignments.items()
        if name in parts
    )
    if not known:
        raise Refused("It has none of this course's assignments.")
    if head.has(".github/workflows/autograde.yaml"):
        return Edition(known, "classroom50")
    uploads = head.has("README.md") and b"on Gradescope" in head.read("README.md", 1024)
    return Edition(known, "gradescope" if uploads else "github")


def _bring(ours: Post, target: Target, release: Tree, whole: Course, push: bool) -> str:
    remote, tips, edition = target
    found = patch(head := tip(remote, tips.head), release, edition.of(whole))
    if not found.changes.keys() - {RECORD}:
        return "Up to date"
    branch, message, why = tips.default, MESSAGE, "; ".join(found.clashes)
    if why:
        branch = f"searchlab-update-{digest(release[RECORD])[:7]}"
        message += f"\n\nBefore you merge this branch, see to these: {why}."
        if branch in tips.branches:
            return f"Still waiting on the branch {branch} ({why})"
    commit = ours.commit(head, found.changes, message)
    if push:
        remote.push(commit, branch)
    verb = "Pushed" if push else "Would push"
    return f"{verb} {_summary(found)} to {branch}" + f", since {why}" * bool(why)


def _summary(found: Patch) -> str:
    names = sorted(found.changes.keys() - {RECORD}, key=lambda name: (name.count("/"), name))
    more = f" and {len(names[8:])} more files" * bool(names[8:])
    return ", ".join(names[:8]) + more
