"""Works out which commits each of GitHub's pushes brought."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from searchlab.errors import Refused
from searchlab.instructor.git.command import Remote
from searchlab.instructor.git.commits import Commit, ancestors
from searchlab.instructor.remote.github import Push


def first_pushed(remote: Remote, pushes: list[Push]) -> Iterator[tuple[datetime, tuple[str, ...]]]:
    """Each push's time and commits, less any that a lost or unlisted push could have brought."""
    repo, known, lost_until = remote.clone, set[str](), None
    for push in (push for push in pushes if push.after.strip("0")):
        if push.after.encode() not in repo:  # force-pushed away, but GitHub may still have it
            with suppress(Refused):
                remote.fetch_commits(push.after)
        if push.after.encode() not in repo:
            lost_until = push.timestamp
            continue
        known |= ancestors(repo, [push.before], known)
        known |= (brought := ancestors(repo, [push.after], known))
        dates = {id: Commit(repo, id).time for id in sorted(brought)}
        if sure := tuple(id for id in dates if not lost_until or dates[id] > lost_until):
            yield push.timestamp, sure
