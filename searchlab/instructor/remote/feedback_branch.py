"""Puts feedback on a branch of a student's repository, whatever they have done to that branch."""

import itertools
from contextlib import suppress
from pathlib import Path

from searchlab.errors import Failure
from searchlab.files import Tree
from searchlab.instructor.git.command import Tips
from searchlab.instructor.git.commits import FEEDBACK_BRANCH, Commit
from searchlab.instructor.git.parcels import Post, tip

LARGEST_KB = 4096


def send(ours: Post, folder: Path, files: Tree, others: list[str], push: bool) -> str:
    """What became of these files. Of what is on the branch, only the `others` stay.

    The branch shares no history with theirs, so it starts no workflow and is nobody's work.
    """
    remote, tips = ours.fetch(folder)
    branch = _free_name(tips)
    with remote.clone:
        last, there = None, {}
        if branch in tips.feedback:
            remote.fetch_commits(tips.feedback[branch])
            last = tip(remote, tips.feedback[branch])
            there = _read(last, [*others, *files])
        new = [name for name, content in files.items() if there.get(name) != content]
        if new and push:
            remote.push(ours.commit(last, there | files, "Return feedback", afresh=True), branch)
    if not new:
        return "Returned already"
    return f"{'Pushed' if push else 'Would push'} {', '.join(new)} to {branch}"


def _free_name(tips: Tips) -> str:
    """Git cannot have a branch that is also the start of another's name."""
    numbered = (f"{FEEDBACK_BRANCH}-{number}" for number in itertools.count(2))
    taken = {name.partition("/")[0] for name in tips.feedback if "/" in name}
    return next(name for name in itertools.chain([FEEDBACK_BRANCH], numbered) if name not in taken)


def _read(commit: Commit, names: list[str]) -> Tree:
    found = {}
    for name in names:
        with suppress(Failure):
            found[name] = commit.read(name, LARGEST_KB)
    return found
