"""Copies of the code and the figures that were graded, each named for its content."""

import hashlib
import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from searchlab.errors import Failure
from searchlab.files import Tree, write_whole
from searchlab.snapshot import Snapshot
from searchlab.writeup import markup

FOLDER = "files"
NAME = re.compile(r"[0-9a-f]{32}\.[a-z]+")
MOST_FIGURES = 30


class Kept:
    def __init__(self, out: Path) -> None:
        self.folder = out / FOLDER

    def code(self, files: Tree) -> dict[str, str]:
        return {name: self._keep(content, ".txt") for name, content in files.items()}

    def figures(self, snapshot: Snapshot, paper: str, answers: Iterable[str]) -> dict[str, str]:
        """Those that the answers show and the snapshot has, by the link to each."""
        links = dict.fromkeys(link for answer in answers for link in markup.figure_links(answer))
        found = {}
        for link in list(links)[:MOST_FIGURES]:
            with suppress(Failure):
                content = markup.read_figure(snapshot, paper, link)
                found[link] = self._keep(content, posixpath.splitext(markup.path_of(link))[1])
        return found

    def read(self, name: str) -> bytes | None:
        with suppress(OSError):  # grading again restores it
            return (self.folder / name).read_bytes() if NAME.fullmatch(name) else None
        return None

    def _keep(self, content: bytes, suffix: str) -> str:
        name = hashlib.sha256(content).hexdigest()[:32] + suffix.lower()
        write_whole(self.folder / name, content)
        return name
