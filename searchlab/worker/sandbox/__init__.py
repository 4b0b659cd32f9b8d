"""The command and environment that start a worker, in the best sandbox that works here."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from searchlab.course import PACKAGE, ROOT
from searchlab.worker.sandbox import bubblewrap, seatbelt
from searchlab.worker.sandbox.sight import PYTHON, Sight, sight

MARK = "SEARCHLAB_SCRATCH"  # in the environment of everything that a worker starts
CHOICE = "SEARCHLAB_SANDBOX"
LAUNCHER = PACKAGE / "worker" / "sandbox" / "landlock.py"


def _landlock(scratch: Path, visible: Sight) -> list[str]:
    rules = {"scratch": scratch, "shown": visible.shown, "covered": visible.covered}
    return [str(PYTHON), "-I", "-S", "-B", str(LAUNCHER), json.dumps(rules, default=str)]


# Each gives the start of a command, which runs the rest of it in that sandbox.
SANDBOXES: dict[str, Callable[[Path, Sight], list[str]]] = {
    "bubblewrap": bubblewrap.command,
    "landlock": _landlock,
    "seatbelt": seatbelt.command,
}


@cache
def kind() -> str:
    """The first sandbox in which Python starts here, or 'none'. $SEARCHLAB_SANDBOX may name one."""
    asked = os.environ.get(CHOICE)
    return next((name for name in _offered() if asked in (None, "", name) and starts(name)), "none")


def is_turned_off() -> bool:
    return os.environ.get(CHOICE) == "none"


def prepare(scratch: Path) -> None:
    for name in ("work", "tmp"):
        (scratch / name).mkdir(exist_ok=True)


def command(scratch: Path, script: Path, private: list[Path]) -> list[str]:
    """Runs the script in scratch/work. -S, as a .pth file could put the course on the path."""
    python = [str(PYTHON), "-S", "-B", "-X", "utf8", str(script)]
    return python if kind() == "none" else SANDBOXES[kind()](scratch, sight(private)) + python


def environment(scratch: Path) -> dict[str, str]:
    """Only what Python needs to start, so no tokens."""
    needed = {
        name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ
    }
    return {
        **needed,
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(scratch / "tmp")),
        "PATH": os.defpath,
        "OPENBLAS_NUM_THREADS": "1",  # or NumPy reserves memory for every core
        MARK: str(scratch),
    }


def _offered() -> list[str]:
    if sys.platform == "linux":
        return ["bubblewrap", "landlock"] if shutil.which("bwrap") else ["landlock"]
    # A student's own work needs no sandbox, and must not depend on one that no Mac has tried.
    if sys.platform == "darwin" and (ROOT / "tests" / "hidden").is_dir():
        return ["seatbelt"]
    return []


def starts(name: str) -> bool:
    """Whether Python starts in that sandbox here."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        prepare(scratch)
        trial = [*SANDBOXES[name](scratch, sight([])), str(PYTHON), "-S", "-c", "import math"]
        try:
            done = subprocess.run(trial, cwd=scratch, env=environment(scratch), capture_output=True)
        except OSError:
            return False
    return not done.returncode
