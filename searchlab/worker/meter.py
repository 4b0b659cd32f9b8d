"""Measures what a worker uses: time, memory, processes and disk."""

import os
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from searchlab.course import Limits
from searchlab.worker.process import Worker

TICK = 0.1  # seconds between measurements
LEAST_SHARE = 0.05  # however busy the machine, the clock does not stop
MOST_FILES = 1000


class Meter:
    """Its clock leaves out time spent waiting for a processor, so a busy machine costs nothing.

    Only Linux says reliably whether a process is waiting. Elsewhere it is the wall clock.
    """

    def __init__(self, worker: Worker, limits: Limits) -> None:
        self.worker, self.limits = worker, limits
        self._pids, self._family = psutil.pids(), worker.family()
        self.own_processes = len(self._family)  # with bubblewrap's
        self.own_bytes = self._disk_use()[0]
        self.excess = ""  # the limit that has been passed, in words
        self._ran, self._waited = _processor_seconds(self._family)
        self._share = 1.0  # how much of the last tick counted
        self._ticked_at = self._read_at = time.monotonic()

    def resume(self) -> None:
        """Leave out the time since the last reading: the worker was idle."""
        idle = time.monotonic() - self._read_at
        self._ticked_at += idle
        self._read_at += idle

    def read(self) -> float:
        """The seconds to charge since the last reading."""
        now = time.monotonic()
        if now - self._ticked_at >= TICK:
            self._measure(now - self._ticked_at)
            self._ticked_at = now
        elapsed, self._read_at = now - self._read_at, now
        return elapsed * self._share

    def _measure(self, elapsed: float) -> None:
        if (pids := psutil.pids()) != self._pids:  # finding a family means reading every process
            self._pids, self._family = pids, self.worker.family()
        family, limits = self._family, self.limits
        memory, wants_processor = 0, self.worker.has_backlog()
        for member in family:
            with suppress(psutil.Error):
                memory += member.memory_info().rss
                wants_processor |= member.status() == psutil.STATUS_RUNNING
        ran, waited = _processor_seconds(family)
        # A wait that is still going on is not in the system's figures yet.
        lost = elapsed if psutil.LINUX and wants_processor else waited - self._waited
        counted = max(ran - self._ran, elapsed - lost)
        self._share = min(1, max(counted / elapsed, LEAST_SHARE))
        self._ran, self._waited = ran, waited

        size, files = self._disk_use()
        if len(family) - self.own_processes >= limits.processes:
            self.excess = f"ran more than {limits.processes} processes"
        elif memory > limits.memory_mb * 2**20:
            self.excess = f"used more than {limits.memory_mb} MB of memory"
        elif size - self.own_bytes > limits.disk_mb * 2**20 or files > MOST_FILES:
            self.excess = f"wrote more than {limits.disk_mb} MB or {MOST_FILES:,} files"

    def _disk_use(self) -> tuple[int, int]:
        size, files, folders = 0, 0, [str(self.worker.scratch)]
        while folders and files <= MOST_FILES:
            with suppress(OSError), os.scandir(folders.pop()) as entries:
                for entry in entries:
                    files += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        return size, files


def _processor_seconds(family: list[psutil.Process]) -> tuple[float, float]:
    """How long the family has run, and how long it and the judge have waited for their turn."""
    ran = waited = 0.0
    for member in family:
        with suppress(psutil.Error):
            ran += sum(member.cpu_times()[:4])  # its own time and its finished children's
    for id in [member.pid for member in family] + [t.native_id for t in threading.enumerate()]:
        with suppress(OSError):
            waited += int(Path(f"/proc/{id}/schedstat").read_text().split()[1]) / 1e9
    return ran, waited
