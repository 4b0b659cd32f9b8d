"""Keeps a student's clone up to date, and a copy of every commit that it has ever had."""

import os
import shutil
from pathlib import Path
from typing import Any

from dulwich.repo import Repo

from searchlab.errors import Refused
from searchlab.files import write_tree, write_whole
from searchlab.instructor.classroom.commits import origin_of
from searchlab.instructor.classroom.sightings import without_secrets
from searchlab.instructor.remote.git import Remote, Tips

BUSY = "searchlab-busy"  # in .git, while the files are being changed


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
    if (origin := origin_of(repo)) and _name(origin) != _name(url):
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
    wanted = {f"refs/remotes/origin/{name}": id for name, id in tips.branches.items()}
    wanted |= {f"refs/searchlab/{id}": id for id in (old, *tips.branches.values()) if id}
    wanted[f"refs/heads/{tips.default}"] = tips.head
    if old != tips.head or (control / BUSY).exists():
        (control / BUSY).touch()
        remote.git("read-tree", "--reset", "-u", tips.head, in_files=True)
    for ref in had:
        if ref.startswith(b"refs/remotes/origin/") and ref.decode() not in wanted:
            del refs[ref]
    for name, id in wanted.items():
        if had.get(name.encode()) != id.encode():
            _write_ref(control / name, id)
    _write_ref(control / "HEAD", f"ref: refs/heads/{tips.default}")
    (control / BUSY).unlink(missing_ok=True)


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


def _write_ref(path: Path, value: str) -> None:
    write_whole(path, f"{value}\n".encode())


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
