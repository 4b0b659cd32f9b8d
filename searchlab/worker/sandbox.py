"""The command and environment that start a worker: in bubblewrap if it works, else plainly."""

import os
import shutil
import site
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from searchlab.course import PACKAGE, ROOT

MARK = "SEARCHLAB_SCRATCH"  # in the environment of everything that a worker starts
PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache"]


@cache
def kind() -> str:
    """'bubblewrap' if it is installed and this system lets it run, else 'none'."""
    if os.environ.get("SEARCHLAB_SANDBOX") == "none" or not shutil.which("bwrap"):
        return "none"
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        prepare(scratch)
        trial = [*_bubblewrap(scratch, []), str(PYTHON), "-S", "-c", ""]
        failed = subprocess.run(trial, env=environment(scratch), capture_output=True).returncode
    return "none" if failed else "bubblewrap"


def prepare(scratch: Path) -> None:
    for name in ("work", "tmp"):
        (scratch / name).mkdir(exist_ok=True)


def command(scratch: Path, script: Path, private: list[Path]) -> list[str]:
    """Runs the script in scratch/work. -S, as a .pth file could put the course on the path."""
    python = [str(PYTHON), "-S", "-B", "-X", "utf8", str(script)]
    return _bubblewrap(scratch, private) + python if kind() == "bubblewrap" else python


def environment(scratch: Path) -> dict[str, str]:
    """Only what Python needs to start, so no tokens."""
    needed = {
        name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ
    }
    return {
        **needed,
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(scratch / "tmp")),
        "PATH": os.defpath,
        "PYTHONHASHSEED": "0",  # the same order in sets on every run
        "OPENBLAS_NUM_THREADS": "1",  # or NumPy reserves memory for every core
        MARK: str(scratch),
    }


def site_packages() -> list[str]:
    """Installed libraries, which students may use. The real AIMA files need NumPy."""
    return [folder for folder in site.getsitepackages() if os.path.isdir(folder)]


def _bubblewrap(scratch: Path, private: list[Path]) -> list[str]:
    shown = [Path(name) for name in [*SYSTEM, sys.base_prefix, *site_packages()]]
    shown += [Path(sys.base_prefix).resolve(), PYTHON]
    installed = [Path(folder, "searchlab") for folder in site_packages()]
    # What is not shown is absent already. These need covering only if they lie in what is.
    secret = {path for path in [ROOT, PACKAGE, *installed, *private] if path.is_dir()}
    covered = {path for path in secret if any(top in path.parents for top in shown)} - set(shown)
    mounts: dict[Path, list[str | Path]] = {path: ["--ro-bind-try", path, path] for path in shown}
    mounts |= {path: ["--tmpfs", path] for path in covered}
    options: list[str | Path] = ["--unshare-all", "--die-with-parent", "--new-session"]
    options += ["--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
    for path in sorted(mounts):  # a folder comes before what is in it
        options += mounts[path]
    options += ["--bind", scratch, scratch, "--bind", scratch / "tmp", "/dev/shm"]
    for folder in [*map(str, sorted(covered)), "/proc", "/dev", "/"]:
        options += ["--remount-ro", folder]
    return [shutil.which("bwrap") or "bwrap", *map(str, options), "--chdir", str(scratch / "work")]
