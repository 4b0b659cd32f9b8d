"""Keeps the files in the term's folder up with the marking, without keeping a marker waiting."""

import multiprocessing
import threading
import time
from collections.abc import Callable

from searchlab.instructor.store.folder import TermFolder, stamp
from searchlab.instructor.store.notices import read_notices

QUIET_SECONDS, LONGEST_SECONDS = 3, 120


class Publisher:
    def __init__(self, folder: TermFolder, publish: Callable[[], None]) -> None:
        """`publish` is run in another process, which it ends with an error if it fails."""
        self.folder, self._publish = folder, publish
        self._lock = threading.RLock()
        self._record: object = None  # as it was when the files were last written

    def keep_up(self) -> None:
        """For a thread: publish at each pause in the marking, and now and then if there is none."""
        last, published = stamp(self.folder.record), time.monotonic()
        while True:
            time.sleep(QUIET_SECONDS)
            before, last = last, stamp(self.folder.record)
            if before == last or time.monotonic() - published > LONGEST_SECONDS:
                self.catch_up()
                published = time.monotonic()

    def read_edited_sheets(self) -> None:
        with self._lock:
            if self._are_sheets_edited():
                self.catch_up()

    def catch_up(self) -> bool:
        """Whether the files are now current. It takes a process, since a thread would slow all."""
        with self._lock:
            record = stamp(self.folder.record)
            if record != self._record or self._are_sheets_edited():
                spawn = multiprocessing.get_context("spawn").Process
                child = spawn(target=self._publish)
                child.start()
                child.join()
                if child.exitcode:
                    return False
                self._record = record
        return True

    def _are_sheets_edited(self) -> bool:
        return self.folder.sheet_stamps() != read_notices(self.folder).sheet_stamps
