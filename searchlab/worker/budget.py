"""Shares out one assignment's time, so that neither a hang nor slow code starves later checks."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from searchlab.course import Limits
from searchlab.errors import TooSlow

STUDENTS_SHARE = 0.9  # of the time limit; the rest is for starting and ending
RESERVE = 0.25  # of it is never handed out, so that slow code can reach every later floor


class Budget:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.longest_allowance = math.inf
        self.used = 0.0
        self.hung_in: set[str] = set()  # the student's functions that have had to be stopped
        self._paused_at: float | None = None
        self._is_wanted, self._is_hurried = True, False

    @property
    def left(self) -> float:
        return self.limits.seconds * STUDENTS_SHARE - self.used if self._is_wanted else 0

    def give_up(self) -> None:
        """End the call that is running, and refuse any more. Another thread may ask this."""
        self._is_wanted = False

    def allowance(self, share: float) -> float:
        """That share of the time limit in seconds, or less if time is running short."""
        spare = self.limits.seconds * (STUDENTS_SHARE - RESERVE) - self.used
        return min(share * self.limits.seconds, max(0.75 * spare, 0.01), self.longest_allowance)

    def patience(self, function: str | None = None) -> float:
        """How long one call may take. After a hang it is less, and least in the same function."""
        divisor = 15 if function in self.hung_in else 5 if self.hung_in or self._is_hurried else 1
        return round(self.limits.call_seconds / divisor, 2)

    @contextmanager
    def hurried(self) -> Iterator[None]:
        """Less patience, for calls that are only a guess at what the code might need."""
        self._is_hurried = True
        try:
            yield
        finally:
            self._is_hurried = False

    def pause(self) -> None:
        self._paused_at = time.process_time()

    def resume(self) -> None:
        """Charge the checks' own work, as a huge answer is slow to read. Stop if time is up."""
        if self._paused_at is not None:
            self.used += time.process_time() - self._paused_at
            self._paused_at = None
        if self.left <= 0:
            limit = f"{self.limits.seconds:g} s"
            raise TooSlow(
                f"Your code is too slow to check: earlier checks used up the assignment's {limit}.",
                cause="out of time",
            )
