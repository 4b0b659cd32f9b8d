"""Linux's first choice: new namespaces, in which nothing else exists."""

import shutil
from pathlib import Path

from searchlab.worker.sandbox.sight import Sight


def command(scratch: Path, visible: Sight) -> list[str]:
    mounts: dict[Path, list[str | Path]] = {p: ["--ro-bind-try", p, p] for p in visible.shown}
    mounts |= {path: ["--tmpfs", path] for path in visible.covered}
    options: list[str | Path] = ["--unshare-all", "--die-with-parent", "--new-session"]
    options += ["--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
    for path in sorted(mounts):  # a folder comes before what is in it
        options += mounts[path]
    options += ["--bind", scratch, scratch, "--bind", scratch / "tmp", "/dev/shm"]
    for folder in [*map(str, visible.covered), "/proc", "/dev", "/"]:
        options += ["--remount-ro", folder]
    return [shutil.which("bwrap") or "bwrap", *map(str, options), "--chdir", str(scratch / "work")]
