"""A student's code as the checks see it: ask a probe a question, get plain data back."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar, get_args

import msgspec

from searchlab.course import ROOT, Course
from searchlab.errors import Failure, Fault, GraderError, Stopped
from searchlab.files import read_tree
from searchlab.submission import Submission
from searchlab.worker.budget import Budget
from searchlab.worker.diagnosis import Trace, explain_error, explain_stop, quote, read_crash_log
from searchlab.worker.meter import TICK, Meter
from searchlab.worker.process import Reply, Worker

T = TypeVar("T")
MOST_SKIPPED_LINES = 3
START_SECONDS = 60


class Student:
    """Starts a worker when one is needed, and another whenever that one dies."""

    def __init__(self, course: Course, name: str, submission: Submission) -> None:
        self.assignment, self.limits = course.assignments[name], course.limits
        self.submission = submission
        self.budget = Budget(self.limits)
        self.notes: list[str] = list(submission.notes)
        self.passed: set[str] = set()  # the names of the checks passed so far
        self.memo: dict[Any, Any] = {}  # for checks.once
        self._probe = (ROOT / "tests" / name / "probe.py").read_bytes()
        self._running: tuple[Worker, Meter] | None = None
        self._loaded: Reply | None = None
        self._unloadable: Fault | None = None if submission.files else submission.fault
        self._fatal_lines: dict[int, Stopped] = {}  # top-level statements that end a worker
        self._loading_line = 0

    def call(self, probe: Callable[..., T], *args: Any) -> T:
        """Run a function of the assignment's probe.py in the worker, and return its answer."""
        self._start()
        *_, done = self._converse(probe.__name__, args)
        answer: T = self._validate(done.value, probe.__annotations__["return"])
        return answer

    def stream(self, probe: Callable[..., Iterator[T]], *args: Any, share: float) -> Iterator[T]:
        """The items of a probe that yields. It ends early once it has had its share of the time."""
        self._start()
        (kind,) = get_args(probe.__annotations__["return"])
        count = 0
        for reply in self._converse(probe.__name__, args, self.budget.allowance(share)):
            count += len(reply.items)
            yield from self._validate(reply.items, list[kind])  # type: ignore[valid-type]
        if not count:
            raise Failure("Your code gave no answers at all.")

    def loads_cleanly(self, may_miss_files: bool = False) -> None:
        """Raise the first thing that went wrong in finding or importing the student's module."""
        self._start()
        assert self._loaded
        if fault := self.submission.fault or next(iter(self._fatal_lines.values()), None):
            raise fault
        for trace in self._loaded.missing_files[:1]:
            opens = f"Importing your code opens {trace.message!r}, which is not there."
            if not may_miss_files:
                hint = "name provided files alone, with no folder from your own computer."
                raise Failure(opens, *quote(trace, self.submission), hint=hint, place=trace.place)
            self.note(f"{opens}\nThat costs nothing: your functions were still tested.")
        for trace in self._loaded.troubles:
            if not trace.excused:
                raise explain_error(trace, self.submission, self.limits)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def close(self) -> None:
        if self._running:
            worker, meter = self._running
            self._running = None
            if len(worker.family()) > meter.own_processes:
                self.note(f"{self.assignment.module} left a process running, which was ended.")
            worker.stop()

    def _start(self) -> None:
        while not self._running:
            if self._unloadable:
                raise self._unloadable
            self.budget.resume()
            self._launch()
            try:
                *_, self._loaded = self._converse("load", ())
            except Fault as fault:
                self.close()
                retry = self._loading_line and len(self._fatal_lines) < MOST_SKIPPED_LINES
                if isinstance(fault, Stopped) and retry:
                    self._fatal_lines[self._loading_line] = fault
                else:
                    self._unloadable = fault
            self._loading_line = 0

    def _launch(self) -> None:
        files, folder = self.submission.files, self.submission.folder.resolve()
        worker = Worker(
            files | read_tree(ROOT, *self.assignment.support),
            self._probe,
            self.limits,
            private=[folder, folder.parent],
            files=list(files),
            skipped_lines=list(self._fatal_lines),
        )
        reply = worker.receive(START_SECONDS)
        if not reply or reply.kind != "ready":  # no line of the student's has run yet
            log = worker.last_words()
            worker.stop()
            raise GraderError(f"The worker did not start.\n{log}")
        self._running = worker, Meter(worker, self.limits)

    def _converse(self, probe: str, args: tuple[Any, ...], allowance: float = 0) -> Iterator[Reply]:
        """Send a request, and yield its batches of items and its last reply.

        Within its allowance, a probe may make any number of calls, each with a time limit afresh.
        """
        assert self._running
        worker, meter = self._running
        self.budget.resume()
        worker.send(probe=probe, args=args, seconds=self.budget.patience())
        meter.resume()
        where, spent, stalled, cancelled, finished = Trace(), 0.0, 0.0, False, False
        try:
            while not finished:
                reply = worker.receive(TICK) or Reply("pulse", False, trace=where)
                seconds = meter.read()
                self.budget.used += seconds
                spent += seconds
                stalled += seconds
                finished = reply.kind in ("done", "error", "bug")
                self._handle(reply)
                moved_on = reply.kind == "items" or (reply.kind == "pulse" and reply.value)
                if reply.kind == "loading" or (moved_on and spent < allowance):
                    stalled, where = 0.0, Trace()
                if 0 < allowance <= spent and not cancelled:
                    worker.send()  # it must still finish, so that a hang never passes for slowness
                    cancelled = True
                if reply.kind == "pulse":
                    where = reply.trace
                if not finished:
                    self._enforce_limits(reply, where, stalled)
                if reply.kind in ("items", "done"):
                    yield reply
        finally:
            self.budget.pause()
            if not finished:
                self.close()

    def _handle(self, reply: Reply) -> None:
        if reply.kind == "loading" and isinstance(reply.value, int):
            self._loading_line = reply.value
        elif reply.kind == "bug":
            raise GraderError(f"A probe failed.\n{reply.value}")
        elif reply.kind == "error":
            if reply.trace.kind == "MemoryError":
                self.close()  # it may still be full
            raise explain_error(reply.trace, self.submission, self.limits)
        elif reply.printed > self.limits.output_kb * 1024:
            self.note(
                f"{self.assignment.module} printed more than {self.limits.output_kb:,} KB at once. "
                "That was thrown away, but it slows your code: take out any debugging prints."
            )

    def _enforce_limits(self, reply: Reply, where: Trace, stalled: float) -> None:
        assert self._running
        worker, meter = self._running
        hint = ""
        if reply.kind == "ended":
            what, hint = "ended Python itself", "look for os._exit, or for a crash in C code."
        elif reply.kind == "garbled":
            what = "wrote into the grader's own pipe"
        elif meter.excess:
            what = meter.excess
        elif stalled > (patience := self.budget.patience(where.innermost or None)):
            what = f"was stopped after {patience:g} s"
            hint = "look for a loop that never ends, or for far more work than is needed."
            self.budget.hung_in.add(where.innermost)
        elif self.budget.left <= 0:
            what = f"was still running when the assignment's {self.limits.seconds:g} s ran out"
        else:
            return
        crash = read_crash_log(worker.last_words(), self.submission)
        trace = where if where.frames and reply.kind != "ended" else crash
        if not trace.frames and self._loading_line:
            trace = Trace([(self.assignment.module, self._loading_line, "<module>")])
        raise explain_stop(what, trace, self.submission, hint)

    @staticmethod
    def _validate(value: Any, kind: Any) -> Any:
        try:
            return msgspec.convert(value, kind)
        except msgspec.ValidationError as error:
            raise Failure(f"Your code's answer has the wrong form: {error}.") from None
