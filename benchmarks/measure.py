"""Runs a whole process, and measures its wall time and the peak memory of its family."""

import os
import platform
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

FIRST_RELEASE, SECOND_RELEASE = "a9bdab2", "8dec36a"


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def python(*arguments: object, repeats: int = 1, cwd: Path | None = None) -> Run:
    """The median run."""
    command = [sys.executable, *map(str, arguments)]
    return sorted(run(command, cwd) for _ in range(repeats))[repeats // 2]


def checkout(release: str, scratch: Path) -> Path:
    """A copy of the project in which `python -m searchlab` is that release."""
    copy, root = scratch / release, Path(__file__).resolve().parent.parent
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", root, copy], check=True)
    subprocess.run(["git", "checkout", "--quiet", release], cwd=copy, check=True)
    return copy


def machine() -> str:
    system = f"{platform.system()} {platform.machine()}"
    return f"{system}, {os.cpu_count()} cores, Python {platform.python_version()}"


def _bytes_used(family: list[psutil.Process]) -> int:
    """Forks share pages, which Linux counts once in their proportional sizes."""
    sizes = (member.memory_full_info() for member in family)
    return sum(getattr(size, "pss", size.rss) for size in sizes)


def run(command: list[str], cwd: Path | None) -> Run:
    peak, finished = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        known: list[int] = []
        while not finished.wait(min(2, 0.05 + (time.perf_counter() - started) / 8)):
            with suppress(psutil.Error):
                if (pids := psutil.pids()) != known:  # looking every time would slow the run
                    family, known = [process, *process.children(recursive=True)], pids
                peak = max(peak, _bytes_used(family))

    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = psutil.Popen(command, stdout=output, stderr=subprocess.STDOUT, cwd=cwd)
        threading.Thread(target=watch, daemon=True).start()
        status = process.wait()
        seconds = time.perf_counter() - started
        finished.set()
        output.seek(0)
        if status:
            sys.exit(f"{' '.join(command)} failed:\n{output.read()}")
        return Run(seconds, peak / 2**20, output.read())
