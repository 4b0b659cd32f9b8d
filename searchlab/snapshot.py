"""A student's files at one moment. Nothing in them is run or trusted."""

import os
from abc import ABC, abstractmethod
from collections import deque
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from searchlab.errors import Failure

MOST_NAMES = 20_000
NOT_WORK = {"__MACOSX", "__pycache__", "node_modules", "site-packages"}
ENVIRONMENT_SIGNS = {"pyvenv.cfg", "conda-meta"}


class Snapshot(ABC):
    """Files are named by their paths from the top, with forward slashes."""

    def __init__(self, location: Path) -> None:
        self.location = location  # where it is kept, which is hidden from the code in it

    @abstractmethod
    def entries(self, folder: str) -> dict[str, bool]:
        """What is directly in a folder, and whether each is a folder too. The top is ''."""

    @abstractmethod
    def has(self, name: str) -> bool: ...

    @abstractmethod
    def read(self, name: str, most_kb: int) -> bytes:
        """A file's contents. Raises a Failure that says why, if they cannot be had."""

    @cached_property
    def names(self) -> list[str]:
        """The files, shallowest first, less hidden ones and installed libraries."""
        found: list[str] = []
        folders, seen = deque([""]), 0
        while folders and seen < MOST_NAMES:
            entries = self.entries(folder := folders.popleft())
            if folder and ENVIRONMENT_SIGNS & entries.keys():
                continue
            seen += len(entries)
            for name, is_folder in sorted(entries.items()):
                if not name.startswith(".") and name not in NOT_WORK:
                    (folders if is_folder else found).append(f"{folder}/{name}".lstrip("/"))
        return found


class Folder(Snapshot):
    """What is on disk."""

    def entries(self, folder: str) -> dict[str, bool]:
        with suppress(OSError), os.scandir(self.location / folder) as entries:
            return {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
        return {}

    def has(self, name: str) -> bool:
        return os.path.exists(self.location / name)

    def read(self, name: str, most_kb: int) -> bytes:
        path = self.location / name
        try:
            if not path.resolve().is_relative_to(self.location.resolve()):
                why = "is a link that points out of your submission: it was not read"
            elif not path.is_file():
                why = "is not an ordinary file"
            elif (kb := path.stat().st_size // 1024) > most_kb:
                why = f"is {kb:,} KB, and the limit is {most_kb:,} KB"
            else:
                return path.read_bytes()
        except (OSError, RuntimeError) as error:  # RuntimeError: a loop of links
            why = f"cannot be read ({type(error).__name__})"
        raise Failure(f"{name} {why}.")


def as_snapshot(work: Snapshot | Path) -> Snapshot:
    return work if isinstance(work, Snapshot) else Folder(work)
