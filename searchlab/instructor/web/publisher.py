"""Keeps the files in the output folder up with the marking, without keeping a marker waiting."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import filelock

from searchlab.course import Course
from searchlab.errors import UsageError
from searchlab.instructor.classroom import gradebook, record
from searchlab.instructor.classroom.extensions import Extensions
from searchlab.instructor.classroom.lock import alone_in
from searchlab.instructor.classroom.marks import Marks
from searchlab.instructor.classroom.term import Term

QUIET_SECONDS, LONGEST_SECONDS = 3, 120


def stamp(*paths: Path) -> list[tuple[int, int] | None]:
    """It differs if any of them has changed."""
    found: list[tuple[int, int] | None] = [None] * len(paths)
    for number, path in enumerate(paths):
        with suppress(OSError):
            found[number] = (status := path.stat()).st_mtime_ns, status.st_size
    return found


def publish(out: Path, course: Course) -> Term | None:
    """None if another run has the folder. That one will publish when it is done."""
    with suppress(filelock.Timeout), alone_in(out, wait=False):
        (term := Term.existing(out, course)).publish()
        return term
    return None


class Publisher:
    def __init__(self, out: Path, course: Course) -> None:
        self.out, self.course = out, course
        self._lock = threading.RLock()
        self._record, self._sheets = self._stamps()

    def keep_up(self) -> None:
        """For a thread: publish at each pause in the marking, and now and then if there is none."""
        last, published = self._stamps(), time.monotonic()
        while True:
            time.sleep(QUIET_SECONDS)
            if last == (last := self._stamps()) or time.monotonic() - published > LONGEST_SECONDS:
                self.catch_up()
                published = time.monotonic()

    def read_edited_sheets(self) -> None:
        with self._lock:
            if self._stamps()[1] != self._sheets:
                self.catch_up()

    def catch_up(self) -> bool:
        """Whether the files are now current. It takes a process, since a thread would slow all."""
        with self._lock:
            if (before := self._stamps()) != (self._record, self._sheets):
                spawn = multiprocessing.get_context("spawn").Process
                (child := spawn(target=_publish_quietly, args=(self.out, self.course))).start()
                child.join()
                if child.exitcode:
                    return False
                self._record, self._sheets = before[0], self._stamps()[1]
        return True

    def _stamps(self) -> tuple[object, object]:
        sheets = (self.out / name for name in (Marks.name, Extensions.name, gradebook.FILE))
        return stamp(self.out / record.FILE), stamp(*sheets)


def _publish_quietly(out: Path, course: Course) -> None:
    """What there is to say is on the class's page."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(10)
    try:
        sys.exit(publish(out, course) is None)
    except (UsageError, OSError) as error:
        sys.exit(f"The files in {out} could not be brought up to date: {error}")
