"""Runs gradings side by side, each in a new process: no global or crash reaches the next."""

import _thread
import gc
import itertools
import multiprocessing
import sys
import threading
import traceback
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from searchlab.deliverable import Deliverable
from searchlab.errors import GraderError
from searchlab.options import Options
from searchlab.result import Result
from searchlab.worker import sandbox

Key = TypeVar("Key", bound=Hashable)
# A fork starts with the libraries imported and the oracle's tables built. Only Linux's is safe.
CONTEXT: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


def warm_up(deliverable: Deliverable, options: Options) -> None:
    """Work out here what is the same for every student, for the forks to inherit."""
    if CONTEXT.get_start_method() == "fork":
        sandbox.kind()
        with suppress(Exception):  # each grading will meet the same error, and report it
            if module := deliverable.module("warm_up"):
                module.warm_up(options)
        gc.freeze()  # or each fork's first collection would copy all that memory


def grade_each(
    gradings: Mapping[Key, Callable[[], Result]], at_once: int
) -> Iterator[tuple[Key, Result | GraderError]]:
    """Each result, as it comes. A pool of the standard library's would not survive a crash."""
    waiting = iter(gradings.items())
    running: dict[Any, tuple[Key, Any]] = {}
    try:
        while True:
            for key, grading in itertools.islice(waiting, at_once - len(running)):
                receiver, sender = CONTEXT.Pipe(duplex=False)
                process = CONTEXT.Process(target=_grade, args=(grading, sender))
                process.start()
                sender.close()
                running[receiver] = key, process
            if not running:
                return
            for receiver in wait(running):
                key, process = running.pop(receiver)
                yield key, _receive(receiver, process)
    finally:
        for _, process in running.values():
            process.join(timeout=1)  # after Ctrl-C it is tidying up
            process.kill()


def _grade(grading: Callable[[], Result], sender: Connection) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt, BrokenPipeError):
        try:
            outcome: Result | GraderError = grading()
        except Exception:
            outcome = GraderError(traceback.format_exc())
        sender.send(outcome)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _thread.interrupt_main()


def _receive(receiver: Any, process: Any) -> Result | GraderError:
    outcome: Result | GraderError | None = None
    with receiver, suppress(EOFError, OSError):
        outcome = receiver.recv()
    process.join()
    return outcome or GraderError(f"Grading ended with status {process.exitcode}.")
