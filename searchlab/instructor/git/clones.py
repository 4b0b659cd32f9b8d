"""Keeps a student's clone up to date, and a copy of every commit that it has ever had."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from dulwich.repo import Repo

from searchlab.errors import Refused
from searchlab.files import digest, write_tree, write_whole
from searchlab.instructor.facts.sightings import without_secrets
from searchlab.instructor.git.command import Remote, Tips
from searchlab.instructor.git.commits import BUSY, KEPT_TIPS, Commit, origin_of

MOST_FILES = 100_000


def open_or_start(folder: Path, url: str) -> Repo:
    if not (folder / ".git").exists():
        if folder.exists() and any(path.name != ".starting" for path in folder.iterdir()):
            raise Refused(f"{folder} is in the way, and is not a clone.")
        quoted = without_secrets(url).replace("\\", "\\\\").replace('"', '\\"')
        remote = f'[remote "origin"]\n\turl = "{quoted}"\n'
        config = f"[core]\n\tbare = false\n{remote}\tfetch = +refs/heads/*:refs/remotes/origin/*\n"
        start = {"HEAD": b"ref: refs/heads/main\n", "config": config.encode()}
        write_tree(folder / ".starting", start)
        for name in ("objects/pack", "refs/heads"):
            (folder / ".starting" / name).mkdir(parents=True, exist_ok=True)
        (folder / ".starting").rename(folder / ".git")
    repo = open_clone(folder)
    if (origin := origin_of(repo)) and not is_same_repository(origin, url):
        raise Refused(f"{folder} is a clone of {origin}. Give each repository a DIR of its own.")
    return repo


def open_clone(folder: Path) -> Repo:
    if not (folder / ".git").is_dir() or (folder / ".git").is_symlink():
        raise Refused("It is not a git clone.")
    return Repo(str(folder))


def discard(folder: Path) -> None:
    """Remove a clone that was started for nothing."""
    if list(folder.iterdir()) == [folder / ".git"]:
        shutil.rmtree(folder, ignore_errors=True)


def check_out(remote: Remote, tips: Tips) -> None:
    """Make the files and refs the remote's. Each tip also gets a ref for good, against `git gc`."""
    control, refs = Path(remote.clone.controldir()), remote.clone.refs
    had: dict[Any, Any] = refs.as_dict()
    old = had.get(b"HEAD", b"").decode()
    if (control / BUSY).exists():
        (control / "index.lock").unlink(missing_ok=True)
    elif old not in ("", tips.head) and remote.git("diff", "--name-only", old, in_files=True):
        raise Refused("Its files here have been edited. Undo that, or delete the folder.")
    default = f"refs/heads/{_plain_name(tips.default)}"
    wanted = {f"refs/remotes/origin/{_plain_name(name)}": id for name, id in tips.branches.items()}
    wanted |= {f"{KEPT_TIPS}{id}": id for id in (old, *tips.branches.values()) if id}
    wanted[default] = tips.head
    if old != tips.head:
        (control / BUSY).touch()
    for ref in had:
        name = ref.decode("utf-8", "replace")
        is_in_the_way = name.startswith(f"{default}/") or default.startswith(f"{name}/")
        if is_in_the_way or (name.startswith("refs/remotes/origin/") and name not in wanted):
            del refs[ref]
    for name, id in wanted.items():
        if had.get(name.encode()) != id.encode():
            _write_ref(control / name, id)
    _write_ref(control / "HEAD", f"ref: {default}")
    # Grading reads the commits, so it is no loss if this system cannot hold the files.
    if (control / BUSY).exists() and not Commit(remote.clone, tips.head).has_more_files_than(
        MOST_FILES
    ):
        with suppress(Refused):
            remote.git("read-tree", "--reset", "-u", tips.head, in_files=True)
            (control / BUSY).unlink()


def share_objects(source: Path, target: Path) -> None:
    """Add to one store of objects what the other has. Hard links take no more room."""
    found = [
        *source.glob("??/*"),
        *source.glob("pack/pack-*.pack"),
        *source.glob("pack/pack-*.idx"),
    ]
    for path in found:
        if not (copy := target / path.relative_to(source)).exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(path, copy)
            except OSError:  # another disk
                write_whole(copy, path.read_bytes())


def _plain_name(branch: str) -> str:
    """A branch's name as any file system can hold it."""
    plain = re.sub(r"[^\w./+-]", "_", branch)[:80].rstrip("./")
    return plain if plain == branch else f"{plain}-{digest(ascii(branch).encode())[:6]}"


def _write_ref(path: Path, value: str) -> None:
    write_whole(path, f"{value}\n".encode())


def is_same_repository(one: str, other: str) -> bool:
    return _name(one) == _name(other)


def _name(url: str) -> list[str]:
    """The same by https and by ssh."""
    return (
        url.lower()
        .replace("\\", "/")
        .replace(":", "/")
        .rstrip("/")
        .removesuffix(".git")
        .split("/")[-2:]
    )
