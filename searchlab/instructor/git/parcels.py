"""Commits of ours for students' repositories. They are made apart from the clones, then pushed."""

import stat
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dulwich import objects
from dulwich.object_store import DiskObjectStore

from searchlab.errors import Refused
from searchlab.instructor.git.clones import open_clone
from searchlab.instructor.git.command import Remote, Tips
from searchlab.instructor.git.commits import Commit, origin_of

AUTHOR = b"searchlab <searchlab@example.invalid>"
Changes = Mapping[str, bytes | None]  # by path; None removes a file


class Post:
    def __init__(self, scratch: Path) -> None:
        self.scratch, self.store = scratch, DiskObjectStore.init(str(scratch / "objects"))
        self._lock, self._stored = threading.Lock(), set[bytes]()

    def fetch(self, folder: Path) -> tuple[Remote, Tips]:
        with open_clone(folder) as repo:
            url = origin_of(repo)
            if not url or url.startswith("-"):
                raise Refused("It has no remote named origin.")
            path = Path(url.removeprefix("file://"))
            is_inside = path.is_absolute() and path.resolve().is_relative_to(folder.resolve())
            if is_inside or not (":" in url or path.is_absolute()):  # pushing runs its hooks
                raise Refused(f"Its origin, {url}, may be a folder of the student's own.")
            return (remote := Remote(repo, url, self.scratch)), remote.fetch()

    def commit(
        self, parent: Commit | None, changes: Changes, message: str, afresh: bool = False
    ) -> str:
        """With `afresh` it holds only these files, whatever the parent has."""
        made: Any = objects.Commit()
        before = parent.raw.tree if parent and not afresh else None
        made.tree = self._tree(parent, before, changes).id
        made.parents = [parent.id.encode()] if parent else []
        made.author = made.committer = AUTHOR
        made.author_time = made.commit_time = int(time.time())
        made.author_timezone = made.commit_timezone = 0
        made.message = f"{message}\n".encode("utf-8", "replace")
        return str(self._add(made).decode())

    def _tree(self, parent: Commit | None, id: Any, changes: Changes) -> Any:
        tree: Any = parent.repo[id].copy() if parent and id else objects.Tree()
        inner: dict[bytes, dict[str, bytes | None]] = {}
        for path, content in changes.items():
            first, _, rest = path.partition("/")
            if rest:
                inner.setdefault(first.encode(), {})[rest] = content
            elif content is None:
                del tree[first.encode()]
            else:
                mode = tree[first.encode()][0] if first.encode() in tree else 0o100644
                if not stat.S_ISREG(mode):
                    raise Refused(f"{first} is not an ordinary file there.")
                tree.add(first.encode(), mode, self._add(objects.Blob.from_string(content)))
        for name, within in inner.items():
            mode, old = tree[name] if name in tree else (stat.S_IFDIR, None)  # noqa: SIM401
            if not stat.S_ISDIR(mode):
                raise Refused(f"{name.decode()} is not a folder there.")
            if len(subtree := self._tree(parent, old, within)):
                tree.add(name, mode, subtree.id)
            else:
                del tree[name]
        self._add(tree)
        return tree

    def _add(self, thing: Any) -> Any:
        with self._lock:
            if thing.id not in self._stored:
                self.store.add_object(thing)
                self._stored.add(thing.id)
        return thing.id


@contextmanager
def post() -> Iterator[Post]:
    with tempfile.TemporaryDirectory(prefix="searchlab-", ignore_cleanup_errors=True) as scratch:
        yield Post(Path(scratch))


def tip(remote: Remote, id: str) -> Commit:
    return Commit(remote.clone, id)
