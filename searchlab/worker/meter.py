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
    """A worker's clock, and a watch on its other limits.

    The clock leaves out time spent waiting for a processor, so a busy machine costs a student
    nothing. Only Linux says reliably whether a process is waiting. Elsewhere it is the wall clock.
    """

    def __init__(self, worker: Worker, limits: Limits) -> None:
        self.worker = worker
        self.limits = limits
        self._all_pids = set(psutil.pids())
        self._family = worker.family()
        self.processes_at_start = len(self._family)  # which includes bubblewrap's
        self._bytes_at_start, _ = self._disk_use()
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
        elapsed = now - self._read_at
        self._read_at = now
        return elapsed * self._share

    def _measure(self, elapsed: float) -> None:
        self._update_family()
        memory = 0
        wants_processor = self.worker.has_backlog()
        for member in self._family:
            with suppress(psutil.Error):
                memory += member.memory_info().rss
                wants_processor |= member.status() == psutil.STATUS_RUNNING
        self._update_share(elapsed, wants_processor=wants_processor)
        self._check_limits(memory)

    def _update_family(self) -> None:
        """Find the family again only if it has changed, since that means reading every process."""
        pids = set(psutil.pids())
        members = {member.pid for member in self._family}
        has_new_child = any(_parent_of(pid) in members for pid in pids - self._all_pids)
        if has_new_child or not members <= pids:
            self._family = self.worker.family()
        self._all_pids = pids

    def _update_share(self, elapsed: float, *, wants_processor: bool) -> None:
        """Work out how much of the last tick counts: all but the wait for a processor."""
        ran, waited = _processor_seconds(self._family)
        # A wait that is still going on is not in the system's figures yet.
        lost = elapsed if psutil.LINUX and wants_processor else waited - self._waited
        counted = max(ran - self._ran, elapsed - lost)
        self._share = min(1, max(counted / elapsed, LEAST_SHARE))
        self._ran, self._waited = ran, waited

    def _check_limits(self, memory: int) -> None:
        limits = self.limits
        size, files = self._disk_use()
        if len(self._family) - self.processes_at_start >= limits.processes:
            self.excess = f"ran more than {limits.processes} processes"
        elif memory > limits.memory_mb * 2**20:
            self.excess = f"used more than {limits.memory_mb} MB of memory"
        elif size - self._bytes_at_start > limits.disk_mb * 2**20 or files > MOST_FILES:
            self.excess = f"wrote more than {limits.disk_mb} MB or {MOST_FILES:,} files"

    def _disk_use(self) -> tuple[int, int]:
        """The bytes and the number of files in the worker's folder."""
        size = files = 0
        folders = [str(self.worker.scratch)]
        while folders and files <= MOST_FILES:
            with suppress(OSError), os.scandir(folders.pop()) as entries:
                for entry in entries:
                    files += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        return size, files


def _parent_of(pid: int) -> int | None:
    with suppress(psutil.Error):
        return psutil.Process(pid).ppid()
    return None


def _processor_seconds(family: list[psutil.Process]) -> tuple[float, float]:
    """How long the family has run, and how long it and the judge have waited for their turn."""
    ran = waited = 0.0
    for member in family:
        with suppress(psutil.Error):
            ran += sum(member.cpu_times()[:4])  # its own time and its finished children's
    judge_threads = [thread.native_id for thread in threading.enumerate()]
    for id in [member.pid for member in family] + judge_threads:
        with suppress(OSError):
            nanoseconds_waiting = Path(f"/proc/{id}/schedstat").read_text().split()[1]
            waited += int(nanoseconds_waiting) / 1e9
    return ran, waited
