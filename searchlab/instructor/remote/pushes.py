"""Works out which commits each of GitHub's pushes brought."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from searchlab.errors import Refused
from searchlab.instructor.classroom.commits import Commit, ancestors
from searchlab.instructor.classroom.record import Decision
from searchlab.instructor.remote.git import Remote
from searchlab.instructor.remote.github import Push


def first_pushed(remote: Remote, pushes: list[Push]) -> Iterator[Decision]:
    """A commit that could have come by a push that is lost, or not listed, is given no time."""
    repo, known, lost_until = remote.clone, set[str](), None
    for push in (push for push in pushes if push.after.strip("0")):
        if (
            push.after.encode() not in repo
        ):  # it was force-pushed away, but GitHub may still have it
            with suppress(Refused):
                remote.fetch_commit(push.after)
        if push.after.encode() not in repo:
            lost_until = push.timestamp
            continue
        known |= ancestors(repo, [push.before], known)
        known |= (brought := ancestors(repo, [push.after], known))
        dates = {id: Commit(Path(repo.path), id, repo).time for id in sorted(brought)}
        if sure := tuple(id for id in dates if not lost_until or dates[id] > lost_until):
            yield Decision(submitted=push.timestamp, commits=sure)
