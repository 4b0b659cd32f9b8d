"""Stops a check that never ends through a bug of its own. The student's code has other limits."""

import math
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import pytest

from searchlab.course import Limits


def patience(limits: Limits) -> float:
    """The seconds that one check may take. On a busy machine the student's clock runs slowly."""
    return max(600, 20 * limits.seconds)


@contextmanager
def watchdog(seconds: float) -> Iterator[None]:
    """Raise an error in the block if it lasts this long. That needs a signal that Windows lacks."""
    is_main_thread = threading.current_thread() is threading.main_thread()
    if sys.platform == "win32" or not is_main_thread or math.isinf(seconds):
        yield
        return

    def stop(*_: object) -> None:
        pytest.fail(f"The check itself was still running after {seconds:g} s.")

    usual_handler = signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual_handler)
