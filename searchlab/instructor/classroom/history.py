"""Reads a clone's history with dulwich. Running git there could run what its config names."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from dulwich.object_store import tree_lookup_path
from dulwich.objects import Commit
from dulwich.repo import Repo

from searchlab import questions
from searchlab.files import Tree, digest

MOST_COMMITS = 2000


class History(NamedTuple):
    commit: str = ""  # HEAD; empty if this is no clone, or a damaged one
    last_changed: datetime | None = None  # by the committer's clock
    uncommitted: bool = False  # the files graded are not those of the commit


def read_history(folder: Path, files: Tree, question_keys: list[str]) -> History:
    """When this assignment's work last changed: a later commit for another one is not lateness."""
    if not (folder / ".git").is_dir():
        return History()
    try:
        with Repo(str(folder)) as repo:

            def content(commit: Commit, name: str) -> bytes:
                try:
                    _, blob = tree_lookup_path(repo.__getitem__, commit.tree, name.encode())
                except KeyError:
                    return b""
                return repo[blob].as_raw_string()

            def work(commit: Commit) -> list[object]:
                answers = questions.parse(questions.decode(content(commit, questions.FILE)))
                code = [digest(content(commit, name)) for name in files]
                return [*code, *(answers.get(key) for key in question_keys)]

            head = oldest = _commit(repo, repo.head())
            final = work(head)
            for _ in range(MOST_COMMITS):
                # A shallow clone names parents that it does not have.
                parents = [_commit(repo, id) for id in oldest.parents if id in repo.object_store]
                if not (same := [parent for parent in parents if work(parent) == final]):
                    break
                oldest = same[0]
            uncommitted = final[: len(files)] != [digest(source) for source in files.values()]
            return History(
                head.id.decode(), datetime.fromtimestamp(oldest.commit_time, UTC), uncommitted
            )
    except Exception:  # the student made this repository, and anything may be wrong with it
        return History()


def _commit(repo: Repo, id: bytes) -> Commit:
    found = repo[id]
    assert isinstance(found, Commit)
    return found
