"""Reads a clone's history with dulwich. Running git there could run what its config names."""

import stat
from collections.abc import Callable, Container, Iterable, Iterator
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from dulwich import objects
from dulwich.repo import Repo

from searchlab.errors import Failure
from searchlab.snapshot import Snapshot

MOST_COMMITS = 5000
DEFAULT_BRANCHES = [b"refs/remotes/origin/HEAD", b"refs/heads/main", b"refs/heads/master"]


class Commit(Snapshot):
    def __init__(self, location: Path, id: str, repo: Repo | None = None) -> None:
        super().__init__(location)
        self.id = id
        self._trees: dict[str, dict[str, Any]] = {}
        if repo is not None:
            self.repo = repo

    def __reduce__(self) -> tuple[Any, ...]:
        return Commit, (self.location, self.id)  # another process opens the repository for itself

    @cached_property
    def repo(self) -> Repo:
        return Repo(str(self.location))

    @cached_property
    def raw(self) -> objects.Commit:
        found = self.repo[self.id.encode()]
        if not isinstance(found, objects.Commit):
            raise KeyError(self.id)
        return found

    @property
    def time(self) -> datetime:
        """By the committer's clock."""
        return datetime.fromtimestamp(self.raw.commit_time, UTC)

    def entries(self, folder: str) -> dict[str, bool]:
        return {name: stat.S_ISDIR(entry.mode) for name, entry in self._tree(folder).items()}

    def has(self, name: str) -> bool:
        return self._entry(name) is not None

    def size(self, name: str) -> int:
        return len(self.content(name))

    def content(self, name: str) -> bytes:
        content: bytes = self.repo[self.blob(name)].as_raw_string()
        return content

    def blob(self, name: str) -> Any:
        """The id of a file's content."""
        if not ((entry := self._entry(name)) and stat.S_ISREG(entry.mode)):
            raise Failure(f"{name} is not an ordinary file.")
        return entry.sha

    def _entry(self, name: str) -> Any:
        folder, _, last = name.rpartition("/")
        return self._tree(folder).get(last)

    def _tree(self, folder: str) -> dict[str, Any]:
        if folder not in self._trees:
            entry = self._entry(folder) if folder else None
            is_folder = not folder or (entry and stat.S_ISDIR(entry.mode))
            tree: Any = self.repo[entry.sha if entry else self.raw.tree] if is_folder else None
            named = {
                item.path.decode("utf-8", "replace"): item
                for item in (tree.items() if tree else ())
            }
            # Git would never write such a name, and it could lead out of a worker's folder.
            self._trees[folder] = {
                n: item for n, item in named.items() if n.strip(".") and not set(n) & set("/\\")
            }
        return self._trees[folder]


def origin_of(repo: Repo) -> str:
    try:
        return repo.get_config().get((b"remote", b"origin"), b"url").decode()
    except KeyError:
        return ""


def ancestors(repo: Repo, tips: Iterable[str], known: Container[str] = ()) -> set[str]:
    """The ids of these commits and all before them that the repository has, short of `known`."""
    found, unread = set[str](), list(tips)
    while unread and len(found) < MOST_COMMITS:
        if (id := unread.pop()) not in found and id not in known and id.encode() in repo:
            found.add(id)
            unread += map(bytes.decode, Commit(Path(repo.path), id, repo).raw.parents)
    return found


class Clone:
    """The student made it, so any of this may raise any exception."""

    def __init__(self, folder: Path) -> None:
        link = folder / ".git"
        if link.is_symlink():
            raise ValueError(".git is a link")
        self.folder, self.repo = folder, Repo(str(folder))
        # A worktree's repository names it in return. Anything else could be another's history.
        if link.is_file():
            named = Path(self.repo.controldir(), "gitdir").read_text(encoding="utf-8").strip()
            if Path(self.repo.controldir(), named).resolve() != link.resolve():
                raise ValueError(".git points to another repository")
        self._commits: dict[bytes, Commit] = {}
        self.head_is_broken = False
        self.head = self._head()

    def close(self) -> None:
        self.repo.close()

    def parents(self, commit: Commit) -> list[Commit]:
        return [self._commit(id) for id in commit.raw.parents if id in self.repo.object_store]

    def is_cut_off(self, commit: Commit) -> bool:
        """A shallow clone names parents that it does not have."""
        return len(self.parents(commit)) < len(commit.raw.parents)

    def line(self, start: Commit) -> Iterator[Commit]:
        """The states that a branch has been in, newest first."""
        commits = [start]
        for _ in range(MOST_COMMITS):
            yield commits[0]
            if not (commits := self.parents(commits[0])):
                return

    def oldest(self, commit: Commit, is_same: Callable[[Commit], bool]) -> Commit:
        for _ in range(MOST_COMMITS):
            if not (parent := next(filter(is_same, self.parents(commit)), None)):
                break
            commit = parent
        return commit

    def find(self, prefix: str) -> Commit | None:
        ids = set(self.repo.object_store.iter_prefix(prefix.encode()))
        commits = [id for id in ids if isinstance(self.repo[id], objects.Commit)]
        return self._commit(commits[0]) if len(commits) == 1 else None

    def rewritten(self, ids: Iterable[str]) -> list[Commit]:
        """Those of these commits that are here, but no longer in HEAD's first line."""
        kept = [self._commit(id.encode()) for id in ids if id and id.encode() in self.repo]
        line = set(self.line(self.head)) if set(kept) - {self.head} else {self.head}
        return [commit for commit in dict.fromkeys(kept) if commit not in line]

    def other_branches(self) -> Iterator[tuple[str, Commit, Commit | None]]:
        """Each that has commits of its own: its name, its last commit, and where it left HEAD's."""
        tips: dict[bytes, bytes] = {}
        for ref, id in sorted(self.repo.get_refs().items(), reverse=True):
            if ref.startswith((b"refs/heads/", b"refs/remotes/")) and not ref.endswith(b"/HEAD"):
                tips[id] = ref.split(b"/", 2)[2]
        tips.pop(self.head.id.encode(), None)
        merged = ancestors(self.repo, [self.head.id]) if tips else set()
        for last, name in tips.items():
            if (tip := self._commit(last)).id not in merged:
                fork = next((commit for commit in self.line(tip) if commit.id in merged), None)
                yield name.decode("utf-8", "replace"), tip, fork

    def _head(self) -> Commit:
        for ref in [b"HEAD", *DEFAULT_BRANCHES]:
            try:
                return self._commit(self.repo.refs[ref])  # type: ignore[index]
            except Exception:
                self.head_is_broken = True
        raise ValueError("it has no commit that can be read")

    def _commit(self, id: bytes) -> Commit:
        if id not in self._commits:
            commit = Commit(self.folder, id.decode(), self.repo)
            _ = commit.raw  # so that a bad id fails here
            self._commits[id] = commit
        return self._commits[id]
